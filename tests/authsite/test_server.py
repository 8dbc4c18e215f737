"""The real server, on several workers."""

import io
import re
import socket
import stat
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from PIL import Image

from tests.fixtures.site import Site
from tests.pictures import OWNER, OWNER_AGAIN, STRANGER

WORKERS = 3


@pytest.fixture(scope="module")
def running(tmp_path_factory, new_state):
    site = Site(tmp_path_factory.mktemp("server"), variables=new_state())
    # A stray package in the working directory must not shadow ours.
    (site.folder / "ml").mkdir()
    (site.folder / "ml/__init__.py").write_text("raise SystemExit('shadowed')")
    with site.serve(WORKERS) as server:
        yield site, server, {"Authorization": f"Bearer {site.key()}"}


@pytest.fixture
def post(running):
    _, server, headers = running

    def post(path, image, **fields):
        url = f"{server.url}/api/v1/{path}"
        return requests.post(url, fields, files={"image": image}, headers=headers, timeout=300)

    return post


def in_parallel(count, call):
    with ThreadPoolExecutor(count) as pool:
        responses = list(pool.map(lambda _: call(), range(count)))
    return Counter(each.json().get("reason", each.status_code) for each in responses)


def workers_of(server):
    children = Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children")
    if not children.exists():
        pytest.skip("Needs Linux's /proc.")
    return [Path("/proc", pid) for pid in children.read_text().split()]


def test_of_20_parallel_wrong_faces_exactly_5_are_evaluated(post):
    post("users/target/faces", OWNER, consent="true")
    answers = in_parallel(20, lambda: post("verify", STRANGER, username="target"))
    assert answers == {"no_match": 5, 429: 15}


def test_20_parallel_tries_of_the_owner_are_all_accepted(post):
    post("users/busy/faces", OWNER, consent="true")
    assert in_parallel(20, lambda: post("verify", OWNER_AGAIN, username="busy")) == {"match": 20}


def test_of_parallel_enrollments_one_wins(post):
    answers = in_parallel(6, lambda: post("users/race/faces", OWNER, consent="true"))
    assert answers == {201: 1, 409: 5}


def test_a_stalled_upload_holds_up_nobody(running, post):
    _, server, headers = running
    head = (
        f"POST /api/v1/verify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n"
        f"Content-Type: application/json\r\nAuthorization: {headers['Authorization']}\r\n\r\n{{"
    )
    address = ("127.0.0.1", int(server.url.rpartition(":")[2]))
    stalled = [socket.create_connection(address) for _ in range(WORKERS * 2)]
    for connection in stalled:
        connection.sendall(head.encode())
    assert post("users/patient/faces", OWNER, consent="true").status_code == 201
    for connection in stalled:
        connection.close()


def test_a_large_upload_works_and_an_oversized_one_gets_its_answer(post):
    bitmap = io.BytesIO()
    Image.open(io.BytesIO(OWNER)).resize((1280, 1280)).save(bitmap, "BMP")
    assert post("users/large/faces", bitmap.getvalue(), consent="true").status_code == 201
    assert post("verify", bytes(21 << 20), username="large").json()["code"] == "image_too_large"


def test_a_chunked_body_is_told_what_it_lacks(running):
    _, server, headers = running
    response = requests.post(f"{server.url}/api/v1/verify", iter([b"{}"]), headers=headers)
    assert response.json()["code"] == "length_required"


def test_no_process_of_the_server_loads_tensorflow(running, post):
    _, server, _ = running
    post("users/lean/faces", OWNER, consent="true")
    workers = workers_of(server)
    assert len(workers) == WORKERS
    for worker in workers:
        libraries = (worker / "maps").read_text()
        assert "onnxruntime" in libraries and "tensorflow" not in libraries


def test_no_library_thread_runs_where_workers_are_forked(running):
    """ONNX Runtime's usage reporter would be one."""
    _, server, _ = running
    workers_of(server)
    assert len(list(Path(f"/proc/{server.process.pid}/task").iterdir())) == 1


def test_the_first_start_prints_a_working_link_and_keeps_its_state_private(running):
    site, server, _ = running
    link = re.search(r"http\S+/setup/\S+", server.log.read_text())[0]
    assert "Create the first admin" in requests.get(link).text
    assert requests.get(f"{server.url}/static/admin/css/login.css").ok
    assert requests.get(f"{server.url}/healthz").json() == {"status": "up"}
    assert stat.S_IMODE(site.home.stat().st_mode) == 0o700


def test_an_unknown_host_name_is_refused_with_the_setting_to_change(running):
    response = requests.get(f"{running[1].url}/healthz", headers={"Host": "other.example"})
    assert response.status_code == 400 and "FACEGATE_ALLOWED_HOSTS" in response.text


def test_a_busy_port_is_named(running):
    site, server, _ = running
    port = server.url.rpartition(":")[2]
    result = site.run("serve", "--port", port)
    assert result.returncode == 1 and f"Port {port} is in use" in result.stderr


def test_without_its_models_it_says_how_to_supply_them_and_does_not_serve(site):
    empty = str(site.folder / "empty")
    site.variables = dict.fromkeys(["FACEGATE_CACHE", "FACEGATE_MODELS", "HF_HUB_CACHE"], empty)
    site.variables["HF_HUB_OFFLINE"] = "1"
    result = site.run("serve", "--port", 0)
    assert result.returncode == 1 and "FACEGATE_MODELS" in result.stderr
    assert "Traceback" not in result.stderr and "serving" not in result.stdout
