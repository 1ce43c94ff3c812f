"""Groups consecutive parts up to a size, so that an edit changes only the groups near it."""

import zlib
from collections.abc import Iterator, Sequence


def groups(parts: Sequence[str], sizes: Sequence[int], room: int) -> Iterator[slice]:
    """Yields slices of consecutive parts whose sizes fit in `room`, with ends chosen by content.

    Of the ends that leave a slice more than half full, the one whose part hashes lowest is taken. After an
    edit, the slices therefore soon fall on the same ends as before.
    """
    start = 0
    while start < len(parts):
        end, size, ends = start + 1, sizes[start], []
        while end < len(parts) and size + sizes[end] <= room:
            if 5 * size >= 3 * room:
                ends.append(end)
            size, end = size + sizes[end], end + 1
        if end < len(parts):
            end = min([end, *ends], key=lambda at: zlib.crc32(parts[at - 1].encode()))
        yield slice(start, end)
        start = end
