set -e
{ echo '#!/usr/bin/env python3'; cat play.py; echo '# SOURCE'; sed 's/^/# /' sim.cu; } > app
chmod +x app
