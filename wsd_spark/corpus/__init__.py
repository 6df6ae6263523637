"""From files to documents: formats, inputs, resent stories and the ledger of files."""
