"""The Spark stages: which kernel runs over which partitions."""
