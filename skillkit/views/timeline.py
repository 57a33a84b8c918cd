"""A run from its question to its answer, as HTML or as text. It shows no time and no run id."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from skillkit.record import Call, Json, Round, Run
from skillkit.redact import HIDDEN, Redactor
from skillkit.views import html, inside
from skillkit.views.formatting import as_json, call_text, clip, text_width, visible
from skillkit.views.language import tr
from skillkit.views.messages import translate

MOST_STEPS = 200  # a longer run shows its start and its end
PREVIEW = 600  # characters of a call or a result that are shown without a click
MORE = 2_500  # and after a click
MOST_REQUESTS = 12
MOST_IMAGES = 8
INDENT = 10
LONGEST_LINE = 4_000
LONGEST_TEXT = 12_000
IMAGE_BYTES = re.compile(r"(?<=;base64,)[\w+/=]{100,}")


@dataclass
class Step:
    label: str
    text: str
    tone: html.Tone = "plain"
    is_data: bool = False  # set as code, and cut short when it is long
    images: list[str] = field(default_factory=list)  # data URLs


LazyStep = Callable[[], Step]  # redacting is slow, so only the steps that are shown are made


def as_bundle(run: Run) -> dict[str, str]:
    """What Jupyter shows, and saves in the notebook."""
    shown = steps(run)
    return {"text/html": as_html(run, shown), "text/plain": as_text(run, shown)}


def as_html(run: Run, shown: list[Step] | None = None) -> str:
    return str(html.page(*map(draw_step, shown or steps(run)), footer(run)))


def draw(run: Run) -> html.Html:
    """The timeline as a piece of a larger view."""
    return html.Html(as_html(run))


def as_text(run: Run, shown: list[Step] | None = None) -> str:
    lines = []
    for step in shown or steps(run):
        text = visible(clip(step.text, PREVIEW) if step.is_data else step.text)
        width = text_width(step.label)
        # Later lines are indented, so that no result can pretend to be another step.
        lines.append(step.label + " " * (INDENT - width) + text.replace("\n", "\n" + " " * INDENT))
    return "\n".join([*lines, visible(f"[{', '.join([*sources(run), *_facts(run)])}]")])


def steps(run: Run) -> list[Step]:
    """What happened, in order, without the run's secrets."""
    redactor = run.redactor()
    middle = [step for round_ in run.rounds for step in _round_steps(round_, run, redactor)]
    if (extra := len(middle) - MOST_STEPS) > 0:
        gap = Step("…", tr("{count:,} more steps are in run.rounds.", count=extra))
        middle[MOST_STEPS // 2 : -MOST_STEPS // 2] = [lambda: gap]
    found = [Step(tr("Question"), redactor.text(run.question)), *(make() for make in middle)]
    if run.answer:
        answer = translate(run.answer, "note") if run.answer in run.notes else run.answer
        found.append(Step(tr("Answer"), redactor.text(answer), "model"))
    return found + ending(run)


def ending(run: Run) -> list[Step]:
    """The run's notes, and why it ended if that was not with an answer."""
    found = [Step(tr("Note"), translate(n, "note"), "warn") for n in run.notes if n != run.answer]
    if run.status != "answered":
        found.append(Step(tr("Status"), _status(run), "bad" if run.status == "failed" else "warn"))
    return found


def call_steps(call: Call, redactor: Redactor | None = None) -> Iterator[Step]:
    """One call, and what became of it so far. Give its run's redactor, if it has a run."""
    if redactor is None:
        call.add_secrets_to(redactor := Redactor(call.sensitive))
    return (make() for make in _call_steps(call, redactor))


def _call_steps(call: Call, redactor: Redactor) -> Iterator[LazyStep]:
    yield lambda: Step(tr("Call"), _written(call, redactor), "model", is_data=True)
    if call.mended:
        repairs = (
            HIDDEN if redactor.text(each) != each else translate(each, "repair")
            for each in call.mended
        )
        yield lambda: Step(tr("Repaired"), "; ".join(repairs), "warn", is_data=True)
    if call.decision and (said := [call.decision.by, call.decision.reason]) != ["", ""]:
        label = tr("Approved") if call.decision.approved else tr("Declined")
        yield lambda: Step(label, redactor.text(": ".join(filter(None, said))), "warn")
    if call.attempts > 1:
        yield lambda: Step(tr("Retried"), tr("{count} attempts", count=call.attempts), "warn")
    if (error := call.error) is not None:
        tag = f"[{call.check}]"
        check = tr(tag) + " " if call.check else ""
        yield lambda: Step(
            tr("Error"), check + translate(redactor.known_values(error)), "bad", is_data=True
        )
    elif (content := call.content) is not None:
        yield lambda: Step(tr("Result"), redactor.text(content), "good", True, call.images)


def _written(call: Call, redactor: Redactor) -> str:
    if call.check == "read" and call.raw:
        return redactor.text(f"{call.name} {call.raw}".strip())
    return call_text(redactor.text(call.name), redactor.data(call.arguments))


def draw_step(step: Step) -> html.Html:
    if not step.is_data:
        body = html.prose(step.text)
    elif len(step.text) <= PREVIEW:
        body = html.code(step.text)
    else:
        more = clip(step.text[PREVIEW:], MORE)
        rest = html.folded(html.muted(tr("Show more")), html.block(more))
        body = html.join(html.code(step.text[:PREVIEW], "…"), rest)
    name = html.tag("b", step.label, " ", style="flex:0 0 76px;font-size:13px")
    row = html.tag("span", body, *map(html.image, step.images[:MOST_IMAGES]), style="min-width:0")
    flex = "display:flex;align-items:baseline"
    return html.box(html.tag("div", name, row, style=flex), tone=step.tone)


def sources(run: Run) -> list[str]:
    """Where the replies came from: recorded, scripted or live."""
    return list(dict.fromkeys(_source(round_) for round_ in run.rounds if round_.response))


def _source(round_: Round) -> str:
    if round_.scripted:
        return tr("scripted")
    return tr("recorded") if round_.recorded else tr("live")


def _round_steps(round_: Round, run: Run, redactor: Redactor) -> Iterator[LazyStep]:
    if round_.reasoning:
        yield lambda: Step(tr("Thinking"), redactor.text(round_.reasoning), is_data=True)
    if round_.text and not (round_ is run.rounds[-1] and round_.text == run.answer):
        yield lambda: Step(tr("Model"), redactor.text(round_.text), "model")
    for call in round_.calls:
        yield from _call_steps(call, redactor)


def _status(run: Run) -> str:
    waiting = ", ".join(clip(call.name, 64) for call in run.pending[:5])
    return {
        "running": tr("Still running."),
        "round_limit": tr("Stopped at the limit of rounds."),
        "paused": tr("Paused: {names} waits for approval.", names=waiting),
        "proposed": tr("Proposed only: nothing was executed."),
        "handed_over": tr("Handed over to a person."),
        "stopped": tr("Stopped before the end."),
        "failed": tr("Failed before the end. The steps above did happen."),
    }[run.status]


def _facts(run: Run) -> list[str]:
    count = len(run.rounds)
    facts = [] if run.model in ("", "scripted") else [run.model]
    facts.append(tr("{mode} mode", mode=run.mode))
    facts.append(tr("1 request") if count == 1 else tr("{count} requests", count=count))
    if tokens := sum(r.tokens("prompt") + r.tokens("completion") for r in run.rounds):
        facts.append(tr("{count:,} tokens", count=tokens))
    return facts


def footer(run: Run) -> html.Html:
    """Where the replies came from, and the raw requests folded away."""
    numbers = list(range(len(run.rounds)))
    del numbers[MOST_REQUESTS // 2 : -MOST_REQUESTS // 2]
    parts, redact = [], run.redactor().text
    for number in numbers:
        round_ = run.rounds[number]
        before = run.rounds[number - 1].request if number else {}
        sent = html.box(html.block(request_text(round_.request, before, redact)))
        received = html.box(html.block(json_lines(round_.response, redact)), tone="model")
        title = html.muted(tr("Request {number} and its reply", number=number + 1))
        parts.append(html.folded(title, sent, received))
        parts += [inside.as_html(round_.inside, redact)] if round_.inside else []
        parts += [part for call in round_.calls for part in inside.review_html(call, redact)]
    badges = (html.badge(source) for source in sources(run))
    return html.tag("div", *badges, html.muted(" · ".join(_facts(run))), *parts)


def json_lines(body: Json, redact: Callable[[str], str] = str) -> str:
    """A request or a reply as JSON of a bounded size, with one message or skill to a line."""
    kept, size = [], 0
    for line in _lines({key: value for key, value in body.items() if key != "inside"}):
        kept.append(clip(redact(IMAGE_BYTES.sub("…", line)), LONGEST_LINE))
        if (size := size + len(kept[-1])) > LONGEST_TEXT:
            return "\n".join([*kept, tr("… (the rest is in run.rounds)")])
    return "\n".join(kept)


def request_text(request: Json, before: Json, redact: Callable[[str], str] = str) -> str:
    """The whole request. A long one leaves out what it repeats from the request before."""
    if len(whole := json_lines(request, redact)) <= LONGEST_TEXT // 2:
        return whole
    return json_lines(
        {key: _new_part(value, before.get(key)) for key, value in request.items()}, redact
    )


def _new_part(now: object, before: object) -> object:
    if (
        isinstance(now, list)
        and isinstance(before, list)
        and before
        and now[: len(before)] == before
    ):
        return [tr("… {count} as in the request before", count=len(before)), *now[len(before) :]]
    return now


def _lines(body: Json) -> Iterator[str]:
    yield "{"
    for place, (key, value) in enumerate(body.items(), 1):
        comma = "," if place < len(body) else ""
        if isinstance(value, list) and value:
            yield f"  {as_json(key)}: ["
            for number, item in enumerate(value, 1):
                yield f"    {as_json(item)}{',' if number < len(value) else ''}"
            yield f"  ]{comma}"
        else:
            yield f"  {as_json(key)}: {as_json(value)}{comma}"
    yield "}"
