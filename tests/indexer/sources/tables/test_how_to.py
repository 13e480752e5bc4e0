import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("sh"), reason="The guide writes its files with a Unix shell.")
def test_the_how_to_prints_what_it_says(pytestconfig, tmp_path):
    page = (pytestconfig.rootpath / "docs/guides/own-kb.md").read_text(encoding="utf-8")
    script, shown = ("".join(re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL)) for kind in ("sh", "text"))
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert shown and done.stdout == shown
