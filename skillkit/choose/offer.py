"""Decide which skills the next request offers, and let the model search for the rest."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from skillkit.choose.router import Router
from skillkit.choose.tokens import count_tokens, definition_tokens, fits
from skillkit.define.skill import SEARCH, Skill
from skillkit.record import Json, text_of

OFFERED = 8  # skills chosen for the question
FOUND = 5  # skills that one search adds
FOLLOW_UP = 6  # tokens; a question this short may be a follow-up to the last one
RECALLED = 2  # skills kept for each of the last few things said
# Limits in tokens: on offering every skill, and on naming them in a description or in a result.
OFFER_ALL, SHORT_LIST, LONG_LIST = 5000, 400, 2000


def offer(router: Router, allowed: Mapping[str, Skill], messages: list[Json]) -> list[Skill]:
    """The skills for the next request. Within a run the list only grows at its end."""
    asked = [at for at, message in enumerate(messages) if message.get("role") == "user"]
    start = asked[-1] if asked else 0
    question, earlier = text_of(messages[start]) if asked else "", messages[:start]
    said = [text_of(message) for message in earlier if message.get("role") in ("user", "assistant")]
    recent = [text for text in reversed(said) if text][:4]

    if count_tokens(question) <= FOLLOW_UP and not router.recognises(question, allowed):
        # "And B0012?" or "Yes, do" is about what was asked before.
        before = (text_of(messages[at]) for at in reversed(asked[-4:-1]))
        topic = next((text for text in before if router.recognises(text, allowed)), "")
        question = f"{topic} {question}"
    chosen = router.select(question, OFFERED, allowed)
    kept = list(used(router, allowed, earlier))
    kept += [skill for text in recent for skill in router.matches(text, RECALLED, allowed)]

    # If the router can't rank some skills, offer them: a longer request beats a missing skill.
    unranked = router.unranked(question, allowed)
    if fits(map(definition_tokens, unranked), OFFER_ALL):
        kept += unranked
    else:
        kept += router.matches(question, 2 * OFFERED, allowed)
    names = [skill.name for skill in [*chosen, *kept, *used(router, allowed, messages[start:])]]
    return with_requirements(names, allowed)


def used(router: Router, allowed: Mapping[str, Skill], messages: list[Json]) -> Iterator[Skill]:
    """The skills that these messages called, those related to them, and those found by a search."""
    for message in messages:
        for call in message.get("tool_calls") or ():
            function = call["function"]
            if function["name"] in allowed:
                yield (called := allowed[function["name"]])
                yield from (allowed[name] for name in called.related if name in allowed)
            elif function["name"] == SEARCH:
                # Searching again is quick, and works even if the result was cut or summarised.
                yield from router.matches(query_of(function), FOUND, allowed)


def query_of(function: Json) -> str:
    try:
        return str(json.loads(function["arguments"])["query"])
    except ValueError, TypeError, KeyError:  # the call was refused, so it found nothing
        return ""


def with_requirements(names: Iterable[str], allowed: Mapping[str, Skill]) -> list[Skill]:
    """Each skill once, followed by those that must run before it."""
    offered: dict[str, Skill] = {}
    waiting = list(names)[::-1]
    while waiting:
        name = waiting.pop()
        if name in allowed and name not in offered:
            offered[name] = allowed[name]
            waiting += allowed[name].requires
    return list(offered.values())


def catalogue(allowed: Mapping[str, Skill], limit: int) -> str:
    """What exists, within a limit of tokens: every name if they fit, else the main domains."""
    if fits((count_tokens(f"{name}, ") for name in allowed), limit):
        return f"The skills are: {', '.join(allowed)}."
    topics = Counter(skill.domain or skill.name for skill in allowed.values())
    some = ", ".join(topic for topic, _ in topics.most_common(limit // 20))
    return f"There are {len(allowed)} skills, including: {some}."


def search_skill(router: Router, allowed: Mapping[str, Skill]) -> Skill:
    """The skill by which the model finds those that it wasn't offered."""

    def search_skills(query: str) -> str:
        if found := router.matches(query, FOUND, allowed):
            lines = [f"{skill.name}: {skill.description}" for skill in found]
            return "\n".join(["You can now call:", *lines])
        return f"Nothing matched. Search for one of these. {catalogue(allowed, LONG_LIST)}"

    query = {"type": "string", "description": "A skill's name, or a few words for the task."}
    definition = {
        "name": SEARCH,
        "description": f"Find more skills when none here fits. {catalogue(allowed, SHORT_LIST)}",
        "parameters": {"type": "object", "properties": {"query": query}, "required": ["query"]},
    }
    return Skill.from_dict(definition, search_skills, kind="read")
