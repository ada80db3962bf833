"""The labels that the judge may be tuned on, and the examples that come from them."""
