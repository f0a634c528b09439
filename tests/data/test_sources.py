"""Where a data set's files come from, and which edits to them are noticed."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from helpers import blobs, one_experiment, write_images
from pydantic import TypeAdapter

from tangentlab.config.source import Source
from tangentlab.data.folders import sample_files
from tangentlab.data.read.download import download
from tangentlab.errors import InputError
from tangentlab.planning.digests import Digests
from tangentlab.planning.sources import DataFolder, resolve


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/cut":
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Length", "1000")
        self.end_headers()
        return self.wfile.write(b"half")


@pytest.fixture
def served(tmp_path_factory, monkeypatch):
    """The address of a server on loopback, and the checksum of its a.npz."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path_factory.mktemp("served")
    np.savez(folder / "a.npz", **dict(zip("Xy", blobs(), strict=True)))
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        checksum = hashlib.sha256((folder / "a.npz").read_bytes()).hexdigest()
        yield f"http://127.0.0.1:{server.server_port}", checksum
        server.shutdown()


def resolved(folder, **keys):
    return resolve(
        TypeAdapter(Source).validate_python(keys),
        DataFolder(str(folder), Digests(folder / ".memo")),
    )


def test_the_run_after_a_download_redoes_nothing(served, project):
    config = one_experiment("new/a.npz", {"baseline": {}})
    config["datasets"]["data"] |= {"url": f"{served[0]}/a.npz", "sha256": served[1]}
    project.configure(config)
    assert project.run("--until", "ingest") == {"ingest": 1}
    assert [file.name for file in (project.folder / "new").iterdir()] == ["a.npz"]
    assert not project.run("--until", "ingest")


@pytest.mark.parametrize(("name", "cause"), [("a.npz", "checksum"), ("b", "404"), ("cut", "could")])
def test_a_failed_download_leaves_nothing_and_says_where_to_put_a_copy(
    served, tmp_path, name, cause
):
    with pytest.raises(InputError, match=f"{cause}.*put it at {tmp_path}/a.npz"):
        download(f"{served[0]}/{name}", "0" * 64, tmp_path / "a.npz")
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_there_is_used_whatever_its_checksum(tmp_path):
    (tmp_path / "b.mat").write_bytes(b"mine")
    keys = {"path": ["a.mat", "b.mat"], "url": "http://127.0.0.1/a", "sha256": "0" * 64}
    _, digests = resolved(tmp_path, **keys)
    assert digests == {str(tmp_path / "b.mat"): hashlib.sha256(b"mine").hexdigest()}


def test_absent_data_says_where_to_ask_and_where_to_put_it(tmp_path):
    with pytest.raises(InputError, match=rf"Ask its owners\.\nPut it at {tmp_path}/ar"):
        resolved(tmp_path, path="ar", obtain="Ask its owners.")


@pytest.mark.parametrize(
    ("keys", "edited"),
    [
        ({"path": "faces", "labels": "l.csv"}, "l.csv"),
        ({"path": "faces", "labels": "l.csv"}, "faces/l.csv"),
        ({"path": "faces", "eyes": "faces/e.csv"}, "faces/e.csv"),
        ({"path": "faces"}, "faces/s1/1.png"),
        ({"path": "t-images-idx3-ubyte"}, "t-labels-idx1-ubyte.gz"),
    ],
)
def test_an_edit_to_any_file_that_is_read_is_noticed(tmp_path, keys, edited):
    write_images(tmp_path / "faces")
    (tmp_path / "t-images-idx3-ubyte").touch()
    (tmp_path / edited).write_text("before")
    before = resolved(tmp_path, **keys)
    (tmp_path / edited).write_text("after")
    assert resolved(tmp_path, **keys) != before


def test_work_done_inside_the_data_folder_is_not_data(tmp_path):
    write_images(tmp_path)
    before = resolved(tmp_path, path=".")
    (tmp_path / "out/cache/ingest").mkdir(parents=True)
    write_images(tmp_path / "out/figures")
    write_images(tmp_path / ".snakemake")
    for name in (
        "config.yaml",
        "predicted.csv",
        "run.txt",
        "s1/notes.txt",
        "s1/README",
        "run.stdout",
    ):
        (tmp_path / name).write_text("new")
    assert resolved(tmp_path, path=".") == before


def test_results_written_straight_into_the_data_folder_are_not_data(tmp_path):
    samples = ["a/1.csv", "b/1.csv"]
    ours = ["cache/ingest/a-0123456789ab.h5", "e/summary.csv", "e/models/pca.h5", "report.html"]
    for name in samples + ours:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("1,2")
    assert [name for name, _ in sample_files(tmp_path)] == samples
    before = resolved(tmp_path, path=".")
    (tmp_path / "a/1.csv").write_text("1,3")
    assert resolved(tmp_path, path=".") != before


def test_an_image_counts_whatever_its_suffix(tmp_path):
    write_images(tmp_path, n_classes=1, size=2)
    (tmp_path / "s1/1.png").rename(tmp_path / "s1/subject01.happy")
    (tmp_path / "s1/2.png").rename(tmp_path / "s1/bare")
    (tmp_path / "s1/plain").write_text("P2\n1 1\n255\n7\n")
    (tmp_path / "s1/notes.txt").write_text("taken indoors")
    names = [name for name, _ in sample_files(tmp_path)]
    assert names == ["s1/bare", "s1/plain", "s1/subject01.happy"]


def test_a_class_folder_is_refused_as_the_results_folder(project):
    write_images(project.folder / "faces")
    project.configure(one_experiment("faces", {"baseline": {}}) | {"results": "faces/s1"})
    assert "faces/s1 is a part of the data" in project.fail()
