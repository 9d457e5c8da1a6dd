"""Times `kerf ptx` against `wc -w`, on a file that repeats the kernels of the given PTX.

ptxas is left out, so this is the time to parse, count, name and print.
"""

import argparse
import os
import re
import tempfile
from pathlib import Path

from cost import best_of


def repeat(text, size, path):
    """Each copy gives the kernels new names of the same length, so that they still demangle."""
    head = re.search(r"\.address_size \d+", text).end()
    names = re.findall(r"\.entry (\w+)", text)
    words = {re.search(r"[a-z]\w{3}", name)[0] for name in names}
    in_symbol = re.compile(rf"(?<=\d)({'|'.join(words)})")
    with path.open("w") as out:
        out.write(text[:head])
        for copy in range(-(-size // len(text))):
            letters = "".join(chr(ord("a") + copy // 26**place % 26) for place in range(4))
            out.write(in_symbol.sub(letters, text[head:]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ptx", type=Path)
    parser.add_argument("--megabytes", type=int, default=100, help="(default: %(default)s)")
    parser.add_argument("--runs", type=int, default=5, help="the best counts (default: 5)")
    parser.add_argument("--kerf-build", type=Path, default=Path(__file__).parents[2] / "build")
    options = parser.parse_args()

    os.environ.update(KERF_PTXAS="", LC_ALL="C")
    print(f"{'MB':>8}{'kerf s':>10}{'wc s':>10}{'ratio':>10}{'peak MiB':>10}")
    for megabytes in options.megabytes, 4 * options.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "large.ptx"
            repeat(options.ptx.read_text(), megabytes * 10**6, path)
            kerf, count = best_of(
                options.runs, [options.kerf_build / "bin/kerf", "ptx", path], ["wc", "-w", path]
            )
            print(
                f"{path.stat().st_size / 1e6:8.0f}{kerf.seconds:10.2f}{count.seconds:10.2f}"
                f"{kerf.seconds / count.seconds:10.2f}{kerf.peak_mib:10.0f}"
            )


if __name__ == "__main__":
    main()
