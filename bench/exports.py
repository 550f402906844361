#!/usr/bin/env python3
"""Prints a history from bench/inflate.py as a help desk would export it, for bench/speed.py."""

import argparse
import csv
import io
import itertools
import json
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO
from xml.sax.saxutils import escape

from protocol import Ticket

HEADER = [
    "number", "opened_at", "resolved_at", "short_description", "description",
    "category", "caller_id", "priority", "state", "assigned_to", "close_notes",
]  # fmt: skip
NOT_XML = re.compile("[\\x00-\\x08\\x0b-\\x1f\\ufffe\\uffff]")


def incident(t: Ticket) -> list[str]:
    dates = [t[key][:19].replace("T", " ") for key in ("created", "resolved")]
    texts = [t[key] for key in ("title", "description", "type", "reporter")]
    return [t["id"], *dates, *texts, "3 - Moderate", "Closed", t["resolver"], t["route"][-1]["note"]]


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), check_circular=False).encode()


def write_csv(tickets: Iterable[Ticket], file: BinaryIO) -> None:
    with io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
        csv.writer(text).writerows(itertools.chain([HEADER], map(incident, tickets)))


def write_servicenow(tickets: Iterable[Ticket], file: BinaryIO) -> None:
    """One reply of the Table API, with names as displayed."""
    file.write(b'{"result":[')
    for i, t in enumerate(tickets):
        file.write(b"," * (i > 0) + compact({"sys_id": f"{i:032x}"} | dict(zip(HEADER, incident(t), strict=True))))
    file.write(b"]}")


def write_xlsx(tickets: Iterable[Ticket], file: BinaryIO) -> None:
    """A workbook with shared strings, as Excel saves it. A library takes minutes to write one this large."""
    schemas, shared = "http://schemas.openxmlformats.org", dict[str, int]()
    main, links = f'xmlns="{schemas}/spreadsheetml/2006/main"', f"{schemas}/officeDocument/2006/relationships"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"

    def relationships(*parts: tuple[str, str]) -> str:
        each = "".join(f'<Relationship Id="{name}" Type="{links}/{name}" Target="{target}"/>' for name, target in parts)
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{each}</Relationships>'

    def sheet() -> Iterator[str]:
        yield f"<worksheet {main}><sheetData>"
        for n, row in enumerate(itertools.chain([HEADER], map(incident, tickets)), 1):
            cells = (f'<c r="{chr(65 + c)}{n}" t="s"><v>{shared.setdefault(text, len(shared))}</v></c>' for c, text in enumerate(row))
            yield f'<row r="{n}">{"".join(cells)}</row>'
        yield "</sheetData></worksheet>"

    def strings() -> Iterator[str]:
        yield f"<sst {main}>"
        yield from (f'<si><t xml:space="preserve">{NOT_XML.sub("", escape(text))}</t></si>' for text in shared)
        yield "</sst>"

    listed = '<sheet name="Incidents" sheetId="1" r:id="worksheet"/>'
    types = {"workbook": "sheet.main", "sheet": "worksheet", "sharedStrings": "sharedStrings"}
    overrides = "".join(f'<Override PartName="/xl/{name}.xml" ContentType="{kind}.{of}+xml"/>' for name, of in types.items())
    parts: dict[str, Iterable[str]] = {
        "[Content_Types].xml": [f'<Types xmlns="{schemas}/package/2006/content-types">{overrides}</Types>'],
        "_rels/.rels": [relationships(("officeDocument", "xl/workbook.xml"))],
        "xl/_rels/workbook.xml.rels": [relationships(("worksheet", "sheet.xml"), ("sharedStrings", "sharedStrings.xml"))],
        "xl/workbook.xml": [f'<workbook {main} xmlns:r="{links}"><sheets>', listed, "</sheets></workbook>"],
        "xl/sheet.xml": sheet(),
        "xl/sharedStrings.xml": strings(),
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, pieces in parts.items():
            with book.open(name, "w") as part:
                for piece in pieces:
                    part.write(piece.encode())


def issue(t: Ticket) -> dict[str, Any]:
    def thing(kind: str, name: str) -> dict[str, Any]:
        return {"self": f"https://jira.example.org/rest/api/2/{kind}/{name}", "name": name}

    def user(name: str) -> dict[str, Any]:
        avatars = {f"{n}x{n}": f"https://jira.example.org/secure/useravatar?size={n}&ownerId={name}" for n in (16, 24, 32, 48)}
        return thing("user", name) | {"key": name, "avatarUrls": avatars, "displayName": name, "active": True, "timeZone": "Etc/UTC"}

    def when(stamp: str) -> str:
        return stamp[:19] + ".000+0000"

    comments, histories, holder = [], [], None
    for n, hop in enumerate(t["route"]):
        step = {"id": str(n), "author": user(hop["expert"]), "created": when(hop["at"])}
        change = {"field": "assignee", "fieldtype": "jira", "from": holder, "fromString": holder}
        histories.append(step | {"items": [change | dict.fromkeys(("to", "toString"), holder := hop["expert"])]})
        comments += [step | {"body": hop["note"]}] * bool(hop["note"])
    fields = {
        "summary": t["title"], "description": t["description"], "created": when(t["created"]), "resolutiondate": when(t["resolved"]),
        "issuetype": thing("issuetype", t["type"]), "priority": thing("priority", "Major"), "resolution": thing("resolution", "Fixed"),
        "status": thing("status", "Closed") | {"statusCategory": {"id": 3, "key": "done", "name": "Done"}},
        "project": thing("project", "Desk") | {"key": "DESK"}, "reporter": user(t["reporter"]), "assignee": user(t["resolver"]),
        "labels": [], "components": [], "duedate": None, "comment": {"comments": comments, "total": len(comments)},
    }  # fmt: skip
    number = t["id"][1:]
    return {"id": number, "key": f"DESK-{number}", "fields": fields, "changelog": {"total": len(histories), "histories": histories}}


def write_jira(tickets: Iterable[Ticket], file: BinaryIO) -> None:
    """The pages of a REST search with comments and changelogs, one a line."""
    issues = map(issue, tickets)
    while page := list(itertools.islice(issues, 100)):
        file.write(compact({"maxResults": 100, "issues": page}) + b"\n")


WRITERS: dict[str, Callable[[Iterable[Ticket], BinaryIO], None]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
    "servicenow.json": write_servicenow,
    "jira.json": write_jira,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=WRITERS)
    parser.add_argument("history", type=Path)
    wanted = parser.parse_args()
    with wanted.history.open("rb") as lines:
        WRITERS[wanted.format](map(json.loads, lines), sys.stdout.buffer)


if __name__ == "__main__":
    main()
