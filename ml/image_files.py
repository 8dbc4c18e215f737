"""Image files on disk."""

from collections.abc import Iterator
from pathlib import Path

from ml.arrays import Image
from ml.decode import MAX_BYTES, BadImage, decode

_CLUTTER = {"__macosx", "@eadir", "desktop.ini", "thumbs.db"}


def read_bytes(path: str | Path) -> bytes:
    """Read no more than it takes for `decode` to see that a file is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadImage("unreadable", f"{error.strerror}.") from error


def read_image(path: str | Path) -> Image:
    return decode(read_bytes(path))


def entries(folder: Path) -> list[Path]:
    """Without what operating systems leave in folders."""
    return sorted(
        each
        for each in folder.iterdir()
        if not each.name.startswith(".") and each.name.lower() not in _CLUTTER
    )


def files_under(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Follows links, except those that lead back to a folder `above`."""
    above |= {folder.resolve()}
    for each in entries(folder):
        if each.is_file():
            yield each
        elif each.is_dir() and each.resolve() not in above:
            yield from files_under(each, above)
