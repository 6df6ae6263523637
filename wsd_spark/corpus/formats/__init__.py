"""One module for each value of ``--format``, which `Format` in settings/reading.py lists.

Each has ``recognises(stream) -> bool``, which looks at the head of a file, and
``read(stream) -> Iterator[Document]``.
"""
