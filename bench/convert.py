#!/usr/bin/env python3
"""Times `firsthop convert` against Python's csv and json modules, on a large ServiceNow CSV.

The file repeats the tickets of HISTORY (JSON Lines, gzipped or not) under new numbers. The peer is
written for this one layout: it guesses nothing, reads the file once, and looks for no overlaps.
"""

import argparse
import csv
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import Any

HEADER = [
    "number", "opened_at", "resolved_at", "short_description", "description",
    "category", "caller_id", "priority", "state", "assigned_to", "close_notes",
]  # fmt: skip


def write_export(history: Path, path: Path, megabytes: int) -> int:
    raw = history.read_bytes()
    tickets = [json.loads(line) for line in (gzip.decompress(raw) if raw[:2] == b"\x1f\x8b" else raw).splitlines()]
    with path.open("w", encoding="utf-8", newline="") as file:
        out = csv.writer(file)
        out.writerow(HEADER)
        for n, t in enumerate(itertools.cycle(tickets)):
            if n % 1000 == 0 and file.tell() >= megabytes * 1_000_000:
                return n
            dates = [t.get(key, "")[:19].replace("T", " ") for key in ("created", "resolved")]
            texts = [t.get(key, "") for key in ("title", "description", "type", "reporter")]
            state = "Closed" if t.get("resolver") else "New"
            out.writerow(
                [f"INC{n:07}", *dates, *texts, "3 - Moderate", state, t.get("resolver"), t.get("resolution")],
            )
    return 0


def peer(path: Path) -> None:
    csv.field_size_limit(sys.maxsize)
    encode = json.JSONEncoder(separators=(",", ":")).encode
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        next(rows)
        for number, opened, resolved, title, text, category, caller, priority, state, person, notes in rows:
            closed = state == "Closed"
            ticket: dict[str, Any] = {
                "id": number,
                "created": opened and datetime.fromisoformat(opened).isoformat() + "Z",
                "resolved": resolved and datetime.fromisoformat(resolved).isoformat() + "Z",
                "title": title.strip(),
                "description": text.strip(),
                "type": category,
                "reporter": caller,
                "fields": {"priority": priority},
                "status": "closed" if closed else "open",
                "route": person and [{"expert": person}],
                "resolver": closed and person,
                "resolution": closed and notes.strip(),
            }
            sys.stdout.write(encode({key: value for key, value in ticket.items() if value}) + "\n")


def measure(name: str, command: list[str], output: Path, tickets: int) -> float:
    with output.open("wb") as out:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    with output.open("rb") as lines:
        if status != 0 or sum(1 for _ in lines) != tickets:
            sys.exit(f"{name} did not write {tickets} tickets")
    output.unlink()
    print(f"{name:9}{seconds:6.2f} s{usage.ru_utime + usage.ru_stime:7.2f} s of CPU{usage.ru_maxrss // 1024:6} MB")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("history", type=Path, metavar="HISTORY")
    parser.add_argument("--firsthop", default="firsthop")
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--peer", action="store_true", help="convert the named CSV as the peer does, and stop")
    args = parser.parse_args()
    if args.peer:
        peer(args.history)
        return
    with tempfile.TemporaryDirectory() as folder:
        export, output = Path(folder, "incident.csv"), Path(folder, "tickets.jsonl")
        with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts at its parent's
            tickets = apart.submit(write_export, args.history, export, args.megabytes).result()
        print(f"{export.stat().st_size / 1e6:.0f} MB, {tickets} tickets")
        ours = measure("firsthop", [args.firsthop, "convert", str(export)], output, tickets)
        theirs = measure("python", [sys.executable, __file__, str(export), "--peer"], output, tickets)
        print(f"firsthop is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
