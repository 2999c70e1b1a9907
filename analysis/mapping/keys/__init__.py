"""Exact keys: ISBNs, SKUs, email addresses and the like, in a table and on a page."""
