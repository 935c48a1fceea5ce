"""Checks files: tries each reading, carries context from step to step, makes edits of fixes, and runs workers."""
