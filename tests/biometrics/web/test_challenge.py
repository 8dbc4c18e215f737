import threading
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from biometrics import challenges, engine, erasure, pictures
from biometrics.attempts import Origin
from biometrics.models import Attempt, Challenge, Client, Lockout, User
from biometrics.web import capture, wording
from ml.liveness.state import State
from ml.portraits import COLLINS
from tests import pictures as photos
from tests.actors import FlatPhoto, Recording, ScriptedGate, Sitter, Splice, Video, jpeg
from tests.fixtures.visitor import (
    ENROLL,
    FACE,
    Key,
    Play,
    Visitor,
    enrolled,
    head,
    in_parallel,
    said,
    stranger,
)

REFUSED = (403, "refused")
GONE = (410, "expired")


def face_failures():
    return sum(Lockout.objects.filter(factor="face").values_list("failures", flat=True))


def last_reason():
    return Attempt.objects.first().reason


def run_out_of_time():
    Challenge.objects.update(expires_at=timezone.now())


def score_every_frame(monkeypatch, score):
    gate = ScriptedGate([score])
    gate.version = "scripted"
    scripted = replace(engine.pipeline(), gate=gate)
    monkeypatch.setattr(engine, "pipeline", lambda: scripted)


@pytest.fixture
def waiting(visitor, member):
    """A browser that has given ada's password."""
    visitor.give_password()
    return visitor


def test_the_owner_passes_and_is_told_nothing_but_guidance(waiting):
    play = Play(waiting, FACE)
    left = Challenge.objects.get().expires_at - timezone.now()
    assert timedelta(0) < left <= timedelta(seconds=60)
    assert play.finish().json() == {"next": "/account/"}
    assert {key for answer in play.answers[:-1] for key in answer} == {
        "guidance",
        "message",
        "progress",
    }
    attempt = Attempt.objects.get()
    assert (attempt.reason, attempt.source) == ("match", "browser")
    assert attempt.distance < attempt.distance_threshold and attempt.model_version
    assert not Challenge.objects.exists()


@pytest.mark.parametrize(
    ("actor", "reasons"),
    [
        (stranger, {"no_match"}),
        (lambda: FlatPhoto(COLLINS), {"no_turn", "flat_motion", "wrong_turn"}),
        (lambda: Splice(stranger(), head()), {"face_changed", "flat_motion"}),
        (lambda: Recording([head().film(a) for a in [0] * 8 + [-20, -30]]), {"wrong_turn"}),
        (lambda: Recording([head().film(0)]), {"no_turn"}),
    ],
    ids=["another head", "a photo", "a spliced photo", "a recording", "a still"],
)
def test_an_impostor_with_the_password_is_refused_and_counted(waiting, actor, reasons):
    assert said(waiting.play(actor=actor())) == REFUSED
    assert last_reason() in reasons
    assert face_failures() == 1
    assert not waiting.signed_in
    assert not Challenge.objects.exists()


def test_a_real_video_signs_in_and_its_replay_on_a_screen_does_not(data, visitor):
    live = Video(data / "videos/live-head-turns.mp4", left=52, right=214)
    enrolled("ada", live)
    visitor.give_password()
    replay = Video(data / "videos/screen-replay-head-turns.mp4", left=128, right=292)
    assert said(visitor.play(actor=replay)) == REFUSED
    assert not visitor.signed_in
    assert said(visitor.play(actor=live)) == (200, None)


def test_real_impostors_are_refused(data, visitor):
    def sitter(person, series=2):
        return Sitter(data / f"head-turns/person-{person:02d}/series-{series}")

    enrolled("ada", sitter(1, series=1))
    visitor.give_password()
    assert said(visitor.play(actor=sitter(3))) == REFUSED
    assert last_reason() == "no_match"
    assert said(visitor.play(actor=Splice(sitter(3), sitter(1)))) == REFUSED
    assert not visitor.signed_in


