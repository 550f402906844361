#!/usr/bin/env python3
"""Prints the golden values of internal/learn/cnn/network: PyTorch's log-odds and gradients, in float64.

The weights are not stored. Both sides make them with the same small generator, in PyTorch's layout.
"""

import json
from dataclasses import asdict

import torch
from cnn_att import Network, Shape, padded

WORDS = 150  # few, so that a ticket and a profile share many
LIFT = 0.2
SAMPLES = 6  # of each gradient


class Numbers:
    """A linear congruential generator, from -1 to 1."""

    def __init__(self) -> None:
        self.state = 1

    def take(self, count: int) -> list[float]:
        values = []
        for _ in range(count):
            self.state = (self.state * 1664525 + 1013904223) % 2**32
            values.append((self.state >> 8) / 2**23 - 1)
        return values


def case(shape: Shape) -> dict[str, object]:
    numbers = Numbers()
    table = torch.tensor([0.0] * shape.d + numbers.take(WORDS * shape.d)).view(-1, shape.d) / 2
    network = Network(shape, table).double().eval()
    weights = {name: value for name, value in network.named_parameters() if name != "words.weight"}
    with torch.no_grad():
        for value in weights.values():
            scale = 2 / value[0].numel() ** 0.5 if value.dim() > 1 else 0.1
            value.copy_(torch.tensor(numbers.take(value.numel())).view_as(value) * scale)
        # Where fewer than k values pass the ReLU, which of the zeros PyTorch keeps is unspecified.
        network.ticket.conv.bias += LIFT
        network.expert.conv.bias += LIFT

    draw = torch.Generator().manual_seed(0)

    def sentence(length: int) -> list[int]:
        return list(torch.randperm(WORDS, generator=draw)[:length].tolist())

    def rows(sentences: list[list[int]], length: int) -> torch.Tensor:
        return padded([[word + 1 for word in words] for words in sentences], length)

    tickets = [sentence(shape.n), sentence(shape.n * 4 // 5)]
    profiles = [sentence(shape.m), sentence(shape.m), sentence(shape.m * 3 // 4)]
    odds = [network(rows([words] * len(profiles), shape.n), rows(profiles, shape.m)) for words in tickets]
    torch.stack(odds).sum().backward()
    gradients = {}
    for name, value in weights.items():
        if value.grad is not None:
            places = torch.randint(value.numel(), (SAMPLES,), generator=draw)
            gradients[name] = {"places": places.tolist(), "values": [round(x, 7) for x in value.grad.flatten()[places].tolist()]}
    return {
        "shape": asdict(shape),
        "words": WORDS,
        "order": [[name, str(value.numel())] for name, value in weights.items()],
        "tickets": tickets,
        "profiles": profiles,
        "odds": [[round(x, 7) for x in row.tolist()] for row in odds],
        "gradients": gradients,
    }


if __name__ == "__main__":
    for each in (Shape(), Shape(attention=False), Shape(n=30, m=40, d=22, filters=3, width=2, k=3, hidden=10)):
        print(json.dumps(case(each), separators=(",", ":")))
