"""Downloads a SmolLM2 chat model, and writes it as the GGUF file that FILE's name asks for.

Usage: make_gguf.py FILE
"""

import json
import math
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray

Config = dict[str, Any]
Tensor = NDArray[np.float32]


@dataclass(frozen=True)
class Source:
    """A repository on the hub, and the folder for what is downloaded from it."""

    repo: str
    downloads: Path

    def file(self, name: str) -> Path:
        """A copy that the user already has is read where it is, and left there."""
        cached = try_to_load_from_cache(self.repo, name)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(self.repo, name, local_dir=self.downloads))

    def text(self, name: str) -> str:
        return self.file(name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class Weight:
    """A float tensor that is still on disk."""

    name: str
    shape: tuple[int, ...]
    is_bfloat: bool
    file: Path
    span: range

    def read(self) -> Tensor:
        """Read by hand because NumPy has no bfloat16."""
        data = np.fromfile(self.file, np.uint8, count=len(self.span), offset=self.span.start)
        floats = data.view("<u2").astype("<u4") << 16 if self.is_bfloat else data
        return floats.view("<f4").reshape(self.shape)

    def precision(self, of_matrices: Precision) -> Precision:
        if len(self.shape) != 2:
            return Precision.F32
        # The token embedding is also the output layer, where four bits cost the most.
        return Precision.Q8_0 if "embed_tokens" in self.name else of_matrices


def weights(source: Source) -> list[Weight]:
    file = source.file("model.safetensors")
    with file.open("rb") as stream:
        header = json.loads(stream.read(int.from_bytes(stream.read(8), "little")))
        start = stream.tell()
    found = []
    for name, meta in header.items():
        if meta.get("dtype") in ("BF16", "F32"):
            span = range(*(start + offset for offset in meta["data_offsets"]))
            found.append(Weight(name, tuple(meta["shape"]), meta["dtype"] == "BF16", file, span))
    return found


def begin(path: Path, arch: str, config: Config) -> gguf.GGUFWriter:
    out = gguf.GGUFWriter(path, arch)
    out.add_name(path.stem)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    return out


def finish(
    out: gguf.GGUFWriter,
    names: gguf.TensorNameMap,
    tensors: list[Weight],
    precision: Precision,
    read: Callable[[Weight], Tensor],
) -> None:
    """Lists the tensors, then converts and writes them, with only one in memory at a time."""
    for weight in tensors:
        target = names.get_name(weight.name, try_suffixes=(".weight", ".bias"))
        if target is None:
            raise ValueError(f"llama.cpp has no name for the tensor {weight.name}")
        kind = weight.precision(precision)
        size = math.prod(gguf.quant_shape_to_byte_shape(weight.shape, kind))
        out.add_tensor_info(target, weight.shape, np.dtype(np.float32), size, raw_dtype=kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_ti_data_to_file()
    for weight in tensors:
        out.write_tensor_data(gguf.quantize(read(weight), weight.precision(precision)))
    out.close()


def write_chat(source: Source, path: Path, precision: Precision) -> None:
    config, tokenizer = json.loads(source.text("config.json")), json.loads(source.text("tokenizer.json"))
    out = begin(path, "llama", config)
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocab, special = tokenizer["model"]["vocab"], {t["id"] for t in tokenizer["added_tokens"]}
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(sorted(vocab, key=vocab.get))
    out.add_token_types(
        [gguf.TokenType.CONTROL if i in special else gguf.TokenType.NORMAL for i in range(len(vocab))]
    )
    out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
    out.add_chat_template(json.loads(source.text("tokenizer_config.json"))["chat_template"])

    def read(weight: Weight) -> Tensor:
        data = weight.read()
        # llama.cpp interleaves the two rotary halves of each head.
        for part, heads in (("q_proj", "num_attention_heads"), ("k_proj", "num_key_value_heads")):
            if part in weight.name:
                return data.reshape(config[heads], 2, -1, data.shape[1]).swapaxes(1, 2).reshape(data.shape)
        return data

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    finish(out, names, weights(source), precision, read)


def make(target: Path) -> None:
    model, precision = target.stem.rsplit("-", 1)
    # A file under its final name is taken to be whole. The next run takes up what a failed one downloaded.
    scratch = target.with_suffix(".unfinished")
    scratch.mkdir(parents=True, exist_ok=True)
    draft = scratch / target.name
    write_chat(Source(f"HuggingFaceTB/{model}", scratch), draft, Precision[precision])
    draft.replace(target)
    shutil.rmtree(scratch)


if __name__ == "__main__":
    try:
        make(Path(sys.argv[1]))
    except Exception as error:  # noqa: BLE001 (whatever failed, one line says more than a traceback)
        sys.exit(f"{type(error).__name__}: {error}")
