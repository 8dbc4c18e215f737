import re

from tests.fixtures.site import ROOT


def test_each_threat_names_a_test_that_exists():
    page = (ROOT / "docs/threat-model.md").read_text()
    sources = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    assert set(re.findall(r"`(test_\w+)`", page)) <= set(re.findall(r"def (test_\w+)", sources))
    threats = re.findall(r"^\| (?!\*\*|Someone).*", page, re.MULTILINE)
    assert threats and all("`test_" in threat for threat in threats)
