from ipaddress import ip_network

import pytest

from biometrics.models import Attempt
from tests.pictures import blank


@pytest.mark.parametrize(
    ("peer", "forwarded", "sender"),
    [
        ("203.0.113.9", "198.51.100.1", "203.0.113.9"),
        ("10.0.0.2", "198.51.100.1", "198.51.100.1"),
        ("::ffff:10.0.0.2", "2001:db8::1", "2001:db8::1"),
        ("10.0.0.2", "192.0.2.66, 198.51.100.1, 10.0.0.3", "198.51.100.1"),
        ("10.0.0.2", "192.0.2.66, junk", "10.0.0.2"),
    ],
)
def test_a_forwarded_address_counts_only_from_a_proxy(api, settings, peer, forwarded, sender):
    settings.FACEGATE_PROXIES = [ip_network("10.0.0.0/24")]
    api.verify("nobody", blank(), REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    assert Attempt.objects.get().address == sender


def test_a_forwarded_scheme_counts_only_from_a_proxy(client, settings):
    claim = {"HTTP_X_FORWARDED_PROTO": "https"}
    assert not client.get("/healthz", **claim).wsgi_request.is_secure()
    settings.FACEGATE_PROXIES = [ip_network("127.0.0.1")]
    assert client.get("/healthz", **claim).wsgi_request.environ["wsgi.url_scheme"] == "https"


@pytest.mark.embedded
def test_an_https_address_alone_makes_the_deployment_check_clean(site):
    site.variables["FACEGATE_URL"] = "https://Login.example.com/"
    result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert result.returncode == 0, result.stderr


@pytest.mark.embedded
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FACEGATE_URL", "login.example.com"),
        ("FACEGATE_URL", "https://example.com/login"),
        ("FACEGATE_PROXIES", "*"),
        ("FACEGATE_METRICS_TOKEN", "short"),
    ],
)
def test_an_unusable_setting_stops_the_start(site, name, value):
    site.variables[name] = value
    assert site.run("serve").stderr.startswith(f"facegate: {name} must")
