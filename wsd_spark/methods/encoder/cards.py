"""Shares a machine's GPUs among the processes that each want a copy of the model.

A card has as many seats as copies fit on it. A seat is a lock on a file, which ends with its process.
"""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock


class Card(NamedTuple):
    name: str  # the same in every process, whichever cards that sees
    memory: int
    free_memory: Callable[[], int]  # to ask costs some of it


class Seat(NamedTuple):
    card: int
    lock: BaseFileLock  # held for as long as the seat is kept


def take_seat(cards: Sequence[Card], need: int) -> Seat | None:
    """On the card with the fewest copies, of those with ``need`` bytes to spare; None if there is none."""
    seats = sorted(
        (place, number) for number, card in enumerate(cards) for place in range(card.memory // need)
    )
    full = set()
    for place, number in seats:
        if number in full:
            continue
        path = Path(tempfile.gettempdir(), f"wsd-spark-gpu-{cards[number].name}-{place}")
        lock = FileLock(path, mode=0o666, thread_local=False)
        with suppress(OSError):  # the seat is taken, perhaps by another user
            lock.acquire(blocking=False)
            if cards[number].free_memory() >= need:
                return Seat(number, lock)
            full.add(number)  # other programs use it too
            lock.release()
    return None
