"""Turn a SmolLM checkpoint in safetensors into the GGUF file that llama.cpp runs."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the checkpoint's bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from skillkit.local.catalog import CARD
from skillkit.record import Json

Type = gguf.GGMLQuantizationType
Tensors = Iterable[tuple[str, NDArray[Any]]]
# For each kind of checkpoint: llama.cpp's names for the model and for its way to split text.
FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "llama-bpe"),
}


def convert(
    folder: Path, target: Path, template: str, tuned: Tensors = (), card: Json | None = None
) -> None:
    """Write the checkpoint in `folder` to `target`, with 4-bit weights and this chat template.

    `tuned` weights replace the checkpoint's, and a `card` says what they learned. They keep
    8 bits, because rounding to 4 is a larger change than the training made.
    """
    config = json.loads((folder / "config.json").read_bytes())
    architecture, splitter = FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    if card:
        writer.add_string(CARD, json.dumps(card))  # first, where it is quick to find
    writer.add_file_type(gguf.LlamaFileType["MOSTLY_Q8_0" if tuned else "MOSTLY_Q4_0"])
    add_shape(writer, config)
    add_tokenizer(writer, json.loads((folder / "tokenizer.json").read_bytes()), config)
    writer.add_tokenizer_pre(splitter)
    writer.add_chat_template(template)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for key, weights in tuned or tensors(folder):
        name = str(names.get_name(key, try_suffixes=[".weight"]))
        data, kind = quantize(name, interleave(name, weights, config), bool(tuned))
        writer.add_tensor(name, data, raw_dtype=kind)
    save(writer)


def save(writer: gguf.GGUFWriter) -> None:
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def tensors(folder: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    for shard in sorted(folder.glob("*.safetensors")):
        with safe_open(shard, "numpy") as checkpoint:
            for key in checkpoint.keys():  # noqa: SIM118  (it is no dict)
                yield key, checkpoint.get_tensor(key).astype(np.float32)


def quantize(name: str, weights: NDArray[Any], is_tuned: bool) -> tuple[NDArray[Any], Type]:
    """The embeddings also score every next token, so they keep 8 bits."""
    if weights.ndim == 1:
        return weights, Type.F32
    kind = Type.Q8_0 if is_tuned or name == "token_embd.weight" else Type.Q4_0
    return gguf.quantize(weights, kind), kind


def interleave(name: str, weights: NDArray[Any], config: Json) -> NDArray[Any]:
    """Reorder each head's rows: llama.cpp rotates neighbours where transformers rotates halves."""
    if ".attn_q." not in name and ".attn_k." not in name:
        return weights
    heads = config["num_attention_heads" if ".attn_q." in name else "num_key_value_heads"]
    rows, columns = weights.shape
    return weights.reshape(heads, 2, -1, columns).swapaxes(1, 2).reshape(rows, columns)


def add_shape(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: Json, config: Json) -> None:
    # The server hides control tokens from a reply. Others, such as <tool_call>, must stay in it.
    kinds = {
        token["content"]: gguf.TokenType.CONTROL
        if token["special"]
        else gguf.TokenType.USER_DEFINED
        for token in tokenizer["added_tokens"]
    }
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    merges = [m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(merges)
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    # For other servers that run this file: left to guess, llama.cpp may take another token.
    writer.add_eot_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
