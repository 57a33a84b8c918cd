"""The exercises of lesson 13."""

from math import log
from typing import Any

from skillkit.course.exercise import exercise, expect, expect_result
from skillkit.errors import CallError, DefinitionError
from skillkit.output import Output
from skillkit.record import Json
from skillkit.serialize import to_json
from skillkit.views.messages import translate


@exercise(
    hint="Keep the tokens after which some choice still starts with the text. Of those, take the "
    "one with the highest probability.",
    solution="""
        def next_token(chances, written, choices):
            def is_allowed(token):
                return any(choice.startswith(written + token) for choice in choices)

            return max(filter(is_allowed, chances), key=chances.get)
    """,
)
def be_the_grammar(next_token: Any) -> None:
    for chances, written, right in [
        ({"tea": 0.9, "mo": 0.03, "lat": 0.07}, "", "lat"),
        ({"lat": 0.2, "mocha": 0.7, "tea": 0.1}, "", "mocha"),
        ({"mo": 0.5, "er": 0.3, "te": 0.2}, "lat", "te"),
        ({"cha": 0.6, "lattes": 0.3, "m": 0.1}, "", "m"),
    ]:
        expect_result(next_token, chances, written, ["latte", "mocha"], right=right)


def _step(token: str, chances: dict[str, float], listed: int = 2) -> Json:
    """A step as a server reports it. The token that was written need not be among the listed."""
    steps = {name: {"token": name, "logprob": round(log(p), 2)} for name, p in chances.items()}
    return steps[token] | {"top_logprobs": list(steps.values())[:listed]}


@exercise(
    hint='The first of a step\'s "top_logprobs" is the token that the model liked best. Was it the '
    "one that was written?",
    solution="""
        def was_forced(step):
            return step["logprob"] < step["top_logprobs"][0]["logprob"]
    """,
)
def forced_token(was_forced: Any) -> None:
    for step, right in [
        (_step("lat", {"lat": 0.95, "mo": 0.04}), False),
        (_step("lat", {"tea": 0.9, "green": 0.08, "lat": 0.01}), True),
        (_step("lat", {"lat": 0.3, "mo": 0.25}), False),
        (_step("lat", {"tea": 0.5, "lat": 0.45}), True),
    ]:
        expect_result(was_forced, step, right=right)


@exercise(
    hint="Use Literal for the mood, and Field(ge=1, le=5) for the stars. `| None` lets the model "
    "say that there are none.",
    solution="""
        class Review(BaseModel):
            mood: Literal["good", "bad", "mixed"]
            stars: int | None = Field(ge=1, le=5)
    """,
)
def a_way_out(review: Any) -> None:
    try:
        output = Output(review)
    except DefinitionError:
        expect(False, "The check needs a class such as Review, but got {got!r}.", got=review)
    for mood, stars in [("good", 5), ("bad", 1), ("mixed", 3), ("good", None)]:
        answer = to_json({"mood": mood, "stars": stars})
        fault = _fault(output, answer)
        expect(not fault, "{answer} should be accepted, but: {fault}", answer=answer, fault=fault)
    for mood, wrong in [("angry", 1), ("good", 6), ("bad", 0), ("good", 4.5)]:
        answer = to_json({"mood": mood, "stars": wrong})
        expect(_fault(output, answer), "{answer} should be refused, but it fits.", answer=answer)


def _fault(output: Output, answer: str) -> str:
    try:
        output.read(answer, [])
    except CallError as error:
        return translate(str(error), "fault")
    return ""
