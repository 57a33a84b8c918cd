"""The one loop: offer skills, ask the model, read its reply, execute, return the results."""

import time
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from skillkit.ask import prompts
from skillkit.ask.model import Model
from skillkit.ask.modes import MODES, ToolChoice, chosen_name, with_system
from skillkit.choose.menu import Menu
from skillkit.define.skill import Skill
from skillkit.errors import ModelError
from skillkit.execute.executor import Executor
from skillkit.read.reply import FINISHED, as_message, read_reply
from skillkit.record import Call, Event, Round, Run
from skillkit.respond.context import Context
from skillkit.respond.messages import ids_in, tool_message
from skillkit.respond.summaries import result_reader, was_cut

Observer = Callable[[Run, Call | None], None]  # told of each settled call, then of the run's end
HandOver = Callable[[Run, Call], str]  # passes a call to a person, and returns the run's answer
GIVEN_UP = ("timeout", "unavailable", "outcome unknown")


@dataclass
class Loop:
    """One run in progress."""

    run: Run
    model: Model
    menu: Menu
    executor: Executor
    instructions: str
    max_rounds: int
    context: Context | None
    observers: Sequence[Observer]
    hand_over: HandOver | None
    tool_choice: ToolChoice = None
    streamed: bool = False
    proposing: bool = False

    def events(self) -> Iterator[Event]:
        """Drive the run to its end. However it ends, the record is complete."""
        run = self.run
        try:
            yield from self._rounds()
        except BaseException as error:
            run.status = "failed" if isinstance(error, Exception) else "stopped"
            if isinstance(error, ModelError | KeyboardInterrupt):
                error.run = run  # type: ignore[union-attr]
            raise
        finally:
            run.seconds = time.time() - run.started
            self._tell(None)

    def _rounds(self) -> Iterator[Event]:
        run = self.run
        if run.rounds:  # resumed after a pause
            self._offer()
            yield from self._settle(run.rounds[-1].calls)
        while run.status == "running":
            round_ = yield from self._ask()
            if round_ is None:
                run.status = "stopped"
                return
            if round_.calls:
                yield from self._settle(round_.calls)
            if len(run.rounds) > self.max_rounds:
                run.notes.append(f"Hit the limit of {self.max_rounds} rounds.")
                run.answer, run.status = round_.text or run.notes[-1], "round_limit"
            elif not round_.calls:
                run.answer, run.status = round_.text, "answered"
        if run.answer and run.messages[-1]["role"] == "tool":  # the next turn must know it too
            run.messages.append({"role": "assistant", "content": run.answer})

    def _ask(self) -> Generator[Event, None, Round | None]:
        """One request and its reply, or None if the run was stopped meanwhile."""
        run = self.run
        if self.executor.stop.is_set():
            return None
        round_ = self._request()
        run.rounds.append(round_)
        # Once skills were offered, a call in the text is never an answer, even if it can't run.
        words_only = self.tool_choice == "none" or not any(each.offered for each in run.rounds)
        names = () if words_only else self.executor.gate.skills.keys()
        shown = ""
        if self.streamed:
            shown = yield from self._stream(round_, names)
        else:
            round_.response = self.model.complete(round_.request)
        if not round_.response:
            return None
        round_.seconds = time.time() - round_.started

        reply = read_reply(round_.response, names, used_ids=ids_in(run.messages))
        round_.text, round_.reasoning, round_.calls = reply.text, reply.reasoning, reply.calls
        if reply.finish_reason.lower() not in FINISHED and not reply.calls:
            run.notes.append(f"The answer was cut off ({reply.finish_reason}).")
        for call in reply.calls if words_only or not round_.offered else ():
            call.error, call.check = "No skill can be called now. Answer in words.", "name"
        if self.streamed and (rest := reply.text.removeprefix(shown)):
            yield Event("text", rest)
        run.messages.append(as_message(reply))
        return round_

    def _stream(self, round_: Round, names: Collection[str]) -> Generator[Event, None, str]:
        """Fill in the round's response piece by piece, and return the text shown on the way."""
        from skillkit.read.stream import StreamReader

        reader, shown = StreamReader(names), []
        with closing(self.model.stream(round_.request)) as chunks:
            for chunk in chunks:
                if self.executor.stop.is_set():
                    return ""
                if text := reader.feed(chunk):
                    shown.append(text)
                    yield Event("text", text)
        round_.response = reader.response()
        return "".join(shown)

    def _request(self) -> Round:
        run, skills = self.run, list[Skill]()
        messages = self.context.fit(run.messages) if self.context else run.messages
        if messages is not run.messages:
            run.notes.append(f"Request {len(run.rounds) + 1} had notes in place of older steps.")
        instructions = self.instructions
        if len(run.rounds) < self.max_rounds:
            skills = self._offer()
        else:
            instructions = f"{instructions}\n\n{prompts.LAST_ROUND}".lstrip()
        # Insisting on a call in every round would never let the model answer.
        choice = self.tool_choice if not run.rounds or self.tool_choice == "none" else None
        request = MODES[run.mode](with_system(instructions, messages), skills, choice)
        if self.streamed:
            request["stream"] = True
        return Round(self.model.prepare(request), offered=[skill.name for skill in skills])

    def _offer(self) -> list[Skill]:
        gate = self.executor.gate
        allowed = gate.allowed()
        skills = self.menu.offer(allowed, self.run.messages)
        if (forced := allowed.get(chosen_name(self.tool_choice) or "")) and forced not in skills:
            skills.append(forced)
        if any(map(was_cut, self.run.calls)):
            skills.append(result_reader(self.run))
        gate.add_built_in(skills)
        return skills

    def _settle(self, calls: list[Call]) -> Iterator[Event]:
        """Execute a reply's calls. Every one gets its message, even if the run ends here."""
        run, executor = self.run, self.executor
        waiting = {call.id: call for call in calls if call.content is None}
        step = executor.propose if self.proposing else executor.execute
        try:
            yield from (Event("call", call=call) for call in waiting.values())
            for call in step(list(waiting.values())):
                self._tell(waiting.pop(call.id))
                yield Event("result", call=call)
                going_on = run.status == "running" and not executor.stop.is_set()
                if self.hand_over and call.check in GIVEN_UP and going_on:
                    run.answer, run.status = self.hand_over(run, call), "handed_over"
            if run.pending and run.status == "running":
                run.status = "proposed" if self.proposing else "paused"
        finally:
            if run.status != "proposed":
                run.messages += map(tool_message, calls)
            for call in waiting.values():
                if call.content is not None:  # settled just as the run was interrupted
                    self._tell(call)

    def _tell(self, call: Call | None) -> None:
        for observe in self.observers:
            observe(self.run, call)
