"""What a bare install brings, and what it leaves alone."""

import subprocess
import sys
import zipfile
from email import message_from_bytes

import pytest


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    """A wheel built from a source distribution, as a release would be."""
    folder = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", str(folder), str(root)]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_module_and_checkpoint(root, wheel):
    modules = {str(file.relative_to(root)) for file in (root / "sage_seiberg").rglob("*.py")}
    weights = {str(file.relative_to(root)) for file in root.glob("sage_seiberg/checkpoints/*.safetensors")}
    assert weights
    assert modules | weights <= set(wheel.namelist())
    assert all(name.startswith("sage_seiberg") for name in wheel.namelist())


def test_a_bare_install_requires_no_part_of_sage(wheel):
    (name,) = (name for name in wheel.namelist() if name.endswith("/METADATA"))
    required = [
        line
        for line in message_from_bytes(wheel.read(name)).get_all("Requires-Dist")
        if "extra ==" not in line
    ]
    assert any(line.startswith("torch") for line in required)
    assert not [line for line in required if "sage" in line]
