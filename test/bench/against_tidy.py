"""Times `kerf check` on a build against clang-tidy's performance checks.

clang-tidy gets the commands that kerf translated, once for each side that kerf parses. Both run one
file at a time, and take turns, so that a change in the machine's load meets both.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from cost import Cost


def time_kerf(kerf_build, build):
    cost = Cost()
    cost.run([kerf_build / "bin/kerf", "check", "--no-cache", "-p", build, "-j1"], successes=(0, 1))
    return cost


def time_tidy(tidy, sides):
    cost = Cost()
    with tempfile.TemporaryDirectory() as folder:
        for side in sides:
            (Path(folder) / "compile_commands.json").write_text(json.dumps([side]))
            config = "--config={Checks: '-*,performance-*'}"
            cost.run([tidy, "-p", folder, config, side["file"]])
    return cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", help="the folder of a compile_commands.json")
    parser.add_argument("--runs", type=int, default=3, help="the best counts (default: 3)")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--kerf-build", type=Path, default=Path(__file__).parents[2] / "build")
    options = parser.parse_args()

    translate = [options.kerf_build / "test/bench/PrintCommands", options.build]
    sides = json.loads(subprocess.check_output(translate))
    runs = [
        (time_kerf(options.kerf_build, options.build), time_tidy(options.clang_tidy, sides))
        for _ in range(options.runs)
    ]
    kerf, tidy = (min(costs, key=lambda cost: cost.seconds) for costs in zip(*runs, strict=True))

    print(f"{len({side['file'] for side in sides})} files, {len(sides)} parses")
    print(f"{'':12}{'seconds':>10}{'peak MiB':>10}")
    for name, cost in ("kerf", kerf), ("clang-tidy", tidy):
        print(f"{name:12}{cost.seconds:10.2f}{cost.peak_mib:10.0f}")
    print(f"{'ratio':12}{kerf.seconds / tidy.seconds:10.2f}")
    if kerf.failures:
        print("kerf could not analyse the whole build")
    if tidy.failures:
        print(f"clang-tidy met errors in {tidy.failures} parses")


if __name__ == "__main__":
    main()
