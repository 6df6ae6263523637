"""The report: a page that opens from disk, and scripts that bring it each word's data when asked."""
