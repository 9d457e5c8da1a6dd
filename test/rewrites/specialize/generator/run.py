#!/usr/bin/env python3
"""Runs the harness's differential test on the programs for `kerf specialize`."""

import sys
from pathlib import Path

from generate import DIALECTS, generate

sys.path.append(str(Path(__file__).resolve().parents[3] / "harness"))
from differential import main

main(generate, DIALECTS)
