"""What a bare install brings, and what it leaves alone."""

import ast
import re
import subprocess
import sys
import tomllib
import zipfile
from email import message_from_bytes

import pytest


@pytest.fixture(scope="module")
def wheel(root, tmp_path_factory):
    """A wheel built from a zip archive, which keeps no symbolic links, by way of a source distribution."""
    folder = tmp_path_factory.mktemp("dist")
    with zipfile.ZipFile(folder / "source.zip", "w") as source:
        for file in [root / "pyproject.toml", root / "README.md", *package_files(root)]:
            if file.resolve() == file:
                source.write(file, file.relative_to(root))
        source.extractall(folder / "source")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", ".", "source"]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def package_files(root):
    files = (root / "sage_seiberg").rglob("*")
    return [
        file
        for file in files
        if file.is_file() and "__pycache__" not in file.parts and file.suffix != ".resume"
    ]


def test_the_wheel_holds_every_module_and_checkpoint_whole(root, wheel):
    for file in package_files(root):
        assert wheel.read(str(file.relative_to(root))) == file.read_bytes()
    for network in "agnn", "dgnn", "guide", "judge":
        assert wheel.getinfo(f"sage_seiberg/checkpoints/{network}.safetensors").file_size > 10_000
    assert all(name.startswith("sage_seiberg") for name in wheel.namelist())


def test_every_library_that_the_package_imports_is_required(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    required = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    assert all(">=" in line for line in project["dependencies"])
    trees = [ast.parse(file.read_text()) for file in package_files(root) if file.suffix == ".py"]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    outside = {module.partition(".")[0] for module in modules} - {
        *sys.stdlib_module_names,
        "sage",
        "sage_seiberg",
    }
    names = {"flint": "python-flint", "sklearn": "scikit-learn", "torch_geometric": "torch-geometric"}
    assert {names.get(module, module) for module in outside} <= required


def test_a_bare_install_requires_no_part_of_sage(wheel):
    (name,) = (name for name in wheel.namelist() if name.endswith("/METADATA"))
    required = [
        line
        for line in message_from_bytes(wheel.read(name)).get_all("Requires-Dist")
        if "extra ==" not in line
    ]
    assert any(line.startswith("torch") for line in required)
    assert not [line for line in required if "sage" in line]
