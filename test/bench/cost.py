"""The time and memory that commands take."""

import os
import subprocess
import time
from dataclasses import dataclass


@dataclass
class Cost:
    seconds: float = 0
    # Of the largest single process.
    peak_mib: float = 0
    failures: int = 0

    def run(self, command, successes=(0,)):
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        self.seconds += time.perf_counter() - started
        self.peak_mib = max(self.peak_mib, usage.ru_maxrss / 1024)
        self.failures += process.returncode not in successes


def best_of(runs, *commands):
    """The cost of each command. They take turns, so that a change in load meets all."""
    rounds = [[Cost() for _ in commands] for _ in range(runs)]
    for costs in rounds:
        for cost, command in zip(costs, commands, strict=True):
            cost.run(command, successes=(0, 1))
            if cost.failures:
                raise SystemExit(f"failed: {command}")
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds, strict=True)]
