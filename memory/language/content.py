"""Says what a statement is made of, so that two wordings of it can be compared."""

import regex

from memory.language.terms import IDEOGRAPHIC, characters, listed_terms, terms

ROLE_WORDS = "user assistant 用 户 助 手"
NEGATION = regex.compile(r"(?i)\b(?:not?|never|cannot|without)\b|n['’]t\b|[不没沒未无無]")
NUMBER = regex.compile(r"\d+(?:,\d{3})*")
NUMBER_WORDS = [
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen",
    "零 一 二 三 四 五 六 七 八 九",
]
# With one of these, a text may give a number in words that cannot be told from its digits.
LARGER_NUMBER = regex.compile(
    r"(?i)\b(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|dozen|half|quarter|twice"
    r"|second|third|\w+[rfxnh]th)\b|\d[km]\b|[十百千万萬亿两兩半]"
)


def content_of(text: str) -> set[str]:
    """Returns a text's stems, its Chinese characters one by one, and "not" if it denies anything."""
    found = terms(text)
    words = {term for term in found if not IDEOGRAPHIC.match(term)} | characters(found)
    return words - listed_terms(ROLE_WORDS) | ({"not"} if NEGATION.search(text) else set())


def share_of(words: set[str], among: set[str]) -> float:
    return len(words & among) / len(words) if words else 0.0


def digits_in(text: str) -> set[int]:
    return {int(one.replace(",", "")[:30]) for one in NUMBER.findall(text)}


def numbers_in(text: str) -> set[int]:
    """Returns the numbers that a text gives in digits, and the small ones that it gives in words."""
    words = {*regex.findall(r"[a-z]+|\p{Han}", text.lower())}
    spelt = {value for own in NUMBER_WORDS for value, word in enumerate(own.split()) if word in words}
    return digits_in(text) | spelt | set(map(int, regex.findall(r"\d{1,30}", text)))
