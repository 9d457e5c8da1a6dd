"""A test's sources as a small project in a folder, which kerf and a compiler can work on."""

import json
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

PART = re.compile(r"^//--- (.+)$", re.MULTILINE)
UNIT_SUFFIXES = (".cu", ".cpp", ".cc")


class TestError(Exception):
    pass


def run(command, folder, allowed=(0,), stdin=None):
    result = subprocess.run(
        command, cwd=folder, input=stdin, capture_output=True, text=True, errors="replace"
    )
    if result.returncode not in allowed:
        raise TestError(
            f"exit code {result.returncode} in {folder} from: {shlex.join(map(str, command))}\n"
            f"{result.stdout}{result.stderr}"
        )
    return result


@dataclass(frozen=True)
class Program:
    folder: Path
    # The test's files, in its order.
    names: list
    flags: list

    @staticmethod
    def from_test(test, folder, flags):
        """Keeps the test's line numbers in each part."""
        folder.mkdir(parents=True)
        names = PART.findall(test.read_text(errors="replace"))
        if names:
            run(["split-file", "--leading-lines", test, folder], None)
        else:
            shutil.copy(test, folder)
        return Program(folder, names or [test.name], flags)

    def copy(self, name):
        folder = self.folder.with_name(name)
        shutil.copytree(self.folder, folder, symlinks=True)
        return replace(self, folder=folder)

    def sources(self):
        """The text of each file, new ones last."""
        found = (path for path in sorted(self.folder.rglob("*")) if path.is_file())
        names = [*self.names, *(str(path.relative_to(self.folder)) for path in found)]
        return {name: (self.folder / name).read_bytes().decode("latin-1") for name in names}

    @property
    def units(self):
        return [name for name in self.names if name.endswith(UNIT_SUFFIXES)]

    @property
    def is_cuda(self):
        return any(name.endswith(".cu") for name in self.names)

    def mentions(self, pattern):
        return any(re.search(pattern, text) for text in self.sources().values())

    def kokkos_flags(self, variable):
        return shlex.split(os.environ[variable]) if self.mentions(r"#\s*include <Kokkos_") else []

    def compiler(self):
        name = "nvcc" if self.is_cuda else "g++"
        # CUDA 13's default, which CUDA 12 must be told.
        chosen = any(re.match("--?(arch|gencode|gpu-arch)", flag) for flag in self.flags)
        card = ["-arch=sm_75"] * (self.is_cuda and not chosen)
        return [name, "-std=c++17", *card, *self.flags, *self.kokkos_flags("KOKKOS_CXXFLAGS")]

    def scratch(self):
        folder = self.folder.with_suffix(".build")
        folder.mkdir(exist_ok=True)
        return folder

    def kerf(self, command, options):
        database = [
            {
                "directory": str(self.folder),
                "file": unit,
                "arguments": [*self.compiler(), "-c", unit],
            }
            for unit in self.units
        ]
        (self.scratch() / "compile_commands.json").write_text(json.dumps(database, indent=2))
        arguments = ["kerf", command, "-p", self.scratch(), "--root=.", *options]
        return run(arguments, self.folder, allowed=(0, 1))

    def check(self, options):
        """Runs `kerf check`, and returns its report."""
        result = self.kerf("check", [*options, "--format=json"])
        report = json.loads(result.stdout)
        warns = any(finding["level"] == "warning" for finding in report["findings"])
        if result.returncode != int(warns):
            raise TestError(f"exit code {result.returncode} does not fit the findings")
        return report

    def build(self, link):
        """Calls the compiler once, since each call takes seconds."""
        command = [*self.compiler(), *self.units]
        if self.mentions("#include <kerf/"):
            command += ["-I", run(["kerf", "--print-include-dir"], None).stdout.strip()]
        if self.is_cuda:
            command += ["--keep", "--keep-dir", self.scratch()]
        if link:
            command += ["-o", self.scratch() / "program", *self.kokkos_flags("KOKKOS_LDFLAGS")]
        else:
            command += ["-c", "-odir", self.scratch()] if self.is_cuda else ["-fsyntax-only"]
        run(command, self.folder)

    def output(self):
        return run([self.scratch() / "program"], self.scratch()).stdout

    def ptx(self):
        files = (self.scratch() / f"{Path(unit).stem}.ptx" for unit in self.units)
        return "".join(path.read_text() for path in files if path.exists())
