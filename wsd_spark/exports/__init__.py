"""The formats of other tools: dictionary editors, corpus managers and libraries of word vectors."""
