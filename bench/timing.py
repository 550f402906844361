"""Times commands, and sets the figures in a Markdown table. It imports little, as a child's peak memory starts at its parent's."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]

# A short command is run again until it has taken this long in all, and its median counts.
ENOUGH_SECONDS, MOST_RUNS = 1.5, 9


@dataclass
class Run:
    seconds: float
    peak_bytes: int
    stopped: bool
    lines: int  # of its output

    def __str__(self) -> str:
        return f"{spell(self.seconds, 's')}, {spell(self.peak_bytes, 'B')}"

    def beside(self, ours: Run) -> str:
        ratio = f"{int(10 * self.seconds / ours.seconds) / 10}×"  # rounded down
        return f"**over {ratio}**" if self.stopped else f"{self}: **{ratio}**"


def spell(value: float, unit: str) -> str:
    if unit == "s":
        value, unit = (value, "s") if value >= 1 else (value * 1000, "ms")
    elif unit == "B":
        value, unit = (value / 1e9, "GB") if value >= 1e9 else (value / 1e6, "MB")
    decimals = 0 if value >= 10 or value == int(value) else 1 if value >= 1 else 2
    return f"{value:,.{decimals}f} {unit}".strip()


def run_once(command: Command, limit: float | None) -> Run:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=errors)
        timer = threading.Timer(limit or threading.TIMEOUT_MAX, child.kill)
        timer.daemon = True
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - began, status
        timer.cancel()
        stopped = limit is not None and seconds >= limit and status != 0
        if status != 0 and not stopped:
            errors.seek(0)
            sys.exit(f"{errors.read().decode()}{' '.join(map(str, command))} failed")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * 1024, stopped, sum(1 for _ in output))


def run(command: Command, limit: float | None = None, lines: int | None = None) -> Run:
    """Stops the command after `limit` seconds. Unless it was stopped, it must print so many `lines`."""
    runs = [run_once(command, limit)]
    while len(runs) < MOST_RUNS and sum(r.seconds for r in runs) < ENOUGH_SECONDS:
        runs.append(run_once(command, limit))
    if any(lines not in (None, r.lines) and not r.stopped for r in runs):
        sys.exit(f"{' '.join(map(str, command))} did not print {lines} lines")
    return sorted(runs, key=lambda r: r.seconds)[len(runs) // 2]


class Table:
    """Rows and columns stand in the order in which they were first given."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.rows: dict[tuple[str, str], dict[str, str]] = {}

    def add(self, column: str, row: str, cell: object, peer: str = "") -> None:
        self.rows.setdefault((row, peer), {})[column] = str(cell)
        print(f"{time.strftime('%X')} {self.title}, {column}: {row} {peer}: {cell}", file=sys.stderr, flush=True)

    def __str__(self) -> str:
        columns = list(dict.fromkeys(column for cells in self.rows.values() for column in cells))
        lines = [f"## {self.title}", "", f"| | {' | '.join(columns)} |", "|---|" + "--:|" * len(columns)]
        for (row, peer), cells in self.rows.items():
            lines.append(f"| {f'↳ {peer}' if peer else row} | {' | '.join(cells.get(column, '') for column in columns)} |")
        return "\n".join(lines) + "\n"
