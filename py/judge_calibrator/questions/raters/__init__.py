"""How far do the raters agree, and is the judge as good as one of them?"""
