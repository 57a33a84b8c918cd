"""The marks that each family of models puts around its calls and its thinking.

A call is an opener, perhaps a name, and then one of three bodies: JSON, tags or Python.
To add a format, add its opener to OPENERS and its closer to CLOSER. An opener that starts in
mid-line with no bracket also goes in BARE_MARKS and MARK_START.
"""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.M)


NAME = r"[\w.-]{1,128}+"
BAR = r"[|｜]{1,2}"
# What a family puts before each tag's name: "seed:", "longcat_" or DeepSeek's "｜DSML｜".
PREFIX = r"(?:(?: ?[|｜]){1,2} ?DSML(?: ?[|｜]){1,2} ?|\w{1,20}:|longcat_)?"
SUFFIX = r"(?::\w{1,20})?"  # Hunyuan's released weights add ":opensource" to each tag
SEPARATOR = rf"<{BAR}tool[▁_]sep{BAR}>"
MINIMAX = "]<]minimax[>["  # one token, which MiniMax M3 writes before each tag
MINIMAX_MARK = re.escape(MINIMAX)

# Family -> what opens a call, or a block of calls.
OPENERS = {
    # Qwen and GLM use Hermes' tag too. Small models copy the <tools> tag from their prompt.
    "hermes": r"<(?:\w{1,20}:|longcat_)?(?i:tool_?call|function_?call)>|<tools>(?=\s{0,20}\{)",
    "hunyuan": rf"<tool_calls?{SUFFIX}>",
    "function-tag": rf"<function(?:=| name=|>(?={NAME}(?:</function>)?\{{))",  # Llama and Qwen
    "llama": r"<\|python_(?:tag|start)\|>",
    "mistral": r"\[TOOL_CALLS\]",
    "deepseek": rf"<{BAR}tool▁calls?▁begin{BAR}>|<｜tool_calls?_begin｜>"  # and Step
    rf"|(?:^|(?<=>))function{SEPARATOR}",
    "dsml": rf"<{PREFIX}(?:(?:function_|tool_)?calls>|invoke name=)",  # and other <invoke> tags
    "minimax": rf"{MINIMAX_MARK}<(?:tool_call>|invoke name=)",
    "kimi": r"<\|tool_calls?(?:_section)?_begin\|>|<\|open\|>(?:tools<\|sep\|>|call tool=)",
    "gemma": r"<\|tool_call>|<start_function_call>",
    "code-block": r"```(?:tool_(?:code|calls?|use)|tool|function_call)(?![\w-])",
    "pythonic": r"<\|tool_call(?:_start)?\|>",  # and Granite
    "phi": r"<\|tool_calls\|>|\bfunctools ?(?=\[\s{0,20}\{)",
    "cohere": r"<\|START_ACTION\|>",
    "internlm": r"<\|action_start\|> ?<\|plugin\|>",
    "apertus": r"<\|tools_prefix\|>",
    "solar": r"<\|tool_call:begin\|>[\w-]{0,64}<\|tool_call:name\|>",
    "functionary": rf"^>>>(?={NAME}\n\{{)",
    "lm-studio": r"\[TOOL_REQUEST\]",
    "react": rf"^Action:(?=\s{{0,20}}(?:{NAME}\s{{1,20}}Action Input:|```json))",
    # A server may strip Harmony's tokens, and leave only the words between them.
    "harmony": r"(?:<\|start\|>assistant|<\|channel\|>\w{1,20}|assistant|commentary|analysis|^)"
    r"{1,2} ?to=functions\.",
}
OPENER = any_of(*OPENERS.values())
CLOSER = any_of(
    rf"(?:{MINIMAX_MARK})?</{PREFIX}(?i:tool_?calls?|function(?:_?calls?)?|calls|invoke){SUFFIX}>",
    r"(?<=\})</tools>|(?<=\}\n)</tools>|\[END_TOOL_REQUEST\]",
    rf"<{BAR}(?:tool[_▁]call[\w▁:]{{0,12}}end|python_end|eo[mt](?:_id)?|im_end|calls?){BAR}>",
    r"<tool_call\|>|<end_function_call>|\[/TOOL_CALLS\]|<\|close\|>(?:call|tools)<\|sep\|>",
    r"<\|(?:/tool_calls?|END_ACTION|action_end|tools_suffix)\|>",
)
# How a call with no opener begins: as a JSON object, or with a name at the start of a line.
UNMARKED = (
    r"""(?:\[\s{0,20})?[{｛]\s{0,20}(?:["'“]|name\b)"""
    r"|(?:^|(?<=>))\[?(?:call:)?(?P<name>[A-Za-z_][A-Za-z0-9_.-]{0,80}+)"
    r"(?=\(|\n?\{|\[ARGS\]|\n?<arg_key|<tool_sep|:\d{1,3}(?:<\|tool|\{))"
)
# A code block that may hold a call. One in a programming language holds only code.
FENCE = r"```(?i:json|xml|html|text|plaintext)?(?!\w)"
LABELS = ["Action:", "**Action", "Tool call:", "Tool Call:", "Function call:", "调用工具"]
# Any other tag, or a label before a name and its arguments. It may open a call in a format
# that is not listed here.
OTHER_TAG = (
    r"<(?:[|｜] ?)?[A-Za-z][^<>\n]{0,200}+>"
    r"|\[(?i:(?:\w{1,10}[ _])?(?:tool|function)[\w ]{0,12}+)(?::|\](?!\())"
    r"|(?:\[\[|[⟦✿])(?i:call|tool|function)\w{0,12}+"
    rf"|^(?:{'|'.join(map(re.escape, LABELS))})[:：* ]{{0,5}}+"
    rf"(?={NAME}(?:[(\[]|\n[^\n]{{0,30}}\{{))"
)
# <book ...> or <run name="book">, but not a form's field.
NAMING_TAG = re.compile(
    rf"""<(?!(?:input|select|textarea|button|form|meta) )([\w:-]+)"""
    rf"""(?: (?:name|tool)=["']?({NAME}))?"""
)
CALL_WORD = re.compile(r"(?<![a-z])(?:tool|function|func|invoke|call|action|skill|调用)", re.I)
RESULT_WORD = re.compile(r"response|result|output", re.I)
# A name, and all that the families put between it and the arguments.
HEAD = re.compile(
    rf"""(?:(?:call)?:)? (?:default_api:)? ["']? (?P<name>{NAME}) (?::\d+)? ["']? [>=]?
    (?: \s | ```(?:json)? | \[ARGS\] | \[CALL_ID\]\w+ | <tool_sep{SUFFIX}> | {SEPARATOR}
      | <\|(?:tool_call_argument_begin|tool_call:args|channel|constrain|message|sep)\|>
      | </function>(?=\{{) | commentary | json | code | index="\d+" | Action\ Input: )*+""",
    re.X,
)
# Family -> what opens an argument (giving its key, and perhaps its type), and what closes it.
ARGUMENT_TAGS = {
    "qwen": (
        rf'<parameter="?(?P<key>{NAME})"?>(?:\r?\n)?',
        r"(?:\r?\n)?</parameter>(?:\s*+</parameter>)?",
    ),
    "glm": (  # and Hunyuan and LongCat
        rf"<{PREFIX}arg_key{SUFFIX}>(?P<key>[^<]+)</{PREFIX}arg_key{SUFFIX}>"
        rf"(?:\s*<{PREFIX}arg_value{SUFFIX}>|(?![\s<]))",
        rf"</{PREFIX}arg_value{SUFFIX}>",
    ),
    "dsml": (  # and MiniMax M2, Seed, Step and MiniCPM
        rf"""<{PREFIX}param(?:eter)? name=["'](?P<key>[^"'<]+)["']"""
        r'(?: string="(?:true|(?P<json>false))")?>',
        rf"</{PREFIX}param(?:eter)?>",
    ),
    "kimi": (
        r'<\|open\|>argument key="(?P<key>[^"<]+)" type="(?:string|(?P<json>\w+))"<\|sep\|>',
        r"<\|close\|>argument<\|sep\|>",
    ),
}
ARGUMENT_TAG = re.compile(rf"<{PREFIX}(?:parameter[= ]|arg_key)")
# An argument whose tag is its own key, as MiniMax M3 writes it.
ELEMENT = re.compile(rf"(?P<mark>{MINIMAX_MARK}|)<(?P<key>{NAME})>")
# The keys of a call that is one JSON object.
TOOL_KEYS = ("function_name", "tool_name", "toolName", "tool", "recipient_name")
NAME_KEYS = ("name", *TOOL_KEYS, "function", "action")
INPUT_KEYS = ("input", "action_input", "tool_input")
ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "kwargs", "tool_args", *INPUT_KEYS)
WRAPPER_KEYS = ("function", "function_call", "functionCall", "tool_call", "tool_calls", "tool_uses")
IDLE_KEYS = ("id", "call_id", "tool_call_id", "type", "index", "thought", "reason", "reasoning")

