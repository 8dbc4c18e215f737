_DAY = 24 * 60 * 60

# Migrations look for this setting even when the model is not swapped.
OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"

OAUTH2_PROVIDER = {
    "OIDC_ENABLED": True,
    "OAUTH2_VALIDATOR_CLASS": "biometrics.oidc.validator.Validator",
    "SCOPES": {"openid": "Who you are", "profile": "Your username"},
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 60,
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
    "ID_TOKEN_EXPIRE_SECONDS": 600,
    # Counted from the sign-in to the application. Refreshing does not prolong it.
    "REFRESH_TOKEN_EXPIRE_SECONDS": 14 * _DAY,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    # biometrics.return_urls also lets in http on loopback, which this can't express.
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https"],
    # The toolkit leaves each of these rules of RFC 9700 off.
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}

# The toolkit's model points to one of its own pages, which are not routed.
ABSOLUTE_URL_OVERRIDES = {
    "oauth2_provider.application": lambda row: f"/admin/oidc/application/{row.pk}/change/"
}
