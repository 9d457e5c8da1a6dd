"""Builds a program's tree: for the CPU under ASan and UBSan, or with nvcc."""

import re
import shlex
import shutil
from pathlib import Path

from toolchain import CUDA, SANITIZERS, StepError, Toolchain, kokkos_flags, run, units

INPUTS = Path(__file__).resolve().parent / "Inputs"
LAUNCH = re.compile(r"([\w:]+(?:<[^;{}\n]*?>)?)\s*<<<(?!<)(.*?)>>>", re.DOTALL)
SHARED = re.compile(r"__shared__ [^;]*?(\w+)(?:\[[^;]*\])?;")
DYNAMIC_SHARED = re.compile(r"extern (__shared__ [^;]*)\[\];")
CASE = re.compile(r"\b(?:case|other|unseen|vendor)_(\d+)")
CODE = ".h", ".cu", ".cpp"


def source_options(dialect):
    """What both kerf and the compiler need."""
    options = ["-std=c++17", "-isystem", "system"]
    if dialect == "kokkos":
        options += kokkos_flags("KOKKOS_CXXFLAGS")
    return options + ["-isystem", str(INPUTS / "alpaka")] * (dialect == "alpaka")


def for_stand_in(text):
    """Respells what no macro or declaration can stand in for."""
    text = LAUNCH.sub(
        r"stand_in::Launch([=](auto... all) { \1(all...); }, stand_in::Shape(\2))", text
    )
    text = DYNAMIC_SHARED.sub(r"\1[1024];", text)
    text = SHARED.sub(r"\g<0> stand_in::declareShared(&\1, sizeof \1);", text)
    text = re.sub(r"\b__noinline__\b", "__attribute__((noinline))", text)
    return re.sub(r"\b(__CUDA_ARCH__|warpSize)\b", r"STAND_IN_\1", text)


def leave_out(tree, number):
    for path in tree.rglob(f"*_{number}.h"):
        path.write_text("")
    (tree / f"case_{number}.h").write_text(
        f'#include "support.h"\nnamespace case_{number} {{ static void run(int) {{}} }}\n'
    )


def blamed(output):
    """Maps the cases that a compiler's output names to their first errors."""
    lines = output.splitlines()[2:]
    errors = [line for line in lines if re.search(r"\berror\b|undefined ", line)]
    # An error within a template may name its case only in a note.
    for candidates in errors, lines:
        named = [(CASE.search(line), line) for line in reversed(candidates)]
        if found := {int(name[1]): line for name, line in named if name}:
            return found if candidates is errors else dict.fromkeys(found, "".join(errors[:1]))
    return {}


class Builder(Toolchain):
    def __init__(self, compiler, folder, include_dir, uses_nvcc):
        super().__init__(compiler, folder, precompile=True)
        self.include_dir = include_dir
        self.uses_nvcc = uses_nvcc

    def precompiled(self, dialect, command):
        """Only what takes long, so that a missing #include mostly still fails."""
        name = {
            "cuda": INPUTS / "cuda" / "stand_in.h",
            "kokkos": "Kokkos_Core.hpp",
            "alpaka": "alpaka/alpaka.hpp",
        }[dialect]

        def make(stem):
            header = stem.with_suffix(".h")
            header.write_text(f'#include "{name}"\n')
            output = f"{header}.{'pch' if self.is_clang else 'gch'}"
            extra = ["-fpch-instantiate-templates"] * self.is_clang
            run(
                "precompile",
                [*command, *extra, "-c", "-x", "c++-header", header, "-o", output],
                self.folder,
            )
            return ["-include", header]

        return self.once(tuple(command), make)

    def support_objects(self, command, *sources):
        def make(stem):
            objects = [f"{stem}-{source.stem}.o" for source in sources]
            for source, output in zip(sources, objects, strict=True):
                run("support", [*command, "-c", source, "-o", output], self.folder)
            return objects

        return self.once(sources, make)

    def for_gpu(self, tree, build):
        nvcc = shutil.which("nvcc") or CUDA / "bin" / "nvcc"
        command = [nvcc, *source_options("cuda"), "-w", "--extended-lambda"]
        junk = self.support_objects([*command, "-arch=sm_90"], INPUTS / "junk.cu")
        command += ["-gencode", f"arch=compute_{(build['architecture'] or 900) // 10},code=sm_90"]
        command += shlex.split(build["flags"].replace("-fopenmp", "-Xcompiler -fopenmp"))
        command += ["-I", self.include_dir, "-Xlinker", "--wrap=cudaMalloc,--wrap=cudaMallocHost"]
        return [*command, *units(tree), *junk]

    def for_cpu(self, tree, dialect, build):
        flags = shlex.split(build["flags"])
        command = [self.compiler, *source_options(dialect), "-w", "-O0", *SANITIZERS, "-pthread"]
        command += ["-ftrivial-auto-var-init=pattern", *["-fopenmp"] * ("-fopenmp" in flags)]
        command += [*self.precompiled(dialect, command), *flags, *self.link_flags]
        command += ["-ferror-limit=0"] * self.is_clang
        if dialect != "cuda":
            return (
                command
                + units(tree)
                + (kokkos_flags("KOKKOS_LDFLAGS") if dialect == "kokkos" else [])
            )
        for path in tree.rglob("*"):
            if path.suffix in CODE:
                path.write_text(for_stand_in(path.read_text()))
        command += ["-I", INPUTS / "cuda", "-I", self.include_dir]
        command.append(f"-DSTAND_IN_warpSize={build['warp_size']}")
        if build["architecture"]:
            command.append(f"-DSTAND_IN___CUDA_ARCH__={build['architecture']}")
        sources = INPUTS / "cuda" / "kernels.cpp", INPUTS / "cuda" / "streams.cpp"
        objects = self.support_objects([self.compiler, "-std=c++17"], *sources)
        return [*command, *objects, "-x", "c++", *units(tree)]

    def build(self, source, dialect, build):
        """Returns the program, and the errors of the cases that had to be left out of it."""
        tree = source.with_name(source.name + ".build")
        shutil.rmtree(tree, ignore_errors=True)
        shutil.copytree(source, tree)
        is_for_gpu = self.uses_nvcc and dialect == "cuda"
        command = self.for_gpu(tree, build) if is_for_gpu else self.for_cpu(tree, dialect, build)
        errors = {}
        while True:
            try:
                run(f"build {source.name}", [*command, "-o", "program"], tree)
                return tree / "program", errors
            except StepError as error:
                more = blamed(str(error))
                if more.keys() <= errors.keys():
                    raise
                errors = more | errors
                for number in more:
                    leave_out(tree, number)
