"""The language server: verdicts on an editor's unsaved text, as diagnostics, marks, hovers and actions."""
