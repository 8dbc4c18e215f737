"""Reads a CSV that says which groups each person belongs to."""

import csv
import io
import unicodedata
from collections.abc import Collection
from pathlib import Path

UNLISTED = "(not given)"

Groups = dict[str, dict[str, list[str]]]  # Column, then value, then people.


class BadGroups(ValueError):
    pass


def read_groups(path: Path, people: Collection[str]) -> Groups:
    """The column that names the most of `people` is the key. Every other one is a grouping."""
    names = {_key(name): name for name in people}
    if len(names) < len(people):
        raise BadGroups("Two subfolders' names differ only in case, spaces or leading zeros.")
    rows, key = _table(path, names)
    first = next(number for number, row in rows.items() if _key(row[key]) in names)
    # A title above the header fills fewer cells than the header does.
    above = (row for number, row in rows.items() if number < first)
    header = max(above, key=lambda row: sum(map(bool, row)), default=[])
    if not any(title for column, title in enumerate(header) if column != key):
        raise BadGroups(f"{path} needs a header row, such as person,group, above row {first}.")
    described: dict[str, list[str]] = {}
    for number, row in rows.items():
        name = names.get(_key(row[key]))
        if name and described.setdefault(name, row) != row:
            raise BadGroups(f"{path}, row {number}: {name} is listed twice, differently.")
    groups: Groups = {}
    for column, title in enumerate(header):
        if not title or column == key:
            continue
        if title in groups:
            raise BadGroups(f"{path} has two columns named {title}.")
        groups[title] = {}
        spellings: dict[str, str] = {}
        for name in people:
            value = described[name][column] if name in described else ""
            value = spellings.setdefault(_key(value), value or UNLISTED)
            groups[title].setdefault(value, []).append(name)
    return groups


def _table(path: Path, names: Collection[str]) -> tuple[dict[int, list[str]], int]:
    """The rows by number, and the key column, under the separator that finds the most people."""
    try:
        text = path.read_text("utf-8-sig")
        tables = [_rows(text, separator) for separator in ",;\t|"]
    except OSError as error:
        raise BadGroups(f"Can't read {path}: {error.strerror}.") from error
    except (UnicodeError, csv.Error) as error:
        raise BadGroups(f'{path} is not CSV in UTF-8. Save it as "CSV UTF-8".') from error
    choices = [
        (len({_key(cell) for cell in cells if _key(cell) in names}), rows, column)
        for rows in tables
        for column, cells in enumerate(zip(*rows.values(), strict=True))
    ]
    found, rows, column = max(choices, key=lambda choice: choice[0], default=(0, {}, 0))
    if not found:
        raise BadGroups(f"No column of {path} holds the names of the subfolders.")
    return rows, column


def _rows(text: str, separator: str) -> dict[int, list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = {number: [cell.strip() for cell in row] for number, row in enumerate(reader, 1)}
    width = max(map(len, rows.values()), default=0)
    return {number: row + [""] * (width - len(row)) for number, row in rows.items()}


def _key(cell: str) -> str:
    """A spreadsheet saves 007 as 7, and macOS spells accents its own way."""
    text = unicodedata.normalize("NFKC", cell).strip().casefold()
    return text.lstrip("0") or "0" if text.isdecimal() else text
