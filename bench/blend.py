#!/usr/bin/env python3
"""Measures the default ranker where the yardstick does not: see docs/blend.md.

    bench/blend.py small SET.jsonl.gz... [-s SYSTEM]...   mean p@1 on the newest 300 and 1,000 resolved tickets
    bench/blend.py train HISTORY.jsonl [--fasttext]       training time and memory, beside the peer's
    bench/blend.py latency HISTORY.jsonl                  loading, ranking and learning

It runs the program named by $FIRSTHOP, or the one on PATH.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import protocol
import yardstick

HELD_BACK = 2000


def small(paths: list[str], systems: list[str]) -> None:
    sets = [[t for t in protocol.load(path) if t.get("resolver")] for path in paths]
    for size in (300, 1000):
        for system in systems:
            each = [round(yardstick.measure(system, tickets[-size:])["p@1"], 4) for tickets in sets]
            print(json.dumps({"tickets": size, "system": system, "p@1": statistics.mean(each), "sets": each}), flush=True)


def train(history: Path, model: Path) -> dict[str, float]:
    started = time.perf_counter()
    subprocess.run([os.environ.get("FIRSTHOP", "firsthop"), "train", history, "--model", model], check=True)
    return {
        "train_s": time.perf_counter() - started,
        "memory_mb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024,
        "model_mb": model.stat().st_size / 2**20,
    }


def fasttext_seconds(history: Path) -> float:
    """The peer is given the tickets in memory, whereas firsthop's time includes reading them."""
    with history.open(encoding="utf-8") as lines:
        tickets = [json.loads(line) for line in lines]
    peer = yardstick.trainer("fasttext")
    started = time.perf_counter()
    peer(tickets)
    return time.perf_counter() - started


def latency(history: Path, folder: Path) -> dict[str, float]:
    """Trains on all but the last tickets, and then ranks and learns those."""
    older, newer, model = folder / "older.jsonl", folder / "newer.jsonl", folder / "m.firsthop"
    with history.open("rb") as lines:
        count = sum(1 for _ in lines)
    with history.open("rb") as lines, older.open("wb") as first, newer.open("wb") as second:
        for i, line in enumerate(lines):
            (first if i < count - HELD_BACK else second).write(line)
    figures = train(older, model)
    probe = subprocess.run(["go", "run", "./latency", model, newer], cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True)
    return figures | dict(json.loads(probe.stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["small", "train", "latency"])
    parser.add_argument("paths", nargs="+", metavar="FILE")
    parser.add_argument("-s", "--system", action="append", help="a peer, or 'firsthop [train flags]'")
    parser.add_argument("--fasttext", action="store_true")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.check == "small":
        small(arguments.paths, arguments.system or ["firsthop"])
        return
    history = Path(arguments.paths[0])
    with tempfile.TemporaryDirectory() as folder:
        figures = latency(history, Path(folder)) if arguments.check == "latency" else train(history, Path(folder, "m"))
    if arguments.fasttext:
        figures["fasttext_s"] = fasttext_seconds(history)
        figures["ratio"] = figures["fasttext_s"] / figures["train_s"]
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
