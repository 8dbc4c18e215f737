from pathlib import Path

from ml.arrays import Image
from ml.decode import MAX_BYTES, BadImage, decode


def read_bytes(path: str | Path) -> bytes:
    """Read no more than it takes for `decode` to see that a file is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadImage("unreadable", f"{error.strerror}.") from error


def read_image(path: str | Path) -> Image:
    return decode(read_bytes(path))
