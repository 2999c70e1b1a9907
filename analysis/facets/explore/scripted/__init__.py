"""Explore a shop that a script drives: discover with a browser, and harvest without it."""
