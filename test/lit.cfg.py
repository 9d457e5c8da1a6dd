# ruff: noqa: F821
"""Configures lit, which provides `config`. test/README.md lists what tests can use."""

import os
import shutil
import sys
from pathlib import Path

import lit.formats

source = Path(config.kerf_source_dir)
binary = Path(config.kerf_binary_dir)

config.name = "kerf"
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = str(source / "test")
config.test_exec_root = str(binary / "test")
config.suffixes = [".cu", ".test"]
config.excludes = ["Inputs"]

folders = [binary / "bin", config.llvm_tools_dir, os.environ["PATH"], "/usr/local/cuda/bin"]
if config.kerf_cuda_path:
    folders.append(Path(config.kerf_cuda_path) / "bin")
config.environment["PATH"] = os.pathsep.join(map(str, folders))

if shutil.which("nvcc", path=config.environment["PATH"]):
    config.available_features.add("nvcc")

config.substitutions += [
    ("%python", sys.executable),
    ("%kerf_source", str(source)),
    ("%kerf_build", str(binary)),
]
