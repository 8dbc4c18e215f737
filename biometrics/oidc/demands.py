"""What an application asks for (OpenID Connect Core, 3.1.2.1), and whether a sign-in meets it."""

import re
import time
from dataclasses import asdict, dataclass
from typing import Self

from django.core import signing
from django.http import QueryDict
from oauth2_provider.settings import oauth2_settings

from biometrics.oidc import id_tokens
from biometrics.web.sessions import SignIn

PROMPTS = ("none", "login", "select_account", "consent")
# Long enough to create an account and enroll on the way.
TICKET_SECONDS = 30 * 60
# From the end of a sign-in to the browser's return. Without it, max_age=0 could never be met.
RETURN_SECONDS = 60
SALT = "biometrics.oidc.ticket"

# The lengths keep a ticket within the server's limit on a request line.
FORMATS = {
    "state": (r"[ -~]{0,1500}", "at most 1500 ASCII characters"),
    "nonce": (r"[ -~]{0,255}", "at most 255 ASCII characters"),
    "code_challenge": (r"[A-Za-z0-9_-]{43}", "a PKCE challenge (RFC 7636)"),
    "code_challenge_method": ("S256", "S256"),
    "response_mode": ("|query", "query"),
    "max_age": ("[0-9]{0,10}", "a number of seconds"),
}


class Refused(Exception):
    """An error that goes back to the application (RFC 6749, 4.1.2.1)."""

    def __init__(self, code: str, description: str) -> None:
        super().__init__(description)
        self.code = code


@dataclass(frozen=True)
class Demand:
    client_id: str
    redirect_uri: str
    state: str
    scope: str
    nonce: str
    code_challenge: str
    prompts: list[str]
    max_age: int | None
    face: bool
    # The user whom id_token_hint names, if there was one.
    subject: str
    asked_at: float

    @classmethod
    def read(cls, query: QueryDict, issuer: str) -> Self:
        """Raises Refused. The caller has checked the client and its redirect_uri."""
        _check_form(query)
        given, prompts = query.get, _prompts(query.get("prompt", ""))
        max_age = int(seconds) if (seconds := given("max_age")) else None
        return cls(
            client_id=given("client_id", ""),
            redirect_uri=given("redirect_uri", ""),
            state=given("state", ""),
            scope=_scope(given("scope", "")),
            nonce=given("nonce", ""),
            code_challenge=given("code_challenge", ""),
            prompts=prompts,
            max_age=0 if {"login", "select_account"} & set(prompts) else max_age,
            face=_demands_face(given("acr_values", "")),
            subject=_subject(given("id_token_hint", ""), given("client_id", ""), issuer),
            asked_at=time.time(),
        )

    @classmethod
    def of_ticket(cls, ticket: str) -> Self:
        """Raises BadSignature if it is altered or too old."""
        demand = cls(**signing.loads(ticket, salt=SALT))
        if time.time() - demand.asked_at > TICKET_SECONDS:
            raise signing.SignatureExpired
        return demand

    def ticket(self) -> str:
        """Carries the demand through the sign-in pages. Signed, so no part can be edited out."""
        return signing.dumps(asdict(self), salt=SALT, compress=True)

    def is_fresh(self, sign_in: SignIn) -> bool:
        if self.max_age is None:
            return True
        # The second bound stops a ticket from being kept and used later.
        earliest = max(self.asked_at, time.time() - RETURN_SECONDS) - self.max_age
        return sign_in.time >= earliest


def _check_form(query: QueryDict) -> None:
    if any(len(values) > 1 for _, values in query.lists()):
        raise Refused("invalid_request", "A parameter is given twice.")
    for name in ("request", "request_uri"):
        if query.get(name):
            raise Refused(f"{name}_not_supported", "Send the parameters in the query.")
    if query.get("response_type") != "code":
        raise Refused("unsupported_response_type", "response_type must be code.")
    for name, (pattern, meaning) in FORMATS.items():
        if not re.fullmatch(pattern, query.get(name, "")):
            raise Refused("invalid_request", f"{name} must be {meaning}.")


def _prompts(text: str) -> list[str]:
    prompts = set(text.split())
    if not prompts <= set(PROMPTS) or prompts > {"none"}:
        raise Refused("invalid_request", f"prompt must be none, or of {', '.join(PROMPTS[1:])}.")
    return sorted(prompts)


def _scope(text: str) -> str:
    """Many clients always ask for `email`. What we don't know is left out, as the standard asks."""
    if "openid" not in (wanted := text.split()):
        raise Refused("invalid_scope", "scope must include openid.")
    return " ".join(scope for scope in oauth2_settings.SCOPES if scope in wanted)


def _demands_face(acr_values: str) -> bool:
    wanted = set(acr_values.split())
    if wanted and wanted.isdisjoint(id_tokens.Acr):
        # Ignoring a misspelt demand would let a password in.
        known = " or ".join(id_tokens.Acr)
        raise Refused("unmet_authentication_requirements", f"acr_values must hold {known}.")
    return bool(wanted) and id_tokens.Acr.PASSWORD not in wanted


def _subject(hint: str, client_id: str, issuer: str) -> str:
    if not hint:
        return ""
    claims = id_tokens.read_hint(hint, issuer)
    if claims is None or claims["aud"] != client_id:
        raise Refused("invalid_request", "id_token_hint is not an ID token of this client.")
    return str(claims["sub"])
