"""Context vectors, clustering and labels."""
