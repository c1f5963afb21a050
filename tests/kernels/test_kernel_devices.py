"""Finding and choosing a device, as a user does."""

import os
import subprocess
import sys
import sysconfig

import pytest

from tests.command_line import conformance, sums, write
from tests.needs import with_pocl

INTEL, POCL = "Intel(R) OpenCL", "Portable Computing Language"
# PoCL still lists its device, and then fails every build.
BROKEN_POCL = {"POCL_EXTRA_BUILD_FLAGS": "-Dkernel=broken"}


@pytest.fixture(autouse=True)
def _no_choice(monkeypatch):
    monkeypatch.delenv("CONFORMANCE_DEVICE", raising=False)


def default_of(listing):
    assert listing.status == 0, listing.text
    [line] = [line for line in listing.text.splitlines() if line.startswith("*")]
    return line


def run_on(folder, backend, env):
    write(folder, cases_yaml=sums(1))
    return conformance(folder, "run", "cases.yaml", "--backend", backend, env=env)


@pytest.mark.parametrize("driver", [None, "/no/such/driver.so"])
def test_a_machine_without_a_working_driver_gets_the_intel_runtime(tmp_path, driver):
    if driver:
        (tmp_path / "stale.icd").write_text(driver)
    assert INTEL in default_of(
        conformance(tmp_path, "devices", env=os.environ | {"OCL_ICD_VENDORS": str(tmp_path)})
    )


def test_the_machines_own_device_comes_first_and_intel_stays_listed(tmp_path):
    listing = conformance(tmp_path, "devices", env=with_pocl())
    assert POCL in default_of(listing)
    assert f"1  {INTEL}" in listing.text


def test_a_device_that_cannot_build_is_passed_over_unless_it_is_chosen(tmp_path):
    listing = conformance(tmp_path, "devices", env=with_pocl(**BROKEN_POCL))
    assert INTEL in default_of(listing)
    assert "BROKEN" in listing.text
    run = run_on(tmp_path, "opencl,device=pocl", with_pocl(**BROKEN_POCL))
    assert run.status == 2
    assert "does not work" in run.text


@pytest.mark.parametrize(
    ("backend", "variable", "platform"),
    [("opencl,device=1", "", INTEL), ("opencl", "intel(r) opencl", INTEL), ("opencl,device=0", "1", POCL)],
)
def test_a_device_is_chosen_by_option_before_variable(tmp_path, backend, variable, platform):
    run = run_on(tmp_path, backend, with_pocl(CONFORMANCE_DEVICE=variable))
    assert run.status == 0, run.text
    assert run.header["backends"]["opencl"]["device"].startswith(platform)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("device=7", "no OpenCL device matches '7'. Choose from: 0 ="),
        ("device=cpu", "several OpenCL devices match 'cpu'"),
        ("shape=round", "the launch shape is cpu or gpu"),
    ],
)
def test_a_bad_choice_is_an_error_and_never_a_fall_back(tmp_path, option, message):
    run = run_on(tmp_path, f"opencl,{option}", with_pocl())
    assert run.status == 2
    assert message in run.text


def test_the_runtime_is_found_outside_the_interpreters_prefix(tmp_path):
    """As after `pip install --user`: an interpreter elsewhere reaches the packages through its path."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "other"], check=True)
    script = (
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n"
        "import os, conformance.kernels as kernels\n"
        "print(kernels.open_device().name, 'OCL_ICD_FILENAMES' in os.environ)"
    )
    done = subprocess.run(
        [tmp_path / "other/bin/python", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"OCL_ICD_VENDORS": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith(INTEL), done.stderr
    assert done.stdout.endswith("False\n")


def test_built_kernels_are_kept_and_a_damaged_or_unwritable_cache_does_no_harm(tmp_path):
    def list_with_cache(folder):
        env = os.environ | {"XDG_CACHE_HOME": str(folder), "OCL_ICD_VENDORS": str(tmp_path)}
        assert INTEL in default_of(conformance(tmp_path, "devices", env=env))

    list_with_cache(tmp_path)
    [kept] = (tmp_path / "conformance/kernels").iterdir()
    written, whole = kept.stat().st_mtime_ns, kept.read_bytes()
    list_with_cache(tmp_path)
    assert kept.stat().st_mtime_ns == written
    kept.write_bytes(whole[:100])
    list_with_cache(tmp_path)
    assert kept.stat().st_size > 100
    list_with_cache(kept / "not-a-folder")
