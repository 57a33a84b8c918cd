"""A reply token by token: how likely each one was, and what the model could have written."""

from math import exp

from skillkit.read.reply import first, objects
from skillkit.record import Json, Round
from skillkit.views import html
from skillkit.views.charts import bar_row
from skillkit.views.language import tr

SURE = 0.9


def steps_of(round_: Round) -> list[Json]:
    """One step for each token that was written. With no `logprobs` in the reply, there are none."""
    logprobs = first(round_.response.get("choices")).get("logprobs") or {}
    return objects(logprobs.get("content"))


def draw(round_: Round, place: int | None = None) -> html.Html:
    """The reply's tokens. With a `place`, also the likeliest tokens at that step."""
    if not (steps := steps_of(round_)):
        return html.box(tr("This model did not report its tokens."), tone="warn")
    # Only where the likeliest token always wins can one that lost be called forbidden.
    is_greedy = bool(round_.inside) and not round_.request.get("temperature")
    chips = (_chip(step, is_greedy, number == place) for number, step in enumerate(steps))
    strip = html.tag("div", *chips, style="display:flex;flex-wrap:wrap;gap:4px;margin:8px 0")
    return html.join(strip, *([] if place is None else _candidates(steps[place], is_greedy)))


def _chip(step: Json, is_greedy: bool, is_picked: bool) -> html.Html:
    is_forced = is_greedy and any(_beats(other, step) for other in step["top_logprobs"])
    tone: html.Tone = "bad" if is_forced else "good" if exp(step["logprob"]) >= SURE else "warn"
    look = f"background:{html.colour(tone, 0.18)};border-bottom:3px solid {html.colour(tone)}"
    edge = ";outline:2px solid currentColor" if is_picked else ""
    under = html.muted(" ", _percent(step), " ", *([tr("forced"), " "] if is_forced else []))
    shape = "display:flex;flex-direction:column;align-items:center;padding:2px 5px"
    return html.tag("span", _spelt(step), under, style=f"{look};{shape}{edge}")


def _candidates(step: Json, is_greedy: bool) -> list[html.Html]:
    listed = step["top_logprobs"]
    others = [other for other in listed if other["logprob"] != step["logprob"]]
    rows = []
    for each in sorted([step, *others], key=lambda each: -each["logprob"]):
        tone: html.Tone = "plain"
        verdict = html.Html()
        if each is step:
            tone, verdict = "model", html.badge(tr("written"), "model")
        elif is_greedy and _beats(each, step):
            tone, verdict = "bad", html.badge(tr("forbidden"), "bad")
        name, width = html.join(_spelt(each), " ", verdict), f"width:{exp(each['logprob']):.1%}"
        rows.append(bar_row(name, width, _percent(each), tone))
    return rows


def _beats(other: Json, step: Json) -> bool:
    return bool(other["logprob"] > step["logprob"])


def _percent(step: Json) -> str:
    chance = exp(step["logprob"])
    return f"{chance:.0%}" if chance >= 0.01 else f"{chance:.2%}" if chance >= 1e-4 else "<0.01%"


def _spelt(step: Json) -> html.Html:
    """Spaces are made visible. A token may also be a part of a character, or have no text."""
    text = bytes(step.get("bytes") or ()).decode(errors="backslashreplace") or step["token"]
    return html.code(text.replace(" ", "␣").replace("\n", "↵") or tr("(end)"))
