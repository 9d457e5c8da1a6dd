"""Times docs/examples/layout/study.cu as it is, rewritten by kerf, and indexed by hand.

`build` needs kerf and nvcc; `time` needs only a GPU and the folder that `build` filled.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[2] / "docs" / "examples" / "layout"
LAYOUTS = {"8": "8", "32": "32", "soa": "0"}


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)


def build(options):
    folder = options.folder
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    nvcc = ["nvcc", "-std=c++17", "-O3", f"-arch={options.arch}"]
    run(*nvcc, "study.cu", "-o", "original", folder=folder)
    kerf = [options.kerf, "layout", "--type", "Particle", "--root", ".", "study.cu"]
    include = run(options.kerf, "--print-include-dir", folder=folder).stdout.strip()
    for name, lanes in LAYOUTS.items():
        run(*kerf, "--to", name if name == "soa" else f"aosoa:{name}", "--", *nvcc, folder=folder)
        run(*nvcc, "-I", include, "study.cu", "-o", f"kerf-{name}", folder=folder)
        by_hand = ["-I", EXAMPLE, f"-DLANES={lanes}", HERE / "by_hand.cu"]
        run(*nvcc, *by_hand, "-o", f"hand-{name}", folder=folder)


def time(options):
    names = ["original", *(f"{kind}-{name}" for name in LAYOUTS for kind in ("kerf", "hand"))]
    times = {name: [] for name in names}
    checksums = set()
    for _ in range(options.runs):
        for name in names:
            result = run(f"./{name}", folder=options.folder)
            checksums.add(result.stdout)
            times[name].append(float(result.stderr.split()[0]))
    if len(checksums) != 1:
        sys.exit(f"the results differ: {checksums}")
    median = {name: statistics.median(values) for name, values in times.items()}
    print("| lanes | µs | against the original | against by hand |\n|---|---|---|---|")
    for name in LAYOUTS:
        own = median[f"kerf-{name}"]
        ratios = median["original"] / own, median[f"hand-{name}"] / own
        print(f"| {name} | {own:.0f} | {ratios[0]:.2f} | {ratios[1]:.3f} |")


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
