"""Every command that the manual shows works, and every link leads somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command_line import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Pages get a folder of their own to write in, with links to what they read.
LINKED = ("examples", "cases", "benchmarks", "docs", "conftest.py", "pyproject.toml", ".venv-opencv4")
# These pages show backends that `make backends` installs.
OPTIONAL = re.compile(r"opencv4|\b(acl|armnn|litert|ncnn|openvino)\b|\.tflite|qemu|g\+\+")


def name(page):
    return page.relative_to(ROOT).as_posix()


def commands(page):
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [
        command for block in blocks for command in re.findall(r"^\$ (.*)", block.replace("\\\n", ""), re.M)
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name)
def test_commands(page, tmp_path):
    set_up = os.environ.get("CI") == "true" or (ROOT / ".venv-opencv4").exists()
    if not set_up and OPTIONAL.search(" ".join(commands(page))):
        pytest.skip("needs `make backends`")
    for linked in LINKED:
        (tmp_path / linked).symlink_to(ROOT / linked)
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    for command in commands(page):
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        stated = re.search(r"# exits (\d)$", command)
        assert done.returncode == (int(stated[1]) if stated else 0), f"{command}\n{done.stdout}{done.stderr}"
        assert "Traceback" not in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_readme_repeats_the_published_matrix():
    published = (ROOT / "reports" / "published" / "matrix.md").read_text()
    rows = re.findall(r"^(\| [\w-]+ \| \d\S* \|)( .*%.*)$", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert len(rows) == 6
    for start, figures in rows:
        assert re.search(f"{re.escape(start)}[^|]*\\|{re.escape(figures)}", published), start
