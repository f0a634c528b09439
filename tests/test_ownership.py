"""Whose files lie in a results folder, and who is at work there."""

import json
import os
import shutil
import time

import h5py
import pytest
from helpers import ROOT

from tangentlab import load
from tangentlab.errors import InputError
from tangentlab.ownership import Ledger
from tangentlab.planning import presence

SUMMARY = "method,selection,accuracy_mean,accuracy_std\npca,validated,90,1\n"


def replace(results, text="new"):
    """Write e/summary.csv as a job does, and give the backups' texts."""
    path = results / "e/summary.csv"
    path.parent.mkdir(exist_ok=True)
    with Ledger(results).replacing([path]):
        path.write_text(text)
    return [backup.read_text() for backup in results.rglob("*.bak")]


@pytest.mark.parametrize("changed", [SUMMARY + "mine,,99,0\n", "n" + SUMMARY[1:], SUMMARY[:40]])
def test_an_edited_or_damaged_product_is_kept_beside_the_new_one(tmp_path, changed):
    assert replace(tmp_path) == replace(tmp_path, SUMMARY) == []
    (tmp_path / "e/summary.csv").write_text(changed)
    assert replace(tmp_path) == [changed]


def test_another_file_in_a_products_place_is_refused(tmp_path):
    replace(tmp_path, SUMMARY)
    (tmp_path / "e/summary.csv").write_text("mine")
    with pytest.raises(InputError, match=r"would overwrite .*summary\.csv"):
        replace(tmp_path)
    assert (tmp_path / "e/summary.csv").read_text() == "mine"


@pytest.mark.parametrize(("delay", "backups"), [(0, []), (60, [SUMMARY])])
def test_the_first_releases_receipts_vouch_for_files_not_touched_since(tmp_path, delay, backups):
    for folder in "e", "cache/summarize":
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "e/summary.csv").write_text(SUMMARY)
    os.utime(tmp_path / "e/summary.csv", (0, time.time() + delay))
    receipt = {"fingerprint": "0", "sizes": {"e/summary.csv": len(SUMMARY)}, "facts": {}}
    (tmp_path / "cache/summarize/e-0123456789ab.json").write_text(json.dumps(receipt))
    assert replace(tmp_path) == backups


def test_a_model_without_any_record_is_known_by_its_content(tmp_path):
    (tmp_path / "e/models").mkdir(parents=True)
    shutil.copy(ROOT / "tests/models/format-1.h5", tmp_path / "e/models/ours.h5")
    h5py.File(tmp_path / "e/models/theirs.h5", "w").close()
    assert Ledger(tmp_path).products() == [tmp_path / "e/models/ours.h5"]


def test_a_model_loads_while_h5py_has_it_open(tmp_path):
    path = shutil.copy(ROOT / "tests/models/format-1.h5", tmp_path)
    with h5py.File(path) as file:
        assert load(path).method == file.attrs["method"]


def test_a_run_on_another_machine_counts_while_it_touches_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(presence, "BEAT", 0.02)
    monkeypatch.setattr(presence, "SILENCE", 0.5)
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(presence.socket, "gethostname", lambda: "node7")
        other = presence.announce(tmp_path, "run")
    with pytest.raises(InputError, match=r"another run .* on node7"):
        presence.claim(tmp_path, print)
    silent = other.rename(other.with_name("run,1,node8,0"))
    presence.claim(tmp_path, print)
    assert not silent.exists()
