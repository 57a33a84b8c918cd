"""Train with LoRA: the model's weights stay as they are, and a small change to each is learned."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from tqdm import tqdm

from skillkit.local.tuned import END, START, as_text
from skillkit.record import Json

RANK, BATCH = 16, 8
RATE, WARM_UP = 1.5e-3, 0.05  # the highest learning rate, and the share of steps that lead to it
SAVE_SECONDS = 20
Example = tuple[list[int], list[int]]  # the tokens to read, and those to learn


class Learner:
    def __init__(self, base: Path) -> None:
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        self.device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self.tokenizer = transformers.PreTrainedTokenizerFast(
            tokenizer_file=str(base / "tokenizer.json")
        )
        model = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
        config = peft.LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear")
        self.model = peft.get_peft_model(model, config).to(self.device)
        self.weights = {name: w for name, w in self.model.named_parameters() if w.requires_grad}
        self.optimizer = torch.optim.AdamW(self.weights.values(), betas=(0.8, 0.98), fused=True)

    def fit(self, rows: list[Json], checkpoint: Path) -> list[float]:
        """Read each row once, or go on from the checkpoint. Returns the loss of each step."""
        examples = [self.encode(rows[number]) for number in torch.randperm(len(rows))]
        batches = [examples[at : at + BATCH] for at in range(0, len(examples), BATCH)]
        losses, saved = self.restore(checkpoint), time.monotonic()
        steps = range(len(losses), len(batches))
        with tqdm(steps, f"Training on {self.device}", len(batches), initial=len(losses)) as bar:
            for step in bar:
                rise = (step + 1) / len(batches) / WARM_UP
                self.optimizer.param_groups[0]["lr"] = RATE * min(rise, 1 - step / len(batches))
                losses.append(self.learn(batches[step]))
                bar.set_postfix(loss=f"{sum(losses[-10:]) / len(losses[-10:]):.3f}", refresh=False)
                if time.monotonic() - saved > SAVE_SECONDS or step == steps[-1]:
                    self.save(checkpoint, losses)
                    saved = time.monotonic()
        return losses

    def encode(self, row: Json) -> Example:
        """As in the engine, a question that spells a control token stays text."""
        start, end = self.tokenizer.encode(START), self.tokenizer.encode(END)
        question, reply = (
            self.tokenizer.encode(text, split_special_tokens=True)
            for text in (row["question"], as_text(row["calls"]))
        )
        return start + question + end, [*reply, self.model.config.eos_token_id]

    def learn(self, batch: list[Example]) -> float:
        """The examples stand in one long row, so that no time goes on padding."""
        tokens, positions, before, wanted = list[int](), list[int](), list[int](), list[int]()
        for question, reply in batch:
            tokens += question + reply[:-1]
            positions += range(len(question) + len(reply) - 1)
            before += range(len(tokens) - len(reply), len(tokens))
            wanted += reply
        # A token sees those before it in its own example. Each example starts at position 0.
        example = (self.tensor(positions) == 0).cumsum(0)
        logits = self.model(
            input_ids=self.tensor([tokens]),
            position_ids=self.tensor([positions]),
            attention_mask=(example[:, None] == example).tril()[None, None],
            logits_to_keep=self.tensor(before),  # the question's own tokens are not learned
            use_cache=False,
        ).logits
        loss = torch.nn.functional.cross_entropy(logits[0], self.tensor(wanted))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return float(loss.item())

    def tensor(self, values: list[Any]) -> Any:
        return torch.tensor(values, device=self.device)

    def save(self, checkpoint: Path, losses: list[float]) -> None:
        draft = checkpoint.with_suffix(".draft")
        torch.save((losses, self.weights, self.optimizer.state_dict()), draft)
        draft.replace(checkpoint)

    def restore(self, checkpoint: Path) -> list[float]:
        if not checkpoint.exists():
            return []
        losses, weights, state = torch.load(checkpoint, self.device, weights_only=True)
        self.model.load_state_dict(weights, strict=False)
        self.optimizer.load_state_dict(state)
        return list(losses)

    def merged(self) -> Iterator[tuple[str, Any]]:
        """The weights with the learned changes added in. A shared one comes only once."""
        for name, weight in self.model.merge_and_unload().named_parameters():
            yield name, weight.detach().cpu().numpy()
