"""Times `kerf check --evidence` against one compile, on a file with a finding in each kernel."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from cost import best_of

KERNEL = """
__global__ void kernel{index}(float *out, const float *in, int count, int width) {{
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    out[i] = in[i / width] * sinf(in[i % width] + {index});
}}
"""


def write_program(path, kernels):
    launches = "".join(
        f"  kernel{index}<<<64, 64>>>(nullptr, nullptr, argc, {index + 3});\n"
        for index in range(kernels)
    )
    definitions = "".join(KERNEL.format(index=index) for index in range(kernels))
    path.write_text(f"{definitions}\nint main(int argc, char **) {{\n{launches}}}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=10, help="(default: %(default)s)")
    parser.add_argument("--runs", type=int, default=5, help="the best counts (default: 5)")
    parser.add_argument("--kerf-build", type=Path, default=Path(__file__).parents[2] / "build")
    options = parser.parse_args()

    check = [options.kerf_build.resolve() / "bin/kerf", "check", "--no-cache", "-j1"]
    compile_it = ["nvcc", "-O3", "-arch=sm_90", "-c", "kernels.cu"]
    with_evidence = [*check, "--evidence", "--", *compile_it]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_program(Path("kernels.cu"), options.kernels)
        report = subprocess.run(with_evidence, capture_output=True, text=True, check=False).stdout
        print(f"{report.count('note: in kernel')} findings with evidence")
        costs = best_of(options.runs, compile_it, [*check, "--", *compile_it], with_evidence)
    print(f"{'':24}{'seconds':>10}{'compiles':>10}")
    for name, cost in zip(("nvcc -c", "kerf check", "kerf check --evidence"), costs, strict=True):
        print(f"{name:24}{cost.seconds:10.2f}{cost.seconds / costs[0].seconds:10.2f}")


if __name__ == "__main__":
    main()
