"""Turn a Llama-family checkpoint in safetensors into the GGUF file that llama.cpp runs."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy the checkpoint's bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tqdm import tqdm

Type = gguf.GGMLQuantizationType
TEMPLATE = Path(__file__).with_name("template.jinja")


def convert(folder: Path, target: Path) -> None:
    """Write the checkpoint in `folder` to `target`, with 4-bit weights."""
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    describe(writer, config)
    add_tokenizer(writer, json.loads((folder / "tokenizer.json").read_bytes()), config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "numpy") as checkpoint:
        for key in tqdm(checkpoint.keys(), desc="Converting", unit="tensor"):
            name = str(names.get_name(key, try_suffixes=[".weight"]))
            weights = checkpoint.get_tensor(key).astype(np.float32)
            if ".attn_q." in name:
                weights = interleave(weights, config["num_attention_heads"])
            if ".attn_k." in name:
                weights = interleave(weights, config["num_key_value_heads"])
            data, kind = shrink(name, weights)
            writer.add_tensor(name, data, raw_dtype=kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def shrink(name: str, weights: NDArray[Any]) -> tuple[NDArray[Any], Type]:
    """Quantise one tensor. The embeddings also score every next token, so they keep 8 bits."""
    if weights.ndim == 1:
        return weights, Type.F32
    kind = Type.Q8_0 if name == "token_embd.weight" else Type.Q4_0
    return gguf.quantize(weights, kind), kind


def interleave(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """Reorder each head's rows: llama.cpp rotates neighbours where transformers rotates halves."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, -1, columns).swapaxes(1, 2).reshape(rows, columns)


def describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_name("SmolLM2 Instruct")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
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


def add_tokenizer(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], config: dict[str, Any]
) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    # The checkpoint's own template drops `tools` without a word.
    writer.add_chat_template(TEMPLATE.read_text(encoding="utf-8"))
