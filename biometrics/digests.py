import hashlib


def digest(secret: str) -> str:
    """What is stored in place of a random secret. Being random, it needs no slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
