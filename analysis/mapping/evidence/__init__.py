"""What the site says of each page: the texts that may name it, and the facts that it states."""
