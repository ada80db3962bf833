"""Which judge is best, and at what cost?"""
