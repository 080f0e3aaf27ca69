"""Runs mem0 for the benchmark, wholly on this computer: MiniLM, embedded Qdrant, BM25, and no language model.

mem0_driver.py measure STORE INPUT.json   fill the store if need be, and print the times of searches and adds
mem0_driver.py answer STORE QUESTION      open the store and answer once
"""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
HITS = 10
OWNER = "client"
# In place of the list in Qdrant's hub repository, so that MiniLM is the only download.
FUNCTION_WORDS = (
    "a about and any at before by did for how is it of on the to up us was we what which who why will"
)


class Peer:
    """One mem0 store."""

    def __init__(self, store: Path) -> None:
        # mem0 reads these as it is imported.
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(store), HF_HUB_DISABLE_TELEMETRY="1")
        from fastembed import SparseTextEmbedding, TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
        from mem0 import Memory

        os.environ["FASTEMBED_CACHE_PATH"] = str(store.parent / "fastembed")
        TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), DIMENSIONS)
        vectors = {"path": str(store / "qdrant"), "on_disk": True, "embedding_model_dims": DIMENSIONS}
        self.memory: Any = Memory.from_config(
            {
                "embedder": {
                    "provider": "fastembed",
                    "config": {"model": MODEL, "embedding_dims": DIMENSIONS},
                },
                "vector_store": {"provider": "qdrant", "config": vectors},
                # It insists on a client, which `infer=False` never calls.
                "llm": {
                    "provider": "openai",
                    "config": {"api_key": "-", "openai_base_url": "http://none.invalid"},
                },
                "history_db_path": str(store / "history.db"),
            }
        )
        self.memory.vector_store._bm25_encoder = SparseTextEmbedding(
            "Qdrant/bm25", specific_model_path=str(store), stopwords=set(FUNCTION_WORDS.split())
        )
        self.added: list[str] = []

    def add(self, note: str) -> None:
        self.added.append(self.memory.add(note, user_id=OWNER, infer=False)["results"][0]["id"])

    def search(self, question: str) -> None:
        if not self.memory.search(question, top_k=HITS, filters={"user_id": OWNER})["results"]:
            sys.exit("mem0 found nothing")

    def close(self) -> None:
        self.memory.vector_store.client.close()


def milliseconds(work: Callable[[str], None], text: str) -> float:
    started = time.perf_counter()
    work(text)
    return (time.perf_counter() - started) * 1000


def measure(store: Path, given: dict[str, list[str]]) -> None:
    """Filling takes minutes, so a store is kept, and is left with just the notes that it was filled with."""
    stamp, notes = store / "notes.json", json.dumps(given["notes"])
    is_filled = stamp.exists() and stamp.read_text() == notes
    if not is_filled:
        shutil.rmtree(store, ignore_errors=True)
    peer = Peer(store)
    stamp.unlink(missing_ok=True)
    for note in [] if is_filled else given["notes"]:
        peer.add(note)
    peer.added.clear()
    peer.search(given["questions"][0])
    searches = [milliseconds(peer.search, question) for question in given["questions"]]
    adds = [milliseconds(peer.add, note) for note in given["more"]]
    for added in peer.added:
        peer.memory.delete(added)
    peer.close()
    stamp.write_text(notes)
    print(json.dumps({"search": searches, "add": adds}))


def main() -> None:
    match sys.argv[1:]:
        case ["measure", store, given]:
            measure(Path(store), json.loads(Path(given).read_text()))
        case ["answer", store, question]:
            peer = Peer(Path(store))
            peer.search(question)
            peer.close()
            # The answer is there, so the interpreter's slow exit isn't held against mem0.
            os._exit(0)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
