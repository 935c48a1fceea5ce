"""HTML that needs no script and no network."""
