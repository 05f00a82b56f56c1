"""A damaged or unwritable compile cache costs only time."""

import os
import tempfile

import numba
import pytest

from sage_seiberg.core import jit


def double(x):
    return 2 * x


@pytest.fixture
def fresh(monkeypatch, tmp_path):
    """Make the kernel as a new process would, and say whether it came from the cache."""
    monkeypatch.setattr(jit, "_cache_folder", lambda module: str(tmp_path / "cache"))
    monkeypatch.setattr(jit, "_KERNEL_HOMES", {})

    def cached():
        kernel = jit.compiled(double)
        assert kernel(21) == 42
        return bool(kernel.stats.cache_hits)

    return cached


def flip_a_byte(data):
    return data[: len(data) // 4] + bytes([data[len(data) // 4] ^ 1]) + data[len(data) // 4 + 1 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("nbi", lambda data: b""),
        ("nbi", lambda data: b"junk"),
        ("nbc", lambda data: data[:99]),
        ("nbc", flip_a_byte),
    ],
)
def test_a_damaged_cache_is_rebuilt(fresh, tmp_path, suffix, damage):
    assert [fresh(), fresh()] == [False, True]
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert [fresh(), fresh()] == [False, True]


@pytest.mark.parametrize(("module", "call"), [(tempfile, "TemporaryFile"), (os, "replace")])
def test_kernels_run_where_nothing_can_be_written(fresh, monkeypatch, module, call):
    def refuse(*arguments, **options):
        raise PermissionError

    before = numba.config.CACHE_DIR
    monkeypatch.setattr(module, call, refuse)
    assert [fresh(), fresh()] == [False, False]
    assert before == numba.config.CACHE_DIR
