"""Where a trial's commands run: this machine, or a root that holds almost nothing."""

import os
import re
import subprocess
import sys


class Place:
    """Runs shell commands in a folder outside the checkout."""

    def __init__(self, work):
        self.work = work
        self.launcher = []
        self.variables = os.environ | {"KERF_CACHE_DIR": str(work / "cache")}

    def offer(self, prefix):
        self.variables["PATH"] = f"{prefix}/bin:{self.variables['PATH']}"

    def run(self, script, folder=".", codes=(0,), shows=()):
        print(f"$ {script}", flush=True)
        result = subprocess.run(
            [*self.launcher, "bash", "-euo", "pipefail", "-c", script],
            cwd=self.work / folder,
            env=self.variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        missing = [pattern for pattern in shows if not re.search(pattern, result.stdout)]
        if result.returncode not in codes or missing:
            sys.exit(f"{result.stdout}\nFAILED: exit code {result.returncode}, lacks {missing}")
        return result.stdout


class CleanRoot(Place):
    """Only glibc 2.28, a shell, coreutils and Python, for an ordinary user with no network."""

    def __init__(self, work, base):
        super().__init__(work)
        self.variables = {"HOME": str(work), "PATH": str(base / "bin")}
        libraries = base / "x86_64-conda-linux-gnu" / "sysroot" / "lib64"
        launcher = [base / "bin" / "bwrap", "--unshare-user", "--uid", "1000", "--gid", "1000"]
        launcher += ["--unshare-net", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        launcher += ["--bind", work, work, "--ro-bind", base, base]
        launcher += ["--ro-bind", libraries, "/lib64"]
        # manylinux promises these, and the wheels of nvcc and CMake need them.
        for name in "libgcc_s.so.1", "libstdc++.so.6":
            launcher += ["--symlink", base / "lib" / name, f"/usr/lib64/{name}"]
        launcher += ["--symlink", base / "bin" / "bash", "/bin/sh"]
        launcher += ["--symlink", base / "bin" / "bash", "/bin/bash"]
        launcher += ["--symlink", base / "bin" / "env", "/usr/bin/env"]
        probe = subprocess.run([*launcher, "/bin/sh", "-c", ":"], capture_output=True, text=True)
        if probe.returncode:
            print(f"SKIPPED: the clean root; only the PATH is clean. {probe.stderr}")
        else:
            self.launcher = launcher

    def offer(self, prefix):
        super().offer(prefix)
        if self.launcher and not prefix.is_relative_to(self.work):
            self.launcher += ["--ro-bind", prefix, prefix]