THINK = any_of(
    rf"<{PREFIX}(?:think|thinking|thought){SUFFIX}>|\[THINK\]|◁think▷|<\|channel>thought",
    r"(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>|<\|open\|>think<\|sep\|>",
    r"<\|(?:START_THINKING|think|inner_prefix)\|>",
    r"\Aanalysis(?=[^ ](?s:.*?)assistant(?:final|commentary|analysis| to=))",
)
THINK_END = any_of(
    rf"</{PREFIX}(?:think|thinking|thought){SUFFIX}>|\[/THINK\]|◁/think▷|<channel\|>",
    r"<\|(?:end|END_THINKING|inner_suffix)\|>|<\|close\|>think<\|sep\|>",
)
# Harmony's thinking, when its tokens are stripped, ends where the next turn begins.
NEXT_TURN = re.compile(r"(?=assistant(?:final|commentary|analysis| to=))")
# Marks that hold nothing: the frame of an answer, or an empty block of calls.
FRAME = (
    r"(?:<\|start\|>assistant)?<\|channel\|>(?:final|commentary)<\|message\|>|<\|(?:return|end)\|>"
    r"|<\|(?:open|close)\|>(?:response|message)<\|sep\|>|<\|end_of_msg\|>|assistantfinal"
    r"|<\|(?:(?:START|END)_(?:RESPONSE|TEXT|OF_TURN_TOKEN)|CHATBOT_TOKEN|content)\|>"
    r"|<\|begin\|>assistant|<tool_calls?>\s?(?:\[\])?\s?</tool_calls?>"
    r"|<\|START_ACTION\|>\s?\[\]\s?<\|END_ACTION\|>"
)
# How the marks begin that start in mid-line with no bracket. A stream is held back at these.
BARE_MARKS = [MINIMAX, "functools[", "functools [", *LABELS, "assistant to=", "assistantfinal"]
BARE_MARKS += ["assistantcommentary", "assistantanalysis", "commentary to=", "analysis to="]
# Every mark begins at such a place. Testing for it first makes a search much faster.
MARK_START = r"(?=[<\[\]{｛◁⟦✿`~]|^|(?<=>)|functools|assistant|commentary|analysis)"


def family_of(opener: re.Match[str]) -> str:
    text, start = opener.string, opener.start()
    return next(name for name, pattern in OPENERS.items() if any_of(pattern).match(text, start))
