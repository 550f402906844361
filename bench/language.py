#!/usr/bin/env python3
"""Compares firsthop's tokenizer, BERT and word vectors with their peers, on a real history.

    bench/language.py pieces|states|encode HISTORY.jsonl.gz [--encoder NAME] [--count N]
    bench/language.py word2vec|fasttext HISTORY.jsonl.gz
    bench/language.py golden > internal/learn/bert/testdata/minilm.json

Each check imports only its own peer: transformers, onnxruntime or gensim. fasttext must be on PATH.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import protocol

MAX_PIECES = 128
CORES = len(os.sched_getaffinity(0))
AWKWARD = [
    "Café naïve İstanbul STRAẞE ΟΔΟΣ Ångström e\u0301te\u0301 ﬁle Ｆｕｌｌ",
    "打印机无法连接 プリンタが動かない 프린터 오류 เครื่องพิมพ์ प्रिंटर الطابعة",
    "a\x00b\x07c\u200bd\ufeffe\u00adf\ufffdg\r\nh\ti\u00a0j\u2028k\x0bl\x85m\u3000n 🙂",
    "[MASK] x[SEP]y [mask] [UNK ##ing $5+3^2=`x`|~ “quoted” — " + "x" * 100 + " " + "y" * 101,
    "",
]
Figures = dict[str, Any]


def probe(texts: list[str], *arguments: str) -> Any:  # noqa: ANN401
    command = ["go", "run", "./probe", *arguments]
    done = subprocess.run(command, cwd=Path(__file__).parent, input=json.dumps(texts).encode(), stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def pieces(texts: list[str], encoder: str) -> Figures:
    """Counts the tickets, and the single characters between two letters, that get other ids."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(encoder)

    def different(some: list[str]) -> list[str]:
        theirs = tokenizer(some, verbose=False)["input_ids"]
        return [text for text, a, b in zip(some, theirs, probe(some, "pieces", encoder), strict=True) if a != b]

    characters = [f"a{chr(code)}b" for code in range(0x30000) if not 0xD800 <= code < 0xE000]
    odd = different(characters)
    return {
        "texts": len(texts + AWKWARD),
        "different_texts": len(different(texts + AWKWARD)),
        "characters": len(characters),
        "different_characters": len(odd),
        "first_of_them": [f"U+{ord(text[1]):04X}" for text in odd[:20]],
    }


def states(texts: list[str], encoder: str) -> Figures:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    texts = texts + AWKWARD
    with torch.inference_mode():
        inputs = (tokenizer(text, truncation=True, max_length=MAX_PIECES, return_tensors="pt") for text in texts)
        theirs = np.concatenate([model(**one).last_hidden_state.numpy().ravel() for one in inputs])
    figures: Figures = {"texts": len(texts)}
    for arithmetic, check in (("floats", "states-floats"), ("8_bits", "states")):
        errors = np.abs(theirs - np.concatenate(probe(texts, check, encoder)))
        figures[arithmetic] = {"largest_error": float(errors.max()), "mean_error": float(errors.mean())}
    return figures


