from io import StringIO

import pytest
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command

from biometrics.oidc.models import Application
from tests.fixtures.relying_party import CALLBACK, RelyingParty, granted, refusal
from tests.fixtures.staff import audited

LIST = "/admin/oidc/application/"


def create_application(*arguments):
    printed = call_command("create_application", *arguments, stdout=StringIO())
    return dict(line.split("=") for line in printed.splitlines())


def test_the_command_registers_an_application_that_works(notes, browser):
    printed = create_application("Wiki", "http://localhost:5000/a", CALLBACK)
    notes.id, notes.secret = printed["OIDC_CLIENT_ID"], printed["OIDC_CLIENT_SECRET"]
    assert notes.claims(notes.tokens(browser))["aud"] == printed["OIDC_CLIENT_ID"]
    with pytest.raises(CommandError, match="already registered"):
        create_application("wiki", CALLBACK)


def test_a_public_application_gets_no_secret(db):
    assert create_application("App", CALLBACK, "--public", "--face").keys() == {"OIDC_CLIENT_ID"}
    assert Application.objects.get().needs_face


@pytest.mark.parametrize(
    "url",
    [
        "http://notes.example/callback",
        "http://localhost.evil.example/",
        "http://localhost\\@evil.example/",
        "https://*.example/callback",
        "https://notes.example/#callback",
        "https://user@notes.example/",
        "https://notes.example:port/",
        "https://nötes.example/",
        "javascript:alert(1)",
        "notes.example/callback",
        "https://notes.example/" + "x" * 500,
    ],
)
def test_an_unsafe_address_is_refused_everywhere(db, url):
    for arguments in (
        ("create_application", "Notes", url),
        ("create_application", "Notes", CALLBACK, "--after-sign-out", url),
        ("create_key", "shop", "--return-url", url),
    ):
        with pytest.raises(CommandError) as refused:
            call_command(*arguments)
        assert repr(url[:80]) in str(refused.value)
    assert not Application.objects.exists()


def test_an_admin_registers_edits_and_deletes_an_application(admin, notes, browser):
    form = {"name": "Wiki", "client_type": "confidential", "redirect_uris": f" {CALLBACK}\r\n"}
    shown = admin.post(f"{LIST}add/", form).context
    wiki = shown["application"]
    notes.id, notes.secret = wiki.client_id, shown["secret"]
    tokens = notes.tokens(browser)

    page = admin.get(f"{LIST}{wiki.pk}/change/").text
    assert wiki.client_id in page and notes.secret not in page
    edited = form | {"name": "Our wiki", "client_type": "public"}
    assert admin.post(f"{LIST}{wiki.pk}/change/", edited).status_code == 302
    wiki.refresh_from_db()
    assert (wiki.name, wiki.is_public) == ("Our wiki", False)

    renewed = admin.post(LIST, {"action": "renew_secret", "_selected_action": wiki.pk})
    assert refusal(notes.refresh(tokens)) == "invalid_client"
    notes.secret = renewed.context["secret"]
    tokens = granted(notes.refresh(tokens))

    assert admin.post(f"{LIST}{wiki.pk}/delete/", {"post": "yes"}).status_code == 302
    assert not notes.works(tokens) and notes.ask(browser).status_code == 400
    assert [action for _, action in audited()] == ["add", "change", "renew_secret", "delete"]


def test_only_admins_see_applications_and_nobody_sees_the_toolkit(admin, reviewer):
    assert reviewer.get(LIST).status_code == reviewer.post(f"{LIST}add/").status_code == 403
    assert admin.get(LIST).status_code == 200
    assert admin.get("/admin/oauth2_provider/application/").status_code == 404


def test_the_admins_shortcut_to_an_application_leads_to_its_page(admin):
    RelyingParty()
    application = Application.objects.get()
    kind = ContentType.objects.get_for_model(Application)
    page = admin.get(f"/admin/r/{kind.pk}/{application.pk}/", follow=True)
    assert page.context["original"] == application
