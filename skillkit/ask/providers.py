"""The presets, as data: where each provider is, and how it differs from OpenAI."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from skillkit.record import Json


@dataclass(frozen=True)
class Provider:
    """One provider. The defaults describe a server that takes whatever it is sent."""

    urls: tuple[str, ...] = ()  # the first is the default; the others are its other regions
    keys: tuple[str, ...] = ()  # variables that may hold its key; none for a server of your own
    model: str = ""  # used when no model is named
    families: tuple[str, ...] = ()  # how its models' names begin, to suggest the right spelling
    choices: tuple[str, ...] = ("auto", "none", "required", "named")  # of `tool_choice`
    to_force: Json = field(default_factory=dict)  # what a forced call needs in the request
    with_tools: Mapping[str, Json] = field(default_factory=dict)  # the same for tools, by model
    max_tools: int | None = None
    refuses: tuple[str, ...] = ()  # request fields to leave out
    echoes: tuple[str, ...] | None = None  # the extra message fields that it takes; None for any
    call_id: str = ".+"  # the pattern of the ids that it takes
    # What it demands on a message with calls, and on its first call, whoever wrote them.
    message_needs: Json = field(default_factory=dict)
    call_needs: Json = field(default_factory=dict)
    stream_usage: bool = False  # whether a stream counts its tokens when asked to


PROVIDERS = {
    "openai": Provider(
        urls=("https://api.openai.com/v1",),
        keys=("OPENAI_API_KEY",),
        model="gpt-5.4-mini",
        families=("gpt-", "o3", "o4"),
        with_tools={"gpt-5.6": {"reasoning_effort": "none"}, "gpt-6": {"reasoning_effort": "none"}},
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
        choices=("auto",),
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
        choices=("none", "required", "named"),
        to_force={"thinking": {"type": "disabled"}},
        echoes=("reasoning_content",),
        message_needs={"reasoning_content": ""},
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
        to_force={"enable_thinking": False},
        echoes=("reasoning_content",),
        stream_usage=True,
    ),
    "glm": Provider(
        urls=("https://open.bigmodel.cn/api/paas/v4", "https://api.z.ai/api/paas/v4"),
        keys=("ZAI_API_KEY", "ZHIPUAI_API_KEY", "GLM_API_KEY"),
        model="glm-5.3",
        families=("glm",),
        choices=("auto",),
        refuses=("stream_options",),
        echoes=("reasoning_content",),
    ),
    "kimi": Provider(
        urls=("https://api.moonshot.cn/v1", "https://api.moonshot.ai/v1"),
        keys=("MOONSHOT_API_KEY",),
        model="kimi-k3",
        families=("kimi", "moonshot"),
        to_force={"thinking": {"type": "disabled"}},
        echoes=("reasoning_content",),
        message_needs={"reasoning_content": " "},
    ),
    "gemini": Provider(
        urls=("https://generativelanguage.googleapis.com/v1beta/openai",),
        keys=("GEMINI_API_KEY",),
        model="gemini-3.5-flash",
        families=("gemini",),
        echoes=("extra_content",),
        call_needs={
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
        stream_usage=True,
    ),
    "mistral": Provider(
        urls=("https://api.mistral.ai/v1",),
        keys=("MISTRAL_API_KEY",),
        model="mistral-large-latest",
        families=("mistral", "magistral", "codestral"),
        echoes=(),
        call_id="[A-Za-z0-9]{9}",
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
        choices=("auto",),
        stream_usage=True,
    ),
    "llamacpp": Provider(
        urls=("http://localhost:8080/v1",),
        model="default",  # it serves the file that it was started with, under any name
        choices=("auto", "none", "required"),
        stream_usage=True,
    ),
    "vllm": Provider(urls=("http://localhost:8000/v1",), stream_usage=True),
    "lmstudio": Provider(urls=("http://localhost:1234/v1",), choices=("auto", "none", "required")),
}
ALIASES = {
    "tencent": "hunyuan",
    "dashscope": "qwen",
    "zhipu": "glm",
    "moonshot": "kimi",
    "llama.cpp": "llamacpp",
}


def preset_named(word: str) -> str:
    """The preset that a word stands for, or "" if there is none."""
    name = ALIASES.get(word.lower(), word.lower())
    return name if name in PROVIDERS else ""
