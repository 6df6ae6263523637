"""A hash table from UTF-8 strings to dense ids, filled straight from spans of a byte buffer.

It makes no Python object for a string, and needs about 60 bytes for each distinct one.
"""

import numpy as np
import pyarrow as pa
from numba import njit

from wsd_spark.prefetch import prefetch_row

MISSING = -1

_PADDING = 8  # strings are read eight bytes at a time, so every buffer ends in spare bytes
_IN_SLOT = 11  # the bytes of a string that its slot holds
_BATCH = 64  # strings whose slots are fetched together
_HALF = np.uint64(32)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << (8 * n)) - 1 for n in range(9)], dtype=np.uint64)


def padded_bytes(strings: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    """The strings' bytes end to end, padded for `WordIndex`, and their n + 1 uint32 offsets."""
    array = strings.cast(pa.large_string())
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if not len(array):
        return np.zeros(_PADDING, np.uint8), np.zeros(1, np.uint32)
    _, offset_buffer, data_buffer = array.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[array.offset : array.offset + len(array) + 1]
    data = np.frombuffer(data_buffer, np.uint8)[offsets[0] : offsets[-1]]
    return np.concatenate([data, np.zeros(_PADDING, np.uint8)]), (offsets - offsets[0]).astype(np.uint32)


class WordIndex:
    """Numbers strings from 0, in the order in which they are first added."""

    def __init__(self, words: pa.Array | pa.ChunkedArray | None = None) -> None:
        self._size = 0
        room = max(1 << 11, 0 if words is None else len(words))
        self._slots = np.zeros((1 << (2 * room - 1).bit_length(), 2), np.uint64)
        self._offsets = np.zeros(len(self._slots) // 2 + 1, np.uint32)
        self._pool = np.zeros(1 << 14, np.uint8)
        if words is not None:
            self.add(words)

    def __len__(self) -> int:
        return self._size

    @property
    def words(self) -> pa.Array:
        """The strings, by id."""
        offsets = self._offsets[: self._size + 1].astype(np.int64)
        return pa.LargeStringArray.from_buffers(self._size, pa.py_buffer(offsets), pa.py_buffer(self._pool))

    def add(self, words: pa.Array | pa.ChunkedArray) -> np.ndarray:
        """The int32 id of each word; a new word gets the next id."""
        data, offsets = padded_bytes(words)
        return self.add_spans(data, offsets[:-1], offsets[1:])

    def find(self, words: pa.Array | pa.ChunkedArray) -> np.ndarray:
        """The int32 id of each word, or `MISSING`."""
        data, offsets = padded_bytes(words)
        ids = np.empty(len(words), np.int32)
        self._probe(data, offsets[:-1], offsets[1:], ids, add=False)
        return ids

    def add_spans(self, data: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """As `add`, for the strings ``data[start:end]`` of a buffer from `padded_bytes`."""
        ids = np.empty(len(starts), np.int32)
        done = self._probe(data, starts, ends, ids, add=True)
        while done < len(starts):
            self._make_room(int(ends[done] - starts[done]))
            done += self._probe(data, starts[done:], ends[done:], ids[done:], add=True)
        return ids

    def _probe(
        self, data: np.ndarray, starts: np.ndarray, ends: np.ndarray, ids: np.ndarray, *, add: bool
    ) -> int:
        done, self._size = _probe(
            _octets(data), starts, ends, ids, add, self._slots, _octets(self._pool), self._offsets, self._size
        )
        return done

    def _make_room(self, length: int) -> None:
        needed = int(self._offsets[self._size]) + length + 2 * _PADDING
        if needed > len(self._pool):
            self._pool = np.pad(self._pool, (0, needed))
        if self._size == len(self._offsets) - 1:
            offsets, self._size = self._offsets, 0
            self._slots = np.zeros((2 * len(self._slots), 2), np.uint64)
            self._offsets = np.zeros(len(self._slots) // 2 + 1, np.uint32)
            ids = np.empty(len(offsets) - 1, np.int32)
            self._probe(self._pool.copy(), offsets[:-1], offsets[1:], ids, add=True)


def _octets(data: np.ndarray) -> np.ndarray:
    """A view whose element i is the eight bytes that start at byte i."""
    return np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))


@njit(cache=True)
def _probe(
    data: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    ids: np.ndarray,
    add: bool,
    slots: np.ndarray,
    pool: np.ndarray,
    offsets: np.ndarray,
    size: int,
) -> tuple[int, int]:
    """Linear probing. Returns the spans done, fewer than all if there is no room, and the new size.

    A slot holds a string's head, and then its tail above its id + 1, so that most words are recognised
    without a second memory access.
    """
    keys = np.empty((_BATCH, 3), np.uint64)
    last_slot = np.uint64(len(slots) - 1)
    for first in range(0, len(starts), _BATCH):
        batch_starts, batch_ends = starts[first : first + _BATCH], ends[first : first + _BATCH]
        _hash(data, batch_starts, batch_ends, slots, keys)
        for i in range(len(batch_starts)):
            start, length = np.int64(batch_starts[i]), int(np.int64(batch_ends[i] - batch_starts[i]))
            head, tail, slot = keys[i, 0], keys[i, 1], keys[i, 2]
            word = MISSING
            while word == MISSING and slots[slot, 1]:
                if (slots[slot, 0] == head) & (slots[slot, 1] >> _HALF == tail):
                    word = int(np.int64(np.uint32(slots[slot, 1]))) - 1
                    if length > _IN_SLOT:
                        stored = np.int64(offsets[word])
                        differs = offsets[word + 1] - stored != length
                        for at in range(_IN_SLOT, 0 if differs else length, 8):
                            mask = _LOW_BYTES[min(length - at, 8)]
                            differs |= (data[start + at] ^ pool[stored + at]) & mask != 0
                        word = MISSING if differs else word
                slot = (slot + np.uint64(1)) & last_slot
            if word == MISSING and add:
                used = np.int64(offsets[size])
                if size == len(offsets) - 1 or used + length >= len(pool):
                    return first + i, size
                for at in range(0, length, 8):
                    pool[used + at] = data[start + at]
                word = size
                size += 1
                offsets[size] = used + length
                slots[slot, 0], slots[slot, 1] = head, tail << _HALF | np.uint64(size)
            ids[first + i] = word
    return len(starts), size


@njit(inline="always")
def _hash(
    data: np.ndarray, starts: np.ndarray, ends: np.ndarray, slots: np.ndarray, keys: np.ndarray
) -> None:
    """Give each span its head (eight bytes), its tail (three more, and the length) and its first slot."""
    for i in range(len(starts)):
        length = int(np.int64(np.uint32(ends[i] - starts[i])))
        in_head, in_tail = min(length, 8), min(length, _IN_SLOT) - min(length, 8)
        head = data[starts[i]] & _LOW_BYTES[in_head]
        tail = (data[starts[i] + in_head] & _LOW_BYTES[in_tail]) << np.uint64(8) | np.uint64(min(length, 255))
        mixed = head * _MIX + tail
        if length > _IN_SLOT:
            for at in range(_IN_SLOT, length, 8):
                rest = data[starts[i] + at] & _LOW_BYTES[min(length - at, 8)]
                mixed = (mixed ^ (mixed >> np.uint64(29))) * _MIX + rest
        slot = (((mixed ^ (mixed >> _HALF)) * _MIX) >> _HALF) & np.uint64(len(slots) - 1)
        prefetch_row(slots, slot)
        keys[i, 0], keys[i, 1], keys[i, 2] = head, tail, slot
