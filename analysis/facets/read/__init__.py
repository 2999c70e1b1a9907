"""The first stage: what one page, or one JSON reply, says when it is read alone."""
