"""Model files keep their arrays, and a wrong one is refused with the reason."""

import numpy as np
import pytest

from cobot.support.errors import CobotError
from cobot.support.model_files import MAX_BYTES, Format

TOY = Format("toy model", 2)
CONTENT = {"weights": np.arange(6.0).reshape(2, 3), "epoch": 7, "teacher": "ZBot"}


def test_a_saved_file_loads_and_numpy_reads_it_too(tmp_path):
    path = tmp_path / "toy.npz"
    TOY.save(path, CONTENT)
    arrays = TOY.load(path)
    assert (arrays.numbers("weights", None, 3) == CONTENT["weights"]).all()
    assert (arrays.number("epoch"), arrays.text("teacher")) == (7, "ZBot")
    assert np.load(path)["kind"] == "toy model"
    assert path.read_bytes() == TOY.pack(CONTENT)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "toy.npz"
    TOY.save(path, CONTENT)
    with pytest.raises(ValueError, match="pickle"):
        TOY.save(path, {"code": np.array([object()])})
    assert TOY.load(path).number("epoch") == 7
    assert list(tmp_path.iterdir()) == [path]
    with pytest.raises(CobotError, match="cannot write"):
        TOY.save(tmp_path / "absent" / "toy.npz", CONTENT)


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_text("weights"), "not a CO-Bot toy model"),
        (lambda path: np.savez(path, weights=[1]), "not a CO-Bot toy model"),
        (lambda path: np.savez(path, kind=np.array([print])), "damaged.*pickle"),
        (lambda path: np.savez_compressed(path, big=np.zeros(MAX_BYTES, bool)), "too large"),
        (lambda path: Format("other", 2).save(path, CONTENT), "'other', not 'toy model'"),
        (lambda path: Format("toy model", 3).save(path, CONTENT), "version 3.*version 2"),
        (lambda path: TOY.save(path, {}), "lacks weights"),
        (lambda path: TOY.save(path, {"weights": [1, 2]}), r"shape \(2,\), not \(any, 3\)"),
        (lambda path: TOY.save(path, {"weights": [[1, np.nan, 3]]}), "finite"),
    ],
)
def test_a_wrong_file_is_refused_with_the_reason(tmp_path, write, reason):
    path = tmp_path / "toy.npz"
    write(path)
    with pytest.raises(CobotError, match=reason):
        TOY.load(path).numbers("weights", None, 3)


def test_no_changed_byte_or_cut_changes_the_weights_unnoticed():
    whole = TOY.pack(CONTENT)
    for at in range(len(whole)):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x0C]) + whole[at + 1 :]):
            try:
                weights = TOY.unpack(data, "toy").numbers("weights", 2, 3)
            except CobotError as error:
                assert "\n" not in str(error)
            else:
                assert (weights == CONTENT["weights"]).all()
