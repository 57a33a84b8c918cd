"""Train the built-in model's adapter on a CPU: python -m benchmarks.adapter.train.

It needs torch and 18 GB of memory. It resumes from its checkpoint after an interruption.
"""

import argparse
import random
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import gguf
import torch
from tokenizers import Tokenizer

from benchmarks.adapter.data import Chat, skill_sets
from benchmarks.adapter.network import RANK, Network, Past
from benchmarks.baseline import card_file
from skillkit import local
from skillkit.local.prompt import CLOSE, INTRODUCTION, OPEN


class Stage(NamedTuple):
    """One pass over a file. In the loss, a token of a call has the weight 1."""

    file: str
    rate: float  # the peak learning rate
    words: float  # the weight of an answer's tokens: the model can already write
    first_word: float  # of which word comes first, apart from its not being a call


STAGES = [
    Stage("1_habits.txt", 1.5e-3, 0.5, 4),
    Stage("2_hard_choices.txt", 9e-4, 0.25, 1),
    Stage("3_plain_requests.txt", 5e-4, 0.25, 1),
    Stage("4_pairs.txt", 5e-4, 0.25, 1),
    Stage("5_next_steps.txt", 4e-4, 0.25, 2),
]
AVERAGED = 12  # steps. Each pulls the weights towards its one skill set, so their average is kept.
DECISION = 4  # the weight of a token that decides whether to call, to call again, or yes or no
ANSWER_START = DECISION + 1  # marks that decision where its outcome is an answer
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
        file = str(card_file("tokenizer.json"))
        self.tokenizer = Tokenizer.from_file(file).compile()
        self.introduction = self.encode("<|im_start|>system\n") + self.encode(INTRODUCTION)

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def path(self, chat: Chat, stage: Stage) -> list[tuple[int, float]]:
        """The chat's tokens, each with its weight in the loss."""
        path, (close,) = [], self.encode(CLOSE)
        for message in chat:
            role, kind = message["role"], message["kind"]
            weight = {"C": 1, "Y": 1, "N": 1, "A": stage.words}.get(kind, 0)
            decision = ANSWER_START if kind == "A" else DECISION
            head = ASSISTANT if role == "assistant" else f"<|im_start|>{role}\n"
            path += [(token, 0) for token in self.encode(head)]
            body = self.encode(message["content"] + "<|im_end|>")
            for before, token in zip([close, *body], body, strict=False):
                path.append((token, decision if weight and before == close else weight))
            path += [(token, 0) for token in self.encode("\n")]
        return path[:-1]


def loss_of(chats: list[Chat], stage: Stage, network: Network, encoder: Encoder, past: Past):
    tree, has_tools = Tree(), chats[0][0]["content"].startswith(INTRODUCTION)
    for chat in chats:
        tree.add(encoder.path(chat, stage)[len(encoder.introduction) if has_tools else 0 :])
    hidden, _ = network.read(torch.tensor(tree.tokens), tree.mask(), past if has_tools else None)
    learned = torch.tensor(tree.weights) > 0
    weights, parents, tokens = (
        torch.tensor(each)[learned] for each in (tree.weights, tree.parents, tree.tokens)
    )
    chances = network.logits(hidden[parents]).log_softmax(-1)
    losses = -chances.gather(1, tokens[:, None])[:, 0]
    # The loss of an answer's first word has two parts: that it is no call, and which word it is.
    starts, (opening,) = weights == ANSWER_START, encoder.encode(OPEN)
    no_call = -torch.log1p(-chances[starts, opening].exp().clamp(max=1 - 1e-6))
    first_words = DECISION * no_call + stage.first_word * (losses[starts] - no_call)
    return ((losses * weights)[~starts].sum() + first_words.sum()) / weights.clamp(
        max=DECISION
    ).sum()


def schedule() -> list[tuple[list[Chat], Stage, float]]:
    """One step for each skill set, with a learning rate that rises quickly and then falls."""
    steps = []
    for stage in STAGES:
        sets = list(skill_sets(Path(__file__).with_name(stage.file)))
        random.Random(0).shuffle(sets)
        for done, chats in enumerate(sets):
            steps.append((chats, stage, stage.rate * min((done + 1) / 4, 1.1 - done / len(sets))))
    return steps


def train(network: Network, checkpoint: Path) -> dict[str, torch.Tensor]:
    encoder, first, past = Encoder(), 0, []
    average, cautious = copy_of(network.lora), copy_of(network.lora)
    optimizer = torch.optim.AdamW(network.lora.values(), betas=(0.8, 0.98), weight_decay=0)
    if checkpoint.exists():
        first, weights, average, cautious, state = torch.load(checkpoint)
        optimizer.load_state_dict(state)
        for name, weight in weights.items():
            network.lora[name].data = weight.data
    for step, (chats, stage, rate) in list(enumerate(schedule()))[first:]:
        started = time.perf_counter()
        if step % REFRESH == 0 or not past:
            past = network.remember(torch.tensor(encoder.introduction))
        loss = loss_of(chats, stage, network, encoder, past)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.lora.values(), 1.0)
        optimizer.param_groups[0]["lr"] = rate
        optimizer.step()
        optimizer.zero_grad()
        for name, weight in network.lora.items():
            average[name].lerp_(weight.detach(), 1 / AVERAGED)
        if stage in STAGES[:2]:
            cautious = copy_of(network.lora)
        progress = step + 1, network.lora, average, cautious, optimizer.state_dict()
        torch.save(progress, f"{checkpoint}.new")
        Path(f"{checkpoint}.new").replace(checkpoint)
        print(f"{step + 1}: loss {loss:.3f}, {time.perf_counter() - started:.0f} s", flush=True)
    # After two stages it calls too seldom, and at the end too often. The adapter lies between.
    return {name: (cautious[name] + average[name]) / 2 for name in average}


def copy_of(lora: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: weight.detach().clone() for name, weight in lora.items()}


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
    export(train(network, args.checkpoint), args.out)


if __name__ == "__main__":
    main()
