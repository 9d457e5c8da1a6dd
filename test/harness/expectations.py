"""Compares kerf's findings with the `expected-...` comments in the sources."""

import re
from dataclasses import dataclass

DIRECTIVE = re.compile(
    r"expected-(?P<kind>error|warning|remark|note)(?P<regex>-re)?(?:@(?P<offset>[+-]\d+))?"
    r"\s*(?P<count>\d+)?\s*\{\{(?P<text>.*?)\}\}(?!\})"
)


@dataclass(frozen=True)
class Diagnostic:
    file: str
    line: int
    kind: str
    text: str

    def __str__(self):
        return f"{self.file}:{self.line}: {self.kind}: {self.text}"


@dataclass(frozen=True)
class Expectation(Diagnostic):
    is_regex: bool

    def matches(self, seen):
        if (seen.file, seen.line, seen.kind) != (self.file, self.line, self.kind):
            return False
        return re.search(self.text, seen.text) if self.is_regex else self.text in seen.text


def read_expectations(sources):
    for name, text in sources.items():
        for number, line in enumerate(text.split("\n"), 1):
            directives = list(DIRECTIVE.finditer(line))
            if len(directives) != line.count("expected-"):
                raise ValueError(f"{name}:{number}: malformed expectation")
            for found in directives:
                place = number + int(found["offset"] or 0)
                wanted = Expectation(
                    name, place, found["kind"], found["text"], bool(found["regex"])
                )
                yield from [wanted] * int(found["count"] or 1)


def diagnostics_of(finding):
    """The lines that the text format prints for a finding of the JSON format."""

    def at(location, kind, text):
        location = location or finding["location"]
        return Diagnostic(location["file"], location["line"], kind, text)

    kind = "warning" if finding["level"] == "warning" else "remark"
    yield at(None, kind, f"{finding['message']} [{finding['check']}]")
    for note in finding["notes"]:
        yield at(note["location"], "note", note["message"])
    if fix := finding["fix"]:
        yield at(None, "note", f"{'safe' if fix['safe'] else 'unsafe'} fix: {fix['description']}")
        for assumption in fix["assumptions"]:
            yield at(None, "note", f"this assumes that {assumption}")


def mismatches(sources, diagnostics):
    """A line for each expectation that is not met, and each diagnostic that was not expected."""
    left = list(diagnostics)
    lines = []
    for wanted in read_expectations(sources):
        if seen := next(filter(wanted.matches, left), None):
            left.remove(seen)
        else:
            lines.append(f"missing: {wanted}")
            lines += [f"   near: {each}" for each in left if each.line == wanted.line]
    return lines + [f"unexpected: {each}" for each in left if each.kind != "note"]
