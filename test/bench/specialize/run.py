"""Times docs/examples/specialize/variable.cu as it is, rewritten by kerf, and with constants.

`build` needs kerf and nvcc; `time` needs only a GPU and the folder that `build` filled.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[3] / "docs" / "examples" / "specialize" / "variable.cu"
# The value's name, the listed value, and another.
KERNELS = {
    "smooth": ("taps", 7, 6),
    "unravel": ("columns", 1000, 999),
    "gather": ("pageSize", 32, 16),
}


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)


def by_hand():
    """Each parameter loses its name to a constant, and so does the variable in constant memory."""
    text = EXAMPLE.read_text().replace("__constant__ int pageSize", "constexpr int pageSize = 32")
    text = re.sub(r"cudaMemcpyToSymbol\(.*", "", text)
    for name, listed, _ in KERNELS.values():
        text = re.sub(rf"(\w+) {name}\) {{", rf"\1) {{ constexpr \1 {name} = {listed};", text)
    return text


def build(options):
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    include = run(options.kerf, "--print-include-dir", folder=folder).stdout.strip()
    nvcc = ["nvcc", "-std=c++17", "-O3", f"-arch={options.arch}", "-I", include]
    requests = {
        "original": [],
        "versions": [(k, "--on", f"{name}={listed}") for k, (name, listed, _) in KERNELS.items()],
        "divisor": [("unravel", "--divisor", "columns")],
    }
    for name, steps in requests.items():
        shutil.copy(EXAMPLE, folder / f"{name}.cu")
        for step in steps:
            command = [options.kerf, "specialize", "--root", ".", f"{name}.cu", "--kernel", *step]
            run(*command, "--", *nvcc, folder=folder)
    (folder / "hand.cu").write_text(by_hand())
    for name in [*requests, "hand"]:
        run(*nvcc, f"{name}.cu", "-o", name, folder=folder)


def compare(options, kernel, value, program, peer):
    times = {program: [], peer: [], "original": []}
    checksums = set()
    for _ in range(options.runs):
        for name, values in times.items():
            result = run(f"./{name}", kernel, str(value), folder=options.folder)
            checksums.add(result.stdout)
            values.append(float(result.stderr.split()[0]))
    if len(checksums) != 1:
        sys.exit(f"the results of {kernel} differ: {checksums}")
    own, other, original = (statistics.median(times[n]) for n in (program, peer, "original"))
    by_constant = f"{other / own:.3f}" if peer == "hand" else ""
    print(f"| {kernel} | {program} | {value} | {own:.2f} | {original / own:.3f} | {by_constant} |")


def time(options):
    print("| kernel | rewrite | value | µs | against the original | against a constant |")
    print("|---|---|---|---|---|---|")
    for kernel, (_, listed, other) in KERNELS.items():
        compare(options, kernel, listed, "versions", "hand")
        compare(options, kernel, other, "versions", "original")
    compare(options, "unravel", KERNELS["unravel"][1], "divisor", "hand")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["build", "time"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kerf", default="kerf")
    parser.add_argument("--arch", default="sm_90")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    try:
        (build if options.step == "build" else time)(options)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stdout}{error.stderr}")


if __name__ == "__main__":
    main()
