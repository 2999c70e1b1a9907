"""From the evidence to factors, and from their sums to matches."""
