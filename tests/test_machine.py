from types import SimpleNamespace

import pytest
import torch

from nmt import machine


@pytest.mark.parametrize(
    ("cuda", "hip", "has_driver", "expected"),
    [
        (None, None, True, False),
        ("12.8", None, False, False),
        ("12.8", None, True, True),
        (None, "6.4", False, True),
    ],
)
def test_a_gpu_needs_its_build_of_torch(tmp_path, monkeypatch, cuda, hip, has_driver, expected):
    def load(name):
        if not has_driver:
            raise OSError(name)

    (tmp_path / "version.py").write_text(f"cuda = {cuda!r}\nhip = {hip!r}\n")
    spec = SimpleNamespace(origin=str(tmp_path / "__init__.py"))
    monkeypatch.setattr(machine, "find_spec", lambda name: spec)
    monkeypatch.setattr(machine.ctypes, "CDLL", load)
    assert machine.may_have_gpu() is expected


def test_the_installed_torch_agrees():
    assert machine.may_have_gpu() == torch.cuda.is_available()


@pytest.mark.parametrize(("limit", "expected"), [("", 4), ("1", 1), ("0", 4), ("9", 4), ("x", 4)])
def test_the_default_threads_heed_the_environment(monkeypatch, limit, expected):
    monkeypatch.setattr(machine, "usable_cores", lambda: 4)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert machine.default_threads() == expected
