"""Senses that users teach by example, or split: fitting them, and retagging their words."""
