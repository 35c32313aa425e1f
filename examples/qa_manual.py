# SPDX-License-Identifier: GPL-3.0-or-later
"""The manual's Python and gpudsp snippets run on the demonstration capture."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def snippets():
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text()
        for code in re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            yield pytest.param([sys.executable, "-c", code], id=page.stem)
        for line in re.findall(
            r"^gpudsp (?:pdw|report|separate) capture.*", text, re.MULTILINE
        ):
            yield pytest.param(line.split(), id=page.stem)


@pytest.mark.parametrize("command", list(snippets()))
def test_snippet(command, tmp_path):
    maker = [sys.executable, ROOT / "examples" / "make_capture.py", "capture.sc16q11"]
    subprocess.run(maker, cwd=tmp_path, check=True)
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, f"status {result.returncode}: {result.stderr}"
    assert "no pulses" not in result.stderr
    assert "[]" not in result.stdout
