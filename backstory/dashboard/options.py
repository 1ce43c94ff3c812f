"""A recall's options as a form, and both ways between that and the body that a client would send."""

from typing import Any
from urllib.parse import quote

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from backstory.calls.recall import SCORES, RecallInput, recall_request
from backstory.dashboard import labels
from backstory.dashboard.forms import (
    IsoTimeField,
    ListField,
    OptionalJsonField,
    as_the_api_would,
    choice,
    joined,
    several,
)
from memory import limits
from memory.errors import Invalid
from memory.models import Bank
from recall.explaining import ARM_SETTINGS, with_arms
from recall.request import RecallRequest

LONGEST_IN_ADDRESS = 4000  # characters, once encoded; proxies refuse twice that
TEXTS = ("query", "messages")
AS_THEY_ARE = (
    "query",
    "budget",
    "max_tokens",
    "limit",
    "types",
    "tags",
    "tags_match",
    "tag_groups",
    "key_tags",
    "fusion",
    "metadata",
    "document_id",
    "speaker",
    "role",
    "time_field",
)
TIMES = ("as_of", "query_timestamp", "start_date", "end_date")
JSON_FIELDS = ("tag_groups", "metadata")
EDGES = ("start", "end")
GROUPS = {
    _("Size"): ("budget", "max_tokens", "limit", "include"),
    _("Scope"): ("tags", "tags_match", "tag_groups", "key_tags", "types", "prefer_observations"),
    _("Filters"): ("metadata", "document_id", "speaker", "role", "start_date", "end_date", "time_field"),
    _("Time"): ("query_timestamp", "as_of", "window_start", "window_end"),
    _("Ranking"): ("fusion", "rerank", "without", "also"),
    _("Minimum scores"): tuple(f"min_{name}" for name in SCORES),
}


def is_long(query: str) -> bool:
    return len(quote(query)) > LONGEST_IN_ADDRESS


def score_floor(label: Any) -> forms.FloatField:
    return forms.FloatField(label=label, required=False, widget=forms.NumberInput({"placeholder": "0–1"}))


