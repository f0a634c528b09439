"""What needs neither extra: their absence, and dlib's files from a server of the test's own."""

import bz2
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import yaml
from helpers import one_experiment
from photographs import write_tinted

from tangentlab import weights
from tangentlab.cli.init import init
from tangentlab.config.parse import parse
from tangentlab.errors import InputError
from tangentlab.planning.digests import Digests
from tangentlab.planning.plan import Plan
from tangentlab.weights import faces

CONTENT = b"five landmarks" * 100


@pytest.fixture
def no_extras(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(weights, "find_spec", lambda name: None)


@pytest.fixture
def site(monkeypatch, tmp_path):
    (folder := tmp_path / "site").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(weights, "find_spec", lambda name: True)
    monkeypatch.setattr(faces, "SITE", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setitem(faces.CHECKSUMS, faces.LANDMARKS, hashlib.sha256(CONTENT).hexdigest())
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.delenv("TANGENTLAB_WEIGHTS", raising=False)
    yield folder / f"{faces.LANDMARKS}.bz2"
    server.shutdown()
    server.server_close()


def test_weights_are_fetched_once_with_a_progress_bar(site, capsys):
    site.write_bytes(bz2.compress(CONTENT))
    assert faces.weight_file(faces.LANDMARKS).read_bytes() == CONTENT
    assert "100%" in capsys.readouterr().err
    site.unlink()
    assert faces.weight_file(faces.LANDMARKS).read_bytes() == CONTENT


@pytest.mark.parametrize(
    "served", [None, b"<html>", bz2.compress(b"x"), bz2.compress(CONTENT)[:30]]
)
def test_a_failed_download_keeps_nothing_and_says_what_to_do(site, tmp_path, served):
    if served:
        site.write_bytes(served)
    with pytest.raises(InputError, match=r"^.*Unpack .*\.dat\.bz2 .*TANGENTLAB_WEIGHTS\.$"):
        faces.weight_file(faces.LANDMARKS)
    assert not any((tmp_path / "cache").iterdir())


def test_the_users_folder_has_to_hold_dlibs_own_file(site, tmp_path, monkeypatch):
    monkeypatch.setenv("TANGENTLAB_WEIGHTS", str(tmp_path))
    with pytest.raises(InputError, match=r"landmarks\.dat is missing"):
        faces.weight_file(faces.LANDMARKS)
    (tmp_path / faces.LANDMARKS).write_bytes(CONTENT)
    assert faces.weight_file(faces.LANDMARKS) == tmp_path / faces.LANDMARKS
    (tmp_path / faces.LANDMARKS).write_bytes(CONTENT + b"!")
    with pytest.raises(InputError, match="another checksum"):
        faces.weight_file(faces.LANDMARKS)


@pytest.mark.parametrize(
    ("preprocess", "message"),
    [
        ({"network": True}, r'dinov2-small needs .* pip install "\.\[photos\]"'),
        ({"network": "faces"}, r'pip install "\.\[faces\]"'),
        ({"crop": "face"}, r'pip install "\.\[faces\]"'),
        ({"crop": ["face", "none"]}, "one value of preprocess.crop"),
    ],
)
def test_planning_stops_with_one_line(no_extras, tmp_path, preprocess, message):
    config = one_experiment(write_tinted(tmp_path / "a"), {"pca": {}}, preprocess=preprocess)
    with pytest.raises(InputError, match=f"^experiments.e.*{message}.*$"):
        Plan(parse(config), Digests())


def test_init_gives_the_real_sizes_and_says_what_the_extra_would_gain(no_extras, tmp_path, capsys):
    init(str(write_tinted(tmp_path / "a", size=2, shape=(400, 600))))
    said = capsys.readouterr().out
    for words in "colour images of 400x600", "in grey at 104x157", 'pip install ".[photos]"':
        assert words in said
    assert (
        "preprocess"
        not in yaml.safe_load((tmp_path / "config.yaml").read_text())["experiments"]["a"]
    )
