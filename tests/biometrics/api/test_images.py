"""Files as people really send them."""

import base64
import tempfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from biometrics.api.problems import MAX_REQUEST_BYTES
from biometrics.models import Attempt, Lockout
from ml.portraits import COLLINS
from tests import pictures
from tests.fixtures.api import problem
from tests.pictures import OWNER, OWNER_AGAIN

pytestmark = pytest.mark.usefixtures("ada")


def assert_no_failure_counted():
    assert not Lockout.objects.exclude(failures=0, open_tries={}).exists()


@pytest.mark.parametrize("name", pictures.FORMATS)
def test_every_format_and_orientation_is_accepted_like_the_jpeg(api, name):
    assert api.reason("ada", pictures.FORMATS[name]()) == "match"


@pytest.mark.parametrize(
    ("filename", "content_type"), [("photo", ""), ("photo.png", "text/plain"), ("blob", "a/b")]
)
def test_a_file_is_judged_by_its_content(api, filename, content_type):
    image = SimpleUploadedFile(filename, OWNER_AGAIN, content_type)
    assert api.post("/api/v1/verify", {"username": "ada", "image": image}).json()["accepted"]


@pytest.mark.parametrize(
    "encode",
    [
        base64.b64encode,
        base64.urlsafe_b64encode,
        lambda data: b"data:image/jpeg;base64," + base64.b64encode(data),
        lambda data: base64.encodebytes(data).replace(b"\n", b"\r\n"),
        lambda data: base64.b64encode(data + bytes(4 - len(data) % 3)).rstrip(b"="),
        lambda data: base64.b64encode(data + bytes(4 << 20)),
    ],
    ids=["bare", "url-safe", "data-uri", "wrapped", "unpadded", "4-megabytes"],
)
def test_every_kind_of_base64_is_accepted_like_the_upload(api, encode):
    body = {"username": "ada", "images": [encode(OWNER_AGAIN).decode()]}
    assert api.post_json("verify", body).json()["accepted"]


@pytest.mark.parametrize("text", [str(COLLINS), "/photos/ada1", "https://photos.invalid/ada.jpg"])
def test_a_path_or_url_is_neither_opened_nor_echoed(api, text):
    for response in (
        api.post_json("verify", {"username": "ada", "images": [text]}),
        api.post("/api/v1/verify", {"username": "ada", "image": text}),
    ):
        assert problem(response)[0] == 400
        assert text not in response.text


@pytest.mark.parametrize(
    "body",
    ["", "{", "[]", "null", "[" * 100_000, b"\xff\xfe\xfd", {"username": {}, "images": [1, None]}],
    ids=lambda body: repr(body)[:12],
)
def test_a_malformed_body_is_a_400(api, body):
    assert problem(api.post_json("verify", body)) == (400, "invalid_request")


@pytest.mark.parametrize(
    ("make", "status", "code", "words"),
    [
        (lambda: b"", 400, "empty_image", "empty"),
        (lambda: OWNER[: len(OWNER) // 2], 400, "truncated_image", "cut off"),
        (lambda: b"%PDF-1.7 and so on", 400, "not_an_image", "JPEG"),
        (lambda: OWNER + bytes(20 << 20), 413, "image_too_large", "20 MB"),
        (lambda: pictures.claiming(9000, 8000), 413, "image_too_large", "64 megapixels"),
        (lambda: pictures.claiming(10**5, 10**5), 413, "image_too_large", "64 megapixels"),
    ],
)
def test_a_bad_file_is_named_and_costs_no_try(api, make, status, code, words):
    file = make()
    for response in (api.verify("ada", file), api.verify("nobody", file), api.enroll("eve", file)):
        assert problem(response) == (status, code)
        assert words in response.json()["detail"]
    assert_no_failure_counted()
    assert Attempt.objects.count() == 1


def test_a_request_that_claims_too_much_is_refused_unread(api):
    response = api.verify("ada", OWNER, CONTENT_LENGTH=str(MAX_REQUEST_BYTES + 1))
    assert problem(response) == (413, "request_too_large")


def test_a_large_upload_never_reaches_a_temporary_file(api, monkeypatch, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = missing = str(tmp_path / "missing")
    monkeypatch.setattr(tempfile, "tempdir", missing)
    assert api.reason("ada", OWNER + bytes(8 << 20)) == "match"


@pytest.mark.parametrize("name", ["filling_the_frame", "tilted"])
def test_a_close_or_tilted_face_is_found(api, name):
    assert api.reason("ada", getattr(pictures, name)()) == "match"


def test_a_small_bystander_is_ignored(api):
    assert api.reason("ada", pictures.with_bystander()) == "match"


def test_a_greyscale_frame_gets_a_decision_or_its_cause(api):
    answer = api.verify("ada", pictures.greyscale()).json()
    assert answer["accepted"] or answer["advice"]


@pytest.mark.parametrize(
    ("name", "reason", "advice"),
    [
        ("blank", "no_face", "face"),
        ("two_faces", "multiple_faces", "one person"),
        ("dark", "low_quality", "light"),
        ("blurred", "low_quality", "blur"),
        ("tiny", "low_quality", "closer"),
    ],
)
def test_an_unusable_picture_gets_advice_and_costs_no_try(api, name, reason, advice):
    answer = api.verify("ada", getattr(pictures, name)()).json()
    assert (answer["accepted"], answer["reason"]) == (False, reason)
    assert advice in answer["advice"]
    assert_no_failure_counted()
