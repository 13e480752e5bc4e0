import json
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil

from indexer.store.manifest import MANIFEST_NAME
from linker import Entry, update_index


def test_the_command_serves_on_loopback_and_answers_as_link_text(demo_index, run_command):
    text = "Henry Ford met Zorbo Quux in Paris."
    line = json.loads(run_command("link-text", "-", "--index", demo_index, stdin=text).stdout)
    command = [Path(sys.executable).with_name("serve-kb"), "--index", demo_index, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            answer = httpx.post(f"{address}/link", json={"text": text, "id": line["id"]}, timeout=60, trust_env=False)
        finally:
            # On Windows, Ctrl-C can be sent only to a whole console, this test included.
            server.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", int(sys.platform == "win32"))
    assert answer.json() == line
    assert len(line["mentions"]) == 3


def test_a_port_in_use_gives_one_line(own_server, own_index, run_command):
    result = run_command("serve-kb", "--index", own_index, "--port", own_server.base_url.port)
    assert result.returncode == 1
    assert re.fullmatch(r"error: can't listen .* in use\. Give another --host or --port\.\n", result.stderr)


def test_updates_are_served_at_once_and_old_generations_let_go(serving, changeable_index):
    def keep_asking():
        while not finished:
            answer = client.post("/link", json={"text": "Ada Röe", "spans": [[0, 7]], "explain": True})
            assert answer.json()["mentions"][0]["candidates"][0]["id"] == "ada"
            time.sleep(0.01)

    finished = False
    with serving(changeable_index) as client, ThreadPoolExecutor(4) as threads:
        askers = [threads.submit(keep_asking) for _ in range(4)]
        try:
            for number in range(3):
                update_index(changeable_index, [Entry("Newcomer Ltd", "new", facts=[(f"fact {number}", "yes")])])
                assert client.get("/entity/new").json()["facts"][0]["name"] == f"fact {number}"
                assert (
                    client.get("/reconcile/suggest/property?prefix=fact").json()["result"][0]["id"] == f"fact {number}"
                )
            update_index(changeable_index, remove=["new"])
            assert client.get("/entity/new").status_code == 404
        finally:
            finished = True
        for asker in askers:
            asker.result()
        # Windows deletes only what was let go. The server held one old delta during the last update.
        assert len(list(changeable_index.glob("segment-*"))) <= 3
        if sys.platform != "linux":
            return
        process = psutil.Process()
        held = " ".join(one.path for one in [*process.memory_maps(), *process.open_files()])
        segments = set(re.findall(rf"{re.escape(str(changeable_index))}/(segment-\w+)", held))
        assert segments <= {path.name for path in changeable_index.iterdir()}
        assert segments


def test_a_damaged_update_leaves_the_earlier_index_in_service(serving, changeable_index):
    with serving(changeable_index) as client:
        assert client.get("/health").json()["status"] == "ok"
        (changeable_index / MANIFEST_NAME).write_text("{")
        assert client.get("/health").json()["status"] == "stale"
        assert client.get("/entity/acme").json()["title"] == "Acme Anvils"


def test_linking_adds_to_a_memory_and_reconciling_does_not(serving, own_index, tmp_path):
    def remembered():
        return {path: path.read_bytes() for path in memory.rglob("*") if path.is_file()}

    memory = tmp_path / "memory"
    with serving(own_index, memory=memory) as client:
        before = remembered()
        assert client.post("/reconcile", data={"queries": '{"q": {"query": "Zorbo Quux"}}'}).is_success
        assert remembered() == before
        assert client.post("/link", json={"text": "Zorbo Quux", "spans": [[0, 10]]}).is_success
        assert remembered() != before
