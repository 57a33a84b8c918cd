"""Lesson 16's widget: read the learner's own files, and say which stages are done."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from skillkit.agent import Agent
from skillkit.agent_file import load_agent
from skillkit.choose.lint import lint
from skillkit.define.caller import Caller
from skillkit.errors import DefinitionError
from skillkit.evaluation import Report, evaluate, load_cases
from skillkit.views import html, language
from skillkit.views.language import tr
from skillkit.views.messages import translate
from skillkit.widgets.inputs import Tick
from skillkit.widgets.panel import Panel
from skillkit.workers import raise_if_stopped

ASSISTANT, CONVERSATIONS = "my_assistant.py", "my_conversations.yaml"
FEWEST_CASES = 4
Todo = Iterator[str]  # what a stage still lacks


class ProjectBoard(Panel):
    """The first "Check my files" writes these two texts as the files, unless they are there."""

    def __init__(self, assistant: str, conversations: str) -> None:
        super().__init__(tr("Your assistant"))
        self.assistant, self.cases = Path(ASSISTANT).absolute(), Path(CONVERSATIONS).absolute()
        self.starters = {self.assistant: assistant, self.cases: conversations}
        self.look = self.button(tr("Check my files"), self.check, button_style="primary")
        self.play = self.button(tr("Play the conversations"), self.evaluate)
        self.really = Tick(tr("Really run my skills, writes too"))
        self.arrange([self.look, self.play, self.really], self.screen)
        self.draw([])

    def check(self) -> list[list[str]]:
        self.draw([])
        for path, text in self.starters.items():
            with suppress(FileExistsError), path.open("x", encoding="utf-8") as file:
                file.write(text)  # "x" never overwrites
        stages = [self.conversations_todo, self.skills_todo, self.writes_todo]
        self.draw(todo := [self.lacks(stage) for stage in stages])
        return todo

    def lacks(self, stage: Callable[[], Todo]) -> list[str]:
        try:
            return list(stage())
        except DefinitionError as error:
            return [translate(str(error), "failure")]

    def agent(self) -> Agent:
        return load_agent(self.assistant)

    def conversations_todo(self) -> Todo:
        cases = load_cases(self.cases)
        turns = [turn for case in cases for turn in case.turns]
        if len(cases) < FEWEST_CASES:
            yield tr("Write {count} conversations or more.", count=FEWEST_CASES)
        if not any(turn.calls and turn.says for turn in turns):
            yield tr("Add a turn that expects a call, and checks the answer with says.")
        if not any(case.then for case in cases):
            yield tr("Add a conversation of two turns or more.")
        if not any(turn.never_calls for turn in turns):
            yield tr("Add a turn in which a call would be wrong, with never_calls.")

    def skills_todo(self) -> Todo:
        agent = self.agent()
        if not any(each.kind == "read" for each in agent.skills):
            yield tr('Add a skill with kind="read".')
        if not agent.instructions.strip():
            yield tr("Give the agent instructions.")
        yield from (translate(str(finding), "finding") for finding in lint(agent.skills))

    def writes_todo(self) -> Todo:
        if not (writes := [each for each in self.agent().skills if each.kind == "write"]):
            yield tr("Add a skill that changes something.")
        for each in writes:
            if not (each.approval or each.permission or each.allow):
                yield tr("{name} is a write. Give it approval or a permission.", name=each.name)

    def evaluate(self) -> None:
        todo, agent, cases = self.check(), self.agent(), load_cases(self.cases)
        needed = sorted({each.permission for each in agent.skills if each.permission})
        report = Report(agent.model.label, [])
        for case in cases:  # one at a time, to show progress and to stop
            counts = {"done": len(report.outcomes), "count": len(cases)}
            self.draw(todo, html.muted(tr("Played {done} of {count}.", **counts)))
            played = evaluate(agent, [case], caller=Caller("me", needed), execute=self.really.value)
            raise_if_stopped()  # a case that was cut short is not a wrong answer
            report.outcomes += played.outcomes
        counts = {"passed": len(report.scored) - len(report.failures), "count": len(cases)}
        passes = counts["passed"] == len(cases)
        todo.append([] if passes else [tr("{passed} of {count} conversations pass.", **counts)])
        shown = html.Html(report._repr_mimebundle_()["text/html"])
        self.draw(todo, *([] if any(todo) else [self.command(needed)]), shown)

    def command(self, permissions: list[str]) -> html.Html:
        words = ["skillkit app --skills", ASSISTANT]
        words += ["--lang zh"] if language.current == "zh" else []
        words += ["--caller me"] if permissions else []
        words += [f"--permission {name}" for name in permissions]
        ready = tr("Stage 5: open it. In a terminal, in this notebook's folder, run:")
        return html.box(ready, html.block(" ".join(words)), tone="good")

    def draw(self, todo: list[list[str]], *more: object) -> None:
        """`todo` has what each stage lacks, for as many stages as were checked."""
        names = [tr("Write the conversations"), tr("Look things up")]
        names += [tr("Change something, safely"), tr("Pass the conversations")]
        states = [
            html.join(html.badge(tr("to do"), "warn"), *(html.tag("div", line) for line in lines))
            if lines
            else html.badge(tr("done"), "good")
            for lines in todo
        ]
        states += [html.badge(tr("not checked"))] * (len(names) - len(states))
        rows = ([f"{n}. {name}", states[n - 1]] for n, name in enumerate(names, 1))
        self.screen.show(html.table(["Stage", "State"], rows), *more)
