"""Applies each tuning that kerf has for a program, and compares what the program then prints.

Usage: check_tunings.py SOURCE WORK. It prints the tunings, for FileCheck. CUDA runs on the stand-in
for a CPU, under ASan and UBSan, and nvcc must compile each result too.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

GENERATOR = Path(__file__).resolve().parents[1] / "checks" / "generator"
sys.path.insert(0, str(GENERATOR))

from builds import for_stand_in  # noqa: E402

STAND_IN = GENERATOR / "Inputs" / "cuda"
CLANG = ["clang++", "-std=c++17", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def run(*command):
    # The stand-in keeps its queues until the end.
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done


def apply(text, tunings):
    edits = dict.fromkeys(tuple(edit[1:]) for tuning in tunings for edit in tuning["edits"])
    result, reached = b"", 0
    for begin, end, new in sorted(edits, key=lambda edit: edit[:2]):
        assert begin >= reached, "two edits overlap"
        result += text[reached:begin] + new.encode()
        reached = end
    return (result + text[reached:]).decode()


def rounds(tunings):
    """One build tries a tuning of each kernel."""
    by_kernel = defaultdict(list)
    for tuning in tunings:
        by_kernel[tuning["kernel"]].append(tuning)
    for number in range(max(map(len, by_kernel.values()), default=0)):
        yield [own[number] for own in by_kernel.values() if number < len(own)]


def main():
    source, work = Path(sys.argv[1]), Path(sys.argv[2])
    work.mkdir(parents=True, exist_ok=True)
    is_cuda = source.suffix == ".cu"
    flags = [] if is_cuda else shlex.split(os.environ["KOKKOS_CXXFLAGS"])
    compiler = "nvcc" if is_cuda else "g++"
    check = ["kerf", "check", "--exit-zero", "--dump=tunings", "--root", source.parent, "--"]
    lines = run(*check, compiler, "-std=c++17", *flags, source).stderr.splitlines()
    tunings = [json.loads(line) for line in lines if line.startswith("{")]
    for tuning in tunings:
        print(tuning["description"], *(f"[assumes {each}]" for each in tuning["assumptions"]))

    if is_cuda:
        for name in "kernels", "streams":
            run(*CLANG, "-c", STAND_IN / f"{name}.cpp", "-o", work / f"{name}.o")
        flags = ["-include", STAND_IN / "stand_in.h", work / "kernels.o", work / "streams.o"]
    else:
        flags += shlex.split(os.environ["KOKKOS_LDFLAGS"])

    flags += ["-I", source.parent]

    def results(text, name):
        (work / f"{name}.cpp").write_text(for_stand_in(text) if is_cuda else text)
        run(*CLANG, work / f"{name}.cpp", *flags, "-o", work / name)
        return [run(work / name, *["x"] * count).stdout for count in range(3)]

    text = source.read_bytes()
    expected = results(text.decode(), "original")
    assert all(expected), "the program prints nothing"
    tuned = []
    for number, chosen in enumerate(rounds(tunings)):
        tuned.append(work / f"tuned{number}{source.suffix}")
        tuned[-1].write_text(apply(text, chosen))
        is_exact = not any(each["assumptions"] for each in chosen)
        if is_exact and results(tuned[-1].read_text(), "run") != expected:
            sys.exit(f"{tuned[-1]} prints something else")
    if is_cuda:
        nvcc = ["nvcc", "-std=c++17", "-Werror=all-warnings", "-I", source.parent]
        run(*nvcc, "-ptx", "--output-directory", work, *tuned)


if __name__ == "__main__":
    main()
