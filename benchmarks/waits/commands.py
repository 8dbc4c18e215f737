"""The commands that work through a folder or the whole database, each with its start-up."""

from benchmarks.installations import seconds_to_run

PHOTOS_PER_PERSON = 4


def measure(site, data, files):
    """The commands that take people get a tenth as many of those as the others get files."""
    frames, people = site.folder / "frames", site.folder / "people"
    photos = _link_frames(data, frames, files)
    _link_people(data, people, max(files // 10, 2))
    commands = {
        "check": photos,
        "enroll_folder": [people, "--client", "shop"],
        "evaluate_gate": [frames],
        "evaluate_matching": [people],
        "import_samples": [frames],
        "rotate_keys": [],
        "backup": [site.folder / "backup.zip"],
    }
    # enroll_folder exits with 1 if the gate refuses anyone.
    return {
        f"`{name}`": [
            seconds_to_run(site, name, *arguments, exits=(0, int(name == "enroll_folder")))
        ]
        for name, arguments in commands.items()
    }


def _link_frames(data, folder, count):
    """Live and spoof frames, taken evenly from all the sites."""
    frames = sorted(data.glob("spoof/*/site-*/**/*.jpg"))
    chosen = (frames[index * len(frames) // count] for index in range(count))
    return [_link(frame, folder.joinpath(*frame.relative_to(data).parts[2:])) for frame in chosen]


def _link_people(data, folder, count):
    """Neighbouring live frames of one site stand for one person's photos."""
    sittings = [sorted(live.glob("*.jpg")) for live in sorted(data.glob("spoof/*/site-*/live"))]
    people = [
        frames[start : start + PHOTOS_PER_PERSON]
        for frames in sittings
        for start in range(0, len(frames) - PHOTOS_PER_PERSON + 1, PHOTOS_PER_PERSON)
    ]
    for number in range(count):
        for photo in people[number * len(people) // count]:
            _link(photo, folder / f"person-{number}" / photo.name)


def _link(target, link):
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target)
    return link
