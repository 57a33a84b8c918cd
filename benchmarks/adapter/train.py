"""Train the built-in model's adapter on a CPU: python -m benchmarks.adapter.train.

It needs torch and 18 GB of memory. It resumes from its checkpoint after an interruption.
"""

import argparse
import random
import time
from dataclasses import dataclass, field
from pathlib import Path

import gguf
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.adapter.data import Chat, skill_sets
from benchmarks.adapter.network import RANK, Network
from skillkit import local
from skillkit.local.prompt import CLOSE, INTRODUCTION

# Each file is one pass, with its own peak learning rate.
STAGES = {"1_habits.txt": 1.5e-3}
DECISION = 4  # the weight of a token that decides whether to call, or to call again
REFRESH = 6  # steps after which the fixed introduction is read again
ASSISTANT = "<|im_start|>assistant\n<think>\n\n</think>\n"


@dataclass
class Tree:
    """Conversations as a tree of tokens, so that a start which they share is read only once."""

    tokens: list[int] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    nodes: dict[tuple[int, int], int] = field(default_factory=dict)

    def add(self, path: list[tuple[int, float]]) -> None:
        parent = -1
        for token, weight in path:
            node = self.nodes.setdefault((parent, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.parents.append(parent)
                self.weights.append(0)
            self.weights[node], parent = max(weight, self.weights[node]), node

    def mask(self) -> torch.Tensor:
        """A token sees itself and its ancestors."""
        mask = torch.eye(len(self.tokens), dtype=torch.bool)
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                mask[node] |= mask[parent]
        return mask


class Encoder:
    def __init__(self) -> None:
        file = hf_hub_download("HuggingFaceTB/SmolLM3-3B", "tokenizer.json")
        self.tokenizer = Tokenizer.from_file(file).compile()
        self.introduction = self.encode("<|im_start|>system\n") + self.encode(INTRODUCTION)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def path(self, chat: Chat) -> list[tuple[int, float]]:
        """The chat's tokens, each with its weight in the loss."""
        path, (close,) = [], self.encode(CLOSE)
        for message in chat:
            role, weight = message["role"], message["weight"]
            head = ASSISTANT if role == "assistant" else f"<|im_start|>{role}\n"
            path += [(token, 0) for token in self.encode(head)]
            body = self.encode(message["content"] + "<|im_end|>")
            for before, token in zip([close, *body], body, strict=False):
                path.append((token, DECISION if weight and before == close else weight))
            path += [(token, 0) for token in self.encode("\n")]
        return path[:-1]


def loss_of(chats: list[Chat], network: Network, encoder: Encoder, past: list) -> torch.Tensor:
    tree, has_tools = Tree(), chats[0][0]["content"].startswith(INTRODUCTION)
    for chat in chats:
        tree.add(encoder.path(chat)[len(encoder.introduction) if has_tools else 0 :])
    hidden, _ = network.read(torch.tensor(tree.tokens), tree.mask(), past if has_tools else None)
    weights, parents, tokens = map(torch.tensor, (tree.weights, tree.parents, tree.tokens))
    learned = weights > 0
    logits = network.logits(hidden[parents[learned]])
    losses = torch.nn.functional.cross_entropy(logits, tokens[learned], reduction="none")
    return (losses * weights[learned]).sum() / weights.sum()


def schedule() -> list[tuple[list[Chat], float]]:
    """One step for each skill set, with a learning rate that rises quickly and then falls."""
    steps = []
    for name, peak in STAGES.items():
        sets = list(skill_sets(Path(__file__).with_name(name)))
        random.Random(0).shuffle(sets)
        for done, chats in enumerate(sets):
            steps.append((chats, peak * min((done + 1) / 4, 1.1 - done / len(sets))))
    return steps


def train(network: Network, checkpoint: Path) -> None:
    encoder, first, past = Encoder(), 0, []
    optimizer = torch.optim.AdamW(network.lora.values(), betas=(0.8, 0.98), weight_decay=0)
    if checkpoint.exists():
        first, weights, state = torch.load(checkpoint)
        optimizer.load_state_dict(state)
        for name, weight in weights.items():
            network.lora[name].data = weight.data
    for step, (chats, rate) in list(enumerate(schedule()))[first:]:
        started = time.perf_counter()
        if step % REFRESH == 0 or not past:
            past = network.remember(torch.tensor(encoder.introduction))
        loss = loss_of(chats, network, encoder, past)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.lora.values(), 1.0)
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        optimizer.zero_grad()
        torch.save((step + 1, network.lora, optimizer.state_dict()), f"{checkpoint}.new")
        Path(f"{checkpoint}.new").replace(checkpoint)
        print(f"{step + 1}: loss {loss:.3f}, {time.perf_counter() - started:.0f} s", flush=True)


def export(lora: dict[str, torch.Tensor], target: Path) -> None:
    writer = gguf.GGUFWriter(target, "smollm3")
    writer.add_type(gguf.GGUFType.ADAPTER)
    writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
    writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, RANK)  # which makes the scale 1
    for name, weight in lora.items():
        writer.add_tensor(name, weight.detach().half().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkpoint", type=Path, default=Path("adapter.checkpoint"))
    parser.add_argument("--out", type=Path, default=Path(local.__file__).with_name("adapter.gguf"))
    args = parser.parse_args()
    torch.manual_seed(0)
    network = Network(local.model_path())
    train(network, args.checkpoint)
    export(network.lora, args.out)


if __name__ == "__main__":
    main()
