"""The review that a file's skills pass before they go live."""

from collections.abc import Collection, Iterator, Mapping

from skillkit.choose.lint import lint
from skillkit.define.skill import Skill


def errors(skills: list[Skill]) -> Iterator[str]:
    """What can't work as written."""
    yield from (str(finding) for finding in lint(skills) if finding.severity == "error")
    for skill in skills:
        if not skill.implemented:
            yield f"{skill.name} has no http section, so there is nothing to run."


def concerns(
    skills: list[Skill], live: Mapping[str, Skill], permissions: Collection[str] | None
) -> Iterator[str]:
    """What a person should agree to first. `live` has the skills that these would replace."""
    for skill in skills:
        if skill.kind == "write" and not (skill.permission or skill.allow or skill.approval):
            yield f'Anyone could write with {skill.name}. Give it a permission, or kind="read".'
        if permissions is not None and skill.permission and skill.permission not in permissions:
            yield f"{skill.name} needs {skill.permission!r}, which is not a known permission."
        if (old := live.get(skill.name)) and (lost := list(_guards_lost(old, skill))):
            yield f"{skill.name} no longer has its {' or its '.join(lost)}."


def _guards_lost(old: Skill, new: Skill) -> Iterator[str]:
    if old.permission and new.permission != old.permission:
        yield f"permission {old.permission!r}"
    if old.allow and not new.allow:
        yield "data permission"
    if (old.approval and not new.approval) or (old.approval is True and callable(new.approval)):
        yield "approval"
    if old.kind == "write" and new.kind == "read":
        yield 'kind="write"'
    if not set(old.sensitive) <= set(new.sensitive):
        yield "sensitive fields"