def test_a_fake_and_a_stranger_get_the_same_answers_as_the_owner_until_the_end(
    waiting, monkeypatch
):
    mismatch = waiting.play(actor=stranger()).json()
    score_every_frame(monkeypatch, 1.0)
    fake = Play(waiting, FACE)
    assert fake.finish().json() == mismatch == {"error": "refused", "message": wording.REFUSED}
    assert last_reason() == "spoof"
    score_every_frame(monkeypatch, 0.0)
    owner = Play(waiting, FACE)
    assert owner.finish().status_code == 200

    def prompts(play):
        return [*dict.fromkeys((a["guidance"], a["progress"]) for a in play.answers[:-1])]

    assert prompts(fake) == prompts(owner)


def test_a_finished_challenge_cannot_be_used_again(waiting):
    refused = Play(waiting, FACE, stranger())
    refused.finish()
    assert said(refused.send()) == said(refused.send(index=0)) == GONE

    passed = Play(waiting, FACE)
    passed.finish()
    waiting.sign_out().give_password()
    assert said(passed.send()) == GONE
    assert not waiting.signed_in


def test_an_expired_challenge_is_refused_and_erased(waiting):
    play = Play(waiting, FACE).until("turn_left")
    run_out_of_time()
    assert said(play.send()) == GONE
    assert not Challenge.objects.exists()
    assert (last_reason(), face_failures()) == ("abandoned", 1)


def test_a_challenge_is_only_for_its_own_user_browser_and_purpose(waiting):
    enrolled("grace", stranger())
    play = Play(waiting, FACE).until("turn_left")
    for username in ("grace", "ada"):
        play.visitor = Visitor()
        play.visitor.give_password(username)
        assert said(play.send()) == GONE
    play.visitor = waiting
    waiting.give_password("grace")
    assert said(play.send()) == GONE

    # Any live face passes an enrollment, so one must never complete a sign-in.
    User.objects.create_user("mallory", "mallory's password")
    mallory = Visitor()
    mallory.give_password("mallory", "mallory's password")
    enrollment = Play(mallory, ENROLL, stranger(), consent="on")
    mallory.give_password("ada")
    enrollment.url = FACE
    assert said(enrollment.send()) == GONE


def test_a_frame_cannot_be_replayed_or_skipped(waiting):
    play = Play(waiting, FACE)
    play.send()
    assert said(play.send(index=0)) == said(play.send(index=2)) == (409, "out_of_turn")
    assert Challenge.objects.get().frames == 1


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("moment", ["first", "reserving the try", "last"])
def test_of_parallel_frames_only_one_counts(waiting, monkeypatch, moment):
    play = Play(waiting, FACE)

    def course():
        return State.from_bytes(Challenge.objects.get().unseal()).course

    turns = {"reserving the try": 0, "last": 3}.get(moment)
    while turns is not None and (course().phase, course().turns) != ("hold", turns):
        play.send()

    # All have read the same state before any goes on.
    frame, barrier, admit = jpeg(head().frame()), threading.Barrier(4), challenges._admit
    monkeypatch.setattr(challenges, "_admit", lambda *given: (admit(*given), barrier.wait(60))[0])

    def send(_):
        twin = Visitor()
        twin.cookies.load({name: cookie.value for name, cookie in waiting.cookies.items()})
        return twin.put(f"{FACE}?challenge={play.id}&frame={play.index}", frame).status_code

    assert in_parallel(send, 4) == [200] + [410 if moment == "last" else 409] * 3
    assert Attempt.objects.count() == (moment == "last")
    assert len(Lockout.objects.get(factor="face").open_tries) == (moment == "reserving the try")


@pytest.mark.parametrize("way", ["stop", "restart", "time"])
def test_leaving_after_the_first_gated_frame_is_a_failure(waiting, way):
    def leave():
        if way == "stop":
            waiting.delete(FACE)
        elif way == "restart":
            Play(waiting, FACE)
        else:
            run_out_of_time()
            challenges.expire()

    early = Play(waiting, FACE)
    early.send()
    leave()
    assert (face_failures(), Attempt.objects.count()) == (0, 0)
    late = Play(waiting, FACE).until("turn_left")
    leave()
    assert (face_failures(), last_reason()) == (1, "abandoned")
    assert not Challenge.objects.filter(pk__in=[early.id, late.id]).exists()


