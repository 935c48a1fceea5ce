"""Named functions, integrals, series and limits."""
