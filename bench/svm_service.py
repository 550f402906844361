#!/usr/bin/env python3
"""Serves the `svm` peer behind FastAPI. bench/service starts it."""

import argparse
import os
import signal
import socket
from typing import Any

import uvicorn
from fastapi import FastAPI

import peers
import protocol


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("history")
    parser.add_argument("--listen", default="127.0.0.1:8000")
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    rank = peers.svm(protocol.load(arguments.history))
    app = FastAPI()

    @app.post("/v1/rank")
    async def answer(ticket: dict[str, Any]) -> dict[str, Any]:  # async spares it the thread pool
        return {"experts": [{"expert": name, "probability": p} for name, p in rank([ticket])[0][:5]]}

    host, port = arguments.listen.rsplit(":", 1)
    workers = []
    for _ in range(arguments.workers):  # a socket each, so that the kernel shares out the clients
        listener = socket.create_server((host, int(port)), reuse_port=True)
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


if __name__ == "__main__":
    main()
