"""Where is the rate lowest, and the judge weakest?"""
