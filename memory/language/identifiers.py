"""Finds identifiers, such as `sync_erp_to_crm`, `getBalance` and `10.0.3.12`, and makes their terms."""

import regex

from memory.language.terms import fold, terms

IDENTIFIER_MARK = "="
LONGEST_IDENTIFIER = 120
WORD = r"[\p{Latin}0-9_]++"
JOINED_WORDS = regex.compile(rf"{WORD}(?:(?:[-./@]|::?){WORD})*+")
HUMP = regex.compile(r"(?<=\p{Ll}[0-9]{0,3})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
JOINT = regex.compile(rf"[^_][-./@:_]++[^_]|{HUMP.pattern}")
CODE = regex.compile(r"[a-z]+[0-9][a-z0-9]+|[0-9]{5,}")
VERSION_PREFIX = regex.compile(r"^v(?=[0-9])")
# A path holds file names, and a dotted name holds a function's. Each is searched for by itself too.
SEPARATORS = (regex.compile(r"[/@:]+"), regex.compile(r"\."))


def identifier_terms(text: str) -> list[str]:
    """Returns a marked term for each identifier as a whole, and plain terms for the words in camel case."""
    found: list[str] = []
    for word in JOINED_WORDS.findall(text):
        if word.isalpha() and word[1:] == word[1:].lower():
            continue
        names = [word]
        for separator in SEPARATORS:
            names += [piece for name in names for piece in separator.split(name)]
        for name in dict.fromkeys(names):
            if len(name) <= LONGEST_IDENTIFIER and JOINT.search(name):
                found.append(IDENTIFIER_MARK + VERSION_PREFIX.sub("", fold(name).strip("_")))
        if HUMP.search(word):
            whole = set(terms(word))
            found += [part for part in terms(HUMP.sub(" ", word)) if part not in whole]
    return found


def is_identifier(term: str) -> bool:
    """Returns whether a term is a whole identifier, or a code such as `ab123` or `868287`."""
    return term.startswith(IDENTIFIER_MARK) or bool(CODE.fullmatch(term))
