"""The files that bench/speed.py works on. Each is made when it is first needed, and then kept."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from peer_text import FASTTEXT
from timing import Command

QUESTIONS = 2000


def script(name: str, *arguments: str | Path) -> Command:
    return [sys.executable, "-B", Path(__file__).with_name(name), *arguments]


def printed(path: Path, command: Command) -> Path:
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(path.name + ".draft")
        with draft.open("wb") as output:
            subprocess.run(command, stdout=output, check=True)
        draft.rename(path)
    return path


@dataclass
class Input:
    """A generated history."""

    source: Path
    folder: Path
    tickets: int
    shape: str = "plain"

    def path(self, ending: str) -> Path:
        return self.folder / f"{self.source.name.split('.')[0]}-{self.shape}-{self.tickets}.{ending}"

    def inflated(self, ending: str, first: int, count: int) -> Path:
        command = script("inflate.py", self.source, f"--shape={self.shape}", f"--first={first}", f"--tickets={count}")
        return printed(self.path(ending), command)

    def history(self) -> Path:
        return self.inflated("jsonl", 0, self.tickets)

    def questions(self, count: int = QUESTIONS) -> Path:
        """The tickets that came next."""
        return self.inflated(f"next-{count}.jsonl", self.tickets, count)

    def export(self, kind: str) -> Path:
        return self.history() if kind == "jsonl" else printed(self.path(kind), script("exports.py", kind, self.history()))

    def as_words(self, tickets: Path) -> Path:
        """fastText's input, whose making is not timed."""
        return printed(tickets.with_suffix(".words"), script("peer_text.py", tickets))

    def peer_model(self, peer: str) -> Path:
        """A model from one pass over the tickets. It is as large, and ranks as fast, as one that was trained to the end."""
        model, draft = self.path(f"{peer}.bin"), self.folder / "draft.bin"
        if not model.exists():
            subprocess.run(self.peer_training(peer, draft) + ["-epoch", "1"], check=True)
            draft.rename(model)
            draft.with_suffix(".vec").unlink(missing_ok=True)
        return model

    def fasttext_ranking(self, tickets: Path) -> Command:
        return ["fasttext", "predict-prob", self.peer_model("fastText"), self.as_words(tickets), "3"]

    def peer_training(self, peer: str, model: Path) -> Command:
        if peer == "fastText":
            return [*FASTTEXT, "-input", self.as_words(self.history()), "-output", model.with_suffix("")]
        return script("linear_peer.py", peer, model, self.history())
