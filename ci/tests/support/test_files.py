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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named_with_its_path():
    with pytest.raises(OSError, match=r"No space left.*/dev/full"):
        files.write(Path("/dev/full"), b"results")


def test_a_folder_that_denies_access_is_tried_once(tmp_path, monkeypatch):
    attempts = []

    def denied(path, *_, **__):
        attempts.append(path)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "open", denied)
    with pytest.raises(InputError, match="Access is denied"):
        files.check_writable("out", tmp_path / "a.csv")
    assert len(attempts) == 1
