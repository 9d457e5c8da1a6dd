"""Kills `kerf check --fix` at each step of its writing, and then the run that recovers."""

import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

original, library = Path(sys.argv[1]), Path(sys.argv[2]).resolve()
work = Path("work").resolve()
CHECK = ["kerf", "check", "--build-log=build.log", "--root=.", "--cache-dir=../cache", "--unsafe-fixes"]


def reset():
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(original, work)
    os.link(work / "kernels.cpp", work / "linked.cpp")


def state():
    return {path.name: path.read_bytes() for path in work.iterdir()}


def run(*more, kill_at=None):
    killer = {"LD_PRELOAD": str(library), "KILL_AT": str(kill_at)} if kill_at else {}
    return subprocess.run(
        [*CHECK, *more], cwd=work, env=os.environ | killer, capture_output=True, check=False
    ).returncode


reset()
before = state()
assert run("--fix") == 0
after = state()
assert sum(before[name] != after[name] for name in before) >= 3

torn = 0
for step in itertools.count(1):
    reset()
    if run("--fix", kill_at=step) != -signal.SIGKILL:
        break
    sources = {name: state()[name] for name in before}
    if sources not in (before, after):
        torn += 1
        run(kill_at=torn + 4)
    assert run() in (0, 1)
    assert state() in (before, after), step
print(f"{step - 1} kills, {torn} in the middle of the change")
