"""The agent loop of lesson 7: ask, execute, append, until a reply has no calls.

It is a generator, so that a caller can show each step as it happens. A step that has to end the
run early, for an approval or a stop, raises `EndRun`, so the loop itself never checks for one.
"""

import time
from collections.abc import Collection, Generator, Iterator
from contextlib import closing, contextmanager

from skillkit.ask import prompts
from skillkit.ask.modes import MODES, chosen_name, with_system
from skillkit.check.order import due_steps
from skillkit.choose.plans import is_side_read, may_answer
from skillkit.define.skill import Skill
from skillkit.errors import ModelError, SkillkitError
from skillkit.execute.executor import execute_calls, propose_calls
from skillkit.output import TRIES, output_of, wrong_answers
from skillkit.read.reply import as_message, read_reply
from skillkit.record import Call, Decision, Event, Json, Round, Run, Status
from skillkit.redact import redacting_logs
from skillkit.respond.context import Context
from skillkit.respond.history import tool_message
from skillkit.respond.results import result_reader, was_cut
from skillkit.state import RunState
from skillkit.workers import Stopped

Events = Generator[Event]
DECLINED = "A person declined this call. Don't try it again."
HOW_TO_GO_ON = " To go on from here, pass history=error.run.messages."


def loop(state: RunState) -> Events:
    run = state.run
    while len(run.rounds) < state.max_rounds:  # a model can go on calling for ever
        reply = yield from ask(state, offer_skills(state))
        if not reply.calls:
            run.status, run.answer = "answered", reply.text
            return
        yield from answer_calls(state, reply.calls)

    # Out of rounds. Ask once more, with no skills, so that the model can say how far it got.
    reply = yield from ask(state, [], prompts.LAST_ROUND)
    yield from answer_calls(state, reply.calls)  # any call is refused
    run.notes.append(f"Hit the limit of {state.max_rounds} rounds.")
    run.status, run.answer = "round_limit", reply.text or run.notes[-1]


class EndRun(Exception):
    """Leave the loop before the model has answered."""

    def __init__(self, status: Status, answer: str = "") -> None:
        self.status, self.answer = status, answer


# Choose the skills to offer.


def offer_skills(state: RunState) -> list[Skill]:
    # The last try for a typed answer offers no skills: many servers then enforce its schema.
    if wrong_answers(state.run) == TRIES - 1:
        return []
    allowed = allowed_skills(state)
    skills = state.toolset.offer(allowed, state.run.messages)
    if (forced := allowed.get(chosen_name(state.tool_choice) or "")) and forced not in skills:
        skills.append(forced)
    if any(map(was_cut, state.run.calls)):
        skills.append(result_reader(state.run))
    state.built_in = {skill.name: skill for skill in skills if skill.name not in state.skills}
    return skills


def allowed_skills(state: RunState) -> dict[str, Skill]:
    """The skills that this caller may use, at this point of the plan."""
    run, plans, due = state.run, state.plans, due_steps(state)

    def fits_plan(skill: Skill) -> bool:
        if due is None or skill.name in due:
            return True
        return is_side_read(skill, plans) and may_answer(skill, run.question, plans)

    skills = state.skills.items()
    return {name: each for name, each in skills if each.is_open_to(run.caller) and fits_plan(each)}


# Ask the model, and read its reply.


def ask(state: RunState, skills: list[Skill], reminder: str = "") -> Generator[Event, None, Round]:
    """Send one request, and add the reply to the conversation."""
    run = state.run
    end_if_stopped(state)
    round_ = Round(build_request(state, skills, reminder), offered=[each.name for each in skills])
    run.rounds.append(round_)
    # If no skill was ever offered, text that looks like a call is just a part of the answer.
    words_only = state.tool_choice == "none" or not any(each.offered for each in run.rounds)
    names = set() if words_only else state.skills.keys() | state.built_in.keys()
    if output := output_of(run):
        names.add(output.name)
    shown = yield from send(state, round_, names)

    used_ids = {call.id for call in (*state.history, *run.calls)}
    reply = read_reply(round_.response, names, used_ids=used_ids)
    if output:
        output.find_answer(reply, round_)
    round_.text, round_.reasoning, round_.calls = reply.text, reply.reasoning, reply.calls
    run.notes += reply.notes
    run.messages.append(as_message(reply))
    state.note_sensitive(reply.calls)
    if words_only or not skills:
        for call in reply.calls:
            call.error, call.check = "No skill can be called now. Answer in words.", "name"
    if state.streaming and (rest := reply.text.removeprefix(shown)):
        yield Event("text", rest)
    return round_


def build_request(state: RunState, skills: list[Skill], reminder: str) -> Json:
    run = state.run
    instructions = (
        f"{state.instructions}\n\n{reminder}".lstrip() if reminder else state.instructions
    )
    # Insisting on a call in every round would never let the model answer.
    choice = state.tool_choice if not run.rounds or state.tool_choice == "none" else None

    def request_with(messages: list[Json]) -> Json:
        offered, fields = skills, Json()
        if output := output_of(run):
            messages, offered, fields = output.asking(state, messages, skills, choice)
        return MODES[run.mode](with_system(instructions, messages), offered, choice) | fields

    def trim(context: Context) -> list[Json]:
        return context.fit(run.messages, {s.name for s in state.skills.values() if s.whole})

    messages = trim(state.context) if state.context else run.messages
    request = request_with(messages)
    if room := state.model.room_for_messages(request):  # or the server would silently cut it
        messages = trim(Context(room))
        request = request_with(messages)
    if messages is not run.messages:
        run.notes.append(f"Request {len(run.rounds) + 1} had notes in place of older steps.")
    return state.model.prepare(request | {"stream": True} if state.streaming else request)


