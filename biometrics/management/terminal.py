def printable(text: str) -> str:
    """Quote a name that holds line breaks or control codes, so that it can't forge output."""
    return text if text.isprintable() else ascii(text)
