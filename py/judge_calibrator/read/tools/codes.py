"""By tool, its own codes for verdicts, and the words that they are read as."""

IN_WORDS = {
    "Inspect AI": {"C": "correct", "I": "incorrect", "P": "partial", "N": "incorrect"},
    "promptfoo": {
        f"{thumbs}{way}": word
        for thumbs in ("", "thumbs ", "thumbs_", "thumbs-", "thumbs")
        for way, word in (("up", "pass"), ("down", "fail"))
    },
}
