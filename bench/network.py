#!/usr/bin/env python3
"""Times the network in Go and in PyTorch, one after the other, and prints the ratios."""

import json
import re
import subprocess
from pathlib import Path

import cnn_att


def main() -> None:
    command = ["go", "test", "./internal/learn/cnn/network", "-run", "^$", "-bench", ".", "-count", "3"]
    printed = subprocess.run(command, cwd=Path(__file__).parent.parent, capture_output=True, text=True, check=True).stdout
    theirs = cnn_att.speed()
    for work in ("Train", "Rank"):
        # The best run, as for PyTorch.
        ours = max(float(rate) for rate in re.findall(rf"Benchmark{work}.* ([\d.]+) pairs/s", printed))
        peer = theirs[f"{work.lower()}_pairs_per_s"]
        print(json.dumps({"work": work.lower(), "firsthop": round(ours), "pytorch": peer, "ratio": round(ours / peer, 1)}))


if __name__ == "__main__":
    main()
