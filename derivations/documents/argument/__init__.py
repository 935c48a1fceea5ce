"""A document as an argument: what each relation is for, what it may lean on, and when a failure is a slip."""
