import pytest
from django.core.management import CommandError, call_command

from antispoof.models import Picture
from tests import pictures

pytestmark = pytest.mark.django_db


@pytest.fixture
def folder(tmp_path):
    files = {
        "live/a.jpg": pictures.OWNER,
        "live/b.jpg": pictures.STRANGER,
        "live/wall.jpg": pictures.blank(),
        "live/broken.jpg": b"hello",
        "spoof/screen/a.jpg": pictures.recapture(),
    }
    for name, content in files.items():
        path = tmp_path / "desk" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "desk"


def test_a_folder_is_imported_and_what_is_left_out_is_counted(folder, capsys):
    call_command("import_samples", folder)
    output = capsys.readouterr()
    assert "Added 2 live and 1 spoof.\nLeft out as no_face: 1" in output.out
    assert "13 more live pictures" in output.out
    assert f"unreadable: {folder / 'live/broken.jpg'}" in output.err
    assert set(Picture.objects.values_list("label", "attack", "group", "expires_at")) == {
        ("live", "", "import:desk/live", None),
        ("spoof", "screen", "import:desk/spoof/screen", None),
    }


def test_importing_again_corrects_labels_and_groups_and_adds_nothing(folder):
    call_command("import_samples", folder)
    (folder / "live/b.jpg").rename(folder / "spoof/screen/b.jpg")
    call_command("import_samples", folder, "--frames-per-recording=1")
    rows = Picture.objects.values_list("label", "group")
    assert sorted(label for label, _ in rows) == ["live", "spoof", "spoof"]
    assert len({group for _, group in rows}) == 3


def test_a_folder_without_labels_is_refused(tmp_path):
    with pytest.raises(CommandError, match="named live or spoof"):
        call_command("import_samples", tmp_path)
    with pytest.raises(CommandError, match="missing"):
        call_command("import_samples", tmp_path / "missing")
