#!/usr/bin/env python3
"""Times each feature through each interface, beside its peers, and prints Markdown tables.

docs/benchmarks.md has the method. Progress goes to standard error.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from groups import MEDIUM, PAPER, SMALL, Groups
from inflate import SHAPES
from inputs import Input
from timing import Table

# Each group's title, and its largest input.
GROUPS = {
    "start": ("Starting out", PAPER),
    "files": ("Reading exports", PAPER),
    "blend": ("The default ranker", 10 * PAPER),
    "backtest": ("Back-tests", PAPER),
    "api": ("The Go API", PAPER),
    "rankers": ("The other rankers", MEDIUM),
    "service": ("The service and its console", PAPER),
    "shapes": ("Unusual histories", 0),
}


def measure(group: str, wanted: argparse.Namespace, scratch: Path) -> Table:
    title, largest = GROUPS[group]
    table, columns = Table(title), {f"{size:,}": (size, "plain") for size in wanted.sizes if size <= largest}
    if group == "shapes":
        columns = {SHAPES[shape]: (wanted.shape_size, shape) for shape in wanted.shapes}
    for column, (size, shape) in columns.items():
        groups = Groups(Input(wanted.source, wanted.keep or scratch, size, shape), column, table, scratch, wanted.patience)
        getattr(groups, group)()
        if group == "service" and size == MEDIUM and wanted.postgres:
            groups.column += ", PostgreSQL"
            groups.service(wanted.postgres)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("source", type=Path, metavar="SOURCE.jsonl.gz", help="the history whose text is repeated")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS), help="what to time")
    parser.add_argument("--sizes", nargs="+", type=int, default=[SMALL, MEDIUM, PAPER, 10 * PAPER], help="tickets")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES), help="the inputs of the group shapes")
    parser.add_argument("--shape-size", type=int, default=10_000, help="tickets in each input of the group shapes")
    parser.add_argument("--patience", type=float, default=150, help="seconds for a peer, or twice firsthop's if more; 0 runs no peer")
    parser.add_argument("--postgres", metavar="URL", help=f"an empty database, to time the service there too, at {MEDIUM:,} tickets")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the generated inputs there, for the next run")
    wanted = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        programs = ["./cmd/firsthop", "./bench/api", "./bench/service"]
        subprocess.run(["go", "build", "-o", scratch, *programs], cwd=Path(__file__).parents[1], check=True)
        for group in wanted.groups:
            if (table := measure(group, wanted, Path(scratch))).rows:
                print(table, flush=True)


if __name__ == "__main__":
    main()
