"""What an operator can set: BACKSTORY_* variables, or the same names in a `.env` file."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from pydantic import AfterValidator, Field, Json, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from memory.config import ignored_settings, revised
from memory.cores import usable_cores
from memory.errors import Invalid

CONNECTIONS_PER_PROCESS = 10  # of the web server, which has a process for each core
# By default. Another PostgreSQL may allow only its usual 100 connections.
MAX_PROCESSES_EMBEDDED, MAX_PROCESSES_EXTERNAL = 16, 6

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
BaseUrl = Annotated[str, Field(pattern=r"^(https?://\S+)?$")]


def default_data_dir() -> Path:
    # PostgreSQL will not run as root, and its account cannot enter root's home.
    return Path("/var/lib/backstory") if os.geteuid() == 0 else platformdirs.user_data_path("backstory")


def default_log_level() -> Literal["INFO", "WARNING"]:
    return "WARNING" if os.isatty(2) else "INFO"  # a line for each request would scroll the login away


def default_connections(given: dict[str, Any]) -> int:
    most = MAX_PROCESSES_EXTERNAL if given.get("database_url") else MAX_PROCESSES_EMBEDDED
    return CONNECTIONS_PER_PROCESS * min(max(usable_cores(), 2), most)


def default_web_processes(given: dict[str, Any]) -> int:
    return max(1, min(usable_cores(), int(given.get("database_connections", 0)) // CONNECTIONS_PER_PROCESS))


class Environment(BaseSettings):
    """Each field is described in docs/settings.md."""

    model_config = SettingsConfigDict(
        env_prefix="BACKSTORY_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    data_dir: Folder = Field(default_factory=default_data_dir)
    cache_dir: Folder = platformdirs.user_cache_path("backstory")
    database_url: str = Field("", repr=False)
    replica_url: str = Field("", repr=False)
    database_connections: int = Field(default_factory=default_connections, ge=2, le=500)
    web_processes: int = Field(default_factory=default_web_processes, ge=1, le=64)
    index_cache_mb: int = Field(128, ge=0)
    least_free_mb: int = Field(256, ge=0)
    secret_key: str = Field("", repr=False)
    api_key: str = Field("", repr=False, pattern=r"^[!-~]*$")
    allowed_hosts: str = ""
    public_url: str = Field("", pattern=r"^(https://[\w.-]+(:\d+)?/?)?$")
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = Field(default_factory=default_log_level)
    log_format: Literal["auto", "text", "json"] = "auto"
    workers: int = Field(2, ge=1, le=64)
    audit_log_days: int = Field(90, ge=0, le=36_500)
    operation_days: int = Field(30, ge=1, le=36_500)
    llm_log_days: int = Field(30, ge=1, le=36_500)
    webhook_allowed_hosts: str = ""
    unknown_bank_is_empty: bool = False
    reflect_without_llm: bool = False
    bank_defaults: Json[dict[str, Any]] | dict[str, Any] = {}

    embedding_model: str = "ibm-granite/granite-embedding-107m-multilingual"
    embedding_base_url: BaseUrl = ""
    embedding_api_key: str = Field("", repr=False)
    embedding_query_prefix: str | None = Field(None, max_length=500)
    embedding_passage_prefix: str | None = Field(None, max_length=500)
    previous_embedding_model: str = ""
    previous_embedding_base_url: BaseUrl = ""
    previous_embedding_api_key: str = Field("", repr=False)
    reranker_model: str = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    model_runtime: Literal["auto", "onnx", "torch"] = "auto"
    model_threads: int | None = Field(None, ge=1)

    llm_base_url: BaseUrl = ""
    llm_model: str = ""
    llm_api_key: str = Field("", repr=False)
    llm_json_mode: Literal["json_object", "json_schema", "none"] = "json_schema"
    llm_token_parameter: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    llm_max_output_tokens: int = Field(4096, ge=16)
    llm_temperature: float | None = Field(None, ge=0, le=2)
    llm_extra_body: Json[dict[str, Any]] | dict[str, Any] = {}
    llm_timeout: float = Field(120, gt=0, le=900)
    llm_concurrency: int = Field(4, ge=1, le=64)

    @property
    def connections_per_web_process(self) -> int:
        return max(2, self.database_connections // self.web_processes)

    @property
    def cores_per_web_process(self) -> int:
        return usable_cores() // self.web_processes

    @field_validator("log_level", mode="before")
    @classmethod
    def any_case(cls, level: str) -> str:
        return level.upper()

    @field_validator("bank_defaults")
    @classmethod
    def bank_settings(cls, given: dict[str, Any]) -> dict[str, Any]:
        if unknown := ignored_settings(given):
            raise ValueError(f"a bank has no setting {unknown[0]}")
        try:
            return revised({}, given)
        except Invalid as error:
            raise ValueError(f"{'.'.join(map(str, error.field))}: {error}") from None

    @field_validator("database_url", "replica_url")
    @classmethod
    def readable_url(cls, url: str) -> str:
        if not url:  # psycopg is slow to import, and a command that a server answers needs none of it
            return url
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict

        from backstory.hosting.addresses import hosts_in

        try:
            hosts_in(conninfo_to_dict(url))
        except ProgrammingError:
            raise ValueError("it should look like postgresql://user:password@host:5432/database") from None
        return url

    @model_validator(mode="after")
    def whole_llm(self) -> Self:
        named = bool(self.llm_base_url), bool(self.llm_model)
        if not all(named) and (any(named) or self.llm_api_key):
            raise ValueError("An LLM needs both BACKSTORY_LLM_BASE_URL and BACKSTORY_LLM_MODEL")
        return self


def read_environment() -> Environment:
    try:
        return Environment()
    except ValidationError as error:
        problems = {
            (f"BACKSTORY_{str(problem['loc'][0]).upper()}: " if problem["loc"] else "")
            + problem["msg"].removeprefix("Value error, ")
            for problem in error.errors()
            if problem["type"] != "default_factory_not_called"  # it only follows from another
        }
        raise ImproperlyConfigured("\n".join(sorted(problems))) from None
