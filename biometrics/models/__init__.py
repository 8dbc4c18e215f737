from biometrics.models.attempts import Attempt
from biometrics.models.audit import AuditEvent
from biometrics.models.challenges import Challenge
from biometrics.models.clients import ApiKey, Client, Scope
from biometrics.models.devices import Device
from biometrics.models.faces import Consent, Template
from biometrics.models.hosted import HostedSession
from biometrics.models.lockouts import Factor, Lockout
from biometrics.models.recovery import Link, RecoveryCode
from biometrics.models.secrets import SecretRecord
from biometrics.models.users import User

__all__ = [
    "ApiKey",
    "Attempt",
    "AuditEvent",
    "Challenge",
    "Client",
    "Consent",
    "Device",
    "Factor",
    "HostedSession",
    "Link",
    "Lockout",
    "RecoveryCode",
    "Scope",
    "SecretRecord",
    "Template",
    "User",
]
