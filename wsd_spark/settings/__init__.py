"""What users can set. These modules import nothing heavy, so that ``--help`` is quick."""
