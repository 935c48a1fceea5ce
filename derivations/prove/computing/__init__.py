"""Results for scripts, as terms that a textbook would print. Nothing here is trusted: the caller checks each one."""
