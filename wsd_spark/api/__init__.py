"""The Python API. Its public names are those of ``wsd_spark.__all__``."""
