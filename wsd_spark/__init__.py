"""Count word pairs, induce word senses from raw text and tag every occurrence, on Spark."""
