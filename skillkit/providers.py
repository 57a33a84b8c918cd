"""The presets, as data: where each provider is, and how it differs from OpenAI.

To add a provider, add one entry to PROVIDERS. `ask/adapt.py` applies its rules to each request.
"""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from skillkit.record import Json

TOOL_CHOICES = ("auto", "none", "required", "named")


@dataclass(frozen=True)
class Provider:
    """One provider. The defaults describe a server that takes whatever it is sent.

    A field whose name ends in `_models` is a regular expression for the start of a model's name.
    """

    urls: tuple[str, ...] = ()  # the first is the default; the others are its other regions
    keys: tuple[str, ...] = ()  # variables that may hold its key; none for a server of your own
    model: str = ""  # used when no model is named
    families: tuple[str, ...] = ()  # how its models' names begin, to suggest the right spelling

    # Rules for the request's fields.
    tool_choices: tuple[str, ...] = TOOL_CHOICES  # the forms of `tool_choice` that it takes
    thinking_off: Json = field(default_factory=dict)  # the fields that turn thinking off
    refuses: tuple[str, ...] = ()  # fields to leave out
    stream_usage: bool = False  # whether a stream counts its tokens when asked to
    responses_models: str = ""  # these need the Responses API
    reason_or_call_models: str = ""  # these need it to reason and call tools in one request
    effort_none_models: str = ""  # these reason by default, so Chat Completions must say "none"
    completion_tokens_models: str = ""  # these spell `max_tokens` as `max_completion_tokens`
    stream_to_think_models: str = ""  # these refuse to think unless the reply is streamed
    schema_models: str = ""  # these hold an answer to a JSON Schema in `response_format`
    # With both in a request, most servers refuse it, or let the schema forbid every call.
    schema_with_tools: bool = False

    # Rules for tools.
    max_tools: int | None = None
    names_start_with_letter: bool = False
    takes_strict: bool = True
    # "full" is all of JSON Schema. "items" wants `items` on each array. "simple" wants that too,
    # and knows no $ref, allOf, oneOf or const.
    schemas: Literal["full", "items", "simple"] = "full"

    # Rules for the history.
    echoes: tuple[str, ...] | None = None  # the extra message fields that it takes; None for any
    call_id: str = ".+"  # the pattern of the ids that it takes
    refuses_blank_text: bool = False
    assistant_needs: Json = field(default_factory=dict)  # on each of its turns, if tools are sent
    caller_needs: Json = field(default_factory=dict)  # on each message that has calls
    first_call_needs: Json = field(default_factory=dict)  # on the first call of a message
    images_in: Literal["user", "tool", "none"] = "user"  # which messages may hold an image


