"""Running tasks, on Spark or in this process, and the job that publishes what they wrote."""
