from .environment import number

FACEGATE_PICTURE_DAYS = number("FACEGATE_PICTURE_DAYS", 0.01, 36500) or 30
FACEGATE_REFUSED_PICTURE_DAYS = number("FACEGATE_REFUSED_PICTURE_DAYS", 0.01, 36500) or 7
FACEGATE_ATTEMPT_DAYS = number("FACEGATE_ATTEMPT_DAYS", 1, 36500) or 90
FACEGATE_AUDIT_DAYS = number("FACEGATE_AUDIT_DAYS", 1, 36500) or 365

# antispoof stores pictures, but lies below the package that holds the keys.
PICTURE_CIPHER = "biometrics.encryption"
