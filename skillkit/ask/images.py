"""Bring the images that skills return to the model, or leave them out for one that takes none."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from skillkit.ask import prompts
from skillkit.providers import Provider
from skillkit.read.reply import first, objects, string
from skillkit.record import Json

RESULT_ROLES = ("tool", "function")
CAPTION = {"type": "text", "text": prompts.IMAGES}


def split(content: Any) -> tuple[str, list[Json]]:
    """(text, image parts) of a message's content."""
    if not isinstance(content, list):
        return string(content), []
    texts = [string(part.get("text")) for part in objects(content) if "text" in part]
    return "\n".join(texts), [part for part in objects(content) if "image_url" in part]


def any_in(body: Json) -> bool:
    return any(map(_holds_a_skills_image, body.get("messages", ())))


def _holds_a_skills_image(message: Json) -> bool:
    """The user's own images are never moved or left out."""
    if not isinstance(content := message.get("content"), list):
        return False
    from_skill = message["role"] in RESULT_ROLES or first(content) == CAPTION
    return from_skill and bool(split(content)[1])


def left_out(body: Json) -> Json:
    """The request with a line of text in place of each result's images."""

    def as_text(message: Json) -> Json:
        text, _ = split([part for part in message["content"] if part != CAPTION])
        return message | {"content": f"{text}\n{prompts.IMAGES_LEFT_OUT}".lstrip()}

    messages = [as_text(m) if _holds_a_skills_image(m) else m for m in body["messages"]]
    return body | {"messages": messages}


def placed(body: Json, provider: Provider) -> Json:
    """In Chat Completions a result holds only text, so its images follow in a user message."""
    if provider.images_in != "user" or not any_in(body):
        return body
    return body | {"messages": list(_moved(body["messages"]))}


def _moved(messages: list[Json]) -> Iterator[Json]:
    # Nothing may come between the results of one reply, so the images wait for the last.
    for are_results, group in groupby(messages, key=lambda m: m["role"] in RESULT_ROLES):
        moved: list[Json] = []
        for message in group:
            if are_results and _holds_a_skills_image(message):
                text, parts = split(message["content"])
                moved += [{"type": "text", "text": text[:200]}, *parts] if text else parts
                message = message | {"content": text or prompts.IMAGES_FOLLOW}
            yield message
        if moved:
            yield {"role": "user", "content": [CAPTION, *moved]}
