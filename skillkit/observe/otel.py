"""A run as OpenTelemetry spans, named by its conventions for generative AI."""

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace import SpanKind, StatusCode

from skillkit.record import Call, Json, Round, Run

# The conventions have their own names for some providers.
PROVIDER_NAMES = {
    "gemini": "gcp.gemini",
    "kimi": "moonshot_ai",
    "mistral": "mistral_ai",
}


class Tracing:
    """An observer for `Agent(observers=[...])`. Spans hold no messages, arguments or results."""

    def __init__(self, provider: trace.TracerProvider | None = None) -> None:
        self.tracer = trace.get_tracer("skillkit", tracer_provider=provider)

    def __call__(self, run: Run, call: Call | None) -> None:
        if call is not None or run.status == "paused":
            return  # the spans are made from the record, once, when the run is over
        attributes = {"gen_ai.agent.name": "skillkit", "skillkit.run.id": run.id}
        failure = "run_failed" if run.status == "failed" else None
        parent = self._span("invoke_agent", "skillkit", run, attributes, failure)
        redact = run.redactor().text
        for round_ in run.rounds:
            failure = None if round_.response else "no_reply"
            model = round_.request.get("model", run.model)
            self._span("chat", model, round_, _chat(run, round_), failure, parent)
            for settled in (call for call in round_.calls if call.content is not None):
                name = redact(settled.name)  # the model wrote it
                self._span(
                    "execute_tool", name, settled, _tool(settled, name), settled.check, parent
                )

    def _span(
        self,
        operation: str,
        target: str,
        step: Run | Round | Call,
        attributes: Json,
        failure: str | None,
        parent: Context | None = None,
    ) -> Context:
        span = self.tracer.start_span(
            f"{operation} {target}",
            parent,
            SpanKind.CLIENT if operation == "chat" else SpanKind.INTERNAL,
            {"gen_ai.operation.name": operation, **attributes},
            start_time=int(step.started * 1e9),
        )
        if failure:
            span.set_attribute("error.type", failure)
            span.set_status(StatusCode.ERROR)
        span.end(int((step.started + step.seconds) * 1e9))
        return trace.set_span_in_context(span)


def _chat(run: Run, round_: Round) -> Json:
    provider = run.provider or "openai"  # the API that was spoken, if the provider is unknown
    attributes = {
        "gen_ai.provider.name": PROVIDER_NAMES.get(provider, provider),
        "gen_ai.request.model": round_.request.get("model"),
        "gen_ai.response.model": round_.response.get("model"),
        "gen_ai.response.id": round_.response.get("id"),
        "gen_ai.usage.input_tokens": round_.tokens("prompt"),
        "gen_ai.usage.output_tokens": round_.tokens("completion"),
    }
    return {key: value for key, value in attributes.items() if value}


def _tool(call: Call, name: str) -> Json:
    return {
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": call.id,
        "gen_ai.tool.type": "function",
    }
