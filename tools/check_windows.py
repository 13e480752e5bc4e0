"""Check that the commands answer on Windows as they do here, and that each system opens the other's index.

    python -m tools.check_windows COMMAND...

COMMAND starts a Windows Python that has kblink installed and sees this machine's files, as one under Wine does.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from importlib.metadata import distribution
from pathlib import Path

SOURCES = "kb.xml --crosswikis dictionary.txt"
TEXT = "Henry Ford met Zoë Łukasz in Paris.\r\nFord left for Boston.\n".encode()


def _line(name: str, arguments: str) -> list[str]:
    module = distribution("kblink").entry_points[name].module
    return [sys.executable, "-c", f"from {module} import app; app()", *arguments.split()]


def _answers(home: Path, own: str, other: str) -> dict[str, str]:
    def run(name: str, arguments: str, stdin: bytes = b"") -> str:
        print(f"{sys.platform}: {name} {arguments}", flush=True)
        done = subprocess.run(_line(name, arguments), cwd=home, input=stdin, capture_output=True, timeout=900)
        if done.returncode:
            sys.exit(done.stderr.decode())
        return done.stdout.decode()

    link = "queries.xml --docs docs.sgml --index"
    run("index-kb", f"{SOURCES} --workers 2 --index {own}")
    run("link-tac", f"{link} {own} -o {own}.tab")
    run("train-linker", f"{link} {own} --gold gold.tab -o {own}.npz")
    answers = {
        "link-tac": (home / f"{own}.tab").read_bytes().decode(),
        "the other system's index": run("link-tac", f"{link} {other}"),
        "a model trained here": run("link-tac", f"{link} {own} --model {own}.npz"),
        "score-tac": run("score-tac", f"gold.tab {own}.tab").replace(own, ""),
        "link-text and a memory": run("link-text", f"- --index {own} --memory {own}-memory", TEXT),
        "match-table": run("match-table", f"- --column name --index {own}", "name\r\nBoston\r\nZoë\r\n".encode()),
        # On Windows, this query must not become the name of the file kb.xml.
        "search-kb": run("search-kb", f"kb* --index {own}"),
    }
    with subprocess.Popen(_line("serve-kb", f"--index {own} --port 0"), cwd=home, stderr=subprocess.PIPE) as server:
        try:
            assert server.stderr
            (address,) = re.findall(r"http://\S+", server.stderr.readline().decode())
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(f"{address}/health", timeout=300).close()
            run("update-kb", f"new.csv --index {own}")
            answers["an update while serving"] = direct.open(f"{address}/entity/new", timeout=300).read().decode()
            run("index-kb", f"{SOURCES} --drop-updates --index {own}")
            answers["a rebuild while serving"] = direct.open(f"{address}/entity/E0000005", timeout=300).read().decode()
        finally:
            server.kill()
    return answers


def main(arguments: list[str]) -> None:
    if arguments[0] == "--there":
        home = Path(arguments[1])
        (home / "there.json").write_text(json.dumps(_answers(home, "there", "here")), "utf-8")
        return
    with tempfile.TemporaryDirectory() as scratch:
        home = shutil.copytree(Path(__file__).parent.parent / "demo", Path(scratch, "my démo"))
        (home / "new.csv").write_text("id,name\nnew,Zoë Łukasz\n", "utf-8")
        subprocess.run(_line("index-kb", f"{SOURCES} --index here"), cwd=home, check=True)
        subprocess.run([*arguments, __file__, "--there", str(home)], check=True)
        there, here = json.loads((home / "there.json").read_bytes()), _answers(home, "here", "there")
    differences = [f"{name}:\n{here[name]!r}\n{there[name]!r}" for name in here if here[name] != there[name]]
    if differences:
        sys.exit("\n".join(["The answers differ.", *differences]))
    print("The answers are the same.")


if __name__ == "__main__":
    main(sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
