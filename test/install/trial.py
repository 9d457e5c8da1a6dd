"""Installs kerf in one way, and uses it outside the checkout, for `tools/dev test-install`."""

import argparse
import shutil
import sys
import time
from pathlib import Path

import yaml
from place import CleanRoot, Place

SOURCE = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(SOURCE / "test" / "harness"))
from doc_blocks import blocks  # noqa: E402

FINDINGS = ["kerf-noinline-device-call", "kerf-runtime-constant", "kerf-wide-loop-bound"]
COMMIT = "git add -A && git -c user.name=test -c user.email=test@localhost commit -qm step"


def copy_example(place, name, to=None):
    shutil.copytree(SOURCE / "docs" / "examples" / name, place.work / (to or name))


def check_example(place):
    copy_example(place, "histogram")
    place.run("kerf check .", "histogram", codes=[1], shows=FINDINGS)


def mend_example(place):
    """Needs no host compiler."""
    place.run("kerf check --evidence .", "histogram", codes=[1], shows=[r"instructions \d+ → \d+"])
    place.run("kerf ptx histogram.cu", "histogram", shows=[r"countPixels +sm_\d+ +\d+"])
    place.run("kerf check --fix . && kerf check .", "histogram")


def build_and_optimize(place, host):
    place.offer(host)
    place.variables["KOKKOS_CXXFLAGS"] = f"-isystem {host}/include/kokkos"
    place.variables["KOKKOS_LDFLAGS"] = f"{host}/lib/libkokkoscore.so"
    place.run("kerf --exec cmake -B build && kerf --exec cmake --build build", "histogram")
    copy_example(place, "clusters")
    place.run(
        "kerf optimize --root . --build make --run ./clusters --diff",
        "clusters",
        shows=[r"\ncountBright ", r"kerf-wide-loop-bound", r"compared: .* bytes that came back"],
    )
    copy_example(place, "particles")
    place.run(
        "cmake -B build -DCMAKE_PREFIX_PATH=$(kerf --print-include-dir)/.. && cmake --build build",
        "particles",
    )
    place.run("build/particles", "particles")


def use(place, prefix, host):
    place.offer(prefix)
    place.run("type -P kerf", shows=[f"^{prefix}/bin/kerf"])
    place.offer(host)
    check_example(place)
    mend_example(place)
    build_and_optimize(place, host)


def block_of(page, text):
    return next(block for block in blocks(SOURCE / "docs" / page, "yaml") if text in block)


def run_recipe_and_hook(place, wheel):
    """The manual's own, each of which installs the wheel."""
    copy_example(place, "histogram", "project")
    place.run("git init -q && echo build > .gitignore && " + COMMIT, "project")
    place.run("kerf check --write-baseline kerf-baseline.json .", "project")
    recipe = yaml.safe_load(block_of("ci.md", "codequality"))
    place.variables["KERF_WHEEL"] = wheel.as_uri()
    place.run("\n".join(recipe["default"]["before_script"] + recipe["kerf"]["script"]), "project")

    config = block_of("integrations.md", "KERF_WHEEL").replace("KERF_WHEEL", wheel.as_uri())
    (place.work / "project" / ".pre-commit-config.yaml").write_text(config)
    place.run("pip install pre-commit && pip uninstall --yes kerf && " + COMMIT, "project")
    place.run("pre-commit run --all-files", "project", codes=[1], shows=FINDINGS)


def try_wheel(work, host, wheel, base):
    wheel, base = Path(shutil.copy(wheel, work)), Path(base)
    assert wheel.name.endswith("-manylinux_2_28_x86_64.whl"), wheel
    assert wheel.stat().st_size < 100e6
    Place(work).run(
        f"'{base}/bin/pip' download -d downloads '{wheel}[cuda]' cmake pre-commit setuptools wheel"
    )

    place = CleanRoot(work, base)
    place.variables.update(PIP_NO_INDEX="1", PIP_FIND_LINKS=str(work / "downloads"))
    place.run("type -P cc gcc g++ clang nvcc", codes=[1])
    start = time.monotonic()
    place.run(f"python -m venv env && env/bin/pip install '{wheel}[cuda]'")
    place.offer(work / "env")
    check_example(place)
    seconds = time.monotonic() - start
    print(f"{wheel.stat().st_size / 1e6:.0f} MB, installed and used in {seconds:.0f} s")
    mend_example(place)
    place.run("kerf --print-plugin=tidy", codes=[2], shows=["has no plugins"])
    build_and_optimize(place, host)
    place.offer(work / "env")
    run_recipe_and_hook(place, wheel)


def try_conda(work, host, prefix):
    place = Place(work)
    use(place, Path(prefix), host)
    copy_example(place, "histogram", "tidy")
    place.run(
        "kerf db histogram.cu -o db && "
        f"'{prefix}/bin/clang-tidy' -p db --load $(kerf --print-plugin=tidy) "
        "--checks='-*,kerf-*' histogram.cu",
        "tidy",
        shows=FINDINGS[:1],
    )


def try_deb(work, host, build):
    place = Place(work)
    place.run(f"cpack --config '{build}/CPackConfig.cmake' && dpkg-deb --extract kerf_*.deb root")
    use(place, work / "root" / "usr", host)


def try_git(work, host, url):
    place = Place(work)
    place.run(f"'{sys.executable}' -m venv env")
    install = f"env/bin/pip install '{url}'"
    place.run(
        f"CMAKE_ARGS=-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON {install}",
        codes=[1],
        shows=[r"built\s+against\s+LLVM\s+and\s+Clang\s+22"],
    )
    place.run(install)
    use(place, work / "env", host)


if __name__ == "__main__":
    ways = {"wheel": try_wheel, "conda": try_conda, "deb": try_deb, "git": try_git}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="an empty folder")
    parser.add_argument("--host", type=Path, required=True, help="a prefix with g++ and Kokkos")
    parser.add_argument("way", choices=ways)
    parser.add_argument("paths", nargs="+")
    options = parser.parse_args()
    ways[options.way](options.work, options.host, *options.paths)
    print(f"PASSED: {options.way}")
