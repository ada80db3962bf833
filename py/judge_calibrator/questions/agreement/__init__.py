"""Where is the judge wrong?"""
