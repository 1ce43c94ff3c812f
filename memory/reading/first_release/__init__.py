"""Cuts text exactly as the first release did. Nothing here may change.

That release kept an erasure only as the hash of a passage, so its passages must be made again to find the
erased words in a text that is sent again. No new memory is cut this way.
"""

from memory.reading.first_release.messages import json_turns
from memory.reading.first_release.passages import split_turn
from memory.reading.first_release.turns import transcript_turns
from memory.reading.passages import Passage


def passages_in(content: str) -> list[Passage]:
    text = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").strip()
    return [passage for turn in json_turns(text) or transcript_turns(text) for passage in split_turn(turn)]
