"""Values that are worked out once and saved, so that each worker maps only what it reads."""
