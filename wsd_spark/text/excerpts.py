"""The text around an occurrence, for examples and concordances."""

_CHARACTERS_EACH_SIDE = 100


def surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands to the left and right of ``text[start:end]``, in whole words, within its context."""
    left = text[max(0, start - _CHARACTERS_EACH_SIDE - 1) : start].rpartition("\n")[2]
    right = text[end : end + _CHARACTERS_EACH_SIDE + 1].partition("\n")[0]
    if len(left) > _CHARACTERS_EACH_SIDE:
        left = "… " + left.partition(" ")[2]
    if len(right) > _CHARACTERS_EACH_SIDE:
        right = right.rpartition(" ")[0] + " …"
    return left, right
