"""From syntax to drafts: terms in which the shapes of undeclared names are still open."""