PROVIDERS = {
    "openai": Provider(
        urls=("https://api.openai.com/v1",),
        keys=("OPENAI_API_KEY",),
        model="gpt-5.4-mini",
        families=("gpt-", "o3", "o4"),
        responses_models=r"gpt-(?!6-(sol|luna))[6-9]|.*(-pro|codex|-cyber|-research)\b",
        reason_or_call_models=r"gpt-(5\.[4-9]|6)",
        effort_none_models=r"gpt-(5\.6|6)",
        completion_tokens_models=r"gpt-[5-9]|o\d",
        schema_models=r"(?!gpt-3|gpt-4($|-)|gpt-4o-2024-05|chatgpt|o1-)",
        schema_with_tools=True,
        schemas="items",
        max_tools=128,
        echoes=(),
        call_id=".{1,40}",
        stream_usage=True,
    ),
    "hunyuan": Provider(
        urls=(
            "https://tokenhub.tencentmaas.com/v1",
            "https://tokenhub-intl.tencentcloudmaas.com/v1",
        ),
        keys=("TOKENHUB_API_KEY", "TENCENT_TOKENHUB_API_KEY", "TENCENT_API_KEY", "HUNYUAN_API_KEY"),
        model="hy3",
        families=("hunyuan", "hy3", "hy4"),
        tool_choices=("auto",),
        echoes=("reasoning_content",),
    ),
    "skywork": Provider(
        urls=("https://api.apifree.ai/agent/v1",),
        keys=("SKYWORK_API_KEY", "APIFREE_API_KEY"),
        model="skywork-ai/skyclaw-v1",
        families=("skywork", "skyclaw"),
    ),
    "deepseek": Provider(
        urls=("https://api.deepseek.com",),
        keys=("DEEPSEEK_API_KEY",),
        model="deepseek-flash",
        families=("deepseek",),
        tool_choices=("none", "required", "named"),
        thinking_off={"thinking": {"type": "disabled"}},
        echoes=("reasoning_content",),
        assistant_needs={"reasoning_content": ""},
        caller_needs={"reasoning_content": ""},
        stream_usage=True,
    ),
    "qwen": Provider(
        urls=(
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        ),
        keys=("DASHSCOPE_API_KEY",),
        model="qwen3.7-plus",
        families=("qwen",),
        thinking_off={"enable_thinking": False},
        stream_to_think_models=r"qwen3-[\d.]+b(-a\d+b)?$",
        echoes=("reasoning_content",),
        stream_usage=True,
    ),
    "glm": Provider(
        urls=("https://open.bigmodel.cn/api/paas/v4", "https://api.z.ai/api/paas/v4"),
        keys=("ZAI_API_KEY", "ZHIPUAI_API_KEY", "GLM_API_KEY"),
        model="glm-5.3",
        families=("glm",),
        tool_choices=("auto",),
        refuses=("stream_options",),
        takes_strict=False,
        echoes=("reasoning_content",),
    ),
    "kimi": Provider(
        urls=("https://api.moonshot.cn/v1", "https://api.moonshot.ai/v1"),
        keys=("MOONSHOT_API_KEY",),
        model="kimi-k3",
        families=("kimi", "moonshot"),
        thinking_off={"thinking": {"type": "disabled"}},
        echoes=("reasoning_content",),
        caller_needs={"reasoning_content": " "},
        names_start_with_letter=True,
        schemas="simple",
        refuses_blank_text=True,
    ),
    "gemini": Provider(
        urls=("https://generativelanguage.googleapis.com/v1beta/openai",),
        keys=("GEMINI_API_KEY",),
        model="gemini-3.5-flash",
        families=("gemini",),
        schema_models="gemini",
        names_start_with_letter=True,
        schemas="simple",
        refuses_blank_text=True,
        echoes=("extra_content",),
        first_call_needs={
            "extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}
        },
    ),
    "anthropic": Provider(
        urls=("https://api.anthropic.com/v1",),
        keys=("ANTHROPIC_API_KEY",),
        model="claude-sonnet-4-6",
        families=("claude",),
        echoes=(),
        call_id="[A-Za-z0-9_-]+",
        refuses_blank_text=True,
        stream_usage=True,
    ),
    "mistral": Provider(
        urls=("https://api.mistral.ai/v1",),
        keys=("MISTRAL_API_KEY",),
        model="mistral-large-latest",
        families=("mistral", "magistral", "codestral"),
        schema_models=".",
        echoes=(),
        call_id="[A-Za-z0-9]{9}",
        images_in="tool",
    ),
    "groq": Provider(
        urls=("https://api.groq.com/openai/v1",),
        keys=("GROQ_API_KEY",),
        model="openai/gpt-oss-120b",
        max_tools=128,
        echoes=("reasoning",),
    ),
    "openrouter": Provider(
        urls=("https://openrouter.ai/api/v1",),
        keys=("OPENROUTER_API_KEY",),
        model="tencent/hy3",
    ),
    "ollama": Provider(
        urls=("http://localhost:11434/v1",),
        model="qwen3:8b",
        schema_models=r"(?!gpt-oss|.*[:-]cloud$)",
        schemas="simple",
        tool_choices=("auto",),
        stream_usage=True,
    ),
    "llamacpp": Provider(
        urls=("http://localhost:8080/v1",),
        model="default",  # it serves the file that it was started with, under any name
        schema_models=".",
        tool_choices=("auto", "none", "required"),
        stream_usage=True,
    ),
    "vllm": Provider(urls=("http://localhost:8000/v1",), schema_models=".", stream_usage=True),
    "lmstudio": Provider(
        urls=("http://localhost:1234/v1",),
        schema_models=".",
        tool_choices=("auto", "none", "required"),
    ),
}
ALIASES = {
    "tencent": "hunyuan",
    "dashscope": "qwen",
    "zhipu": "glm",
    "moonshot": "kimi",
    "llama.cpp": "llamacpp",
}
# Each variable that may hold a model's key, and the only hosts that may receive that key.
KEY_HOSTS: dict[str, tuple[str, ...]] = {
    variable: tuple(urlsplit(url).netloc for url in provider.urls)
    for provider in PROVIDERS.values()
    for variable in provider.keys
} | {"SKILLKIT_API_KEY": (), "HF_TOKEN": ("huggingface.co",)}
# For each MCP tool whose name no provider takes: the name that is sent -> the server's name for it.
RENAMED_TOOLS: dict[str, str] = {}


def preset_named(word: str) -> str:
    """The preset that a word stands for, or "" if there is none."""
    name = ALIASES.get(word.lower(), word.lower())
    return name if name in PROVIDERS else ""
