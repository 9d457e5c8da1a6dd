"""Tests `kerf layout` or `kerf specialize` on one file. test/README.md describes how."""

import re
import shutil
import sys
from pathlib import Path

from check_kerf import file_check, listing, require_same
from expectations import Diagnostic, mismatches
from program import Program, TestError, run

PLACED = re.compile(r"^(\S+):(\d+):\d+: (error|note): (.*)$", re.MULTILINE)
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def check(command, test, temporary, arguments, flags):
    include = run(["kerf", "--print-include-dir"], None).stdout.strip()
    original = Program.from_test(test, temporary / "original", [*flags, f"-I{include}"])
    program = original.copy("fixed")
    result = program.kerf(command, arguments)
    placed = PLACED.findall(result.stdout)
    seen = [Diagnostic(file, int(line), kind, text) for file, line, kind, text in placed]
    if lines := mismatches(original.sources(), seen):
        raise TestError("\n".join([*lines, result.stdout]))
    if result.returncode != any(each.kind == "error" for each in seen):
        raise TestError(f"exit code {result.returncode} does not fit the errors")
    once = listing(program)
    if result.returncode:
        require_same(listing(original), once, "kerf refused, yet made a change")
        return

    file_check(test, "FIXED", once)
    if program.kerf(command, arguments).returncode:
        raise TestError("a second run was refused")
    require_same(once, listing(program), "a second run changed the files again")
    if program.is_cuda:
        program.build(link=program.mentions(r"\bint main\("))
        if "// PTX" in test.read_text():
            file_check(test, "PTX", program.ptx())
        return
    original.build(link=True)
    program.flags.extend(SANITIZERS)
    program.build(link=True)
    if not original.output():
        raise TestError("the program prints nothing to compare")
    require_same(original.output(), program.output(), "the rewrite changed the output")


def main():
    command, test, temporary, *rest = sys.argv[1:]
    split = rest.index("--") if "--" in rest else len(rest)
    shutil.rmtree(temporary, ignore_errors=True)
    try:
        check(command, Path(test), Path(temporary), rest[:split], rest[split + 1 :])
    except TestError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
