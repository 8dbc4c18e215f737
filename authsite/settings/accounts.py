AUTH_USER_MODEL = "biometrics.User"
AUTHENTICATION_BACKENDS = ["biometrics.backends.SiteAccountBackend"]

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
