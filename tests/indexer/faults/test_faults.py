import bz2
import gzip
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from indexer.build.builder import build
from indexer.build.sources import Sources
from indexer.build.updater import Changes, update
from indexer.io.errors import KblinkError
from indexer.records import Entry
from indexer.store.transaction import transaction
from tests.indexer.faults.trials import AFTER, BEFORE, KILLED, WRITERS, bostons
from tests.indexing import leftovers

each_writer = pytest.mark.parametrize("writer", WRITERS)
PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]


@pytest.fixture
def folder(demo_index, tmp_path):
    return shutil.copytree(demo_index, tmp_path / "index")


@pytest.fixture
def run_trial(pytestconfig):
    def run(*arguments, prefix=(), status=0):
        line = [*prefix, sys.executable, "-B", "-m", "tests.indexer.faults.trials", *map(str, arguments)]
        done = subprocess.run(line, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


@each_writer
def test_every_state_on_the_way_holds_a_whole_commit(run_trial, writer, folder, tmp_path):
    run_trial("snapshots", writer, folder, tmp_path / "states")
    states = sorted((tmp_path / "states").iterdir())
    found = [bostons(state) for state in states]
    old = found.count(BEFORE)
    assert 10 <= old < len(found) and found[old:] == [AFTER] * (len(found) - old)
    for state, commit in zip(states, found, strict=True):
        with transaction(state):
            pass
        assert bostons(state) == commit and not leftovers(state)
    print(len(states), "states")


@each_writer
def test_kills_in_a_row_leave_the_last_commit_and_no_pile_of_files(run_trial, writer, folder):
    moments = [("os.rename", "draft", BEFORE), ("open", "rows.bin", BEFORE), ("os.rmdir", ".part", AFTER)]
    for event, path, commit in moments:
        run_trial("kill", writer, folder, event, path, status=KILLED)
        assert bostons(folder) == commit and 1 <= len(leftovers(folder)) <= 3
    update(folder, Changes())
    assert not leftovers(folder)


def test_a_first_build_that_was_killed_does_not_block_its_folder(run_trial, tmp_path):
    run_trial("kill", "build", tmp_path, "open", "rows.bin", status=KILLED)
    WRITERS["build"](tmp_path)
    assert bostons(tmp_path) == AFTER and not leftovers(tmp_path)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name == "nt", reason="Windows has no FIFOs or process groups.")
@pytest.mark.parametrize("fault", ["parent killed", "worker killed", "Ctrl-C"])
def test_no_worker_outlives_a_build(folder, tmp_path, fault):
    # A worker that reads this pipe stays busy for as long as the test likes.
    os.mkfifo(pipe := tmp_path / "kb.xml")
    line = [Path(sys.executable).with_name("index-kb"), pipe, "--workers", "2", "--index", folder]
    line += ["--temp-dir", spill := tmp_path / "spill"]
    # A shell's background job ignores Ctrl-C, and so would its children, unless a handler is set here.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, start_new_session=True) as command, pipe.open("w"):
        children = psutil.Process(command.pid).children(recursive=True)
        if fault == "parent killed":
            command.kill()
        elif fault == "worker killed":
            next(child for child in children if "LokyProcess" in " ".join(child.cmdline())).kill()
        else:
            os.killpg(command.pid, signal.SIGINT)
        wait_until(lambda: all(map(has_ended, children)))
        messages = command.stderr.read()
    assert command.returncode and len(children) >= 2 and bostons(folder) == BEFORE
    assert "Traceback" not in messages and ("a worker process died" in messages) == (fault == "worker killed")
    if fault == "parent killed":
        build(folder, Sources(entries=[Entry("Boston")]), temp_dir=spill)
    assert not leftovers(folder) and not list(spill.iterdir())


_ORPHANING = """
import os, time
from indexer.parallel import open_workers

with open_workers(1) as workers:
    print(workers.submit(os.getpid).result(), flush=True)
    workers.submit(time.sleep, 600).result()
"""


def test_a_busy_worker_ends_with_its_parent():
    with subprocess.Popen([sys.executable, "-c", _ORPHANING], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        time.sleep(0.5)
        assert not has_ended(worker)
        parent.kill()
    wait_until(lambda: has_ended(worker))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a process's file size.")
@each_writer
def test_a_limit_on_file_size(run_trial, writer, folder):
    print(failures := int(run_trial("size_limit", writer, folder)), "failures")
    assert failures >= 5


@each_writer
def test_a_full_disk(run_trial, writer, folder, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounting = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", disk]
    if not shutil.which("unshare") or subprocess.run(mounting, capture_output=True).returncode:
        pytest.skip("a small file system can't be mounted here")
    print(failures := int(run_trial("full_disk", writer, folder, disk, prefix=PRIVATE_MOUNTS)), "failures")
    assert failures >= 5


def test_a_second_writer_is_turned_away_and_harms_nothing(folder, run_command):
    def entries():
        refused = run_command("update-kb", "--remove", "E0000005", "--index", folder)
        assert refused.returncode == 1 and "is writing this index" in refused.stderr
        for write in WRITERS.values():
            with pytest.raises(KblinkError, match="is writing this index"):
                write(folder)
        assert bostons(folder) == BEFORE
        yield Entry("Boston", "new")

    assert build(folder, Sources(entries=entries()))["entities"] == 1
    assert bostons(folder) == AFTER and not leftovers(folder)


@pytest.mark.parametrize("filler", [b"x", b" " * 999 + b"\n"], ids=["one record", "empty lines"])
@pytest.mark.parametrize(
    ("source", "name", "opening"),
    [
        ("kb", "kb.xml.gz", b"<knowledge_base><entity>"),
        ("kb", "kb.csv.gz", b"name\n"),
        ("kb", "kb.jsonl.gz", b""),
        ("wikipedia", "dump.xml.bz2", b"<mediawiki><siteinfo/><page>"),
        ("wikidata", "items.json.gz", b"[\n"),
        ("crosswikis", "dictionary.gz", b""),
        ("names", "names.tsv.gz", b"a\tb\n"),
    ],
)
def test_a_decompression_bomb_of_10_gb_is_refused(folder, tmp_path, source, name, opening, filler):
    compress = bz2.compress if name.endswith("bz2") else gzip.compress
    (tmp_path / name).write_bytes(compress(opening) + compress(filler * (1_000_000 // len(filler))) * 10_000)
    with pytest.raises(KblinkError, match=rf"{name}.*(limit|empty lines)"):
        build(folder, Sources(entries=[], **{source: [tmp_path / name]}), workers=1)
    assert bostons(folder) == BEFORE and not leftovers(folder)
