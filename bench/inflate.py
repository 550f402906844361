#!/usr/bin/env python3
"""Writes a history of any size to standard output, from the text of another, for timing only.

It repeats the resolved tickets of SOURCE, with new ids, dates, experts and rare words in each round.
The repeats make every accuracy figure on it meaningless. The defaults are the paper's sizes.
"""

import argparse
import functools
import json
import re
import sys
import zlib
from collections.abc import Iterator
from datetime import date, timedelta

import protocol
from protocol import Ticket

EXPERTS, TYPES, LONG = 582, 95, 50_000
SHAPES = {
    "plain": "Ordinary",
    "long": "50 KB each",
    "chinese": "Chinese",
    "crowd": "5,000 experts",
    "lopsided": "One has 90%",
}
NUMBER, WORD = re.compile(r"(?<=\d{3})(?!\d)"), re.compile(r"[A-Za-z]+ ?")


@functools.cache
def day(number: int) -> str:
    return (date(2020, 1, 1) + timedelta(number)).isoformat()


def stamp(minutes: int) -> str:
    return f"{day(minutes // 1440)}T{minutes // 60 % 24:02}:{minutes % 60:02}:00Z"


def in_chinese(text: str) -> str:
    """Gives each word two of 3,500 Han characters, and no space."""

    def characters(word: re.Match[str]) -> str:
        code = zlib.crc32(word[0].strip().lower().encode())
        return chr(0x4E00 + code % 3500) + chr(0x4E00 + code // 3500 % 3500)

    return WORD.sub(characters, text)


def patterns(source: list[Ticket], shape: str) -> Iterator[Ticket]:
    """Yields what all the copies of each ticket share. Its description is cut after each number."""
    spell = in_chinese if shape == "chinese" else str
    names: dict[str, int] = {}
    for t in source:
        hops = t.get("route") or [{"expert": t["resolver"]}]
        yield {
            "title": spell(t.get("title", "")),
            "parts": NUMBER.split(spell(t.get("description", "")[:600])),
            "type": f"type-{zlib.crc32(t.get('type', '').encode()) % TYPES:02}",
            "reporter": t.get("reporter"),
            "hops": [(names.setdefault(hop["expert"], len(names)), spell(hop.get("note", "")[:300])) for hop in hops],
        }


def copy(i: int, lap: int, pattern: Ticket, shape: str) -> Ticket:
    experts = [(name + 97 * (lap % 6)) % EXPERTS for name, _ in pattern["hops"]]
    if shape == "crowd":
        experts = [(i + 7 * k) % 5000 for k in reversed(range(len(experts)))]
    elif shape == "lopsided" and i % 10:
        experts[-1] = 0
    route = [
        {"expert": f"expert-{experts[k]:03}", "at": stamp(2 * i + 60 * k + 5), "note": note} for k, (_, note) in enumerate(pattern["hops"])
    ]
    return {
        "id": f"T{i}",
        "created": stamp(2 * i),
        "resolved": stamp(2 * i + 60 * len(route) + 180),
        "title": pattern["title"],
        "description": str(lap).join(pattern["parts"]),
        "type": pattern["type"],
        "reporter": f"{pattern['reporter']}-{lap % 6}",
        "status": "closed",
        "route": route,
        "resolver": route[-1]["expert"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", metavar="SOURCE.jsonl.gz")
    parser.add_argument("--tickets", type=int, default=479_079)
    parser.add_argument("--first", type=int, default=0, help="the number of the first ticket, to go on from another history")
    parser.add_argument("--shape", choices=SHAPES, default="plain")
    wanted = parser.parse_args()
    resolved = [t for t in protocol.load(wanted.source) if t.get("resolver")]
    source, all_text = list(patterns(resolved, wanted.shape)), "\n".join(t.get("description", "") for t in resolved)
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for i in range(wanted.first, wanted.first + wanted.tickets):
        ticket = copy(i, i // len(source), source[i % len(source)], wanted.shape)
        if wanted.shape == "long":
            start = 1000 * i % max(1, len(all_text) - LONG)
            ticket["description"] += all_text[start : start + LONG]
        sys.stdout.buffer.write(encode(ticket).encode() + b"\n")


if __name__ == "__main__":
    main()
