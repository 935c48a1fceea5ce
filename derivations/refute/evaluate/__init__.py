"""The value of every term, and the truth of every statement, on an instance."""
