"""Installs conda packages, on a machine that has Python but no conda."""

import argparse
import asyncio
import os

from rattler import VirtualPackage, install, solve


async def create(prefix: str, channels: list[str], packages: list[str]) -> None:
    records = await solve(channels, packages, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--channel", action="append", required=True)
    parser.add_argument("prefix")
    parser.add_argument("packages", nargs="+")
    options = parser.parse_args()
    asyncio.run(create(options.prefix, options.channel, options.packages))
    # rattler's threads outlive the call, and can crash an interpreter that shuts down.
    os._exit(0)
