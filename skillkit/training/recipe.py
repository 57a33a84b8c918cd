"""From skills and examples to a tuned model's file. Each step is saved, so a run can resume."""

import ctypes
import gc
import json
import os
import platform
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from skillkit.agent import Agent
from skillkit.ask.model import Model
from skillkit.atomic import write_atomically
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.download import say, snapshot
from skillkit.errors import DefinitionError, ModelError
from skillkit.evaluation import Case, Report, compare, evaluate, load_cases
from skillkit.evaluation.cases import as_case
from skillkit.local import engine, generate, tuned, weights
from skillkit.local.catalog import SMALL
from skillkit.local.request import function_of
from skillkit.record import Json
from skillkit.serialize import digest
from skillkit.training.dataset import Dataset, Skills, as_rows, read_examples
from skillkit.training.rewording import Teacher

BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
REWORDINGS, ROWS = 5, 200  # for each skill: requests for other wordings, and rows to train on
File = str | os.PathLike[str]
Cases = File | Iterable[File | Case | Json]
Functions = Iterable[Callable[..., Any]]


@dataclass(repr=False)
class Training:
    """The file, the loss at each step, and each model's report on the held-out cases."""

    path: Path
    losses: list[float]
    reports: dict[str, Report]

    def __repr__(self) -> str:
        tuned, when_sure, *others = self.reports.values()
        tables = [compare(other, tuned) if other.scored else other for other in others] or [tuned]
        sure = [outcome.exact for outcome in when_sure.scored if outcome.attempt.calls]
        ending = (
            f"The tuned model is sure of its calls in {len(sure)} of {len(tuned.outcomes)} cases, "
            f"and right in {sum(sure)} of those. It hands the others over.\n"
            f'Use it with Model("local:{self.path}").'
        )
        return "\n\n".join(map(str, [*tables, ending]))


def train(
    skills: Functions,
    examples: Cases,
    out: File,
    *,
    model: Model | str | None = None,
    test: Cases | None = None,
    rewordings: int = REWORDINGS,
    rows: int = ROWS,
    base: File = BASE,
    against: Iterable[str] = ("base", "local"),
) -> Training:
    """Teach a tiny model these skills, and write it to `out`. No skill is executed.

    Args:
        examples: About five cases for each skill: files, or the cases themselves.
        model: The model that rewords them. By default, the one that is set up.
        test: Cases to compare on. By default, some wordings are kept out of training.
        rewordings: For each skill, how often the model is asked. With 0, none is needed.
        rows: For each skill, how many rows to train on. The time grows in step.
        base: A SmolLM2 checkpoint: its name on the hub, or its folder.
        against: The models to compare the result with. "base" is the base before training.
    """
    if missing := [name for name in ("torch", "transformers", "peft") if not find_spec(name)]:
        raise DefinitionError(
            f'Training needs {missing[0]}. In skillkit\'s folder, run: pip install ".[train]"'
        )
    if problem := weights.cannot_run():
        raise ModelError(problem)
    named, out = by_name(skills), Path(out).expanduser()
    cases = as_cases(test or (), named)
    others = {name: None if name == "base" else Model(name) for name in against}
    with locked(folder_of(out)):
        checkpoint = fetch_base(base)
        options: Json = {"model": model, "test": cases, "rewordings": rewordings, "rows": rows}
        saved = prepare(named.values(), examples, out, **options)
        generate.unload()  # the built-in model and the training needn't fit in memory together
        losses = fit(named, list(as_rows(load_cases(saved), named)), checkpoint, out)
        free_memory()
        say(f"Wrote {out}. Now comparing it on the held-out cases.")
        cases = cases or load_cases(saved.with_name("test.jsonl"))
        return Training(out, losses, measure(named, cases, out, checkpoint, others))


def prepare(
    skills: Functions,
    examples: Cases,
    out: File,
    *,
    model: Model | str | None = None,
    test: Cases | None = None,
    rewordings: int = REWORDINGS,
    rows: int = ROWS,
) -> Path:
    """Write only the training set, and return its file. `train` uses it, with your edits."""
    if rewordings < 0 or rows < 1:
        raise DefinitionError("There must be 1 or more rows, and 0 or more rewordings.")
    named, folder = by_name(skills), folder_of(Path(out).expanduser())
    dataset = Dataset(as_cases(examples, named), named)
    exact = [Case(c.question, with_arguments(c.calls)) for c in as_cases(test or (), named)]
    held_out = list(as_rows(exact, named))
    teacher = model if isinstance(model, Model) else Model(model)
    dataset.reword(Teacher(teacher, folder / "rewordings.jsonl"), rewordings)
    dataset.add_small_talk()
    if held_out:
        dataset.keep_out(held_out)
    else:
        save(folder / "test.jsonl", dataset.hold_out())
    return save(folder / "train.jsonl", dataset.grow(rows * len(named)))


