"""Runs `kerf check`, and then in a shell each command that it prints.

Usage: run_printed.py COUNT kerf check ...

There must be COUNT commands. Each runs on a copy of the current folder, and
must succeed and change a file there.
"""

import filecmp
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def differs(comparison):
    return bool(comparison.diff_files) or any(
        differs(below) for below in comparison.subdirs.values()
    )


def main():
    count, *check = sys.argv[1:]
    report = subprocess.run(check, stdout=subprocess.PIPE, text=True, check=False)
    print(report.stdout)
    commands = re.findall(r": note: .*, run: (kerf .*)$", report.stdout, re.MULTILINE)
    if report.returncode > 1 or len(commands) != int(count):
        sys.exit(f"exit code {report.returncode}, and {len(commands)} commands")
    for command in commands:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(".", Path(scratch) / "copy")
            subprocess.run(command, shell=True, cwd=copy, check=True)
            if not differs(filecmp.dircmp(".", copy)):
                sys.exit(f"nothing was changed by: {command}")


if __name__ == "__main__":
    main()
