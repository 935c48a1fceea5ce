"""From drafts to finished terms, by finding the shapes under which everything fits."""
