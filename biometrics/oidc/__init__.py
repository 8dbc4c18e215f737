"""The OpenID Connect provider.

django-oauth-toolkit stores codes and tokens, and runs the token, userinfo and revocation
endpoints. None of its views is routed: its authorization endpoint knows nothing of how or when a
user signed in, so that one is ours, and so is logout.
"""
