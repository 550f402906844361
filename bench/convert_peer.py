#!/usr/bin/env python3
"""The peers of `firsthop convert`: convert_peer.py FORMAT LIBRARY FILE, for a file from bench/exports.py.

Each is written for its one layout: it guesses nothing, reads the file once, and looks for no overlaps or markup.
"""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from protocol import Ticket


def incidents(rows: Iterable[Any]) -> Iterator[Ticket]:
    for number, opened, resolved, title, text, category, caller, priority, state, person, notes in rows:
        closed = state == "Closed"
        yield {
            "id": number,
            "created": opened and datetime.fromisoformat(opened).isoformat() + "Z",
            "resolved": resolved and datetime.fromisoformat(resolved).isoformat() + "Z",
            "title": title and title.strip(),
            "description": text and text.strip(),
            "type": category,
            "reporter": caller,
            "fields": {"priority": priority},
            "status": "closed" if closed else "open",
            "route": person and [{"expert": person}],
            "resolver": closed and person,
            "resolution": closed and notes and notes.strip(),
        }


def read_csv(path: str) -> Iterator[Ticket]:
    csv.field_size_limit(sys.maxsize)
    with open(path, encoding="utf-8", newline="") as file:
        yield from incidents(islice(csv.reader(file), 1, None))


def read_pandas(path: str) -> Iterator[Ticket]:
    import pandas  # each reader waits only for its own library

    return incidents(pandas.read_csv(path, dtype=object, na_filter=False).itertuples(index=False, name=None))


def read_openpyxl(path: str) -> Iterator[Ticket]:
    import openpyxl

    return incidents(openpyxl.load_workbook(path, read_only=True).worksheets[0].iter_rows(min_row=2, values_only=True))


def read_calamine(path: str) -> Iterator[Ticket]:
    from python_calamine import CalamineWorkbook

    return incidents(islice(CalamineWorkbook.from_path(path).get_sheet_by_index(0).iter_rows(), 1, None))


def read_servicenow(path: str) -> Iterator[Ticket]:
    with open(path, "rb") as file:
        return incidents(islice(record.values(), 1, None) for record in json.load(file)["result"])


def read_lines(path: str) -> Iterator[Ticket]:
    with open(path, "rb") as lines:
        yield from map(json.loads, lines)


def read_jira(path: str) -> Iterator[Ticket]:
    def utc(stamp: str) -> str:
        return datetime.fromisoformat(stamp).astimezone(UTC).isoformat()[:19] + "Z"

    for page in read_lines(path):
        for issue in page["issues"]:
            fields = issue["fields"]
            notes = {comment["author"]["name"]: comment for comment in fields["comment"]["comments"]}
            changes = ((h, item) for h in issue["changelog"]["histories"] for item in h["items"] if item["field"] == "assignee")
            route = [{"expert": item["to"], "at": utc(history["created"])} for history, item in changes]
            for hop in route:
                if note := notes.get(hop["expert"]):
                    hop |= {"note": note["body"].strip(), "note_at": utc(note["created"])}
            closed = fields["status"]["statusCategory"]["key"] == "done"
            yield {
                "id": issue["key"],
                "created": utc(fields["created"]),
                "resolved": closed and utc(fields["resolutiondate"]),
                "title": fields["summary"].strip(),
                "description": fields["description"].strip(),
                "type": fields["issuetype"]["name"],
                "reporter": fields["reporter"]["name"],
                "fields": {"priority": fields["priority"]["name"], "project": fields["project"]["key"]},
                "status": "closed" if closed else "open",
                "route": route,
                "resolver": closed and fields["assignee"]["name"],
            }


READERS: dict[tuple[str, str], Callable[[str], Iterator[Ticket]]] = {
    ("jsonl", "json"): read_lines,
    ("csv", "csv"): read_csv,
    ("csv", "pandas"): read_pandas,
    ("xlsx", "python-calamine"): read_calamine,
    ("xlsx", "openpyxl"): read_openpyxl,
    ("servicenow.json", "json"): read_servicenow,
    ("jira.json", "json"): read_jira,
}


def main() -> None:
    kind, library, path = sys.argv[1:]
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    for ticket in READERS[kind, library](path):
        sys.stdout.write(encode({key: value for key, value in ticket.items() if value}) + "\n")


if __name__ == "__main__":
    main()
