"""A folder for each question. Each finding is computed in one place and worded in another."""
