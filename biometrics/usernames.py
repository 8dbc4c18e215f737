import unicodedata

MAX_LENGTH = 254  # The longest email address.


def normalize(username: str) -> str:
    """Give one spelling to names that differ only in case, outer spaces or Unicode form."""
    folded = unicodedata.normalize("NFKC", username).casefold()
    # Folding can undo composition.
    return unicodedata.normalize("NFKC", folded).strip()