def test_a_broken_frame_is_refused_and_gives_no_try_back(waiting):
    play = Play(waiting, FACE).until("turn_left")
    assert said(play.send(b"not a picture")) == (400, "bad_frame")
    assert said(play.send(bytes(capture.MAX_FRAME_BYTES + 1))) == (413, "bad_frame")
    assert said(waiting.put(f"{FACE}?challenge=x&frame=-1")) == (400, "bad_frame")
    assert len(Lockout.objects.get(factor="face").open_tries) == 1
    play.send()
    assert play.finish().status_code == 200


def test_five_failures_lock_the_face_even_for_a_challenge_that_was_already_open(waiting):
    other = Visitor()
    other.give_password()
    open_early = Play(other, FACE)
    for _ in range(5):
        Play(waiting, FACE).until("turn_left")
    response = Play(waiting, FACE).response
    assert said(response) == said(open_early.finish()) == (429, "locked_out")
    assert 0 < int(response["Retry-After"]) <= 30
    assert not Challenge.objects.exists()


@pytest.mark.parametrize(
    ("photo", "guidance"),
    [(photos.blank, "show_face"), (lambda: jpeg(head().frame() // 12), "more_light")],
)
def test_a_poor_picture_gets_guidance_and_costs_no_try(waiting, photo, guidance):
    assert Play(waiting, FACE).send(photo()).json()["guidance"] == guidance
    assert Lockout.objects.get(factor="face").open_tries == {}


def test_every_guidance_has_words():
    assert set(wording.GUIDANCE) == set(challenges.Guidance)


@pytest.mark.parametrize("key", [None, Key()], ids=["missing", "wrong"])
def test_the_face_without_the_browsers_signature_is_refused(remembered, key):
    remembered.pick_device()
    play = Play(remembered, FACE, key=key)
    assert said(play.finish()) == (403, "bad_signature")
    assert (last_reason(), face_failures()) == ("bad_signature", 0)
    assert not remembered.signed_in


def test_a_signature_is_good_for_one_frame_of_one_challenge(remembered, monkeypatch):
    remembered.pick_device()
    play = Play(remembered, FACE, key=remembered.key)
    frame = jpeg(head().frame())
    signature = remembered.key.sign(f"{play.id}:0:".encode() + frame)
    monkeypatch.setattr(remembered.key, "sign", lambda message: signature)
    assert play.send(frame).status_code == 200
    assert said(play.send(frame)) == (403, "bad_signature")
    assert said(Play(remembered, FACE, key=remembered.key).send(frame)) == (403, "bad_signature")


@pytest.mark.django_db(transaction=True)
def test_the_state_is_encrypted_and_leaves_no_trace_after_an_erasure(waiting, member):
    play = Play(waiting, FACE).until("turn_right")
    challenge = Challenge.objects.get()
    ciphertext = bytes(challenge.ciphertext)
    assert b"frontal" in challenge.unseal() and b"frontal" not in ciphertext
    erasure.erase_face(member)
    assert not Challenge.objects.exists()
    assert said(play.send()) == GONE
    if connection.vendor == "sqlite":
        assert ciphertext[100:140] not in Path(connection.settings_dict["NAME"]).read_bytes()


def test_a_gated_frame_is_kept_only_with_the_separate_consent(waiting, member):
    waiting.play(actor=stranger())
    assert not member.pictures.exists()
    pictures.allow(member, "Yes.")
    waiting.play()
    assert member.pictures.get().attempt_id == Attempt.objects.first().pk


def test_a_clients_new_user_can_enroll_and_verify_with_no_site_session(db, steady_challenges):
    origin = Origin("client:1", Client.objects.create(name="shop"))

    def play(challenge):
        actor, answer = head(), None
        for index in range(100):
            frame = challenges.Frame(index, jpeg(actor.frame(answer and answer.guidance)))
            if (answer := challenges.advance(challenge, "secret", frame)).attempt:
                return answer.attempt

    user = play(challenges.begin_enrollment("Ada", origin, "secret", consent="Yes.")).user
    assert (user.username, user.client) == ("ada", origin.client)
    assert play(challenges.begin_verification(user.template, origin, "secret")).reason == "match"
