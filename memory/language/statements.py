"""Picks out of a user's words the sentences that belong in their profile, in English and Chinese."""

from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from memory.language.lexicon import any_of
from memory.language.matters import matters_in
from memory.language.sentences import sentences
from memory.language.tokens import count_tokens
from memory.language.traits import FAMILY, Trait, own_words, traits_of

Kind = Literal["identity", "instruction", "preference"]

RUNS_ON, LONGEST = 30, 90  # tokens
LONGEST_NOTE = 500  # characters; a longer text with no speaker is a document, and not the user's own words
NOT_THEIR_WORDS = regex.compile(r"(?ms)^ *```.*?(?:^ *```|\Z)|^ *>[^\n]*|[\"“「][^\"”」\n]{40,}[\"”」]")
TRAILING_REQUEST = regex.compile(
    r"(?i)(?:[,;—]| -)\s*(?:so |and |but )?"
    r"(?:(?:can|could|would|do) you|(?:what|how|which|should|can)\b)[^?]*\?.*$"
    r"|[，；][^，；]*？$"
)
# A request to the assistant, and not a description that has "only" or "if you" in it.
COMMANDS = any_of(r"""
    (?<=\A(?:\w+[,:!] |(?:and|also|but|so|just) )*)(?:only|don['’]?t|do not|stop|keep|stick|no|make)\b
    (?:don['’]?t|do not) (?:want|need) you|please\b|anything you
    别|不要|不许|不准|请|务必|给我|默认|规矩|记牢
""")
# "Don't touch the tests" may be about one task. These words say that an instruction is for good.
FOR_GOOD = any_of(r"""
    (?<=\A|[,;:] |(?:and|so|but|also|please|just|should|must|to|you|n['’]?t|not) )(?:always|n?ever|remember)\b
    (?:whenever|from (?:now|here) on|going forward|(?:in|for) future|call me)\b
    (?:standing|house|ground|new|one) rule
    (?:every|each|any) ?time|at all times|(?:for|in) (?:all|every)\b|(?:when|if) i ask|when you
    (?<=\A|[，；：你请从那])(?:以后|今后|往后)[^。]{0,20}(?:都|请|别|要|用|给我|记得|帮我|回答|回复)
    从(?:现在|今天?)(?:起|开始)|一律|一概|每次|每当|凡是|永远|始终|总是|记住|叫我|[别要]再|时候?，?(?:记得|都要|请)
""")
# These tie a request, or a liking, to the task at hand.
OF_THIS_TASK = any_of(r"""
    (?:for now|today|yet|this|that|these|those|the|his|her|it)\b
    先|这|那|[他她它]|暂时|今天|不要[，。！]
""")
REACTION = any_of(r"""
    (?:like|love|hate|enjoy|prefer) (?:it|this|that|these|those|them|your|how|the (?:idea|way|\w+ one))\b
    i (?:always|never|only|usually) (?:said|meant|knew|thought|forget|wonder|get confused|\w+ed\b)
    (?:喜欢|讨厌)[这那它你]
""")
OF_A_RELATIVE = regex.compile(rf"(?i)my (?:{FAMILY})\b|我(?:女儿|儿子|孩子|老婆|老公|妻子|丈夫|爱人)")
CLAUSE_START = regex.compile(r"(?i)[,;] (?:(?:and|but|so|you know),? )+|(?:[,;]| and| but) (?=I\b)")


class Statement(NamedTuple):
    text: str
    kind: Kind
    matters: tuple[str, ...]
    tells_of_change: bool = False
    may_be_passing: bool = False


@lru_cache(4096)
def statements_in(text: str) -> tuple[Statement, ...]:
    """Returns the speaker's own lasting statements in a text that has no label before it."""
    found = []
    for sentence in sentences(NOT_THEIR_WORDS.sub("\n", own_words(text))):
        for part in parts_of(TRAILING_REQUEST.sub("", sentence)):
            if count_tokens(part) <= LONGEST and (kind := kind_of(part, traits := traits_of(part))):
                is_passing = kind == "instruction" and not FOR_GOOD.search(part)
                matters = matters_of(part) if kind != "instruction" else ()
                found.append(Statement(part, kind, matters, Trait.CHANGE in traits, is_passing))
    return tuple(found)


def matters_of(statement: str) -> tuple[str, ...]:
    """Returns the matters of the speaker's own life. A relative's work is not theirs."""
    return () if OF_A_RELATIVE.match(statement) else tuple(matters_in(statement))


def parts_of(sentence: str) -> list[str]:
    """Cuts a sentence that runs on into its clauses. An instruction needs its conditions, and stays whole."""
    if count_tokens(sentence) <= RUNS_ON or kind_of(sentence, traits_of(sentence)) == "instruction":
        return [sentence]
    return list(CLAUSE_START.split(sentence))


def kind_of(text: str, traits: Trait) -> Kind | None:
    may_instruct = Trait.INSTRUCTION in traits and Trait.NAME not in traits
    if may_instruct and (FOR_GOOD.search(text) or (COMMANDS.search(text) and not OF_THIS_TASK.search(text))):
        return "instruction"
    if Trait.IDENTITY in traits:
        return "identity"
    return "preference" if Trait.PREFERENCE in traits and not REACTION.search(text) else None
