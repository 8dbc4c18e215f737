from biometrics.models.attempts import Attempt
from biometrics.models.audit import AuditEvent
from biometrics.models.clients import ApiKey, Client, Scope
from biometrics.models.faces import Consent, Template
from biometrics.models.lockouts import Factor, Lockout
from biometrics.models.secrets import SecretRecord
from biometrics.models.users import User

__all__ = [
    "ApiKey",
    "Attempt",
    "AuditEvent",
    "Client",
    "Consent",
    "Factor",
    "Lockout",
    "Scope",
    "SecretRecord",
    "Template",
    "User",
]
