"""The fifth stage: the names of attributes, and the labels of their values."""