class RecallForm(forms.Form):
    query = forms.CharField(label=_("Query"), max_length=limits.QUERY, strip=False)
    budget = choice(_("Budget"), {"low": _("Low"), "mid": _("Middle"), "high": _("High")}, _("Default"))
    max_tokens = forms.IntegerField(
        label=_("Token budget"), required=False, min_value=0, widget=forms.NumberInput({"placeholder": 4096})
    )
    limit = forms.IntegerField(label=_("Most results"), required=False, min_value=0)
    include = several(_("Add to the reply"), {"chunks": _("Chunks"), "source_facts": _("Source facts")})
    tags = ListField(label=_("Tags"), widget=forms.TextInput({"placeholder": "user:ana, work"}))
    tags_match = choice(_("Tag match"), labels.TAG_MATCHES, _("Default"))
    tag_groups = OptionalJsonField(
        label=_("Tag groups"), required=False, widget=forms.TextInput({"placeholder": '[{"tags": ["a"]}]'})
    )
    key_tags = ListField(label=_("The key's own tags"))
    types = several(_("Types"), labels.TYPES)
    prefer_observations = forms.BooleanField(label=_("Prefer observations"), required=False)
    metadata = OptionalJsonField(
        label=_("Metadata"), required=False, widget=forms.TextInput({"placeholder": '{"team": "ops"}'})
    )
    document_id = ListField(limits.DOCUMENT_ID, label=_("Documents"))
    speaker = ListField(label=_("Speakers"))
    role = several(_("Said by"), labels.SPEAKER_ROLES)
    start_date = IsoTimeField(label=_("Only from"))
    end_date = IsoTimeField(label=_("Only before"))
    time_field = choice(_("Time to filter by"), labels.TIME_FIELDS, _("Default"))
    query_timestamp = IsoTimeField(label=_("Asked at"))
    as_of = IsoTimeField(label=_("As of"))
    window_start = IsoTimeField(label=_("Window start"))
    window_end = IsoTimeField(label=_("Window end"))
    fusion = choice(
        _("Fusion"),
        {"sum": _("Sum"), "rrf": _("Reciprocal ranks"), "interleave": _("Interleave")},
        _("Default"),
    )
    rerank = choice(_("Reranker"), {"on": _("On"), "off": _("Off")}, _("Default"))
    without = several(_("Leave out an arm"), {arm: labels.ARMS[arm] for arm in ARM_SETTINGS})
    also = several(_("Add an arm that the bank has off"), {arm: labels.ARMS[arm] for arm in ARM_SETTINGS})
    min_final = score_floor(_("Final"))
    min_reranker = score_floor(_("Reranker"))
    min_semantic = score_floor(_("Semantic"))
    min_keyword = score_floor(_("Keyword"))

    shape, field_groups = RecallInput, GROUPS
    request: RecallRequest
    given: dict[str, Any]

    def __init__(self, bank: Bank, data: QueryDict, prefix: str | None = None) -> None:
        self.bank = bank
        super().__init__(data, prefix=prefix, label_suffix="", use_required_attribute=False)

    def add_prefix(self, field_name: str) -> str:
        """Prefixes every field but the query, which the two sides of a comparison share."""
        return field_name if field_name == "query" else super().add_prefix(field_name)

    @property
    def groups(self) -> list[tuple[Any, list[forms.BoundField]]]:
        return [(title, [self[name] for name in names]) for title, names in self.field_groups.items()]

    @property
    def in_use(self) -> dict[str, str]:
        """Returns the label of each option that is set, with its value in words."""
        return {str(field.label): in_words(field) for field in self if field.name not in TEXTS and field.data}

    def options(self, also_as: str = "") -> QueryDict:
        """Returns the filled-in fields, under their names without a prefix."""
        data = QueryDict(mutable=True)
        for field in self:
            if values := [value for value in self.data.getlist(field.html_name) if value]:  # type: ignore[attr-defined]
                data.setlist(field.name, values)
                if also_as and field.name != "query":
                    data.setlist(f"{also_as}-{field.name}", values)
        return data

    def address_of(self, options: QueryDict) -> str:
        """Returns options as a query string. A long query is named by the kept recall that has it."""
        options = options.copy()
        source = next(filter(self.data.get, ("asked", "check")), "")
        if source and is_long("".join(str(options.get(name, "")) for name in TEXTS)):
            options[source] = self.data[source]
            for name in TEXTS:
                options.pop(name, None)
        return options.urlencode()

    def clean_query(self) -> str:
        return str(self.cleaned_data["query"]).replace("\r\n", "\n")

    @property
    def problems(self) -> list[str]:
        return [
            f"{self[name].label}: {message}" if name in self.fields else str(message)
            for name, messages in self.errors.items()
            for message in messages
            if name != "query" or self["query"].data
        ]

    def clean(self) -> None:
        if self.errors:
            return
        self.given = as_the_api_would(self, self.shape, self.body)
        arms = dict.fromkeys(self.cleaned_data["also"], True) | dict.fromkeys(
            self.cleaned_data["without"], False
        )
        try:
            self.prepare(with_arms(self.bank, arms))
        except Invalid as error:
            self.add_error(
                str(error.field[0]) if error.field and error.field[0] in self.fields else None, str(error)
            )

    def prepare(self, bank: Bank) -> None:
        self.request = recall_request(bank, self.given | {"trace": True}, self.cleaned_data["key_tags"])

    @classmethod
    def data_for(cls, body: dict[str, Any]) -> QueryDict:
        return form_data(cls.shape, body)

    @property
    def body(self) -> dict[str, Any]:
        given = self.cleaned_data
        body = {
            **{name: given[name] for name in AS_THEY_ARE},
            **{name: given[name] and given[name].isoformat() for name in TIMES},
            "prefer_observations": given["prefer_observations"] or None,
            "rerank": {"on": True, "off": False}.get(given["rerank"]),
            "include": {name: {} for name in given.get("include", ())},
            "temporal_window": {e: time.isoformat() for e in EDGES if (time := given[f"window_{e}"])},
            "min_scores": {name: floor for name in SCORES if (floor := given[f"min_{name}"]) is not None},
        }
        return {name: value for name, value in body.items() if value not in (None, "", [], {})}


def in_words(field: forms.BoundField) -> str:
    if field.data is True:
        return "✓"
    names = dict(getattr(field.field, "choices", ()))
    values = field.data if isinstance(field.data, list) else [field.data]
    return ", ".join(str(names.get(value, value)) for value in values)


def form_data(shape: type[RecallInput], body: dict[str, Any]) -> QueryDict:
    """Returns the form's data for a request body that the API has accepted."""
    given = shape(data=body)
    given.is_valid(raise_exception=True)
    asked, data = given.validated_data, QueryDict(mutable=True)
    values = {
        **{name: asked.get(name) for name in AS_THEY_ARE},
        **{name: asked[name].isoformat() for name in TIMES if name in asked},
        **{name: joined(asked.get(name, ())) for name in ("tags", "document_id", "speaker")},
        **{name: forms.JSONField().prepare_value(asked[name]) for name in JSON_FIELDS if asked.get(name)},
        "key_tags": joined(body.get("key_tags", ())),
        "prefer_observations": "on" if asked.get("prefer_observations") else None,
        "rerank": {True: "on", False: "off"}.get(asked.get("rerank")),
        "include": [
            name for name in ("chunks", "source_facts") if asked.get("include", {}).get(name) is not None
        ],
        **{f"min_{name}": floor for name, floor in asked.get("min_scores", {}).items()},
    }
    if window := asked.get("temporal_window"):
        values |= {f"window_{edge}": getattr(window, edge).isoformat() for edge in EDGES}
    for name, value in values.items():
        if value not in (None, "", []):
            data.setlist(name, value if isinstance(value, list) else [str(value)])
    return data
