"""Searches the stored tokens, and knows where in the documents each of them lies."""
