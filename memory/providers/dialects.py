"""Words an LLM request's options, and words them again as a server's refusal asks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings

from memory.providers.failures import Refusal

JSON_MODES = ("json_schema", "json_object", "none")
TOKEN_PARAMETERS = ("max_tokens", "max_completion_tokens")
FEWEST_OUTPUT_TOKENS = 1024
ASKED_FOR = r"\d+ in the completion|\d+ output tokens|max_(completion_)?tokens"


@dataclass(frozen=True)
class Dialect:
    json_mode: str
    token_parameter: str
    max_output_tokens: int
    temperature: float | None
    takes_temperature: bool = True
    stops_thinking: bool = False  # Qwen's open models think only in a streamed reply

    @classmethod
    def from_settings(cls) -> "Dialect":
        given = settings.BACKSTORY
        return cls(
            given.llm_json_mode, given.llm_token_parameter, given.llm_max_output_tokens, given.llm_temperature
        )

    def options(self, schema: dict[str, Any], is_exact: bool = False) -> dict[str, Any]:
        thinking = {"enable_thinking": False} if self.stops_thinking else {}
        options: dict[str, Any] = {
            self.token_parameter: self.max_output_tokens,
            "extra_body": settings.BACKSTORY.llm_extra_body | thinking,
        }
        if self.takes_temperature and (is_exact or self.temperature is not None):
            options["temperature"] = self.temperature or 0
        if self.json_mode == "json_object":
            options["response_format"] = {"type": "json_object"}
        elif self.json_mode == "json_object_with_schema":
            options["response_format"] = {"type": "json_object", "schema": schema}
        elif self.json_mode == "json_schema":
            shape = {"name": "reply", "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": shape}
        return options

    def alternatives(self, refusal: Refusal) -> Iterator["Dialect"]:
        """Yields the dialects that may mend what the refusal names, the likeliest first."""
        may_be_lower = self.max_output_tokens >= 2 * FEWEST_OUTPUT_TOKENS
        if (
            refusal.cause == "too long" and refusal.mentions(ASKED_FOR) and may_be_lower
        ):  # vLLM counts the reply
            yield replace(self, max_output_tokens=self.max_output_tokens // 2)
        if refusal.cause != "request":
            return
        if refusal.mentions("'text' or 'json_object'"):  # llama-cpp-python
            yield replace(self, json_mode="json_object_with_schema")
        if refusal.mentions(r"response.(format|schema)|json.(object|schema|mode)|grammar"):
            yield from (replace(self, json_mode=mode) for mode in JSON_MODES)
        if refusal.mentions(self.token_parameter):
            if not refusal.mentions(r"too (large|big|high)|range|at most|maximum|less than"):
                yield from (replace(self, token_parameter=name) for name in TOKEN_PARAMETERS)
            elif may_be_lower:
                yield replace(self, max_output_tokens=self.max_output_tokens // 2)
        if refusal.mentions("temperature"):
            yield replace(self, takes_temperature=False)
        if refusal.mentions("enable_thinking"):
            yield replace(self, stops_thinking=True)
