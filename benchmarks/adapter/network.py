"""SmolLM3 in torch, with LoRA. It reads the GGUF file, so it trains on the weights that run."""

from pathlib import Path

import gguf
import torch
from torch import Tensor
from torch.nn import functional

LAYERS, HEAD_SIZE, ROPE_BASE = 36, 128, 5e6
FIRST_ADAPTED, RANK = 16, 8  # the layers below need no backward pass
ADAPTED = ("attn_q", "attn_v", "attn_output", "ffn_down")
Past = list[tuple[Tensor, Tensor]]  # each layer's keys and values


class Frozen(torch.autograd.Function):
    """x @ weight.T through oneDNN, which is faster than torch's default on AMD processors."""

    @staticmethod
    def forward(context, x: Tensor, weight: Tensor) -> Tensor:
        context.weight = weight
        return torch.ops.mkldnn._linear_pointwise(x, weight, None, "none", [], "")

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, None]:
        return Frozen.apply(gradient.contiguous(), context.weight.T), None


class Network:
    def __init__(self, path: Path) -> None:
        self.weights = {
            tensor.name: torch.tensor(gguf.dequantize(tensor.data, tensor.tensor_type))
            for tensor in gguf.GGUFReader(path).tensors
        }
        self.lora: dict[str, Tensor] = {}
        for layer in range(FIRST_ADAPTED, LAYERS):
            for name in (f"blk.{layer}.{part}.weight" for part in ADAPTED):
                rows, columns = self.weights[name].shape
                start = torch.randn(RANK, columns) / columns**0.5
                self.lora[f"{name}.lora_a"] = start.requires_grad_()
                self.lora[f"{name}.lora_b"] = torch.zeros(rows, RANK, requires_grad=True)

    def read(self, tokens: Tensor, mask: Tensor, past: Past | None) -> tuple[Tensor, Past]:
        """The last layer's output for each token. `mask` says which others a token sees."""
        if past:
            earlier = torch.ones(len(tokens), past[0][0].shape[1], dtype=torch.bool)
            mask = torch.cat([earlier, mask], dim=1)
        x, seen = self.weights["token_embd.weight"][tokens], []
        for layer in range(LAYERS):
            attended, keys_and_values = self.attention(x, layer, mask, past)
            seen.append(keys_and_values)
            x = x + attended
            x = x + self.feed_forward(x, f"blk.{layer}")
        return x, seen

    @torch.no_grad()
    def remember(self, tokens: Tensor) -> Past:
        return self.read(tokens, torch.ones(len(tokens), len(tokens)).tril().bool(), None)[1]

    def logits(self, x: Tensor) -> Tensor:
        return self.linear(self.norm(x, "output_norm"), "token_embd")

    def attention(self, x: Tensor, layer: int, mask: Tensor, past: Past | None) -> tuple:
        x = self.norm(x, f"blk.{layer}.attn_norm")
        q, k, v = (
            self.linear(x, f"blk.{layer}.attn_{part}").view(len(x), -1, HEAD_SIZE).transpose(0, 1)
            for part in "qkv"
        )
        if (layer + 1) % 4:  # every fourth layer has no positions
            q, k = rotate(q, mask.sum(1) - 1), rotate(k, mask.sum(1) - 1)
        if past:
            k, v = torch.cat([past[layer][0], k], dim=1), torch.cat([past[layer][1], v], dim=1)
        mixed = functional.scaled_dot_product_attention(
            q[None], k[None], v[None], mask, enable_gqa=True
        )
        return self.linear(mixed[0].transpose(0, 1).flatten(1), f"blk.{layer}.attn_output"), (k, v)

    def feed_forward(self, x: Tensor, block: str) -> Tensor:
        x = self.norm(x, f"{block}.ffn_norm")
        gate = functional.silu(self.linear(x, f"{block}.ffn_gate"))
        return self.linear(gate * self.linear(x, f"{block}.ffn_up"), f"{block}.ffn_down")

    def linear(self, x: Tensor, name: str) -> Tensor:
        y = Frozen.apply(x, self.weights[f"{name}.weight"])
        if f"{name}.weight.lora_a" not in self.lora:
            return y
        return y + x @ self.lora[f"{name}.weight.lora_a"].T @ self.lora[f"{name}.weight.lora_b"].T

    def norm(self, x: Tensor, name: str) -> Tensor:
        return functional.rms_norm(x, x.shape[-1:], self.weights[f"{name}.weight"], 1e-6)


def rotate(x: Tensor, positions: Tensor) -> Tensor:
    """Rotary positions, on neighbouring pairs as in llama.cpp."""
    angles = positions[:, None] * ROPE_BASE ** (-torch.arange(0, HEAD_SIZE, 2) / HEAD_SIZE)
    pairs = torch.view_as_complex(x.unflatten(-1, (-1, 2)).contiguous())
    return torch.view_as_real(pairs * torch.polar(torch.ones_like(angles), angles)).flatten(-2)
