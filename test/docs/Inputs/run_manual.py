"""Runs the shell blocks and the CI recipes of the manual, each on a clean copy of a small project."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

HERE = Path(__file__).parent
SOURCE = HERE.parents[2]
sys.path.insert(0, str(SOURCE / "test" / "harness"))
from doc_blocks import blocks  # noqa: E402

# The blocks that cannot run on this project, and what covers them.
SKIPPED = {
    r"tools/dev ": "this is how the tested kerf was built, and test/install tries the packages",
    r"--build-only trials": "optimize/cluster.test runs it, with a stand-in for the GPU",
    r"cmake -S runtime": "runtime/install.test runs it",
    r"test/bench/\w+\.py": "bench/smoke.test runs it on a small input",
    r"test/bench/\w+/|study\.cu|kerf[ -]profile -o": "it needs a GPU",
}

work = Path(sys.argv[1])
project = work / "project"


def shell(script, prelude="", **variables):
    print(script, flush=True)
    subprocess.run(
        ["bash", "-euo", "pipefail", "-c", prelude + script],
        cwd=project,
        env=os.environ | {"KERF_CACHE_DIR": str(work / "cache")} | variables,
        check=True,
    )


def set_up():
    shutil.copytree(HERE / "project", project)
    shell("""git init -q -b main
cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON && cmake --build build
kerf check -p build --write-baseline kerf-baseline.json
kerf ptx build/app --format=json > kernels.json
clang++ -S -emit-llvm -O1 --cuda-device-only --offload-arch=sm_80 sim.cu -o sim.ll
git add -A && git -c user.name=test -c user.email=test@localhost commit -qm all
git update-ref refs/remotes/origin/main HEAD""")


def reset():
    changed = subprocess.check_output(["git", "diff", "--name-only"], cwd=project, text=True)
    shell("git clean -qfd" + (" && git checkout -q ." if changed else ""))


def run_job(commands, shards):
    """A job of a matrix runs once for each shard."""
    # The tested kerf takes the wheel's place; test/install runs a recipe with the wheel.
    script = "\n".join(line for line in commands if not line.startswith("pip install"))
    script = re.sub(r"\$\{\{ matrix\.shard \}\}", "$CI_NODE_INDEX", script)
    for index in range(1, shards + 1):
        shell(script, CI_NODE_INDEX=str(index), CI_NODE_TOTAL=str(shards))


def run_recipe(recipe):
    for job in recipe.get("jobs", {}).values():
        shards = job.get("strategy", {}).get("matrix", {}).get("shard", [1])
        run_job([step["run"] for step in job["steps"] if "run" in step], len(shards))
        for step in job["steps"]:
            if report := step.get("with", {}).get("sarif_file"):
                assert (project / report).stat().st_size
    for job in recipe.values():
        if isinstance(job, dict) and "script" in job:
            run_job(job["script"], job.get("parallel", 1))
            for report in job.get("artifacts", {}).get("reports", {}).values():
                assert (project / report).stat().st_size


set_up()
world = (HERE / "world.sh").read_text()
for page in [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]:
    for block in blocks(page, "sh"):
        if why := next((why for what, why in SKIPPED.items() if re.search(what, block)), None):
            print(f"SKIPPED in {page.name}, since {why}: {block.splitlines()[0]}")
            continue
        shell(block, world)
        reset()
    for block in blocks(page, "yaml"):
        if block.startswith("# .kerf.yaml"):
            (project / ".kerf.yaml").write_text(block)
            shell("kerf check -p build", world)
        run_recipe(yaml.safe_load(block))
        reset()
