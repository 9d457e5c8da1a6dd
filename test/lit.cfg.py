# ruff: noqa: F821
"""Configures lit, which provides `config`. test/README.md lists what tests can use."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

source = Path(config.kerf_source_dir)
binary = Path(config.kerf_binary_dir)

config.name = "kerf"
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = str(source / "test")
config.test_exec_root = str(binary / "test")
config.suffixes = [".cpp", ".cu", ".ll", ".test"]
unit_tests = (path for path in (source / "test").rglob("*.cpp") if b"RUN:" not in path.read_bytes())
config.excludes = ["Inputs", *(path.name for path in unit_tests)]

# Tests work below kerf's own settings, which must not reach their files.
(binary / "test" / ".clang-tidy").write_text("Checks: '-*'\n")
(binary / "test" / ".clang-format").write_text("DisableFormat: true\n")

harness = source / "test" / "harness"
llvm_tools = Path(config.llvm_tools_dir)
# conda-forge keeps FileCheck and its like apart.
folders = [binary / "bin", harness, llvm_tools, llvm_tools.parent / "libexec" / "llvm"]
folders += [
    Path(prefix) / "bin" for prefix in map(lit_config.params.get, ["gcc", "toolkit"]) if prefix
]
folders.append(os.environ["PATH"])
folders.append(Path(config.kerf_cuda_path or "/usr/local/cuda") / "bin")
config.environment.update(
    PATH=os.pathsep.join(map(str, folders)),
    PYTHONDONTWRITEBYTECODE="1",
    KERF_CACHE_DIR="",
    KOKKOS_CXXFLAGS=os.environ.get("KOKKOS_CXXFLAGS", f"-isystem {config.kokkos_include_dir}"),
    KOKKOS_LDFLAGS=os.environ.get("KOKKOS_LDFLAGS", config.kokkos_library),
)

config.available_features.add(platform.machine())
for program in "nvcc", "chromium", "pre-commit", "dpkg-shlibdeps":
    if shutil.which(program, path=config.environment["PATH"]):
        config.available_features.add(program)
if shutil.which("nvidia-smi"):
    config.available_features.add("gpu")
nvcc = shutil.which("nvcc", path=config.environment["PATH"])
toolkit = Path(nvcc).resolve().parents[1] if nvcc else Path("/usr/local/cuda")
for folder in toolkit / "include", toolkit / "extras" / "CUPTI" / "include":
    if (folder / "cupti.h").exists():
        config.available_features.add("cupti")
        config.environment["CUPTI_CXXFLAGS"] = f"-isystem {folder} -isystem {toolkit / 'include'}"


def succeeds(script):
    shell = subprocess.run(script, shell=True, env=config.environment, capture_output=True)
    return shell.returncode == 0


if succeeds("g++ -std=c++20 -E -x c++ /dev/null"):
    config.available_features.add("c++20")
if succeeds("nvcc --list-gpu-arch | grep compute_52"):
    config.available_features.add("sm_52")
if Path("/usr/include/hip/hip_runtime.h").exists():
    config.available_features.add("hip")
if (binary / "test" / "Ptx" / "ParserFuzzer").exists():
    config.available_features.add("fuzzer")

config.substitutions += [
    ("%check_kerf", f"%python {shlex.quote(str(harness / 'check_kerf.py'))}"),
    ("%check_tunings", f"%python {shlex.quote(str(harness / 'check_tunings.py'))}"),
    ("%check_layout", f"%python {shlex.quote(str(harness / 'check_rewrite.py'))} layout"),
    ("%check_specialize", f"%python {shlex.quote(str(harness / 'check_rewrite.py'))} specialize"),
    ("%doc_blocks", f"%python {shlex.quote(str(harness / 'doc_blocks.py'))}"),
    ("%plugin", str(binary / "lib" / "kerf" / "kerf-llvm.so")),
    ("%python", sys.executable),
    ("%kerf_source", str(source)),
    ("%kerf_build", str(binary)),
]
