"""Writes the small chat model and the embedder as Q8_0 GGUF files.

Usage: make_gguf.py chat|embedder FILE
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
EMBEDDER = "intfloat/e5-small-v2"
Q8 = gguf.GGMLQuantizationType.Q8_0

Config = dict[str, Any]
Tensor = NDArray[np.float32]


def text(repo: str, name: str) -> str:
    return Path(hf_hub_download(repo, name)).read_text(encoding="utf-8")


def weights(repo: str) -> Iterator[tuple[str, Tensor]]:
    """Float tensors as float32. Read by hand because NumPy has no bfloat16."""
    raw = np.memmap(hf_hub_download(repo, "model.safetensors"), mode="r")
    start = 8 + int(raw[:8].view("<u8")[0])
    for name, meta in json.loads(bytes(raw[8:start])).items():
        if meta.get("dtype") not in ("BF16", "F32"):
            continue
        first, last = meta["data_offsets"]
        data = np.array(raw[start + first : start + last])
        if meta["dtype"] == "BF16":
            data = data.view("<u2").astype("<u4") << 16
        yield name, data.view("<f4").reshape(meta["shape"])


def begin(path: Path, arch: str, config: Config) -> gguf.GGUFWriter:
    out = gguf.GGUFWriter(path, arch)
    out.add_name(path.stem)
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    return out


def finish(out: gguf.GGUFWriter, arch: gguf.MODEL_ARCH, config: Config, tensors: dict[str, Tensor]) -> None:
    names = gguf.get_tensor_name_map(arch, config["num_hidden_layers"])
    for name, data in tensors.items():
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if target is None:
            raise ValueError(f"llama.cpp has no name for the tensor {name}")
        if data.ndim == 2 and "position" not in name and "token_type" not in name:
            out.add_tensor(target, gguf.quantize(data, Q8), raw_dtype=Q8)
        else:
            out.add_tensor(target, data)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def write_chat(path: Path) -> None:
    config, tokenizer = json.loads(text(CHAT, "config.json")), json.loads(text(CHAT, "tokenizer.json"))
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
    out.add_chat_template(json.loads(text(CHAT, "tokenizer_config.json"))["chat_template"])
    tensors = dict(weights(CHAT))
    for name, data in tensors.items():
        # llama.cpp interleaves the two rotary halves of each head.
        for part, heads in (("q_proj", "num_attention_heads"), ("k_proj", "num_key_value_heads")):
            if part in name:
                tensors[name] = (
                    data.reshape(config[heads], 2, -1, data.shape[1]).swapaxes(1, 2).reshape(data.shape)
                )
    finish(out, gguf.MODEL_ARCH.LLAMA, config, tensors)


def write_embedder(path: Path) -> None:
    config = json.loads(text(EMBEDDER, "config.json"))
    out = begin(path, "bert", config)
    out.add_layer_norm_eps(config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_pooling_type(gguf.PoolingType.MEAN)
    vocab = text(EMBEDDER, "vocab.txt").split("\n")[: config["vocab_size"]]
    special = {t for t in vocab if t.startswith("[") and t.endswith("]")}
    out.add_tokenizer_model("bert")
    # llama.cpp marks the start of a word where WordPiece marks its continuation.
    out.add_token_list([t if t in special else t[2:] if t.startswith("##") else "\u2581" + t for t in vocab])
    out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocab])
    out.add_token_type_count(config["type_vocab_size"])
    out.add_bos_token_id(vocab.index("[CLS]"))
    out.add_sep_token_id(vocab.index("[SEP]"))
    out.add_unk_token_id(vocab.index("[UNK]"))
    out.add_pad_token_id(vocab.index("[PAD]"))
    finish(
        out, gguf.MODEL_ARCH.BERT, config, {n: d for n, d in weights(EMBEDDER) if not n.startswith("pooler")}
    )


if __name__ == "__main__":
    write, target = {"chat": write_chat, "embedder": write_embedder}[sys.argv[1]], Path(sys.argv[2])
    target.parent.mkdir(parents=True, exist_ok=True)
    # A file under its final name is taken to be whole, so an interrupted run must not leave one.
    with TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        write(draft)
        draft.replace(target)
