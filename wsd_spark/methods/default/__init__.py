"""The default method: usages from the graph of neighbouring contexts, merged into senses.

Memory is 1.2 kB for each word with a vector, and 6 kB for each context of the word at hand.
"""
