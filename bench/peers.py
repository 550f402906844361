"""What a team would build instead: scikit-learn and fastText classifiers, given every field."""

import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from peer_text import FASTTEXT, text
from protocol import Ranking, Ticket
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

Rank = Callable[[list[Ticket]], list[Ranking]]


def resolved(history: list[Ticket]) -> list[Ticket]:
    return [t for t in history if t.get("resolver")]


def rankings(experts: np.ndarray, scores: np.ndarray, top: int | None = None) -> list[Ranking]:
    return [[(str(experts[e]), float(row[e])) for e in np.argsort(-row, kind="stable")[:top]] for row in scores]


def tfidf() -> TfidfVectorizer:
    return TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), min_df=2, sublinear_tf=True, max_features=200_000)


def busiest(history: list[Ticket]) -> Rank:
    """Reads no text: whoever resolved most of the last 500 tickets, then of all."""
    names = [t["resolver"] for t in resolved(history)]
    recent, ever = Counter(names[-500:]), Counter(names)
    order = [(name, recent[name] / 500) for name in sorted(ever, key=lambda n: (-recent[n], -ever[n]))]
    return lambda tickets: [order] * len(tickets)


def fit_lr(history: list[Ticket]) -> tuple[TfidfVectorizer, LogisticRegression]:
    past, vectorizer = resolved(history), tfidf()
    model = LogisticRegression(C=20, solver="saga", max_iter=20, tol=1e-2, random_state=0)
    model.fit(vectorizer.fit_transform(map(text, past)), [t["resolver"] for t in past])
    return vectorizer, model


def lr(history: list[Ticket]) -> Rank:
    vectorizer, model = fit_lr(history)
    return lambda tickets: rankings(model.classes_, model.predict_proba(vectorizer.transform(map(text, tickets))))


def fit_svm(history: list[Ticket], half_life: float = np.inf, passes: int = 1000) -> tuple[TfidfVectorizer, LinearSVC]:
    """A linear SVM. A ticket's weight halves every `half_life` tickets back."""
    past, vectorizer = resolved(history), tfidf()
    weights = 0.5 ** (np.arange(len(past))[::-1] / half_life)
    past, weights = past[-int((weights > 0.002).sum()) :], weights[weights > 0.002]
    model = LinearSVC(C=0.5, dual=True, max_iter=passes, random_state=0)
    model.fit(vectorizer.fit_transform(map(text, past)), [t["resolver"] for t in past], weights)
    return vectorizer, model


def rank_svm(vectorizer: TfidfVectorizer, model: LinearSVC, tickets: list[Ticket], top: int | None = None) -> list[Ranking]:
    margins = model.decision_function(vectorizer.transform(map(text, tickets)))
    return rankings(model.classes_, softmax(4 * margins, axis=1), top)


def svm(history: list[Ticket], half_life: float = np.inf) -> Rank:
    return partial(rank_svm, *fit_svm(history, half_life))


def svm_recent(history: list[Ticket]) -> Rank:
    """The SVM with the half-life that does best on the newest tickets of the history."""
    past = resolved(history)
    held = min(len(past) // 10, 1000)

    def hits(half_life: float) -> int:
        ranked = svm(past[:-held], half_life)(past[-held:])
        return sum(r[0][0] == t["resolver"] for r, t in zip(ranked, past[-held:], strict=True))

    return svm(past, max((500, 2000, 8000), key=hits))


def fasttext(history: list[Ticket]) -> Rank:
    """fastText's command-line program, which must be on PATH."""
    past, folder = resolved(history), tempfile.TemporaryDirectory()
    experts = sorted({t["resolver"] for t in past})
    label = {name: f"__label__{i}" for i, name in enumerate(experts)}
    lines = Path(folder.name, "train.txt")
    lines.write_text("".join(f"{label[t['resolver']]} {text(t)}\n" for t in past), encoding="utf-8")
    subprocess.run([*FASTTEXT, "-input", lines, "-output", f"{folder.name}/m"], check=True)

    def rank(tickets: list[Ticket]) -> list[Ranking]:
        command = ["fasttext", "predict-prob", f"{folder.name}/m.bin", "-", "-1"]
        queries = "".join(text(t) + "\n" for t in tickets)
        reply = subprocess.run(command, input=queries, capture_output=True, encoding="utf-8", check=True)
        rows = [line.split() for line in reply.stdout.splitlines()]
        return [[(experts[int(k.removeprefix("__label__"))], float(p)) for k, p in zip(r[::2], r[1::2], strict=True)] for r in rows]

    return rank


PEERS: dict[str, Callable[[list[Ticket]], Rank]] = {
    "busiest": busiest,
    "lr": lr,
    "svm": svm,
    "svm-recent": svm_recent,
    "fasttext": fasttext,
}
