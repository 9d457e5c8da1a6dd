"""Stands in for sim.cu on a GPU: it records what the profiler would, with times that follow from the source.

The build appends the source to a copy of this file. FAULT names what goes wrong once 'shift' has a version.
"""

import json
import os
import random
import signal
import struct
import sys
import time
from pathlib import Path


def hexed(*numbers):
    return [struct.pack("i", number).hex() for number in numbers]


def kernel(name, seconds, arguments, launches=10, registers=20):
    shape = {"grid": [4, 1, 1], "block": [256, 1, 1], "launches": launches, "seconds": seconds}
    shape["arguments"] = arguments
    return {"name": name, "launches": launches, "seconds": seconds, "registers": registers, "shapes": [shape]}


def main(source):
    with open(os.environ.get("RUNS", os.devnull), "a") as runs:
        runs.write("run\n")
    if Path(os.environ.get("STOP", "/missing")).exists() and "taps == 7" in source:
        Path(os.environ["STOP"]).unlink()
        os.kill(int(Path(os.environ["STOP"] + ".pid").read_text()), signal.SIGKILL)
        return 1
    setting = os.environ.get("FAULT", "")
    fault = setting if "by == 3" in source else ""
    gains = "taps == 7" in source and setting != "no-gain"
    smooth = 0.4 if gains else 1.0
    if setting == "noise":
        smooth = 1.0 if len(Path(os.environ["RUNS"]).read_text()) // 8 % 2 else 3.0
    pointer = "00" * 8
    kernels = [
        kernel(
            "_Z6smoothPKfPfii",
            smooth,
            [pointer, pointer, *hexed(7, 1000)],
            registers=80 if gains and setting == "registers" else 20,
        ),
        kernel("_Z5shiftPfi", 0.1 if fault not in ("", "no-gain", "noise", "registers") else 0.5,
               [pointer, *hexed(3)], launches=5 if fault == "launches" else 10),
        kernel("_Z4rarePfi", 0.001, [pointer, *hexed(5)]),
    ]
    if setting == "no-gpu":
        kernels = []
    data = struct.pack("d", 1 + 1e-12 if fault == "data" else random.random() if setting == "random" else 1)
    stem = Path(os.environ["KERF_PROFILER_FOLDER"], "0")
    returned = []
    if "KERF_PROFILER_KEEP" in os.environ:
        digest = int.from_bytes(data, "little")
        returned = [{"bytes": 8, "hash": digest, "sums": digest, "kept": 8}]
        stem.with_suffix(".data").write_bytes(data)
    record = {"format": "kerf-process", "version": 1, "returned": returned}
    record["times"] = {"device": "Stand-in", "processes": 1, "kernels": kernels}
    stem.with_suffix(".json").write_text(json.dumps(record))

    if fault == "crash":
        os.abort()
    time.sleep(1000 if fault == "hang" else 0 if gains else 0.02)
    Path("result.txt").write_text("other\n" if fault == "file" else "result\n")
    # Two runs of the original print the same time, unless one is held back.
    print(f"took {smooth + int(os.environ.get('KERF_PROFILER_DELAY', '0')):.1f} s")
    print("FAIL" if fault == "output" else "PASS")
    return 3 if fault == "exit" else 0


sys.exit(main(Path(__file__).read_text().partition("\n# SOURCE\n")[2]))
