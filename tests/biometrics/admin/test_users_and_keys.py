import re
from urllib.parse import urlsplit

from django.test import Client as Browser

from antispoof.models import Picture
from biometrics import keys, lockout, roles
from biometrics.models import ApiKey, AuditEvent, Client, Factor, Template, User
from tests import pictures
from tests.fixtures.staff import audited, logged

USERS = "/admin/biometrics/user/"
KEYS = "/admin/biometrics/apikey/"


def act(browser, action, row, page=USERS, **fields):
    return browser.post(page, {"action": action, "_selected_action": row.pk, **fields})


def test_unlocking_lets_a_user_try_again(admin, api, ada):
    for _ in range(lockout.FREE_FAILURES):
        lockout.reserve(lockout.Counter.of(ada, Factor.FACE, ada.attempts.get().source)).fail()
    assert api.verify("ada", pictures.OWNER_AGAIN).status_code == 429
    assert list(admin.get(USERS, {"status": "locked"}).context["cl"].result_list) == [ada]

    act(admin, "unlock", ada)
    assert api.reason("ada", pictures.OWNER_AGAIN) == "match"
    assert audited() == [("the-admin", "unlock")]


def test_a_users_page_links_to_their_attempts(admin, ada):
    logged(username="someone else")
    link = re.search(r'href="([^"]+)">Show in the log', admin.get(f"{USERS}{ada.pk}/change/").text)
    assert list(admin.get(link[1]).context["cl"].result_list) == [ada.attempts.get()]


def test_resetting_an_enrollment_asks_first_and_removes_the_pictures_too(admin, api):
    api.enroll("ada", pictures.OWNER, keep_images="true")
    ada = api.client.users.get()
    assert "can't be undone" in act(admin, "reset_enrollment", ada).text
    assert Template.objects.exists()

    act(admin, "reset_enrollment", ada, confirmed="")
    assert api.reason("ada", pictures.OWNER) == "not_enrolled"
    assert not Picture.objects.exists()


def test_erasing_leaves_an_audit_event_but_no_name(admin, ada):
    act(admin, "erase", ada, confirmed="")
    assert list(User.objects.all()) == [admin.user]
    assert AuditEvent.objects.get(action="erase_user").subject == f"user:{ada.pk}"


def test_an_admin_cannot_reset_erase_or_demote_themselves(admin):
    for action in ("reset_enrollment", "erase", "make_reset_link"):
        assert act(admin, action, admin.user, confirmed="").status_code == 302
    own_page = f"{USERS}{admin.user.pk}/change/"
    assert admin.get(own_page).status_code == 200
    assert admin.post(own_page, {"role": "user"}).status_code == 403
    assert audited() == []


def test_roles_are_for_site_accounts_only(admin, ada):
    grace = User.objects.create_user("grace")
    for user in (grace, ada):
        admin.post(f"{USERS}{user.pk}/change/", {"role": "reviewer", "is_active": "on"})
        user.refresh_from_db()
    assert (roles.role_of(grace), roles.role_of(ada)) == ("reviewer", "user")
    assert grace.has_perm("antispoof.change_picture")
    history = admin.get(f"{USERS}{grace.pk}/history/", follow=True).context["cl"].result_list
    assert {event.action for event in history} == {"set_role", "change"}


def test_invitations_and_reset_links_work_and_stay_out_of_the_audit_trail(admin):
    grace = User.objects.create_user("grace")
    for response in (admin.post("/admin/invite/"), act(admin, "make_reset_link", grace)):
        path = urlsplit(response.context["secret"]).path
        assert Browser().get(path).status_code == 200
        assert path.rpartition("/")[2] not in str(list(AuditEvent.objects.values()))
    assert audited() == [("the-admin", "invite"), ("the-admin", "make_reset_link")]


def test_a_link_has_the_public_address_whatever_name_the_admin_used(admin, settings):
    settings.FACEGATE_URL = "https://login.example.com"
    link = admin.post("/admin/invite/").context["secret"]
    assert link.startswith("https://login.example.com/invitation/")


def test_a_key_is_shown_once_and_can_be_revoked(admin):
    admin.post("/admin/biometrics/client/add/", {"name": "shop"})
    form = {"client": Client.objects.get().pk, "scopes": ["verify"], "days": 7}
    key = admin.post(f"{KEYS}add/", form).context["secret"]
    assert keys.find_key(key).scopes == ["verify"]
    assert key not in admin.get(KEYS).text

    act(admin, "revoke", ApiKey.objects.get(), KEYS)
    assert keys.find_key(key) is None
    assert [action for _, action in audited()] == ["add", "create_key", "revoke_key"]


def test_a_client_of_site_accounts_gets_no_key_that_changes_them(admin):
    client = Client.objects.create(name="door", site_accounts=True)
    response = admin.post(f"{KEYS}add/", {"client": client.pk, "scopes": ["erase"]})
    assert "scopes" in response.context["form"].errors
    assert not ApiKey.objects.exists()
