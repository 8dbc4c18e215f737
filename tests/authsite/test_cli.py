import sys

import pytest
from django.core.management import call_command


def test_help_lists_the_commands_without_importing_anything_heavy(site):
    site.program = (sys.executable, "-X", "importtime", site.program[1])
    result = site.run("--help")
    for command in ("serve", "create_key", "check", "compare", "demo"):
        assert f"\n  {command} " in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "authsite.cli" in imported
    assert not imported & {"django", "numpy", "onnxruntime"}
    assert not site.home.exists()


def test_check_without_files_is_djangos_own(site):
    result = site.run("check", "--deploy")
    assert result.returncode == 0
    assert "security.W004" in result.stderr
    assert "security.W009" not in result.stderr, "the generated secret is strong"


def test_a_mistyped_setting_stops_with_its_name(site):
    site.variables = {"FACEGATE_SPOOF_THRESHOLD": "50%"}
    result = site.run("serve")
    assert result.returncode == 1
    assert result.stderr.startswith("facegate: FACEGATE_SPOOF_THRESHOLD must be a number")


def test_host_names_may_have_spaces_after_their_commas(site):
    site.variables = {"FACEGATE_ALLOWED_HOSTS": "one.example, two.example"}
    assert "'one.example', 'two.example']" in site.run("diffsettings").stdout


def test_a_lost_key_stops_the_start(site):
    site.key()
    (key := site.home / "secrets/encryption.key").unlink()
    result = site.run("serve", "--port", 0)
    assert result.returncode == 1 and result.stderr.startswith(f"facegate: {key} is missing")
    assert not key.exists()


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run")
