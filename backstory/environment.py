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
    """`make generated` makes docs/reference/settings.md from these fields."""

    model_config = SettingsConfigDict(
        env_prefix="BACKSTORY_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    data_dir: Folder = Field(
        default_factory=default_data_dir,
        description="Holds the embedded database and the secret key. By default `~/.local/share/backstory`,"
        " or `/var/lib/backstory` for root.",
    )
    cache_dir: Folder = Field(
        default_factory=lambda: platformdirs.user_cache_path("backstory"),
        description="Holds exported models, and is safe to delete. By default `~/.cache/backstory`.",
    )
    database_url: str = Field(
        "",
        repr=False,
        description="`postgresql://user:password@host:5432/database`, instead of the embedded database. Of "
        "several hosts, such as `@one,two:5433/`, the one that takes writes is used.",
    )
    replica_url: str = Field(
        "", repr=False, description="One or more streaming replicas for recall to read, in the same form."
    )
    database_connections: int = Field(
        default_factory=default_connections,
        ge=2,
        le=500,
        description="The most that a web server opens, shared among its processes. By default 10 for each "
        "core, from 20 to 160, or to 60 on your own PostgreSQL.",
    )
    web_processes: int = Field(
        default_factory=default_web_processes,
        ge=1,
        le=64,
        description="By default one for each core, with at least 10 connections each. A container's CPU "
        "limit counts as its cores.",
    )
    index_cache_mb: int = Field(
        128,
        ge=0,
        description="Each web process's memory for search indexes. A scope of over about 25,000 memories "
        "would fill half of the default, and is searched by SQL.",
    )
    least_free_mb: int = Field(
        256, ge=0, description="With less free on the embedded database's disk, retains are refused."
    )
    secret_key: str = Field(
        "",
        repr=False,
        description="Signs logins and queued tasks. By default it is made once, in the data folder. Hosts "
        "that share a database need the same one.",
    )
    api_key: str = Field(
        "",
        repr=False,
        pattern=r"^[!-~]*$",
        description="A read-write key for every bank, instead of a generated one.",
    )
    allowed_hosts: str = Field(
        "",
        description="More `Host` names to answer to, separated by commas. By default, loopback names, or "
        "any when `--host` is not loopback.",
    )
    public_url: str = Field(
        "",
        pattern=r"^(https://[\w.-]+(:\d+)?/?)?$",
        description="The `https://` address, behind a TLS proxy.",
    )
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = Field(
        default_factory=default_log_level,
        description="`INFO` adds a line for each request. By default `WARNING` on a terminal, and otherwise"
        " `INFO`.",
    )
    log_format: Literal["auto", "text", "json"] = Field(
        "auto", description="`text` or `json`; `auto` is `text` only on a terminal."
    )
    workers: int = Field(2, ge=1, le=64, description="Worker processes.")
    audit_log_days: int = Field(
        90,
        ge=0,
        le=36_500,
        description="How long the audit log keeps an entry. 0 stops logging, and keeps what is there.",
    )
    operation_days: int = Field(
        30, ge=1, le=36_500, description="How long ended operations and documents' histories are kept."
    )
    llm_log_days: int = Field(30, ge=1, le=36_500, description="How long the log of LLM calls is kept.")
    webhook_allowed_hosts: str = Field(
        "", description="Private names, addresses and ranges that webhooks may call, separated by commas."
    )
    unknown_bank_is_empty: bool = Field(
        False,
        description="Whether recall, reflect and the knowledge base read a bank that does not exist as an "
        "empty one, instead of answering 404. Hindsight's integrations need it.",
    )
    reflect_without_llm: bool = Field(
        False,
        description="Whether, with no LLM, reflect and mental models quote the memories, instead of "
        "answering 400.",
    )
    bank_defaults: Json[dict[str, Any]] | dict[str, Any] = Field(
        {},
        description='The settings that each new bank starts with, as JSON: `{"keep_recalls_days": 7}`. A '
        "setting that is reset goes back to these.",
    )

    embedding_model: str = Field(
        "ibm-granite/granite-embedding-107m-multilingual",
        description="A sentence-transformers name or folder, or the endpoint's name for its model. Most "
        "local models but the default need the `torch` extra.",
    )
    embedding_base_url: BaseUrl = Field(
        "", description="An OpenAI-compatible endpoint to use instead of a local model."
    )
    embedding_api_key: str = Field("", repr=False, description="The embedding endpoint's key.")
    embedding_query_prefix: str | None = Field(
        None, max_length=500, description="Is put before each query. By default, a local model's own prefix."
    )
    embedding_passage_prefix: str | None = Field(
        None,
        max_length=500,
        description="Is put before each stored text. By default, a local model's own prefix.",
    )
    previous_embedding_model: str = Field(
        "", description="The model of the banks that `reembed` has not moved yet."
    )
    previous_embedding_base_url: BaseUrl = Field("", description="That model's endpoint.")
    previous_embedding_api_key: str = Field("", repr=False, description="That endpoint's key.")
    reranker_model: str = Field(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        description="A cross-encoder's name or folder, or `none`. Most but the default need the `torch` "
        "extra.",
    )
    model_runtime: Literal["auto", "onnx", "torch"] = Field(
        "auto",
        description="`onnx` is int8 on the CPU, where the model allows. `torch` is the float model, and "
        "needs the `torch` extra. `auto` is `torch` only with that extra and CUDA.",
    )
    model_threads: int | None = Field(
        None,
        ge=1,
        description="Cores that a model may use in each process. By default all of them, or a worker's "
        "share.",
    )

    llm_base_url: BaseUrl = Field("", description="The address of an OpenAI-compatible LLM.")
    llm_model: str = Field("", description="The LLM's model.")
    llm_api_key: str = Field("", repr=False, description="The LLM's key.")
    llm_json_mode: Literal["json_object", "json_schema", "none"] = Field(
        "json_schema", description="How JSON is first asked for: `json_schema`, `json_object` or `none`."
    )
    llm_token_parameter: Literal["max_tokens", "max_completion_tokens"] = Field(
        "max_tokens",
        description="Which name for the token limit is tried first: `max_tokens` or `max_completion_tokens`.",
    )
    llm_max_output_tokens: int = Field(4096, ge=16, description="The most tokens in one reply.")
    llm_temperature: float | None = Field(None, ge=0, le=2, description="By default, the server's own.")
    llm_extra_body: Json[dict[str, Any]] | dict[str, Any] = Field(
        {}, description="JSON to add to each request."
    )
    llm_timeout: float = Field(120, gt=0, le=900, description="Seconds for one call.")
    llm_concurrency: int = Field(
        4, ge=1, le=64, description="Calls at once, in each web process and in each worker."
    )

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
