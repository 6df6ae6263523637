"""Senses from a masked language model, and a fast tagger taught by them. See docs/methods/encoder.md.

Only `network` and `int8` import torch; they are imported on first use. A process holds one model.
"""
