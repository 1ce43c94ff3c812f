"""Parses and validates what an LLM's server sends back."""

import json
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from memory.errors import BackstoryError
from memory.language.storable import storable

MAX_OPENINGS = 20  # braces tried as the start of the JSON

Reply = TypeVar("Reply", bound=BaseModel)
Count = Annotated[int, Field(ge=0, lt=2**31)] | None


class BadReply(BackstoryError):
    """The error for an LLM that answered, but not with what was asked for."""


class CutOff(BadReply):
    """The error for an input or reply that was too long for the model. The same input would fail again."""


class Declined(BadReply):
    """The error for a text that the model, or its content filter, will not answer. It would do so again."""


class Part(BaseModel):
    type: str = "text"
    text: str = ""


class Message(BaseModel):
    content: str | list[Part] | None = None  # Mistral's reasoning models send parts
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or self.refusal or ""


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class TokenDetails(BaseModel):
    cached_tokens: Count = None
    reasoning_tokens: Count = None


class ReportedUsage(BaseModel):
    prompt_tokens: Count = None
    completion_tokens: Count = None
    total_tokens: Count = None
    prompt_cache_hit_tokens: Count = None  # DeepSeek's
    prompt_tokens_details: TokenDetails | None = None
    completion_tokens_details: TokenDetails | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: ReportedUsage | None = None


def read_reply(text: str, schema: type[Reply]) -> Reply:
    """Returns the JSON object in a reply, validated against the schema, or raises BadReply.

    Any think block, code fence or words around the object are skipped.
    """
    text = text.strip()
    # Some chat templates write the opening tag themselves, so the reply has only the closing one.
    unopened = not text.startswith(("{", "```")) and "</think>" in text and "<think>" not in text
    if unopened or text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    if not text:
        raise BadReply("The LLM's reply was blank")
    problem, start = "", -1
    for _ in range(MAX_OPENINGS):
        if (start := text.find("{", start + 1)) < 0:
            break
        try:
            return schema.model_validate(cleaned(json.JSONDecoder(strict=False).raw_decode(text, start)[0]))
        except ValidationError as error:
            first = error.errors()[0]
            problem = (
                problem or f"does not fit the schema ({'.'.join(map(str, first['loc']))}: {first['type']})"
            )
        except (ValueError, RecursionError):
            problem = problem or "is not valid JSON"
    raise BadReply(f"The LLM's reply {problem or 'is not valid JSON'}")


def cleaned(value: Any) -> Any:
    """Returns a JSON value with storable strings and no nulls, so that a null means a field's default."""
    if isinstance(value, dict):
        return {storable(key): cleaned(field) for key, field in value.items() if field is not None}
    if isinstance(value, list):
        return [cleaned(element) for element in value if element is not None]
    return storable(value) if isinstance(value, str) else value
