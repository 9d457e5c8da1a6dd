"""Draws scan.svg and shapes.svg beside a Markdown file that holds run.py's tables."""

import argparse
import re
from pathlib import Path

import matplotlib.pyplot as plt

NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def read_tables(text):
    """Maps each heading to the columns of its table, and those to their cells."""
    tables = {}
    for title, body in re.findall(r"^### (.+)\n((?:(?!#).*\n)*)", text, re.MULTILINE):
        lines = [line for line in body.splitlines() if line.startswith("|")]
        rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]
        tables[title] = {column[0]: column[2:] for column in zip(*rows, strict=True)}
    return tables


def numbers(cells):
    return [float(cell.rstrip("\N{MULTIPLICATION SIGN}")) for cell in cells]


def plot_scan(tables):
    first = tables["Device scan of int32"]
    series = {"int32": first["against the faster CUB"]}
    series |= tables["Other types, against the faster CUB"]
    logs = [int(size.removeprefix("2^")) for size in series.pop("n")]
    figure, axes = plt.subplots(figsize=(7, 3), layout="constrained")
    for name, cells in series.items():
        axes.plot(logs, numbers(cells), marker=".", label=name)
    axes.axhline(1, color="grey", linestyle="dashed", label="CUB")
    axes.set(xlabel="log₂ of the elements", ylabel="speed, against CUB", ylim=0, xticks=logs[::2])
    axes.legend()
    return figure


def plot_shapes(tables):
    titles = [title for title in tables if title.startswith("Shapes on ")]
    figure, panels = plt.subplots(
        1, len(titles), figsize=(9, 3.2), layout="constrained", squeeze=False
    )
    for title, axes in zip(titles, panels[0], strict=True):
        (_, lanes), *shapes, _ = tables[title].items()
        for name, cells in shapes:
            axes.plot(lanes, numbers(cells), marker=".", label=name)
        axes.set(title=title.removeprefix("Shapes on "), xlabel="lanes", yscale="log")
    panels[0, 0].set_ylabel("ns a particle (lower is faster)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=Path)
    path = parser.parse_args().tables
    tables = read_tables(path.read_text(encoding="utf-8"))
    # Text stays text, and equal tables give equal files.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "kerf"})
    for name, plot in ("scan", plot_scan), ("shapes", plot_shapes):
        plot(tables).savefig(path.with_name(f"{name}.svg"), metadata=NO_METADATA)


if __name__ == "__main__":
    main()
