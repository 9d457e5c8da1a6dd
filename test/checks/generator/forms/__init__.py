"""Each form of each fix that kerf has."""

from forms import allocations, bounds, clears, constants, declarations, repeats, scans

MODULES = constants, declarations, bounds, clears, allocations, scans, repeats
FORMS = {form.name: form for module in MODULES for form in module.FORMS}
