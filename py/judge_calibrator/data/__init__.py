"""Tables and column roles in, typed arrays out, with an account of every row."""
