"""The second stage: what the pages seen so far suggest about the whole site."""
