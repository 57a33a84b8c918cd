"""Each library, set up as its docs show. A set-up returns `async ask() -> answer`.

`many` says that several asks will overlap, so the library's concurrent form must be used.
"""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

QUESTION = "How many are left?"


def floor(functions, url, model, many):
    """No library: no validation, no timeout and no record."""
    import httpx2
    import openai

    client = (openai.AsyncOpenAI if many else openai.OpenAI)(base_url=url, api_key="none")
    properties = {
        "product_id": {"type": "string", "description": "The product's code."},
        "limit": {"type": "integer", "default": 5, "description": "The most rows to count."},
    }
    schema = {"type": "object", "properties": properties, "required": ["product_id"]}
    by_name = {function.__name__: function for function in functions}
    described = [{"name": n, "description": f.__doc__.split("\n")[0]} for n, f in by_name.items()]
    tools = [{"type": "function", "function": each | {"parameters": schema}} for each in described]

    async def ask():
        messages = [{"role": "user", "content": QUESTION}]
        while True:
            body = {"model": model, "messages": messages, "tools": tools}
            sent = client.post("/chat/completions", body=body, cast_to=httpx2.Response)
            messages.append(
                message := (await sent if many else sent).json()["choices"][0]["message"]
            )
            if not message.get("tool_calls"):
                return message["content"]
            for call in message["tool_calls"]:
                function = call["function"]
                result = by_name[function["name"]](**json.loads(function["arguments"]))
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})

    return ask


def skillkit(functions, url, model, many):
    from skillkit import Agent, Model

    agent = Agent(functions, Model(model, base_url=url), router=False, max_rounds=30)

    async def ask():
        return (await agent.arun(QUESTION) if many else agent.run(QUESTION)).answer

    return ask


def pydantic_ai(functions, url, model, many):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=url, api_key="none")
    agent = Agent(OpenAIChatModel(model, provider=provider), tools=functions)

    async def ask():
        return (await agent.run(QUESTION)).output

    return ask


def openai_agents(functions, url, model, many):
    import agents
    import openai

    agents.set_tracing_disabled(True)
    client = openai.AsyncOpenAI(base_url=url, api_key="none")
    agent = agents.Agent(
        "shop",
        model=agents.OpenAIChatCompletionsModel(model, client),
        tools=[agents.function_tool(function) for function in functions],
    )

    async def ask():
        return (await agents.Runner.run(agent, QUESTION, max_turns=30)).final_output

    return ask


def langchain(functions, url, model, many):
    from langchain.agents import create_agent
    from langchain_core.tools import tool
    from langchain_openai import ChatOpenAI

    tools = [tool(function, parse_docstring=True) for function in functions]
    agent = create_agent(ChatOpenAI(model=model, base_url=url, api_key="none"), tools)

    async def ask():
        given = {"messages": [{"role": "user", "content": QUESTION}]}, {"recursion_limit": 99}
        state = await agent.ainvoke(*given) if many else agent.invoke(*given)
        return state["messages"][-1].content

    return ask


def smolagents(functions, url, model, many):
    import smolagents as smol

    tools = [smol.tool(function) for function in functions]
    chat = smol.OpenAIModel(model, api_base=url, api_key="none")
    threads = ThreadPoolExecutor(200)
    # Its agents hold their conversation, so overlapping runs need one each.
    idle = [
        smol.ToolCallingAgent(tools, chat, max_steps=30, verbosity_level=smol.LogLevel.OFF)
        for _ in range(200 if many else 1)
    ]

    async def ask():
        agent = idle.pop()
        answer = await asyncio.wrap_future(threads.submit(agent.run, QUESTION))
        idle.append(agent)
        return answer

    return ask


# name: (set-up, what pip installs, the import that gives its decorator as `define`)
CONTENDERS = {
    "floor": (floor, ["openai"], None),
    "skillkit": (skillkit, ["."], "from skillkit import Agent, Model, skill as define"),
    "pydantic-ai": (
        pydantic_ai,
        ["pydantic-ai-slim[openai]"],
        "from pydantic_ai import Agent, Tool as define",
    ),
    "openai-agents": (
        openai_agents,
        ["openai-agents"],
        "from agents import Agent, function_tool as define",
    ),
    "langchain": (
        langchain,
        ["langchain", "langchain-openai"],
        "from langchain.agents import create_agent; from langchain.tools import tool as define",
    ),
    "smolagents": (
        smolagents,
        ["smolagents[openai]"],
        "from smolagents import ToolCallingAgent, tool as define",
    ),
}
