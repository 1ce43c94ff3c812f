"""Says which matter of a person's life a statement is about, in English and Chinese.

Two statements on one matter may replace each other, however differently they are worded. An LLM names the
matter of each fact, and the rules here stand in for it.
"""

import regex

from memory.language.lexicon import STOP_WORDS, any_of, words

MATTERS = (
    *("name", "home", "work", "family", "health", "diet", "belongings"),
    *("hobby", "project", "plan", "preference", "instruction"),
)
CAPITAL = r"(?-i:\p{Lu})"
OCCUPATION = "(?:engineer|developer|manager|designer|analyst|teacher|nurse|doctor|scientist|accountant)"
PATTERNS = {
    "home": rf"""
        (?:live[sd]?|living|based|resides?|settled) in {CAPITAL}
        (?:moved|relocated) (?:\w+ ){{0,3}}to {CAPITAL}
        住在|家住|搬[到去]|定居
    """,
    "work": rf"""
        work(?:s|ed|ing)? (?:as|at|for)\b|(?:a|the|new|my|his|her) job\b|joined {CAPITAL}|employ|retired
        {OCCUPATION} (?:at|in|on|for)\b|(?:['’]m|am|is) an? (?:\w+ )?{OCCUPATION}\b|i (?:quit|teach)\b
        在[^，。！？]{{1,15}}(?:工作|上班|任职|做|当)|入职|离职|辞职|跳槽|退休
    """,
    "diet": r"""
        vegan|vegetarian|pesc[ae]tarian|(?:eats?|eating) (?:\w+ )?(?:fish|meat|pork|beef|dairy|gluten)
        吃素|素食|不?吃[鱼肉荤]
    """,
    "health": r"""
        allerg|intoleran|asthma|diabet|diagnos|pregnan|medication|epilep|i take \w+ (?:every|each|daily)
        过敏|哮喘|糖尿病|高血压|确诊|怀孕
    """,
}
COMPILED = {matter: any_of(lines) for matter, lines in PATTERNS.items()}

NAME = r"(?P<name>\p{Lu}[\p{L}'’-]+(?: \p{Lu}[\p{L}'’-]+){0,2})"
INTRODUCTION = regex.compile(
    rf"\b(?i:(?:my|user['’]s) name(?: is|['’]s)|call me|i['’]?m|i am) {NAME}(?<!['’]s)\b"
    r"|\A(?i:hi|hey|hello)\W+(?P<name>\p{Lu}\p{Ll}+) here\b"
    r"|(?:我叫(?![了个车])|叫我|(?:我|用户)的名字[是叫]|用户叫)(?P<name>\p{Han}{2,4}?|\p{Latin}+)(?=[\W吧]|就|$)"
)
NOT_NAMES = words("""
    american australian british canadian chinese dutch english french german indian irish italian japanese
    korean mexican polish russian scottish spanish turkish catholic christian jewish muslim hindu buddhist
    sorry fine ok okay back sure glad happy not
""")
NAMES_THE_USER = regex.compile(r"(?i)(?:the )?user\b|用户")


def matters_in(text: str) -> list[str]:
    named = ["name"] if stated_name(text) else []
    return [*named, *(matter for matter, pattern in COMPILED.items() if pattern.search(text))]


def stated_name(text: str) -> str:
    """Returns the name by which the speaker introduces themselves in a text, if they do."""
    for found in INTRODUCTION.finditer(text):
        first = found["name"].split()[0].lower()
        if first not in NOT_NAMES and first not in STOP_WORDS:
            return str(found["name"])
    return ""


def means_the_user(name: str) -> bool:
    return bool(NAMES_THE_USER.fullmatch(name.strip()))
