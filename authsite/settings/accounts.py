AUTH_USER_MODEL = "biometrics.User"
AUTHENTICATION_BACKENDS = ["biometrics.backends.SiteAccountBackend"]

# Usernames are unique within a client, and the backend looks only among site accounts.
SILENCED_SYSTEM_CHECKS = ["auth.W004"]

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
