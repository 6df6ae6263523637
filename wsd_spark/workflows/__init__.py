"""What users ask for, as plain functions. The commands and the Python API both call them."""
