import itertools
from collections import Counter

import numpy as np
import pytest

from ml.matching.evaluation import evaluate
from ml.matching.groups import BadGroups, read_groups
from ml.matching.people import Person
from ml.matching.scoring import Scorer
from tests.fixtures.matching import made_up_people


@pytest.mark.parametrize(("case", "enrolled"), [("single", 1), ("three_photos", 3)])
def test_the_rates_are_those_of_the_served_comparison(matcher, case, enrolled):
    people = made_up_people(5, 4, alike=0.7)
    threshold = 0.55
    matches = {True: [], False: []}
    for one, other in itertools.product(people, repeat=2):
        for chosen, probe in itertools.product(
            itertools.combinations(range(4), enrolled), range(4)
        ):
            if one is not other or probe not in chosen:
                template = matcher.template(one.embeddings[list(chosen)])
                distance = matcher.distance(template, other.embeddings[[probe]])
                matches[one is other].append(distance <= threshold)
    errors = getattr(evaluate(matcher.calibration.scorer, threshold, people), case)
    assert 0 < errors.fmr == pytest.approx(np.mean(matches[False]))
    assert errors.fnmr == pytest.approx(1 - np.mean(matches[True]))
    assert errors.fmr_interval.low <= errors.fmr <= errors.fmr_interval.high


def test_end_to_end_refusals_add_the_photos_that_never_reach_the_matcher():
    photos = np.zeros((3, 128), np.float32)
    person = Person("ada", photos, np.array([True, True, False]), Counter(no_face=1))
    report = evaluate(Scorer(angular=False), 0.5, [person])
    assert (report.photos, report.no_face) == (4, 1)
    assert (report.single.fnmr, report.single.genuine_trials, report.single.fmr) == (0, 3, None)
    # Two photos can enroll. Each is tried with the other three, and only one of those passes.
    assert (report.single.end_to_end_refusals, report.single.end_to_end_trials) == (4 / 6, 6)
    assert report.three_photos.fnmr is None


@pytest.fixture
def groups_of(tmp_path):
    def read(content):
        (tmp_path / "groups.csv").write_bytes(content)
        return read_groups(tmp_path / "groups.csv", ["007", "Zoe\u0308", "bo"])

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,site\n007,north\nZoë,north\n",
        "\ufeffid;site\r\n7;north\r\n\r\n zoë ; North \r\nbo;\r\n",
        'Our staff,\nAbout,\n\nsite,id\n"north",007\nnorth,Zoë\nnorth,Zoë\nsouth,left last year\n',
        "id\tsite\t\n007\tnorth\t\nZoë\tnorth\n",
    ],
)
def test_groups_are_read_as_spreadsheets_save_them(groups_of, text):
    expected = {"site": {"north": ["007", "Zoe\u0308"], "(not given)": ["bo"]}}
    assert groups_of(text.encode()) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "No column"),
        (b"id,site\nnobody,north\n", "No column"),
        (b"007,north\nbo,south\n", "needs a header"),
        (b"id,site\nbo,north\nbo,south\n", "row 3: bo is listed twice"),
        (b"id,site,site\nbo,a,b\n", "two columns named site"),
        ("id,site\nZoë,north\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_a_groups_file_that_is_in_doubt_is_refused_with_the_cause(groups_of, content, message):
    with pytest.raises(BadGroups, match=message):
        groups_of(content)
