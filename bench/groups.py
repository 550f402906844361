"""What bench/speed.py measures, for one input at a time."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import convert_peer
from inputs import QUESTIONS, Input, script
from timing import Command, Run, Table, run, run_once, spell

SMALL, MEDIUM, PAPER = 1000, 50_000, 479_079
FORMATS = {"jsonl": "JSON Lines", "csv": "CSV", "xlsx": "xlsx", "servicenow.json": "ServiceNow's JSON", "jira.json": "Jira's JSON"}
NETWORKS = ["cnn-att", "cnn", "abcnn", "star", "deep"]


@dataclass
class Groups:
    """Each public method is a group. The programs have been built in `scratch`."""

    input: Input
    column: str
    table: Table
    scratch: Path
    patience: float
    """How many seconds a peer may take, or twice firsthop's time if that is more. With 0, none runs."""

    def _ours(self, row: str, *arguments: str | Path, lines: int | None = None) -> Run:
        ours = run([self.scratch / "firsthop", *arguments], lines=lines)
        self.table.add(self.column, row, ours)
        return ours

    def _peer(self, row: str, peer: str, ours: Run, command: Command, lines: int | None = None) -> None:
        self.table.add(self.column, row, run(command, max(self.patience, 2.05 * ours.seconds), lines).beside(ours), peer)

    def _figures(self, program: str, *arguments: str | Path) -> None:
        """Takes the lines that bench/figure prints."""
        for line in subprocess.run([self.scratch / program, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines():
            row, *figures = line.split("\t")
            cells = (spell(float(value), unit) for value, _, unit in (figure.partition(" ") for figure in figures))
            self.table.add(self.column, row, re.sub(r", (\S+) ×", r": **\1×**", ", ".join(cells)))

    def _has_peer_models(self) -> bool:
        return self.patience > 0 and self.input.tickets <= PAPER and self.input.shape == "plain"

    def start(self) -> None:
        if self.input.tickets == SMALL:
            self._ours("`--help`", "--help")
            self._ours("`demo`", "demo")
        self._ours("`sample`", "sample", f"--tickets={self.input.tickets}", lines=self.input.tickets)

    def files(self, kinds: Iterable[str] = FORMATS) -> None:
        for kind in kinds:
            export, row = self.input.export(kind), f"`convert`, {FORMATS[kind]}"
            ours = self._ours(row, "convert", export, lines=self.input.tickets)
            for library in (library for of, library in convert_peer.READERS if of == kind and self.patience):
                self._peer(row, library, ours, script("convert_peer.py", kind, library, export), self.input.tickets)
            self._ours(f"`inspect`, {FORMATS[kind]}", "inspect", export)

    def blend(self) -> None:
        model = self.scratch / "blend.firsthop"
        ours = self._ours("`train`", "train", self.input.history(), "--model", model)
        for peer in ("fastText", "svm") if self.patience and self.input.tickets <= PAPER else ():
            self._peer("`train`", peer, ours, self.input.peer_training(peer, self.scratch / "peer.bin"))
        self.table.add(self.column, "The model's size", spell(model.stat().st_size, "B"))
        first = json.loads(self.input.questions(1).read_bytes())
        for row, count in (("`rank --text`", 1), (f"`rank`, {QUESTIONS:,} tickets", QUESTIONS)):
            tickets = self.input.questions(count)
            asked = f"--text={first['title']}\n{first['description']}" if count == 1 else tickets
            ours = self._ours(row, "rank", asked, "--model", model, "--format=jsonl", lines=count)
            if self._has_peer_models():
                self._peer(row, "fastText", ours, self.input.fasttext_ranking(tickets), count)
                self._peer(row, "svm", ours, script("linear_peer.py", "rank", self.input.peer_model("svm"), tickets), count)
            self._ours(f"{row}, with `--explain`", "rank", asked, "--model", model, "--format=jsonl", "--explain", lines=count)
        self._rank_long_file(model)
        self._ours("`experts`", "experts", "--model", model)

    def _rank_long_file(self, model: Path) -> None:
        """Loading counts for little here."""
        if not self._has_peer_models():
            return
        row, tickets = f"`rank`, {MEDIUM:,} tickets", self.input.questions(MEDIUM)
        ours = self._ours(row, "rank", tickets, "--model", model, "--format=jsonl", lines=MEDIUM)
        self._peer(row, "fastText", ours, self.input.fasttext_ranking(tickets), MEDIUM)

    def backtest(self) -> None:
        report = f"--report={self.scratch / 'report.html'}"
        self._ours("`backtest --report`", "backtest", self.input.history(), report)
        self._ours("`backtest --live --report`", "backtest", self.input.history(), "--live", report)

    def api(self) -> None:
        self._figures("api", self.input.history(), self.input.questions(), self.scratch / "api.firsthop")

    def rankers(self) -> None:
        linear, model = ["svm", "lr"], self.scratch / "other.firsthop"
        for ranker in ["busiest", *linear] + NETWORKS * (self.input.tickets <= SMALL):
            row = f"`train --ranker {ranker}`"
            ours = self._ours(row, "train", self.input.history(), "--model", model, "--ranker", ranker)
            if ranker in linear and self.patience:
                self._peer(row, "scikit-learn", ours, self.input.peer_training(ranker, self.scratch / "peer.bin"))
            tickets = self.input.questions(200)
            self._ours(f"`rank` with `{ranker}`, 200 tickets", "rank", tickets, "--model", model, "--format=jsonl", lines=200)

    def service(self, database: str | None = None, briefly: bool = False) -> None:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            desk, backup = f"--database={database}" if database else f"--data={folder}", Path(folder, "desk.backup")
            steps: dict[str, Command] = {"`import`, with training": ["import", self.input.history()]}
            flags: Command = ["-firsthop", self.scratch / "firsthop", "-desk", desk, f"-for={0 if briefly else 3}s"]
            if not briefly:
                steps |= {"`backup`": ["backup", backup], "`restore`": ["restore", backup, "--replace"]}
                flags += ["-jobs"] * (not database)
            if not briefly and not database and self._has_peer_models():
                flags += ["-peer", json.dumps(list(map(str, script("linear_peer.py", "serve", self.input.peer_model("svm")))))]
            for row, arguments in steps.items():
                self.table.add(self.column, row, run_once([self.scratch / "firsthop", *arguments, desk], None))
            self._figures("service", *flags, "speed", self.input.questions())
        if not briefly and not database:
            self._figures("service", "-firsthop", self.scratch / "firsthop", "setup", self.input.history())

    def shapes(self) -> None:
        self.patience = min(self.patience, 5)
        self.files(["csv"])
        self.blend()
        self.service(briefly=True)