def send(state: RunState, round_: Round, names: Collection[str]) -> Generator[Event, None, str]:
    """Fill in the round's response. Returns the text that was streamed on the way."""
    shown = []
    if state.streaming:
        from skillkit.read.stream import StreamReader  # only a streamed run loads it

        reader = StreamReader(names)
        with closing(state.model.stream(round_.request)) as chunks:
            for chunk in chunks:
                end_if_stopped(state)
                if text := reader.feed(chunk):
                    shown.append(text)
                    yield Event("text", text)
        round_.response = reader.response()
    else:
        round_.response = state.model.complete(round_.request)
    round_.seconds = time.time() - round_.started
    return "".join(shown)


# Execute the calls, and append their results.


def answer_calls(state: RunState, calls: list[Call]) -> Events:
    """Every call gets exactly one message, even if the run ends here. A proposal gets none."""
    run = state.run
    unanswered = {call.id: call for call in calls if call.content is None}  # all, unless resumed
    execute = propose_calls if state.proposing else execute_calls
    try:
        yield from (Event("call", call=call) for call in unanswered.values())
        for call in execute(list(unanswered.values()), state):
            state.notify(unanswered.pop(call.id))
            if call.is_write and call.attempts:
                state.store.save(run)
            yield Event("result", call=call)
            hand_over_if_stuck(state, call)
    finally:
        if not (state.proposing and run.pending):
            run.messages += map(tool_message, calls)
        for call in unanswered.values():
            if call.content is not None:  # it got its outcome just as the run ended
                state.notify(call)
    if run.pending:
        raise EndRun("proposed" if state.proposing else "paused")


def end_if_stopped(state: RunState) -> None:
    if state.stop.is_set():
        raise EndRun("stopped")


def hand_over_if_stuck(state: RunState, call: Call) -> None:
    """If a skill did not respond, no model can know what happened. A person has to look."""
    is_stuck = call.check in ("timeout", "unavailable", "outcome unknown")
    if state.hand_over and is_stuck and not state.stop.is_set():
        raise EndRun("handed_over", state.hand_over(state.run, call))


# The two ways into the loop, for `Agent`, and what happens when it ends.


def start(state: RunState) -> Events:
    with _recording_the_end(state):
        state.store.begin(state.run)
        yield from _in_run_context(loop_until_valid(state), state)


def resume(state: RunState, call: Call, decision: Decision) -> Events:
    """Apply a person's decision, finish the round that was paused, and go on."""
    run, calls = state.run, state.run.rounds[-1].calls
    state.store.claim(run, call)  # if someone else was first, this raises and nothing has changed
    call.decision, run.status, run.pending = decision, "running", []
    if not decision.approved:
        reason = f" Their reason: {decision.reason}" if decision.reason else ""
        call.error, call.check = DECLINED + reason, "approval"
    with _recording_the_end(state):
        state.notify_step("decision", call)
        offer_skills(state)  # the round's other calls may be to built-in skills
        del run.messages[-len(calls) :]  # they are written again, with their outcomes
        yield from _in_run_context(answer_calls(state, calls), state)
        yield from _in_run_context(loop_until_valid(state), state)


def loop_until_valid(state: RunState) -> Events:
    """The loop, and again while the answer lacks the type that `output=` asked for."""
    run, output, max_rounds = state.run, output_of(state.run), state.max_rounds
    while True:
        state.max_rounds = max_rounds + wrong_answers(run)  # a retry costs no round
        yield from loop(state)
        if not output or output.accept(run):
            return
        if run.status == "round_limit":
            del run.notes[-2]  # the note on the round limit: the next try adds it again
        run.status, run.answer = "running", ""
        if not run.rounds[-1].calls:
            run.messages.pop()  # the retry quotes the invalid answer, but the history drops it


def _in_run_context(events: Events, state: RunState) -> Events:
    """During each step, logs hide secrets and a stop closes requests. Between steps they don't."""
    with closing(events):
        while True:
            with redacting_logs(state.run.redactor), state.stop.in_force():
                event = next(events, None)
            if event is None:
                return
            yield event


@contextmanager
def _recording_the_end(state: RunState) -> Iterator[None]:
    """However the run ends, its record is complete, saved, and passed to the observers."""
    run = state.run
    try:
        with state.in_progress():
            yield
    except EndRun as end:
        run.status, run.answer = end.status, end.answer
    except Stopped:
        run.status = "stopped"
    except BaseException as error:
        run.status = "failed" if isinstance(error, Exception) else "stopped"
        _explain(error, run)
        raise
    finally:
        if run.answer and run.messages[-1]["role"] == "tool":  # the next turn must know it too
            run.messages.append({"role": "assistant", "content": run.answer})
        run.seconds = time.time() - run.started
        try:
            state.store.end(run)
            state.notify(None)
        except SkillkitError as error:
            _explain(error, run)
            raise


def _explain(error: BaseException, run: Run) -> None:
    """Give an error its run. Asking again would repeat the writes, so the error names them."""
    if isinstance(error, SkillkitError | KeyboardInterrupt):
        error.run = run  # type: ignore[union-attr]
    if isinstance(error, ModelError):
        message = run.redactor().known_values(str(error))
        if names := ", ".join(dict.fromkeys(c.name for c in run.calls if c.may_have_written)):
            message = (
                f"{message.replace(' Try again.', '')} Before that, {names} already ran, and a new "
                "run would do it again." + HOW_TO_GO_ON
            )
        error.args = (message,)
