#!/usr/bin/env python3
"""How the peers read a ticket. As a program, it turns a history into fastText's lines."""

import json
import re
import shlex
import sys

from protocol import Ticket

FASTTEXT = shlex.split("fasttext supervised -epoch 25 -lr 0.5 -wordNgrams 2 -bucket 500000 -thread 2 -verbose 0")
WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def text(ticket: Ticket) -> str:
    title = ticket.get("title", "")
    words = WORD.findall(f"{title} {title} {ticket.get('description', '')}".lower())[:300]
    fields = [f"{key}_" + re.sub(r"\W", "_", ticket[key]) for key in ("type", "reporter") if ticket.get(key)]
    return " ".join(words + fields * 3)


def main() -> None:
    with open(sys.argv[1], "rb") as lines:
        for ticket in map(json.loads, lines):
            sys.stdout.buffer.write(f"__label__{ticket['resolver']} {text(ticket)}\n".encode())


if __name__ == "__main__":
    main()
