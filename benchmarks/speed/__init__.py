"""Speed and memory beside peers, on the same cores in the same run. See docs/benchmarks.md."""