def fit(skills: Skills, rows: list[Json], base: Path, out: Path) -> list[float]:
    engine.limit_spinning()  # torch may be the first to load OpenMP
    from skillkit.local.convert import convert  # these two need the extras
    from skillkit.training.lora import Learner

    # A checkpoint is only right for the very rows and base that made it.
    checkpoint = folder_of(out) / f"{digest([rows, str(base)], 16)}.checkpoint"
    learner, draft = Learner(base), folder_of(out) / "draft.gguf"
    losses = learner.fit(rows, checkpoint)
    convert(base, draft, tuned.TEMPLATE, learner.merged(), card_of(skills, rows))
    draft.replace(out)
    for older in set(checkpoint.parent.glob("*.checkpoint")) - {checkpoint}:
        older.unlink()
    return losses


def free_memory() -> None:
    """glibc keeps the gigabytes that torch has freed, and the built-in model is loaded next."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def card_of(skills: Skills, rows: list[Json]) -> Json:
    """What the file says of itself: its skills, and the parameters that it only ever copied."""
    copied: dict[tuple[str, str], bool] = {}
    for row in rows:
        for call in row["calls"]:
            for key, value in call["arguments"].items():
                is_copy = value is None or (isinstance(value, str) and value in row["question"])
                copied[call["name"], key] = is_copy and copied.get((call["name"], key), True)
    functions = {name: function_of(skill.definition) for name, skill in skills.items()}
    return {"format": tuned.FORMAT, "skills": functions, "copied": [*filter(copied.get, copied)]}


def measure(
    skills: Skills, test: list[Case], out: Path, base: Path, others: dict[str, Model | None]
) -> dict[str, Report]:
    """Each model's own first calls. No partner helps the tuned one."""
    models = {
        "tuned": Model(f"local:{out}", partner=False, min_confidence=0),
        "sure": Model(f"local:{out}", partner=False),
        **others,
    }
    caller = Caller("train", [each.permission for each in skills.values() if each.permission])
    reports = {}
    for name, model in models.items():
        if model:
            agent = Agent(skills.values(), model)
        else:  # it can go on writing and failing for minutes
            untrained = Model(f"local:{converted(base)}", max_tokens=80)
            agent = Agent(skills.values(), untrained, max_rounds=1, guards=False)
        # The others' replies are kept. The tuned model's change with each training.
        progress = folder_of(out) / "others.progress.jsonl" if name in others else None
        reports[name] = evaluate(agent, test, progress=progress, caller=caller, name=name)
        generate.unload()
    return reports


# The files.


def folder_of(out: Path) -> Path:
    if out.suffix != ".gguf" or out.is_dir():
        raise DefinitionError(f"The result is a file whose name ends in .gguf, and {out} is not.")
    if out.exists() and not tuned.read_card(out):
        raise DefinitionError(f"{out} is there already, and is no tuned model. Use another name.")
    try:
        (folder := out.with_suffix(".training")).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DefinitionError(f"Can't write beside {out}: {error.strerror}.") from None
    return folder


def locked(folder: Path) -> Any:
    try:
        return FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise DefinitionError(f"Another training is using {folder}.") from None


def save(path: Path, rows: list[Json]) -> Path:
    """The user's edits stay until the rows themselves change. Then they are moved aside."""
    text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    stamp = path.with_name(f".{path.stem}.digest")
    before = stamp.read_text(encoding="utf-8") if stamp.exists() else ""
    if path.exists() and before == digest(text, 8):
        return path
    if path.exists() and before != (now := digest(path.read_text("utf-8", "replace"), 8)):
        aside = path.replace(path.with_stem(f"{path.stem}.edited-{now}"))
        say(f"{path.name} was grown again. The one that you edited is now {aside}.")
    write_atomically(path, text)
    write_atomically(stamp, digest(text, 8))
    return path


def fetch_base(base: File) -> Path:
    folder, files = Path(base).expanduser(), ["config.json", "tokenizer.json", "*.safetensors"]
    try:
        if not folder.is_dir():
            folder = snapshot(str(base), *files)
        config = json.loads((folder / "config.json").read_bytes())
    except Exception as error:  # the hub's client has no one class for its errors
        raise ModelError(
            f"Can't get the base model {base}: {error}\nSet HF_ENDPOINT to a mirror, or give as "
            f"the base a folder with {', '.join(files)}."
        ) from None
    if (config.get("model_type"), config.get("vocab_size")) != ("llama", 49152):
        raise DefinitionError(f"The base must be a SmolLM2 model, such as {BASE}. {base} is not.")
    return folder.resolve()


def converted(base: Path) -> Path:
    target = weights.cache_folder() / f"base-{digest(str(base), 8)}.gguf"
    return weights.make_once(target, lambda: weights.convert_to(target, SMALL, base))


# What the functions take.


def by_name(skills: Functions) -> dict[str, Skill]:
    if not (named := {skill.name: skill for skill in Agent(skills, "local").skills}):
        raise DefinitionError("There are no skills to learn.")
    return named


def as_cases(given: Cases, skills: Skills) -> list[Case]:
    cases = []
    for number, each in enumerate([given] if isinstance(given, str | os.PathLike) else given, 1):
        if isinstance(each, str | os.PathLike):
            cases += read_examples(Path(each), skills)
        else:
            cases.append(as_case(each, f"Case {number}"))
    return cases


def with_arguments(calls: list[Json]) -> list[Json]:
    return [call for call in calls if "arguments" in call]
