"""The ways in which files may be meant, from their names, their headings and their values."""
