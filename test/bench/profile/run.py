#!/usr/bin/env python3
"""Times a loop of launches with and without the profiler, in turns. It needs a GPU."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path


def seconds(command):
    return float(subprocess.run(command, check=True, capture_output=True, text=True).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profiler", default="kerf-profile")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/overhead"
        source = Path(__file__).with_name("overhead.cu")
        subprocess.run(["nvcc", "-O3", "-arch=native", source, "-o", program], check=True)
        profiled = [options.profiler, "-o", f"{folder}/profile.json", "--"]
        print("| kernel | waits | time with the profiler |\n|---|---|---|")
        for length in 100, 10:
            for wait in [], ["wait"]:
                plain = [program, str(length), "3000", *wait]
                ratios = [seconds(profiled + plain) / seconds(plain) for _ in range(options.runs)]
                waits = "after each" if wait else "at the end"
                print(f"| {length} µs | {waits} | {statistics.median(ratios):.3f}x |")


if __name__ == "__main__":
    main()
