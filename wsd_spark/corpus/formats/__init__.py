"""One module for each value of ``--format``. Each has ``read(stream) -> Iterator[Document]``."""