def golden(encoder: str) -> list[Figures]:
    """The tests' expected values: all ids, and every 97th number of the states."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model, cases = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder), []
    for text in ["VPN drops on db-01: Job_593 failed with ORA-00600.", *AWKWARD]:
        inputs = tokenizer(text, return_tensors="pt")
        values = model(**inputs).last_hidden_state.ravel()[::97].tolist()
        cases.append({"text": text, "ids": inputs["input_ids"][0].tolist(), "states": [round(value, 5) for value in values]})
    return cases


def encode(texts: list[str], encoder: str) -> Figures:
    """Gives ONNX Runtime the better of two ways to use the cores, and leaves its tokenizing out."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(encoder, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    rows = sorted((encoding.ids for encoding in tokenizer.encode_batch(texts)), key=len)

    def peer(model: str, threads: int, batch: int) -> tuple[float, list[np.ndarray]]:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        path = hf_hub_download("Xenova/" + encoder.split("/")[-1], f"onnx/{model}.onnx")
        session, inputs, outputs = onnxruntime.InferenceSession(path, options), [], list[np.ndarray]()
        for at in range(0, len(rows), batch):
            some = rows[at : at + batch]
            ids = np.array([row + [0] * (len(some[-1]) - len(row)) for row in some])
            inputs.append({"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64), "token_type_ids": ids * 0})
        with ThreadPoolExecutor(CORES // threads) as pool:
            return seconds(lambda: outputs.extend(pool.map(lambda feed: session.run(None, feed)[0], inputs))), outputs

    figures: Figures = {"texts": len(texts), "pieces": sum(map(len, rows))}
    results = []
    for arithmetic, model, check in (("floats", "model", "encode-floats"), ("8_bits", "model_quantized", "encode")):
        singly, outputs = peer(model, 1, 1)
        batched, _ = peer(model, CORES, 8)
        figures[arithmetic] = {"onnxruntime_s": min(singly, batched), "firsthop_s": probe(texts, check, encoder)["seconds"]}
        results.append(np.concatenate(outputs, axis=None))
    figures["8_bits"]["onnxruntime_mean_error"] = float(np.abs(results[0] - results[1]).mean())
    return figures


def neighbour_agreement(lines: list[list[str]], resolvers: list[str], vectors: dict[str, np.ndarray]) -> float:
    """A check of quality: how often the nearest earlier ticket, by mean word vector, has the same resolver."""

    def unit(rows: np.ndarray) -> np.ndarray:
        rows = rows - rows.mean(0)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    table = dict(zip(vectors, unit(np.array(list(vectors.values()))), strict=True))
    tickets, split = unit(np.array([np.mean([table[word] for word in line], 0) for line in lines])), len(lines) * 4 // 5
    nearest = (tickets[split:] @ tickets[:split].T).argmax(1)
    return float(np.mean([resolvers[i] == resolver for i, resolver in zip(nearest, resolvers[split:], strict=True)]))


def skip_gram(name: str, texts: list[str], resolvers: list[str]) -> Figures:
    """Both sides get the same words, d, window, negatives, subsampling, rate and epochs."""
    lines = [line[:300] for line in probe(texts, "keywords")]
    counts = Counter(word for line in lines for word in set(line))
    lines = [[word for word in line if counts[word] > 1] for line in lines]
    lines, resolvers = [line for line in lines if line], [who for who, line in zip(resolvers, lines, strict=True) if line]
    ours = probe([" ".join(line) for line in lines], name)
    started = time.perf_counter()
    theirs = (gensim_vectors if name == "word2vec" else fasttext_vectors)(lines, ours["epochs"])
    taken, table = time.perf_counter() - started, np.reshape(ours["table"], (-1, 64))
    return {
        "words": sum(map(len, lines)),
        "epochs": ours["epochs"],
        "firsthop_s": ours["seconds"],
        "peer_s": taken,
        "ratio": taken / ours["seconds"],
        "firsthop_agreement": neighbour_agreement(lines, resolvers, dict(zip(ours["words"], table, strict=True))),
        "peer_agreement": neighbour_agreement(lines, resolvers, theirs),
    }


def gensim_vectors(lines: list[list[str]], epochs: int) -> dict[str, np.ndarray]:
    from gensim.models import Word2Vec

    model = Word2Vec(lines, vector_size=64, sg=1, window=5, negative=5, sample=1e-3, alpha=0.04, min_count=1, epochs=epochs, workers=CORES)
    return dict(zip(model.wv.index_to_key, model.wv.vectors, strict=True))


def fasttext_vectors(lines: list[list[str]], epochs: int) -> dict[str, np.ndarray]:
    options = f"-dim 64 -ws 5 -neg 5 -t 1e-3 -lr 0.04 -minCount 1 -minn 3 -maxn 6 -bucket 100000 -epoch {epochs} -thread {CORES} -verbose 0"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.txt").write_text("".join(" ".join(line) + "\n" for line in lines), encoding="utf-8")
        subprocess.run(["fasttext", "skipgram", "-input", "in.txt", "-output", "out", *options.split()], cwd=folder, check=True)
        rows = [row.split() for row in Path(folder, "out.vec").read_text(encoding="utf-8").splitlines()[1:]]
    return {row[0]: np.array(row[1:], dtype=np.float32) for row in rows}


def main() -> None:
    bert = {"pieces": (pieces, 10_000), "states": (states, 50), "encode": (encode, 500)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=[*bert, "word2vec", "fasttext", "golden"])
    parser.add_argument("histories", nargs="*")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--count", type=int, help="tickets to draw at random")
    arguments = parser.parse_args()
    if arguments.check == "golden":
        print("[" + ",\n".join(map(json.dumps, golden(arguments.encoder))) + "]")
        return
    tickets = [t for path in arguments.histories for t in protocol.load(path) if t.get("resolver")]
    texts = [f"{t.get('title', '')}\n{t.get('description', '')}" for t in tickets]
    if arguments.check in bert:
        check, count = bert[arguments.check]
        figures = check(random.Random(0).sample(texts, min(len(texts), arguments.count or count)), arguments.encoder)
    else:
        figures = skip_gram(arguments.check, texts, [t["resolver"] for t in tickets])
    print(json.dumps({"check": arguments.check} | figures))


if __name__ == "__main__":
    main()
