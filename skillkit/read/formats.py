"""The marks that each family of models puts around its calls and its thinking. Only tables.

A call is an opener, perhaps a name, and then one of three bodies: JSON, tags or Python.
"""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.M)


NAME = r"[\w.-]{1,128}+"
BAR = r"[|｜]{1,2}"
DSML = r"(?:(?: ?[|｜]){1,2} ?DSML(?: ?[|｜]){1,2} ?)?"  # DeepSeek's prefix, from V3.2
SEPARATOR = rf"<{BAR}tool[▁_]sep{BAR}>"  # DeepSeek's, before that
SUFFIX = r"(?::\w{1,20})?"  # Hunyuan's released weights add ":opensource" to each tag

# Family -> what opens a call, or a block of calls.
OPENERS = {
    # Qwen and GLM use Hermes' tag too. Small models copy the <tools> tag from their prompt.
    "hermes": r"<(?:\w{1,20}:)?(?i:tool_?call|function_?call)>|<tools>(?=\s{0,20}\{)",
    "hunyuan": rf"<tool_calls?{SUFFIX}>",
    "function-tag": rf"<function(?:=| name=|>(?={NAME}(?:</function>)?\{{))",  # Llama and Qwen
    "llama": r"<\|python_(?:tag|start)\|>",
    "mistral": r"\[TOOL_CALLS\]",
    "deepseek": rf"<{BAR}tool▁calls?▁begin{BAR}>|(?:^|(?<=>))function{SEPARATOR}",
    "dsml": rf"<{DSML}(?:(?:function_|tool_)?calls>|invoke name=)",
    "kimi": r"<\|tool_calls?(?:_section)?_begin\|>|<\|open\|>(?:tools<\|sep\|>|call tool=)",
    "gemma": r"<\|tool_call>|<start_function_call>|```tool_(?:code|call)\b",
    "pythonic": r"<\|tool_call(?:_start)?\|>",
    "lm-studio": r"\[TOOL_REQUEST\]",
    "harmony": r"(?:<\|start\|>assistant|<\|channel\|>\w{1,20}|^){1,2} ?to=functions\.",
}
OPENER = any_of(*OPENERS.values())
CLOSER = any_of(
    rf"</{DSML}(?:\w{{1,20}}:)?(?i:tool_?calls?|function(?:_?calls?)?|calls|invoke){SUFFIX}>",
    r"(?<=\})</tools>|(?<=\}\n)</tools>|\[END_TOOL_REQUEST\]",
    rf"<{BAR}(?:tool[_▁]call[\w▁]{{0,12}}end|python_end|eo[mt](?:_id)?|im_end|call){BAR}>",
    r"<tool_call\|>|<end_function_call>|\[/TOOL_CALLS\]|<\|close\|>(?:call|tools)<\|sep\|>",
)
# How a call with no opener begins: as a JSON object, or with a name at the start of a line.
UNMARKED = (
    r"""(?:\[\s{0,20})?[{｛]\s{0,20}(?:["'“]|name\b)"""
    r"|(?:^|(?<=>))\[?(?:call:)?(?P<name>[A-Za-z_][A-Za-z0-9_.-]{0,80}+)"
    r"(?:\(|\n?\{|\[ARGS\]|\n?<arg_key|<tool_sep|:\d{1,3}(?:<\|tool|\{))"
)
# A name, and all that the families put between it and the arguments.
HEAD = re.compile(
    rf"""(?:(?:call)?:)? (?:default_api:)? ["']? (?P<name>{NAME}) (?::\d+)? ["']? [>=]?
    (?: \s | ```(?:json)? | \[ARGS\] | \[CALL_ID\]\w+ | <tool_sep{SUFFIX}> | {SEPARATOR}
      | <\|(?:tool_call_argument_begin|channel|constrain|message|sep)\|>
      | </function>(?=\{{) | commentary | json | index="\d+" )*+""",
    re.X,
)
# Family -> what opens an argument (giving its key, and perhaps its type), and what closes it.
ARGUMENT_TAGS = {
    "qwen": (
        rf'<parameter="?(?P<key>{NAME})"?>(?:\r?\n)?',
        r"(?:\r?\n)?</parameter>(?:\s*+</parameter>)?",
    ),
    "glm": (  # and Hunyuan
        rf"<arg_key{SUFFIX}>(?P<key>[^<]+)</arg_key{SUFFIX}>(?:\s*<arg_value{SUFFIX}>|(?![\s<]))",
        rf"</arg_value{SUFFIX}>",
    ),
    "dsml": (
        rf'<{DSML}parameter name="(?P<key>[^"<]+)"(?: string="(?:true|(?P<json>false))")?>',
        rf"</{DSML}parameter>",
    ),
    "kimi": (
        r'<\|open\|>argument key="(?P<key>[^"<]+)" type="(?:string|(?P<json>\w+))"<\|sep\|>',
        r"<\|close\|>argument<\|sep\|>",
    ),
}
# The keys of a call that is one JSON object.
NAME_KEYS = ("name", "function_name", "tool_name", "tool", "function", "action")
ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "input", "action_input")
WRAPPER_KEYS = ("function", "function_call", "tool_call", "tool_calls")
IDLE_KEYS = ("id", "type", "index", "thought", "reason", "reasoning")

THINK = any_of(
    rf"<(?:seed:)?(?:think|thinking|thought){SUFFIX}>|\[THINK\]|◁think▷|<\|channel>thought",
    r"(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>|<\|open\|>think<\|sep\|>",
)
THINK_END = any_of(
    rf"</(?:seed:)?(?:think|thinking|thought){SUFFIX}>|\[/THINK\]|◁/think▷|<channel\|>",
    r"<\|end\|>|<\|close\|>think<\|sep\|>",
)
# Marks that hold nothing: the frame of an answer, or an empty block of calls.
FRAME = (
    r"(?:<\|start\|>assistant)?<\|channel\|>(?:final|commentary)<\|message\|>|<\|(?:return|end)\|>"
    r"|<\|(?:open|close)\|>(?:response|message)<\|sep\|>|<\|end_of_msg\|>"
    r"|<tool_calls?>\s?(?:\[\])?\s?</tool_calls?>"
)


def family_of(opener: re.Match[str]) -> str:
    text, start = opener.string, opener.start()
    return next(name for name, pattern in OPENERS.items() if any_of(pattern).match(text, start))
