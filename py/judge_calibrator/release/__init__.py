"""Saved records, the history that they make, and the gate on a release."""
