"""Is the judge biased? One module for each check."""
