"""Draws speed-up against size from the benchmark's TSV. Needs matplotlib."""

import argparse
import csv
from pathlib import Path

from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

FAMILIES = {
    "update": ("axpy, scal, copy", "o"),
    "reduce": ("dot, nrm2", "s"),
    "gemv": ("gemv", "^"),
    "batched": ("batched gemv and gemm", "D"),
    "gemm-other": ("small, thin and odd gemm", "v"),
    "gemm-large": ("large gemm", "P"),
    "rest": ("asum, iamax, symv, trsv, trmv, ger, geam", "X"),
}


def draw(rows: list[dict[str, str]]) -> Figure:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.add_subplot(
        xscale="log", yscale="log", xlabel="Data moved by one call", ylabel="Speed-up over cuBLAS"
    )
    for family, (label, marker) in FAMILIES.items():
        cases = [row for row in rows if row["family"] == family]
        sizes, speedups = ([float(case[column]) for case in cases] for column in ("bytes", "speedup"))
        axes.plot(sizes, speedups, marker, label=label, markersize=5, alpha=0.7)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_yticks([1, 2, 4, 10, 30, 100])
    axes.yaxis.set_major_formatter("{x:g}x")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter(EngFormatter(unit="B"))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsv", type=argparse.FileType(), help="from cublasx-bench --tsv")
    parser.add_argument("image", type=Path, help="an .svg or .png file to write")
    arguments = parser.parse_args()
    rows = [row for row in csv.DictReader(arguments.tsv, delimiter="\t") if row.get("speedup") not in (None, "-")]
    if not rows:
        parser.error(f"{arguments.tsv.name} has no case that was timed against cuBLAS")
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cublasx"})
    draw(rows).savefig(arguments.image, metadata={"Date": None})


if __name__ == "__main__":
    main()
