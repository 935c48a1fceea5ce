"""Documents to steps: scanning, formulas, sentences and their meaning."""
