#!/usr/bin/env python3
"""CNN-ATT in PyTorch: the peer to time against, and an oracle for outputs and gradients.

As a program it prints this machine's pairs a second, for training and for ranking.
"""

import json
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from peer_text import text
from peers import rankings, resolved
from protocol import Ranking, Ticket
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from torch import Tensor, nn
from torch.nn import functional

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@dataclass(frozen=True)
class Shape:
    n: int = 50  # words of a ticket
    m: int = 100  # words of a profile
    d: int = 64  # size of a word vector
    filters: int = 8
    width: int = 3
    k: int = 4
    hidden: int = 128
    attention: bool = True


REFERENCE = Shape()


class Tower(nn.Module):
    """Wide row-by-row convolution, ReLU, folding, k-max pooling, dense."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, channels = shape, 1 + shape.attention
        self.conv = nn.Conv1d(shape.d * channels, shape.d * shape.filters, shape.width, padding=shape.width - 1, groups=shape.d)
        self.dense = nn.Linear(shape.d // 2 * shape.filters * shape.k, shape.hidden)

    def forward(self, channels: list[Tensor]) -> Tensor:  # each (pairs, words, d)
        rows = torch.stack(channels, 3).flatten(2).transpose(1, 2)
        maps = self.conv(rows).relu().unflatten(1, (self.shape.d // 2, 2, self.shape.filters)).sum(2)
        largest = maps.topk(self.shape.k, sorted=False).indices.sort().values
        return self.dense(maps.gather(3, largest).flatten(1)).tanh()


class Network(nn.Module):
    def __init__(self, shape: Shape, vectors: Tensor) -> None:
        super().__init__()
        self.shape, hidden = shape, shape.hidden
        self.words = nn.Embedding.from_pretrained(vectors, freeze=False, padding_idx=0)
        self.w_s, self.w_q = nn.Linear(shape.m, shape.d, bias=False), nn.Linear(shape.n, shape.d, bias=False)
        self.ticket, self.expert = Tower(shape), Tower(shape)
        self.similarity = nn.Linear(hidden, hidden, bias=False)
        self.head = nn.Sequential(nn.Linear(2 * hidden + 1, hidden), nn.ReLU(), nn.Dropout(0.1), nn.Linear(hidden, 2))

    def forward(self, tickets: Tensor, profiles: Tensor) -> Tensor:
        """Word ids (pairs, n) and (pairs, m), 0 for padding, to the log-odds of each pair."""
        s, q = [self.words(tickets)], [self.words(profiles)]
        if self.shape.attention:
            squares = s[0].square().sum(2, keepdim=True) + q[0].square().sum(2)[:, None] - 2 * s[0] @ q[0].mT
            a = (tickets[:, :, None] > 0) * (profiles[:, None] > 0) / (1 + squares.clamp_min(1e-6).sqrt())
            s.append(self.w_s(a))
            q.append(self.w_q(a.mT))
        x_s, x_q = self.ticket(s), self.expert(q)
        similarity = (self.similarity(x_s) * x_q).sum(1, keepdim=True)
        logits = self.head(torch.cat([x_s, similarity, x_q], 1))
        return logits[:, 1] - logits[:, 0]


def word_vectors(documents: list[list[int]], words: int, d: int) -> Tensor:
    """Factorises positive pointwise mutual information, which approximates word2vec."""
    flat = np.concatenate([np.array(ids + [0] * 5) for ids in documents])
    left, right = np.tile(flat[:-5], 5), np.concatenate([flat[gap:][: len(flat) - 5] for gap in range(1, 6)])
    counts = sparse.coo_matrix(((left > 0) * (right > 0) * 1.0, (left, right)), (words, words)).tocsr()
    counts = (counts + counts.T).tocoo()
    totals = np.asarray(counts.sum(1)).ravel() + 1
    counts.data = np.log(np.maximum(counts.data * totals.sum() / totals[counts.row] / totals[counts.col], 1))
    u, singular, _ = randomized_svd(counts.tocsr(), d, random_state=0)
    vectors = functional.normalize(torch.tensor(u * singular**0.5, dtype=torch.float32))
    return 3 * vectors * (torch.arange(words) > 0)[:, None]


def profiles(past: list[Ticket], encode: Callable[[str], list[int]], size: int) -> dict[str, list[int]]:
    """Each expert's words by frequency times inverse expert frequency."""
    frequency: dict[str, Counter[int]] = defaultdict(Counter)
    for t in past:
        frequency[t["resolver"]].update(set(encode(text(t) + " " + text({"title": t.get("resolution", "")}))))
    experts_with = Counter(word for words in frequency.values() for word in words)
    ief = {word: math.log((1 + len(frequency)) / count) for word, count in experts_with.items()}
    return {name: sorted(words, key=lambda w: -words[w] * ief[w])[:size] for name, words in frequency.items()}


