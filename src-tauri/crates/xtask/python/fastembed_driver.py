"""Times fastembed for the benchmark, with e5-small-v2 in 32-bit floats on ONNX Runtime.

fastembed_driver.py FOLDER TEXTS.json RUNS   make the model in FOLDER if need be; print times and a vector
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper
from safetensors.numpy import load_file

MODEL = "intfloat/e5-small-v2"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
INPUTS = ("input_ids", "token_type_ids", "attention_mask")
FUSED = "com.microsoft"
# Small batches of like length waste the least on padding. fastembed's default is 256, in the order given.
BATCH = 8


def export(folder: Path) -> None:
    """Writes the graph with ONNX Runtime's fused operators, which an optimised export would have."""
    for name in (*FILES, "model.safetensors"):
        hf_hub_download(MODEL, name, local_dir=folder)
    config, weights = json.loads((folder / FILES[0]).read_text()), load_file(folder / "model.safetensors")
    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(name: str, transposed: bool = False) -> str:
        constants.append(numpy_helper.from_array(weights[name].T if transposed else weights[name], name))
        return name

    def node(kind: str, *inputs: str, outputs: int = 1, **attributes: object) -> str:
        names = [f"{len(nodes)}.{output}" for output in range(outputs)]
        nodes.append(helper.make_node(kind, inputs, names, **attributes))
        return names[0]

    def product(rows: str, name: str) -> str:
        return node("MatMul", rows, constant(f"{name}.weight", transposed=True))

    def norm_weights(name: str) -> list[str]:
        return [constant(f"{name}.LayerNorm.{part}") for part in ("weight", "bias")]

    def merged(rows: str, change: str, name: str) -> str:
        inputs = [product(change, f"{name}.dense"), rows, *norm_weights(name), constant(f"{name}.dense.bias")]
        return node("SkipLayerNormalization", *inputs, domain=FUSED)

    ids, segments, mask = (node("Cast", name, to=onnx.TensorProto.INT32) for name in INPUTS)
    tables = [constant(f"embeddings.{it}_embeddings.weight") for it in ("word", "position", "token_type")]
    first = [ids, segments, *tables, *norm_weights("embeddings")]
    rows = node("EmbedLayerNormalization", *first, outputs=2, domain=FUSED)
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        own = f"{layer}.attention.self"
        for part in ("weight", "bias"):
            weights[f"{own}.{part}"] = np.concatenate(
                [weights[f"{own}.{it}.{part}"] for it in ("query", "key", "value")]
            )
        inputs = [rows, constant(f"{own}.weight", transposed=True), constant(f"{own}.bias"), mask]
        attended = node("Attention", *inputs, num_heads=config["num_attention_heads"], domain=FUSED)
        rows = merged(rows, attended, f"{layer}.attention.output")
        wide = f"{layer}.intermediate.dense"
        widened = node("BiasGelu", product(rows, wide), constant(f"{wide}.bias"), domain=FUSED)
        rows = merged(rows, widened, f"{layer}.output")

    given = [helper.make_tensor_value_info(it, onnx.TensorProto.INT64, ["texts", "tokens"]) for it in INPUTS]
    result = helper.make_tensor_value_info(rows, onnx.TensorProto.FLOAT, None)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
    graph = helper.make_graph(nodes, MODEL, given, [result], constants)
    onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), folder / "draft.onnx")
    (folder / "draft.onnx").replace(folder / "model.onnx")
    (folder / "model.safetensors").unlink()


def measure(folder: Path, texts: list[str], runs: int) -> None:
    if not (folder / "model.onnx").exists():
        export(folder)
    source = ModelSource(hf=MODEL)
    TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, source, 384, model_file="model.onnx")
    model = TextEmbedding(MODEL, cache_dir=str(folder), specific_model_path=str(folder))
    texts = [f"passage: {text}" for text in texts]
    first = next(iter(model.embed(texts[:1])))
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        list(model.embed(sorted(texts, key=len), batch_size=BATCH))
        times.append((time.perf_counter() - started) * 1000)
    print(json.dumps({"times": times, "first": first.tolist()}))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [folder, texts, runs]:
            measure(Path(folder), json.loads(Path(texts).read_text()), int(runs))
        case _:
            sys.exit(__doc__)
