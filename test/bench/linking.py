"""Times linking and checking the summaries of N generated files, and of ten times as many."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

KERNELS_A_FILE = 20

HEADER = """
#pragma once
struct Shape { int count; int width; };
inline __device__ int rowOf(int index, Shape shape) { return index / shape.width; }
"""

KERNEL = """
__global__ void kernel{name}(int *rows, Shape shape, int period) {{
  for (int i = threadIdx.x; i < shape.count; i += blockDim.x)
    rows[i] = rowOf(i, shape) + i % period;
}}
"""


def write_project(folder, files):
    """A closed program in which every file shares a header and is called from main."""
    (folder / "shape.h").write_text(HEADER)
    for file in range(files):
        names = [f"{file}_{kernel}" for kernel in range(KERNELS_A_FILE)]
        kernels = "".join(KERNEL.format(name=name) for name in names)
        launches = "".join(f"  kernel{name}<<<1, 64>>>(rows, shape, 7);\n" for name in names)
        run = f"void run{file}(int *rows, Shape shape) {{\n{launches}}}\n"
        (folder / f"{file}.cu").write_text(f'#include "shape.h"\n{kernels}{run}')
    declarations = "".join(f"void run{file}(int *, Shape);\n" for file in range(files))
    calls = "".join(f"  run{file}(nullptr, {{argc, argc}});\n" for file in range(files))
    (folder / "main.cu").write_text(
        f'#include "shape.h"\n{declarations}int main(int argc, char **) {{\n{calls}}}\n'
    )
    database = [
        {"directory": str(folder), "file": path.name, "arguments": ["nvcc", "-c", path.name]}
        for path in sorted(folder.glob("*.cu"))
    ]
    (folder / "compile_commands.json").write_text(json.dumps(database))


def measure(program, files):
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), files)
        return json.loads(subprocess.check_output([program, folder], cwd=folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=30, help="N (default: %(default)s)")
    parser.add_argument("--kerf-build", type=Path, default=Path(__file__).parents[2] / "build")
    options = parser.parse_args()

    program = options.kerf_build.resolve() / "test/bench/LinkTime"
    print(f"{'files':>8}{'findings':>10}{'link ms':>10}{'check ms':>10}")
    results = []
    for files in options.files, 10 * options.files:
        result = measure(program, files)
        results.append(result)
        link, check = 1000 * result["link"], 1000 * result["check"]
        print(f"{files:8}{result['findings']:10}{link:10.1f}{check:10.1f}")
    small, large = results
    link, check = (large[step] / small[step] for step in ("link", "check"))
    print(f"{'ratio':>8}{'':10}{link:10.1f}{check:10.1f}")


if __name__ == "__main__":
    main()
