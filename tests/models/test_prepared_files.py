import pytest

from lookplangraph.models.prepared_files import HEX_DIGIT, prepared_file

ANY_READER = f"encoders/reader-{HEX_DIGIT * 4}.onnx"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path))
    return tmp_path / "encoders"


def test_a_new_version_replaces_the_old_one_and_nothing_else(folder):
    old = prepared_file("encoders/reader-00aa.onnx", lambda: [b"old"], ANY_READER)
    others = [folder / name for name in ("matcher-00aa.onnx", "reader-mine.onnx", "reader.onnx")]
    for other in others:
        other.write_bytes(b"kept")
    new = prepared_file("encoders/reader-11bb.onnx", lambda: [b"n", b"ew"], ANY_READER)
    assert not old.exists()
    assert new.read_bytes() == b"new"
    assert all(other.exists() for other in others)


def test_a_failure_leaves_no_half_file_and_keeps_the_old_version(folder):
    def cut_short():
        yield b"half"
        raise KeyboardInterrupt

    old = prepared_file("encoders/reader-00aa.onnx", lambda: [b"old"], ANY_READER)
    with pytest.raises(KeyboardInterrupt):
        prepared_file("encoders/reader-11bb.onnx", cut_short, ANY_READER)
    assert [file for file in folder.iterdir() if file.suffix != ".lock"] == [old]
