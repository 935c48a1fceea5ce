"""From facts to entities: what each name is, settled once for all the claims that share those facts."""
