"""The fourth stage: which items have which value, and how surely, from sets and counts alone."""
