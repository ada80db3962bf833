"""What is the true rate?"""
