"""How many labels an answer will take, and what they will cost."""
