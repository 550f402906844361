#!/usr/bin/env python3
"""Times each feature through each interface, beside its peers, and prints Markdown tables.

docs/benchmarks.md has the method. Progress goes to standard error.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import convert_peer
from inflate import SHAPES
from inputs import QUESTIONS, Input, script
from peer_text import FASTTEXT
from timing import Command, Run, Table, run, run_once, spell

SMALL, MEDIUM, PAPER = 1000, 50_000, 479_079
FORMATS = {"jsonl": "JSON Lines", "csv": "CSV", "xlsx": "xlsx", "servicenow.json": "ServiceNow's JSON", "jira.json": "Jira's JSON"}


@dataclass
class Bench:
    """The measuring of one input. Its public methods are the groups."""

    input: Input
    column: str
    table: Table
    scratch: Path
    wanted: argparse.Namespace

    def _program(self, name: str) -> Path:
        return self.scratch / name

    def _model(self, system: str) -> Path:
        return self.scratch / self.input.path(f"{system}.bin").name

    def _ours(self, row: str, *arguments: str | Path, lines: int | None = None) -> Run:
        ours = run([self._program("firsthop"), *arguments], lines=lines)
        self.table.add(self.column, row, ours)
        return ours

    def _peer(self, row: str, peer: str, ours: Run, command: Command, lines: int | None = None, finish: bool = False) -> None:
        if self.wanted.patience:
            limit = None if finish else max(self.wanted.patience * ours.seconds, 5)
            self.table.add(self.column, row, run(command, limit, lines).beside(ours), peer)

    def _figures(self, command: Command) -> None:
        """Takes the lines of a Go program here: a name, and then values with their units."""
        for line in subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines():
            row, *figures = line.split("\t")
            cells = (spell(float(value), unit) for value, _, unit in (figure.partition(" ") for figure in figures))
            self.table.add(self.column, row, ", ".join(cells))

    def start(self) -> None:
        if self.input.tickets == SMALL:
            self._ours("`--help`", "--help")
            self._ours("`demo`", "demo")
        self._ours("`sample`", "sample", f"--tickets={self.input.tickets}", lines=self.input.tickets)

    def files(self, kinds: Iterable[str] = FORMATS) -> None:
        for kind in kinds:
            name, export, row = FORMATS[kind], self.input.export(kind), f"`convert`, {FORMATS[kind]}"
            ours = self._ours(row, "convert", export, lines=self.input.tickets)
            for library in (library for of, library in convert_peer.READERS if of == kind):
                self._peer(row, library, ours, script("convert_peer.py", kind, library, export), self.input.tickets)
            self._ours(f"`inspect`, {name}", "inspect", export)

    def blend(self) -> None:
        model, svm, fasttext, history = self._model("blend"), self._model("svm"), self._model("fasttext"), self.input.history()
        ours = self._ours("`train`", "train", history, "--model", model)
        if self.input.tickets <= PAPER and self.wanted.patience:
            # A peer must finish its training to be timed at ranking.
            finish = self.input.tickets <= MEDIUM and self.input.shape == "plain"
            words = self.input.as_words(history)
            self._peer("`train`", "fastText", ours, [*FASTTEXT, "-input", words, "-output", fasttext.with_suffix("")], finish=finish)
            self._peer("`train`", "svm", ours, script("linear_peer.py", "svm", svm, history), finish=finish)
        else:
            finish = False
        self.table.add(self.column, "The model's size", spell(model.stat().st_size, "B"))
        first = json.loads(self.input.questions(1).read_bytes())
        one: Command = ["--text", f"{first['title']}\n{first['description'][:30_000]}"]
        for row, count, asked in (("`rank --text`", 1, one), (f"`rank`, {QUESTIONS:,} tickets", QUESTIONS, [self.input.questions()])):
            rank, tickets = ["rank", "--model", str(model), "--format=jsonl"], self.input.questions(count)
            ours = self._ours(row, *rank, *asked, lines=count)
            if finish:
                self._peer(row, "fastText", ours, ["fasttext", "predict-prob", fasttext, self.input.as_words(tickets), "3"], count)
                self._peer(row, "svm", ours, script("linear_peer.py", "rank", svm, tickets), count)
            self._ours(f"{row}, with `--explain`", *rank, *asked, "--explain", lines=count)
        self._ours("`experts`", "experts", "--model", model)

    def backtest(self) -> None:
        self._ours("`backtest --report`", "backtest", self.input.history(), "--report", self.scratch / "report.html")
        if self.input.tickets <= MEDIUM:
            self._ours("`backtest --live`", "backtest", self.input.history(), "--live")

    def api(self) -> None:
        self._figures([self._program("api"), self.input.history(), self.input.questions(), self._model("api")])

    def rankers(self) -> None:
        linear, history = ["svm", "lr"], self.input.history()
        for ranker in ["busiest", *linear] + ["cnn-att", "cnn", "abcnn", "star", "deep"] * (self.input.tickets <= SMALL):
            model, row = self._model(f"own-{ranker}"), f"`train --ranker {ranker}`"
            ours = self._ours(row, "train", history, "--model", model, "--ranker", ranker)
            if ranker in linear:
                self._peer(row, "scikit-learn", ours, script("linear_peer.py", ranker, self._model("unused"), history))
            self._ours(f"`rank` with {ranker}, 200 tickets", "rank", "--model", model, "--format=jsonl", self.input.questions(200), lines=200)

    def service(self) -> None:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            self._serve(f"--data={folder}")

    def shapes(self) -> None:
        self.files(["csv"])
        self.blend()
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            self._serve(f"--data={folder}", briefly=True)

    def postgres(self) -> None:
        self._serve(f"--database={self.wanted.postgres}")

    def _serve(self, desk: str, briefly: bool = False) -> None:
        def once(row: str, *arguments: str | Path) -> None:
            self.table.add(self.column, row, run_once([self._program("firsthop"), *arguments, desk], None))

        history, backup, svm = self.input.history(), self.scratch / "desk.backup", self._model("svm")
        once("`import`, with training", "import", history)
        if not briefly:
            once("`backup`", "backup", backup)
            once("`restore`", "restore", backup, "--replace")
        flags: Command = ["-firsthop", self._program("firsthop"), "-desk", desk, f"-for={0 if briefly else 3}s"]
        if self.input.tickets <= MEDIUM and not briefly:
            flags += ["-jobs"] + ["-peer", json.dumps(list(map(str, script("linear_peer.py", "serve", svm))))] * svm.exists()
        self._figures([self._program("service"), *flags, "speed", self.input.questions()])


# Each group's title, and its largest input.
GROUPS = {
    "start": ("Starting out", PAPER),
    "files": ("Reading exports", PAPER),
    "blend": ("The default ranker", 10 * PAPER),
    "backtest": ("Back-tests", PAPER),
    "api": ("The Go API", PAPER),
    "rankers": ("The other rankers", MEDIUM),
    "service": ("The service and its console", PAPER),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("source", type=Path, metavar="SOURCE.jsonl.gz", help="the history whose text is repeated")
    parser.add_argument("--groups", nargs="+", choices=[*GROUPS, "shapes"], default=[*GROUPS, "shapes"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[SMALL, MEDIUM, PAPER, 10 * PAPER], help="tickets")
    parser.add_argument("--shape-size", type=int, default=10_000, help="tickets in each input of the group shapes")
    parser.add_argument("--patience", type=float, default=2.5, help="stop a peer at so many times firsthop's time; 0 runs none")
    parser.add_argument("--postgres", metavar="URL", help=f"an empty database, to time the service there too, at {MEDIUM:,} tickets")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the generated inputs there, for the next run")
    wanted = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folder = wanted.keep or scratch
        folder.mkdir(exist_ok=True)
        subprocess.run(["go", "build", "-o", scratch, "./cmd/firsthop", "./bench/api", "./bench/service"], cwd=Path(__file__).parents[1], check=True)
        for group, (title, largest) in GROUPS.items():
            table = Table(title)
            for size in (size for size in wanted.sizes if size <= largest and group in wanted.groups):
                bench = Bench(Input(wanted.source, folder, size), f"{size:,}", table, scratch, wanted)
                getattr(bench, group)()
                if group == "service" and size == MEDIUM and wanted.postgres:
                    bench.column += ", PostgreSQL"
                    bench.postgres()
            if table.rows:
                print(table, flush=True)
        if "shapes" in wanted.groups:
            table = Table(f"Unusual histories, of {wanted.shape_size:,} tickets")
            for shape, name in SHAPES.items():
                Bench(Input(wanted.source, folder, wanted.shape_size, shape), name, table, scratch, wanted).shapes()
            print(table)


if __name__ == "__main__":
    main()
