"""Results as text and files. Nothing is decided here."""
