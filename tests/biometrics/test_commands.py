import json

import pytest
from django.core.management import CommandError, call_command

from biometrics import keys
from biometrics.models import AuditEvent, Client, User
from tests import pictures

pytestmark = pytest.mark.django_db


@pytest.fixture
def facegate(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "owner": pictures.OWNER,
        "again": pictures.OWNER_AGAIN,
        "stranger": pictures.STRANGER,
        "blank": pictures.blank(),
        "text": b"hello",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    def run(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out

    return run


def test_create_key_prints_the_key_alone_and_reuses_the_client(facegate):
    (first,) = facegate("create_key", "shop").splitlines()
    (second,) = facegate("create_key", "shop", "--scopes=audit", "--expires-in=7").splitlines()
    first, second = keys.find_key(first), keys.find_key(second)
    assert (first.scopes, first.expires_at) == (["enroll", "verify"], None)
    assert (second.scopes, second.client) == (["audit"], first.client)
    assert second.expires_at


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["shop", "--scopes=verify,admin"], "Choose scopes from"),
        (["shop", "--scopes="], "Choose scopes from"),
        (["my shop"], "letters"),
        (["shop", "--site-accounts", "--scopes=enroll"], "can't enroll"),
    ],
)
def test_a_refused_key_creates_nothing(facegate, arguments, message):
    with pytest.raises(CommandError, match=message):
        facegate("create_key", *arguments)
    assert not Client.objects.exists()


def test_a_client_never_turns_into_one_of_the_site_accounts(facegate):
    facegate("create_key", "shop")
    with pytest.raises(CommandError, match="users of its own"):
        facegate("create_key", "shop", "--site-accounts")


def test_revoke_key_takes_a_prefix_or_a_client(facegate):
    first, second = (facegate("create_key", "shop").strip() for _ in range(2))
    facegate("revoke_key", first[: keys.PREFIX_LENGTH])
    assert not keys.find_key(first) and keys.find_key(second)
    facegate("revoke_key", "--client=shop")
    assert not keys.find_key(second)


def test_check_prints_a_line_for_each_file_in_order(facegate, tmp_path):
    made = {"spoof": pictures.recapture, "dark": pictures.dark, "two": pictures.two_faces}
    for name, make in made.items():
        (tmp_path / name).write_bytes(make())
    expected = {
        "owner": "live",
        "spoof": "spoof",
        "blank": "no_face",
        "two": "multiple_faces",
        "dark": "low_quality",
        "text": "unreadable",
        "missing": "unreadable",
        ".": "unreadable",
    }
    lines = [json.loads(line) for line in facegate("check", *expected).splitlines()]
    assert [(line["file"], line["verdict"]) for line in lines] == list(expected.items())
    assert lines[0]["spoof_score"] < lines[1]["spoof_score"]
    assert lines[2]["spoof_score"] is None


def test_compare_answers_in_words_and_in_its_exit_status(facegate, capsys):
    assert facegate("compare", "owner", "again").startswith("same person")
    with pytest.raises(SystemExit, match="1"):
        facegate("compare", "owner", "stranger")
    assert capsys.readouterr().out.startswith("different people")
    with pytest.raises(CommandError, match="blank: ") as caught:
        facegate("compare", "owner", "blank")
    assert caught.value.returncode == 2


def test_the_demo_accepts_the_owner_and_refuses_the_other_two(facegate):
    output = facegate("demo")
    results = [line.split()[:2] for line in output.splitlines() if "spoof score" in line]
    assert results == [["accepted:", "match"], ["refused:", "no_match"], ["refused:", "spoof"]]
    assert "re-lit" in output


def test_the_demo_runs_before_the_first_start(site):
    result = site.run("demo")
    assert result.returncode == 0, result.stderr
    assert "accepted:" in result.stdout


def test_commands_that_grant_or_end_access_are_audited_without_their_secrets(facegate):
    User.objects.create_user("ada")
    key = facegate("create_key", "shop").strip()
    facegate("revoke_key", key)
    token = facegate("reset_user", "ada", "--erase-face").strip().rpartition("/")[2]
    events = AuditEvent.objects.order_by("pk")
    actions = ["create_key", "revoke_key", "reset_enrollment", "make_reset_link"]
    assert [event.action for event in events] == actions
    assert not any(text in str(list(events.values())) for text in (key, token, "'ada'"))
