"""PCNMA (Gaur and Jain, after Van de Cruys and Apidianaki 2011): one sense inventory for all words."""