def padded(rows: list[list[int]], length: int) -> Tensor:
    return torch.tensor([(row + [0] * length)[:length] for row in rows], device=DEVICE)


def train(
    history: list[Ticket], shape: Shape = REFERENCE, epochs: int = 8, negatives: int = 15, listwise: bool = False
) -> Callable[[list[Ticket]], list[Ranking]]:
    torch.manual_seed(0)
    past = resolved(history)
    counts = Counter(word for t in past for word in set(text(t).split()))
    ids = {word: i for i, word in enumerate(sorted(w for w, c in counts.items() if c > 1), 1)}
    stop = {word for word, count in counts.items() if count > len(past) / 4}

    def encode(sentence: str) -> list[int]:
        words = sorted(dict.fromkeys(sentence.split()), key=lambda w: not w.startswith(("type_", "reporter_")))
        return [ids[w] for w in words if w in ids and w not in stop]

    documents, profile = [encode(text(t)) for t in past], profiles(past, encode, shape.m)
    experts = {name: i for i, name in enumerate(profile)}
    tickets, words = padded(documents, shape.n), padded(list(profile.values()), shape.m)
    resolvers = torch.tensor([experts[t["resolver"]] for t in past], device=DEVICE)
    network = Network(shape, word_vectors(documents, len(ids) + 1, shape.d)).to(DEVICE)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, epochs=epochs, steps_per_epoch=len(past) // 64 + 1)
    for _ in range(epochs):
        for batch in torch.randperm(len(past), device=DEVICE).split(64):
            others = torch.randint(1, len(experts), (len(batch), negatives), device=DEVICE)
            candidates = (resolvers[batch, None] + functional.pad(others, (1, 0))) % len(experts)
            odds = network(tickets[batch].repeat_interleave(1 + negatives, 0), words[candidates.flatten()])
            odds = odds.view_as(candidates)
            truth = (candidates == candidates[:, :1]).float()
            loss = -odds.log_softmax(1)[:, 0].mean() if listwise else functional.binary_cross_entropy_with_logits(odds, truth)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    network.eval()

    @torch.inference_mode()
    def rank(queries: list[Ticket]) -> list[Ranking]:
        rows = padded([encode(text(t)) for t in queries], shape.n)
        scores = [network(row.expand(len(experts), -1), words).softmax(0) for row in rows]
        return rankings(np.array(list(experts)), torch.stack(scores).cpu().numpy())

    return rank


def speed(shape: Shape = REFERENCE, experts: int = 582, words: int = 30_000) -> dict[str, int]:
    """Best of five: one ticket against every expert, and one optimiser step on 1,024 pairs."""
    network = Network(shape, torch.randn(words, shape.d))
    optimiser = torch.optim.AdamW(network.parameters())
    tickets, profile = torch.randint(1, words, (1024, shape.n)), torch.randint(1, words, (1024, shape.m))

    def step() -> None:
        optimiser.zero_grad()
        network(tickets, profile).sum().backward()
        optimiser.step()

    @torch.inference_mode()
    def rank() -> None:
        for some in profile[:experts].split(64):  # faster than one batch: it stays in cache
            network(tickets[:1].expand(len(some), -1), some)

    def seconds(work: Callable[[], None]) -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return {
        "train_pairs_per_s": round(1024 / min(seconds(step) for _ in range(5))),
        "rank_pairs_per_s": round(experts / min(seconds(rank) for _ in range(5))),
    }


if __name__ == "__main__":
    print(json.dumps(speed() | {"threads": torch.get_num_threads()}))
