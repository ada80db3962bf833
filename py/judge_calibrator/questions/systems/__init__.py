"""Which system is better?"""
