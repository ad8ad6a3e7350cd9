"""Types the commands of each walk-through in the manual, and looks for the output that it shows."""

import os
import re
import subprocess

import pytest

from projects import BIN, CHECKOUT


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip("─ ")]


@pytest.mark.slow
@pytest.mark.parametrize("page", ["tutorial.md", "analysts.md"])
def test_each_step_prints_what_the_page_shows(page, tmp_path):
    blocks = re.findall(r"(?ms)^```(sh)?\n(.*?)^```", (CHECKOUT / "docs" / page).read_text())
    script = "".join(text if is_shell else "echo NEXT STEP\n" for is_shell, text in blocks)
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    shown = [text for is_shell, text in blocks if not is_shell]
    assert shown
    for expected, printed in zip(shown, done.stdout.split("NEXT STEP")[:-1], strict=True):
        assert "\n".join(lines(expected)) in "\n".join(lines(printed))
