"""Reads why an LLM's or an embedder's server failed, and says so without any of the text that was sent."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import regex

from memory.language.lexicon import STOP_WORDS
from memory.language.storable import storable

Cause = Literal["key", "credit", "filter", "model", "too long", "busy", "request"]

# Servers disagree on the status for these, so they are known by their words. The first that fits counts.
WORDINGS: dict[Cause, str] = {
    "key": r"api.key.{0,12}(not valid|invalid|expired)|(invalid|incorrect|valid).(x-)?api.key",
    "credit": r"insufficient.(quota|credit|balance)|credit balance|arrearage|specified (\w+ )*usage limits",
    "filter": r"content.(filter|policy|exists risk)|data.?inspection.?failed|moderation|flagged",
    "model": r"model.{0,80}(not exist|not.found)|not a valid model|(invalid|unknown).model",
    "too long": r"context.{0,20}(length|size|window)|(?<!took )too (long|many tokens)|input.{0,20} too large",
    "request": r"validation error",
}
STATUSES: dict[int, Cause] = {401: "key", 402: "credit", 403: "key", 404: "model", 413: "too long"}
# Waiting mends none of these.
BEHIND_BUSY: dict[int, tuple[Cause, ...]] = {429: ("credit",), 500: ("too long", "request")}
ADVICE: dict[Cause, str] = {
    "key": "check the API key and what it may use",
    "credit": "the account has no credit left",
    "filter": "its content filter refused the text",
    "model": "check the base URL and the model's name",
    "too long": "the text is too long for it",
}
LONGEST_READ, LONGEST_SHOWN = 4000, 300  # characters of the server's message
ESCAPES = regex.compile(r"(?:\\+(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})|%[0-9a-fA-F]{2}|&#\w+;)+|\\+[nrt]")
WORD = regex.compile(r"\p{Han}|[^\W\p{Han}]+|[^\x00-\x7f\s…]")


class ErrorInReply(Exception):
    """The error for a server that answered 200 with an error in the body, as OpenRouter does."""

    def __init__(self, body: Any) -> None:
        super().__init__(json.dumps(body))
        self.body = body
        code = body.get("code") if isinstance(body, dict) else None
        self.status_code = code if isinstance(code, int) and 400 <= code < 600 else 502


@dataclass(frozen=True)
class Refusal:
    """An error that a server answered with. Its words may quote what was sent."""

    status: int
    code: str
    message: str

    def mentions(self, pattern: str) -> bool:
        return bool(regex.search(pattern, f"{self.code} {self.message}", regex.IGNORECASE))

    @property
    def cause(self) -> Cause:
        is_busy = self.status in (408, 409, 429) or self.status >= 500
        possible = BEHIND_BUSY.get(self.status, ()) if is_busy else WORDINGS
        worded = (cause for cause in possible if self.mentions(WORDINGS[cause]))
        return next(worded, "busy" if is_busy else STATUSES.get(self.status, "request"))


def refusal_in(error: BaseException, sent: Iterable[str] = ()) -> Refusal | None:
    """Returns the server's refusal, if the error is one. Whatever it quotes of `sent` is left out."""
    if (status := getattr(error, "status_code", None)) is None:
        return None
    body = getattr(error, "body", None)
    if isinstance(body, list) and body:  # Gemini's
        body = body[0]
    if isinstance(body, dict) and isinstance(body.get("error"), dict):
        body = body["error"]
    fields = body if isinstance(body, dict) else {"message": body}
    message = next(filter(None, map(fields.get, ("message", "detail", "error"))), "")
    codes = (fields.get(name) for name in ("code", "param"))
    code = " ".join(one for one in codes if isinstance(one, str) and regex.fullmatch(r"[\w.]{3,40}", one))
    text = "\n".join(sent).casefold()
    return Refusal(status, without_quotes(code, text), without_quotes(str(message)[:LONGEST_READ], text))


def without_quotes(message: str, sent: str) -> str:
    """Returns the message with "…" for each word that is in the text that was sent, which is casefolded.

    A function word is kept unless the word before or after it is in that text too.
    """
    message = ESCAPES.sub(" … ", storable(message))
    words = list(WORD.finditer(message))
    was_sent = [False, *(word[0].casefold() in sent for word in words), False]
    for place, word in reversed(list(enumerate(words, 1))):
        is_plain = word[0].casefold() in STOP_WORDS and not (was_sent[place - 1] or was_sent[place + 1])
        if was_sent[place] and not is_plain:
            message = f"{message[: word.start()]}…{message[word.end() :]}"
    return " ".join(regex.sub(r"…(\W*…)+", "…", message).split())


def strings_in(value: Any) -> Iterator[str]:
    """Yields the strings among a JSON value's values."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)


def is_timeout(error: BaseException | None) -> bool:
    """Returns whether an error is a timeout, judging by the name of its class.

    `openai` has its own class, but lets its HTTP library's through while a body is being read.
    """
    return "Timeout" in type(error).__name__


def describe_failure(error: Exception, sent: Iterable[str]) -> str:
    """Describes why a request failed, in words that follow the server's name."""
    import openai

    if is_timeout(error):
        return "did not answer in time"
    if isinstance(error, openai.APIConnectionError):
        return "cannot be reached"
    if not (whole := refusal_in(error)) or not (shown := refusal_in(error, sent)):
        return "gave a reply that cannot be read"
    details = "; ".join(filter(None, [shown.code, ADVICE.get(whole.cause)]))
    status = f"answered {shown.status}" + (f" ({details})" if details else "")
    return f'{status}: "{shown.message[:LONGEST_SHOWN]}"' if WORD.search(shown.message) else status
