"""Two stand-ins for models that behave unlike the recorded one."""

from skillkit.testing import calls

SAMPLES = {"string": "x", "number": 2.5, "integer": 2, "boolean": True, "array": [], "object": {}}


def talker(request):
    """Never calls anything."""
    return "I would rather just talk."


def eager(request):
    """Calls the last skill and the first with made-up values, and answers once it has results."""
    tools = [tool["function"] for tool in request.get("tools", ())] or request.get("functions")
    answered = request["messages"][-1]["role"] in ("tool", "function")
    if not tools or answered or request.get("tool_choice") == "none":
        return "**Done.** That is all I can say."
    message = calls(*((tool["name"], _made_up(tool)) for tool in (tools[-1], tools[0])))
    if "functions" in request:
        return {"content": None, "function_call": message["tool_calls"][0]["function"]}
    return message | {"content": "Let me look."}


def _made_up(tool):
    properties = tool.get("parameters", {}).get("properties", {})
    return {
        name: schema["enum"][0] if "enum" in schema else SAMPLES.get(str(schema.get("type")), 2)
        for name, schema in properties.items()
    }
