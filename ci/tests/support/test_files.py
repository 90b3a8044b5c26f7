"""An output is written whole or not at all, and costs the user nothing that they had."""

import os
from pathlib import Path

import pytest

from stdrl_lib import InputError
from stdrl_lib._support import files

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions, links and devices")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"old")
    with pytest.raises(TypeError):
        files.write(tmp_path / "a.csv", None)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@posix
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    private, link = tmp_path / "a.csv", tmp_path / "link.csv"
    private.touch(0o600)
    link.symlink_to(private)
    files.write(link, b"new")
    assert (private.read_bytes(), private.stat().st_mode & 0o777) == (b"new", 0o600)


@posix
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_under_another_name_is_not_an_output(link, tmp_path):
    (tmp_path / "data.csv").touch()
    link(tmp_path / "plot.png", tmp_path / "data.csv")
    with pytest.raises(InputError, match="plot would replace the data"):
        files.check_outputs({"plot": tmp_path / "plot.png"}, {"the data": tmp_path / "data.csv"})


@posix
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named_with_its_path():
    with pytest.raises(OSError, match=r"No space left.*/dev/full"):
        files.write(Path("/dev/full"), b"results")


def test_files_that_have_no_number_are_not_all_one_file(tmp_path, monkeypatch):
    """On Windows, a console and the files of some network drives all have the number 0."""
    data, out = tmp_path / "data.csv", tmp_path / "out.csv"
    data.touch()
    out.touch()
    numberless = os.stat_result((out.stat().st_mode, *[0] * 9))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", lambda *_, **__: numberless)
        patch.setattr(os, "fstat", lambda _: numberless)
        files.check_outputs({"out": out}, {"the data": data})
        files.write(out, b"results")
    assert out.read_bytes() == b"results"


def test_the_null_device_takes_any_output():
    files.check_outputs({"out": Path(os.devnull)})
    files.write(Path(os.devnull), b"results")
    assert Path(os.devnull).read_bytes() == b""


@pytest.fixture
def held_by_excel(tmp_path, monkeypatch):
    """A file that another program has open, and lets others only read."""
    path = tmp_path / "a.csv"
    path.write_bytes(b"old")
    if os.name == "nt":
        import _winapi

        share_read = 1
        access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
        handle = _winapi.CreateFile(str(path), access, share_read, 0, _winapi.OPEN_EXISTING, 0, 0)
        yield path
        _winapi.CloseHandle(handle)
    else:  # other systems have no such lock, so it is imitated

        def refuse(*_):
            raise PermissionError(13, "Permission denied")

        monkeypatch.setattr(Path, "open", refuse)
        yield path


def test_a_file_that_excel_has_open_is_refused_before_any_work(held_by_excel):
    with pytest.raises(InputError, match=r"out cannot be written.*a\.csv.*another program"):
        files.check_outputs({"out": held_by_excel})


def test_a_folder_that_denies_access_is_tried_once(tmp_path, monkeypatch):
    attempts = []

    def denied(path, *_, **__):
        attempts.append(path)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "open", denied)
    with pytest.raises(InputError, match="Access is denied"):
        files.check_writable("out", tmp_path / "a.csv")
    assert len(attempts) == 1
