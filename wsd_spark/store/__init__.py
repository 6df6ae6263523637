"""The store: tables, manifests, publishing and resuming."""
