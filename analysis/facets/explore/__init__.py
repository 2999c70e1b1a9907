"""The third stage: which pages to ask for next, and what each listing was seen to hold."""
