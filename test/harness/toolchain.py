"""Builds and runs generated programs, with what they have in common compiled once."""

import os
import re
import shlex
import shutil
import subprocess
import threading
from functools import cached_property
from pathlib import Path

CUDA = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
STAND_IN = Path(__file__).resolve().parent / "Inputs" / "cuda_stand_in.cpp"
SYSTEM_INCLUDE = re.compile(r"^#\s*include <.+>", re.MULTILINE)
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
TIME_LIMIT = 300


class StepError(Exception):
    """Its first line is the summary."""

    def __init__(self, message, exit_code=None):
        super().__init__(message)
        self.exit_code = exit_code


def run(step, command, folder):
    command = list(map(str, command))
    replay = f"cd {shlex.quote(str(folder))} && {shlex.join(command)}"
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise StepError(f"{step}: {error}\n{replay}") from error
    if result.returncode:
        lines = result.stderr.strip().splitlines() or [""]
        reason = next((line for line in lines if re.search("error:", line, re.I)), lines[0])
        raise StepError(
            f"{step}: exit {result.returncode}: {reason[:240]}\n"
            f"{replay}\n{result.stdout}{result.stderr}",
            result.returncode,
        )
    return result.stdout


def units(tree):
    return sorted(path.name for path in tree.iterdir() if path.suffix in (".cpp", ".cu"))


def kokkos_flags(variable):
    if variable not in os.environ:
        raise StepError(f"the kokkos dialect needs {variable}")
    return shlex.split(os.environ[variable])


def source_flags(dialect):
    """What both kerf and the compiler need."""
    if dialect == "openmp":
        return ["-std=c++17", "-fopenmp"]
    if dialect == "kokkos":
        return ["-std=c++17", *kokkos_flags("KOKKOS_CXXFLAGS")]
    return ["-std=c++17", *(["-isystem", str(CUDA / "include")] * (dialect == "cuda-api"))]


def has_gpu():
    lister = shutil.which("nvidia-smi")
    return bool(lister) and b"GPU" in subprocess.run([lister, "-L"], capture_output=True).stdout


class Toolchain:
    def __init__(self, compiler, folder, precompile):
        self.compiler = compiler
        self.is_clang = "clang" in Path(compiler).name
        self.folder = folder
        self.precompile = precompile
        self.has_gpu = has_gpu()
        self.lock = threading.Lock()
        self.made = {}

    @cached_property
    def link_flags(self):
        flags = ["-fuse-ld=lld"] if shutil.which("ld.lld") else []
        if self.is_clang:
            # The sanitizers' static runtime is slow to link.
            runtime = run("setup", [self.compiler, "--print-runtime-dir"], self.folder).strip()
            legacy = run("setup", [self.compiler, "--print-resource-dir"], self.folder).strip()
            flags += ["-shared-libsan", f"-Wl,-rpath,{runtime}:{legacy}/lib/linux"]
        return flags

    def once(self, key, make):
        with self.lock:
            if key not in self.made:
                self.made[key] = make(self.folder / str(len(self.made)))
            return self.made[key]

    def header_flags(self, tree, compile_command):
        """Precompiles only what the program includes, so that a missing #include still fails."""
        headers = (path.read_text() for path in sorted(tree.rglob("*.h*")))
        found = {line: None for text in headers for line in SYSTEM_INCLUDE.findall(text)}
        # kerf's headers go last, since they may adapt to the others.
        text = "\n".join(sorted(found, key=lambda line: "<kerf/" in line)) + "\n"

        def make(stem):
            header = stem.with_suffix(".h")
            header.write_text(text)
            output = f"{header}.{'pch' if self.is_clang else 'gch'}"
            extra = ["-fpch-instantiate-templates"] * self.is_clang
            command = [*compile_command, *extra, "-c", "-x", "c++-header", header, "-o", output]
            run("precompile", command, self.folder)
            return ["-include", header]

        return self.once((text, *compile_command), make)

    def stand_in(self, stem):
        command = [self.compiler, *source_flags("cuda-api"), *SANITIZERS, "-c", STAND_IN]
        run("stand-in", [*command, "-o", stem.with_suffix(".o")], self.folder)
        return stem.with_suffix(".o")

    def command(self, tree, dialect, include_dir):
        flags = [*source_flags(dialect), "-w", *(["-I", include_dir] if include_dir else [])]
        if dialect == "cuda":
            nvcc = shutil.which("nvcc") or CUDA / "bin" / "nvcc"
            return [nvcc, *flags, *["-arch=native"] * self.has_gpu, *units(tree)]
        command = [self.compiler, *flags, "-O0", *SANITIZERS]
        if self.precompile:
            command += self.header_flags(tree, command)
        command += [*units(tree), *self.link_flags]
        if dialect == "cuda-api":
            command.append(self.once("stand-in", self.stand_in))
        return command + (kokkos_flags("KOKKOS_LDFLAGS") if dialect == "kokkos" else [])

    def output(self, tree, dialect, include_dir=None):
        """What the program prints, or None if it builds but needs a GPU."""
        binary = tree.with_suffix(".out")
        run(f"build {tree.name}", [*self.command(tree, dialect, include_dir), "-o", binary], tree)
        if dialect == "cuda" and not self.has_gpu:
            return None
        return run(f"run {tree.name}", [binary], tree)

    def optimised_output(self, tree, flags):
        """The same for a plain program with a pass plugin, which must have made versions."""
        binary, remarks = tree.with_suffix(".opt"), tree.with_suffix(".yaml")
        record = [f"-foptimization-record-file={remarks}", "-foptimization-record-passes=kerf"]
        command = [self.compiler, *source_flags("plain"), "-O2", "-fverify-intermediate-code"]
        objects, versioned = [], False
        for unit in units(tree):
            objects.append(tree.parent / f"{unit}.o")
            run("compile", [*command, *flags, *record, "-c", unit, "-o", objects[-1]], tree)
            versioned |= "Specialized" in remarks.read_text()
        if not versioned:
            raise StepError("the pass changed nothing")
        run("link", [self.compiler, *objects, "-o", binary], tree)
        return run("run with the pass", [binary], tree)
