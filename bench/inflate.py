#!/usr/bin/env python3
"""Writes a history of any size to standard output, from real text, for timing only.

It repeats xamarin's resolved tickets, with new ids, dates, experts and rare words in each round.
The repeats make every accuracy figure on it meaningless. The defaults are the paper's sizes.
"""

import argparse
import json
import re
import sys
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

import protocol

START = datetime(2020, 1, 1, tzinfo=UTC)
NUMBER = re.compile(r"\d{3,}")


def stamp(minutes: float) -> str:
    return (START + timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds xamarin.jsonl.gz")
    parser.add_argument("--tickets", type=int, default=479_079)
    parser.add_argument("--experts", type=int, default=582)
    parser.add_argument("--types", type=int, default=95)
    size = parser.parse_args()
    source = [t for t in protocol.load(str(size.data / "xamarin.jsonl.gz")) if t["resolver"]]
    names = {name: i for i, name in enumerate(dict.fromkeys(h["expert"] for t in source for h in t["route"]))}
    for i in range(size.tickets):
        lap, ticket = i // len(source), source[i % len(source)]
        route = [
            {
                "expert": f"expert-{(names[hop['expert']] + 97 * (lap % 6)) % size.experts:03}",
                "at": stamp(2 * i + 60 * k + 5),
                "note": hop.get("note", "")[:300],
            }
            for k, hop in enumerate(ticket["route"])
        ]
        copy = {
            "id": f"T{i}",
            "created": stamp(2 * i),
            "resolved": stamp(2 * i + 60 * len(route) + 180),
            "title": ticket["title"],
            "description": NUMBER.sub(rf"\g<0>{lap}", ticket["description"][:600]),
            "type": f"type-{zlib.crc32(ticket['type'].encode()) % size.types:02}",
            "reporter": f"{ticket.get('reporter')}-{lap % 6}",
            "status": "closed",
            "route": route,
            "resolver": route[-1]["expert"],
        }
        sys.stdout.write(json.dumps(copy) + "\n")


if __name__ == "__main__":
    main()
