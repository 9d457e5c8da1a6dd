#!/usr/bin/env python3
"""Runs builds of Heap.cu, one for each allocator, and prints a table.

Usage: run.py NAME=PROGRAM...

The first is compared with the best of the others.
"""

import json
import statistics
import subprocess
import sys

SECONDS = 12
HEADLINE = {
    "16 B": "pairs 16",
    "64 B": "pairs 64",
    "1 KiB": "pairs 1024",
    "4 KiB": "pairs 4096",
    "16 B to 4 KiB": "pairs 0",
    "churn, 64 B": "churn 64",
}
OTHERS = {
    "shuffled, 16 B": "shuffled 16",
    "shuffled, 64 B": "shuffled 64",
    "shuffled, 1 KiB": "shuffled 1024",
    "written, 16 B": "write 16",
    "written, 64 B": "write 64",
    "frames": "frames 512",
    "share, 256 B": "share 256",
    **{f"share, {size:,} B": f"share {size}" for size in (97, 9361, 12289, 40000, 100000)},
    "share, mixed": "share 0",
    "null, 256 B": "null 256",
}


def measure(program, case):
    try:
        done = subprocess.run(
            [program, *case.split()], capture_output=True, text=True, timeout=SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return {"failed": f"over {SECONDS} s"}
    if done.returncode != 0:
        return {"failed": "crash"}
    result = json.loads(done.stdout.splitlines()[-1])
    return {"failed": "blocks overlap"} if result.get("overlaps") else result


def cell(result, case):
    if "failed" in result:
        return result["failed"]
    if "share" in result:
        return f"{result['share']:.1%}"
    rate = f"{result['warm']:,.0f}" if result["warm"] >= 10 else f"{result['warm']:.2g}"
    return rate + (", with nulls" if result["nulls"] and not case.startswith("null") else "")


def main():
    programs = dict(argument.split("=", 1) for argument in sys.argv[1:])
    columns = ["case", *programs, "ratio to the best", "first round"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    ratios = []
    for title, case in (HEADLINE | OTHERS).items():
        own, *peers = results = [measure(program, case) for program in programs.values()]
        rates = [peer["warm"] for peer in peers if "warm" in peer]
        ratio = own["warm"] / max(rates) if rates and "warm" in own else None
        if ratio and title in HEADLINE:
            ratios.append(ratio)
        first = f"{own['first'] / own['warm']:.0%}" if "warm" in own else ""
        cells = [cell(result, case) for result in results]
        print("|", " | ".join([title, *cells, f"{ratio:.2f}" if ratio else "", first]), "|")
        sys.stdout.flush()
    if len(ratios) == len(HEADLINE):
        print(f"\nGeometric mean of the first six: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
