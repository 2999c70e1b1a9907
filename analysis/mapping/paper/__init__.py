"""The published method and its baseline, as the link-paths paper describes them."""
