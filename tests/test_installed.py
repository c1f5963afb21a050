"""The package as users get it: built, and installed into a clean environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.command_line import ROOT, conformance, write
from tests.needs import thorough

pytestmark = pytest.mark.skipif(os.environ.get("CI") != "true", reason="downloads packages; set CI=true")

CLASHING = ("kernels", "reference", "cases", "conformance")


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


@thorough
def test_from_a_wheel_and_from_a_git_url(tmp_path):
    source = tmp_path / "source"
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    subprocess.run(["git", "clone", "--quiet", ROOT, source], check=True)
    pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    packed = set(zipfile.ZipFile(wheel).namelist())
    assert {name.split("/")[0] for name in packed if ".dist-info" not in name} == {"conformance"}
    # The links to the top-level folders are tracked too, and are packed as the files that they lead to.
    shipped = [name for name in tracked if name.split("/")[0] in CLASHING and (source / name).is_file()]
    assert not {"conformance/" + name.removeprefix("conformance/") for name in shipped} - packed
    shutil.rmtree(source)

    environment = tmp_path / "environment"
    subprocess.run([os.environ.get("CLEAN_PYTHON", sys.executable), "-m", "venv", environment], check=True)
    python, command = environment / "bin" / "python", (environment / "bin" / "conformance",)
    project = tmp_path / "project"
    for name in CLASHING:
        (project / name).mkdir(parents=True)
        (project / name / "__init__.py").write_text("raise SystemExit('the project was imported')")
    write(project / "cases", theirs_yaml="not: a case file")
    write(
        project, conftest_py="raise SystemExit('conftest was loaded')", pytest_ini="[pytest]\naddopts = --no"
    )

    for arguments in (["--no-compile", wheel], ["--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}"]):
        pip(python, "install", *arguments)
        selection = ("--case", "scale-keeps-length", "--case", "three-*")
        run = conformance(project, "run", *selection, command=command)
        assert run.status == 0, run.text
        for backend in ("opencl", "reference"):
            passed = {result["op"] for result in run.by_case(backend).values() if result["verdict"] == "pass"}
            assert passed == {"resize", "prior_box", "eltwise"}
        for framework in ("tensorflow", "torch", "opencv", "onnxruntime"):
            assert f"Left out {framework}: not installed; to get it: pip install" in run.text
    assert conformance(project, "run", "-b", "torch", command=command).status == 2
    assert conformance(project, "run", *selection, "-n", "2", command=command).status == 0

    unrelated = tmp_path / "unrelated"
    unrelated.mkdir()
    write(unrelated, test_it_py="import sys\ndef test_it(): assert 'conformance' not in sys.modules")
    subprocess.run([python, "-m", "pytest", "-q"], cwd=unrelated, check=True)
