"""Turns texts into an exported model's token ids. "</s>" in a user's text is only text."""

from pathlib import Path

from memory.language.pieces import pieces_of

SENTENCEPIECE = "sentencepiece.bpe.model"

Input = str | tuple[str, str]


class Tokeniser:
    """Runs XLM-RoBERTa's own vocabulary file, in a fifth of the memory that its `tokenizer.json` takes."""

    START, PAD, END, UNKNOWN = range(4)

    def __init__(self, folder: Path, longest: int) -> None:
        self.pieces, self.longest = pieces_of(folder / SENTENCEPIECE), longest

    def encode(self, given: Input) -> list[int]:
        if isinstance(given, str):
            return [self.START, *self.ids_of(given)[: self.longest - 2], self.END]
        (first, second), room = map(self.ids_of, given), self.longest - 4
        first = first[: max(room // 2, room - len(second))]
        return [self.START, *first, self.END, self.END, *second[: room - len(first)], self.END]

    def ids_of(self, text: str) -> list[int]:
        """Returns the model's ids, which are one more than the file's."""
        return [piece + 1 if piece else self.UNKNOWN for piece in self.pieces.encode(text)]
