#!/usr/bin/env python3
"""The scikit-learn peers as a team would run them: a command line, and `svm` behind FastAPI."""

import argparse
import json
import os
import pickle
import signal
import socket
import warnings
from pathlib import Path
from typing import Any

import peers
from protocol import Ticket

Model = tuple[Any, Any]  # the vectorizer and the classifier


def read(path: Path) -> list[Ticket]:
    with path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def answers(model: Model, tickets: list[Ticket], top: int) -> list[dict[str, Any]]:
    return [{"experts": [{"expert": name, "probability": p} for name, p in best]} for best in peers.rank_svm(*model, tickets, top)]


def serve(model: Model, address: str) -> None:
    import uvicorn  # the other verbs do not wait for these
    from fastapi import FastAPI

    app = FastAPI()

    @app.post("/v1/rank")
    async def answer(ticket: dict[str, Any]) -> dict[str, Any]:  # async spares it the thread pool
        return answers(model, [ticket], 5)[0]

    host, _, wanted = address.rpartition(":")
    port, workers = int(wanted), []
    for _ in range(os.cpu_count() or 1):  # a socket each, so that the kernel shares out the clients
        listener = socket.create_server((host, port), reuse_port=True)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        if (worker := os.fork()) == 0:
            uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
            os._exit(0)
        workers.append(worker)
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM, signal.SIGINT})
    print(f"Listening on http://{host}:{port}", flush=True)
    signal.sigwait({signal.SIGTERM, signal.SIGINT})
    for worker in workers:
        os.kill(worker, signal.SIGTERM)
        os.waitpid(worker, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verb", choices=["svm", "lr", "rank", "serve"], help="svm and lr train; the others take a model of svm")
    parser.add_argument("model", type=Path)
    parser.add_argument("tickets", type=Path, nargs="?")
    parser.add_argument("--listen", default="127.0.0.1:8000")
    parser.add_argument("-epoch", type=int, default=1000, help="svm's most passes, spelled as for fastText")
    wanted = parser.parse_args()
    warnings.simplefilter("ignore")
    if wanted.verb in ("svm", "lr"):
        history = read(wanted.tickets)
        fitted = peers.fit_svm(history, passes=wanted.epoch) if wanted.verb == "svm" else peers.fit_lr(history)
        with wanted.model.open("wb") as file:
            pickle.dump(fitted, file, pickle.HIGHEST_PROTOCOL)
        return
    with wanted.model.open("rb") as file:
        model = pickle.load(file)
    if wanted.verb == "serve":
        serve(model, wanted.listen)
    else:
        print("\n".join(map(json.dumps, answers(model, read(wanted.tickets), 3))))


if __name__ == "__main__":
    main()
