"""What a revision of the judge fixed, broke and left wrong."""
