"""Reads from a question's wording whose words it wants, and of what time, in English and Chinese."""

from dataclasses import dataclass

from memory.language.lexicon import STOP_WORDS, any_of

SPEAK = "say|tell|give|write|find|suggest|recommend|advise|propose|explain|mention|list|show|draft|send|make"
SPOKE = r"said|told|gave|given|wrote|written|found|made|sent|came up|put together|ran|chose|(?!need)\w{2,}ed"
ADVICE = "advice|answer|suggestion|recommendation|explanation|idea|plan|tip|list|draft|fix"
BE = "is|are|be|been|being|was|were|am|get|got|['’]s|['’]m"

ABOUT_USER = any_of(r"""
    \b(?:i|my|mine|myself|we|our|im|ive)\b|\b(?:about|of|for) me\b
    (?<![帮教给替诉])我|咱
""")
ABOUT_ASSISTANT = any_of(rf"""
    \b(?:did|didn['’]t|had|were) (?:you|u|the assistant)\b|\b(?:was|were) your\b
    \b(?<!(?:can|could|would|will|if) )you(?:['’]ve|['’]d| have| had)?(?: \w+ly| once| just)? (?:{SPOKE})\b
    \bassistant(?:['’]s)? (?:{SPEAK}|{SPOKE})\b|\byour (?:\w+ )?(?:{ADVICE})s?\b
    (?:你|您|助手)(?:之前|以前|上次|上回|当时|刚才|那次|那天|昨天|曾经)
    (?:你|您|助手)(?!能|可|觉得|知道|记得|对我|还|会|认为|看|好|的|了解|是谁|帮我[^起写找查做])[^，。？?]{{1,10}}?[的过了]
    ^(?:之前|上次|上回|当时|刚才)(?:推荐|建议|给|提到)的
    the (?:suggested|recommended|proposed|advice)\b
    [你您]的(?:建议|推荐|回答|方案|说法)|[你您](?:说|建议|让)我
""")
LOOKS_BACK = any_of(rf"""
    (?<!\b(?:{BE}) (?:\w+ )?)\bused to\b|\bdid(?:n['’]t)? (?:\w+ ){{1,3}}use to\b
    \b(?:previous(?:ly)?|former(?:ly)?|original(?:ly)?|initial(?:ly)?|at first|back then|in the past)\b
    \b(?:my|our|the|his|her|their) old\b
    \b(?:did|was|were|had)\b[^.?!]{{0,100}}\b(?:before(?! bed)|prior to|earlier|first)\b
    (?<![睡饭前点号日]|睡觉|出门|提交|上线|发布)(?:以前|之前)|过去(?![的\d一两三几半])
    曾经|原来|原先|原本|原定|本来|从前|最初|最早|当初|起初|[一最]开始|第一次
""")
ASKS_WHAT_HOLDS = any_of(r"""
    \b(?:now|current(?:ly)?|latest|these days|still)\b
    现在|目前|最新|如今
""")
RECOLLECTS = any_of(r"""
    \b(?:did|was|were|had|(?:have|has) (?:i|we|you)|i['’]ve|how (?:many|much|long)|summar\w+|remind)\b
    [过了][^，。]{0,12}(?:吗|没|什么|啥|哪|谁)|来着|多少|几[个次天号]|总结
""")
HAS_PARTS = any_of(r"""
    \b(?:how (?:many|often)|list|all|every|each|total|summar\w+|overview|recap|order|over time|so far)\b
    \b(?:what|which) (?:\w+ )?(?!(?:is|was|does|has)\b)\w+s (?:has|have|do|does|did|are|were)\b
    哪些|哪几|几[个次种]|多少[个次种]|所有|全部|一共|总共|总结|列出|都有
""")
ASKS_TIME = any_of(r"""
    \b(?:when|how long|dates?|days|weeks|months)\b
    什么时候|啥时候|何时|哪天|哪年|几号|几月|多久|多少天
""")
ABOUT_ASKING = any_of(r"""
    (?:i|we|user) (?:\w+ )?ask(?:ed)?\b|my (?:\w+ )?questions?\b
    问过|问了|问的|我的问题
""")
# Words about the act of asking. They say little of the subject.
ASKING_WORDS = """
    tell say mention remind remember recall know ask talk discuss conversation chat summary summarize
    summarise list give help please suggest recommend current currently ever happen
    什么 怎么 哪个 哪些 哪里 多少 请问 告诉 记得 知道 了解 来着 之前 现在 目前 一下 帮我 关于 是什 我的 发生
"""
LONGEST_LOOKUP = 32  # bytes


@dataclass(frozen=True)
class Intent:
    about_user: bool = False
    about_assistant: bool = False  # it asks what the assistant said or did
    looks_back: bool = False  # it asks how things used to be
    recollects: bool = False  # it asks for a fact of the past, and not for new work
    has_parts: bool = False  # its answer is a list, a count or a summary
    asks_time: bool = False
    is_lookup: bool = False  # it is a few bare words, as typed into a search box
    about_asking: bool = False  # it asks what the user has asked


def read_intent(question: str) -> Intent:
    about_assistant = bool(ABOUT_ASSISTANT.search(question))
    return Intent(
        about_user=bool(ABOUT_USER.search(question)) and not about_assistant,
        about_assistant=about_assistant,
        # "What did you recommend before?" is about the conversation, and not about an earlier state.
        looks_back=bool(LOOKS_BACK.search(question))
        and not (about_assistant or ASKS_WHAT_HOLDS.search(question)),
        recollects=about_assistant or bool(RECOLLECTS.search(question)),
        about_asking=bool(ABOUT_ASKING.search(question)),
        is_lookup=is_lookup(question),
        asks_time=bool(ASKS_TIME.search(question)),
        has_parts=bool(HAS_PARTS.search(question)),
    )


def is_lookup(question: str) -> bool:
    if len(question.encode()) > LONGEST_LOOKUP or question.rstrip().endswith(("?", "？")):
        return False
    return STOP_WORDS.isdisjoint([*question.lower().split(), *(one for one in question if not one.isascii())])
