"""Prints the fenced blocks of a page that are in one language and contain a text."""

import re
import sys
from pathlib import Path


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", Path(page).read_text(), re.M | re.S)


if __name__ == "__main__":
    page, language, text = sys.argv[1:]
    found = [block for block in blocks(page, language) if text in block]
    if not found:
        sys.exit(f"{page} has no {language} block with '{text}'")
    print(*found, sep="", end="")
