"""Builds the runtime's benchmarks, runs them, and prints their tables in Markdown."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[2] / "build-bench")
    parser.add_argument("--cccl", type=Path, help="another CCCL: the folder that holds cub/")
    parser.add_argument("--kokkos", type=Path, help="an installed Kokkos, for the layout study")
    parser.add_argument("--cabana", type=Path, help="a Cabana installed against that Kokkos")
    arguments = parser.parse_args()
    if arguments.cabana and not arguments.kokkos:
        parser.error("--cabana needs --kokkos")
    if arguments.cccl and not (arguments.cccl / "cub").is_dir():
        parser.error(f"{arguments.cccl} has no folder named cub")
    return arguments


def find_card():
    if not shutil.which("nvidia-smi"):
        return None
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader", "--id=0"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    return answer.stdout.strip() if answer.returncode == 0 else None


def build(arguments, has_gpu, cores):
    peers = {"KERF_CCCL": arguments.cccl, "Kokkos_ROOT": arguments.kokkos}
    peers["Cabana_ROOT"] = arguments.cabana
    options = [f"-D{name}={path.resolve() if path else ''}" for name, path in peers.items()]
    options += ["-DCMAKE_BUILD_TYPE=Release", f"-DKERF_GPU={has_gpu}"]
    for command in (
        ["cmake", "-S", HERE, "-B", arguments.build, *options],
        ["cmake", "--build", arguments.build, "--parallel", str(cores)],
    ):
        subprocess.run(command, stdout=sys.stderr, check=True)


def main():
    arguments = parse_arguments()
    card = find_card()
    cores = len(os.sched_getaffinity(0))
    build(arguments, card is not None, cores)

    def run(name, *words, threads=cores):
        openmp = {"OMP_NUM_THREADS": str(threads), "OMP_PROC_BIND": "spread"}
        environment = os.environ | openmp | {"OMP_PLACES": "threads"}
        subprocess.run([arguments.build.resolve() / name, *words], env=environment, check=True)

    print(f"{card or 'No GPU'}; {cores} CPU threads", flush=True)
    if card:
        run("GpuLayout")
        run("GpuScan")
        run("GpuStrides")
    run("Host")
    if arguments.kokkos:
        run("Study", "shapes")
        run("Study", "sizes")
        for log in range(cores.bit_length()):
            run("Study", "threads", threads=2**log)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"run.py: {error}")
