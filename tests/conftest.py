import os
import subprocess
import sys
from contextlib import chdir
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

pytest_plugins = ["tests.browser"]

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def strict_child_processes():
    """Commands and workers don't inherit pytest's filters."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONWARNINGS", "error::FutureWarning,error::RuntimeWarning")
        yield


@pytest.fixture(scope="session")
def benchmark_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the benchmark data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def demo():
    return ROOT / "demo"


@pytest.fixture(scope="session")
def demo_index(demo, tmp_path_factory):
    """Shared by many tests: copy it before changing it."""
    from indexer.build.builder import build
    from indexer.build.sources import Sources

    folder = tmp_path_factory.mktemp("demo") / "index"
    build(folder, Sources(kb=[demo / "kb.xml"], crosswikis=[demo / "dictionary.txt"]))
    return folder


@pytest.fixture(scope="session")
def run_command():
    """Runs an installed command as a user would."""

    def run(name, *arguments, stdin="", **options):
        program = Path(sys.executable).with_name(name)
        # On Windows, text mode would write \r\n as \r\r\n.
        stdin = stdin and stdin.replace(os.linesep, "\n")
        return subprocess.run(
            [program, *map(str, arguments)], input=stdin, capture_output=True, text=True, timeout=300, **options
        )

    return run


@pytest.fixture(scope="session")
def call_command():
    """Like `run_command`, but in this process, which spares starting Python and Java."""

    def call(name, *arguments, cwd="."):
        app = entry_points(group="console_scripts")[name].load()
        with chdir(cwd):
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return subprocess.CompletedProcess(name, done.exit_code, done.stdout, done.stderr)

    return call
