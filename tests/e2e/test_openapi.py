"""schemathesis sends what the schema allows, and what it does not, to the real server."""

import subprocess
import sys
from pathlib import Path

import requests

from tests.pictures import OWNER

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance,ignored_auth"
)


def test_no_request_gets_a_500_or_an_answer_outside_the_schema(site):
    bearer = f"Bearer {site.key(scopes='enroll,verify,audit,erase,scores')}"
    with site.serve() as server:
        api = f"{server.url}/api/v1"
        # So that the log has a row to be checked against the schema.
        form = {"data": {"consent": "true"}, "files": {"image": OWNER}}
        assert requests.post(f"{api}/users/0/faces", headers={"Authorization": bearer}, **form).ok
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{api}/openapi.json"]
        command += ["--header", f"Authorization: {bearer}", "--checks", CHECKS, "--seed", "1"]
        command += ["--max-examples", "25", "--phases", "coverage,fuzzing", "--no-color"]
        command += ["--suppress-health-check", "all", "--request-timeout", "120"]
        result = subprocess.run(command, cwd=site.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
