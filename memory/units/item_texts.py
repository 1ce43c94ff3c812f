"""Reads an item's text into passages, and stores what was learnt of it."""

from dataclasses import dataclass

from memory.models import Bank, DocumentItem, Operation
from memory.reading.content import as_stored, read_content
from memory.reading.hidden import word_pairs
from memory.reading.left_out import warnings_of
from memory.reading.passages import Passage

MAX_WARNINGS = 10  # for one operation
UNKNOWN_STRATEGY = "An item's strategy is not among the bank's retain_strategies, so it changed no setting"
NOTHING_TO_REMEMBER = (
    "An item gave no memory, since it has only headings, pictures, reasoning, injected blocks, or roles that"
    " the bank's retain_roles leave out. Its document keeps the text"
)


@dataclass
class ItemText:
    item: DocumentItem
    sent: str  # the content as it came, with any base64
    passages: list[Passage]
    is_plain: bool
    warnings: list[str]


def read_item(bank: Bank, item: DocumentItem) -> ItemText:
    """Reads the item, and sets its `content` and `hidden_pairs` without saving them."""
    sent, item.content = item.content, as_stored(item.content, item.hints)
    reading = read_content(item.content, item.hints, bank.config.for_strategy(item.strategy).retain_roles)
    pairs = {pair for text in reading.injected for pair in word_pairs(text)}
    item.hidden_pairs = sorted(pairs) if reading.has_hidden_text else None
    warnings = reading.warnings if reading.passages else [*reading.warnings, NOTHING_TO_REMEMBER]
    if not item.hints.file_name:  # a file has one count for all of its items
        warnings = [*warnings, *warnings_of(reading.left_out)]
    if item.strategy and item.strategy not in (bank.config.retain_strategies or ()):
        warnings = [*warnings, UNKNOWN_STRATEGY]
    return ItemText(item, sent, reading.passages, reading.is_plain, warnings)


def save_reading(text: ItemText) -> None:
    item = text.item
    if item.content != text.sent:
        item.save(update_fields=["content", "hidden_pairs"])
    elif item.hidden_pairs is not None:
        item.save(update_fields=["hidden_pairs"])
    for sender in (
        Operation.objects.in_bank_of(item).filter(pk=item.operation_id or 0) if text.warnings else ()
    ):
        sender.reading_warnings = list(dict.fromkeys([*sender.reading_warnings, *text.warnings]))[
            :MAX_WARNINGS
        ]
        sender.save(update_fields=["reading_warnings"])
