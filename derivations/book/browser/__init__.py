"""The page of the site that checks a text in the reader's browser, by this package under Pyodide."""
