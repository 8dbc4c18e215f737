import re

from django.core.management import call_command


def test_the_schema_is_valid_and_covers_the_api(client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert {"post", "put"} == set(paths["/api/v1/users/{username}/faces"])
    bodies = paths["/api/v1/verify"]["post"]["requestBody"]["content"]
    assert set(bodies) == {"application/json", "multipart/form-data"}


def test_the_docs_page_loads_everything_from_this_server(client):
    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/v1/docs").text)
    assert len(links) >= 4
    for link in links:
        assert link.startswith("/")
        assert client.get(link).status_code == 200
