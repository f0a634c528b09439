import shutil

import numpy as np
import pytest
import yaml
from helpers import one_experiment, read
from photographs import TINTS, nearest_neighbour, needs, tinted, write_tinted
from PIL import Image

import tangentlab
from tangentlab.catalogue.steps import DEFAULT_NETWORK
from tangentlab.cli.init import init
from tangentlab.errors import InputError
from tangentlab.evaluation.auto import lineup
from tangentlab.model.file import save
from tangentlab.prepare.choices import recipes
from tangentlab.prepare.photos import network

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("network")]


@pytest.fixture(autouse=True)
def photos_extra():
    needs("photos")


def write_network(folder, seed=0):
    """A ResNet of a few random weights."""
    import torch
    import transformers

    torch.manual_seed(seed)
    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])
    transformers.ResNetModel(config).save_pretrained(folder)
    transformers.ViTImageProcessorPil(size={"height": 32, "width": 32}).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def dataset(tmp_path):
    return read(write_tinted(tmp_path / "data"))


def test_the_default_networks_features_are_the_librarys(tmp_path):
    import torch
    from transformers import AutoModel

    dataset = read(write_tinted(tmp_path, size=1, shape=(224, 224)))
    (recipe,) = recipes(dataset.kind, {"network": [DEFAULT_NETWORK], "normalize": ["none"]})
    pixels = (dataset.samples[..., 1:] / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    with torch.inference_mode():
        batch = torch.tensor(pixels, dtype=torch.float32).permute(0, 3, 1, 2)
        expected = AutoModel.from_pretrained(DEFAULT_NETWORK)(batch).pooler_output
    np.testing.assert_allclose(recipe.apply(dataset.samples)[:, :384], expected, atol=1e-3)


def test_only_images_not_seen_before_go_through_the_network(tmp_path, dataset, monkeypatch):
    (recipe,) = recipes(dataset.kind, {"network": [write_network(tmp_path / "net")]})
    expected, cache, calls = recipe.apply(dataset.samples), tmp_path / "cache", []
    recipe.apply(dataset.samples[2:], cache)
    damaged = next(cache.rglob("*.npz"))
    damaged.write_bytes(damaged.read_bytes()[:200] + b"\x01\x02" + damaged.read_bytes()[202:])
    load = network._describer
    monkeypatch.setattr(network, "_describer", lambda *key: calls.append(key) or load(*key))
    np.testing.assert_array_equal(recipe.apply(dataset.samples[::-1], cache), expected[::-1])
    assert len(calls) == 3


def test_a_model_follows_its_weights_and_refuses_others(tmp_path, dataset, monkeypatch):
    save(nearest_neighbour(dataset, network=write_network(tmp_path / "net")), tmp_path / "m.h5")
    model = tangentlab.load(tmp_path / "m.h5")
    shutil.move(tmp_path / "net", tmp_path / "moved/net")
    with pytest.raises(InputError, match=r"folder is missing.*TANGENTLAB_WEIGHTS"):
        model.predict(tmp_path / "data")
    monkeypatch.setenv("TANGENTLAB_WEIGHTS", str(tmp_path / "moved"))
    assert model.predict([tinted(name, 9) for name in TINTS]).tolist() == list(TINTS)
    write_network(tmp_path / "moved/net", seed=1)
    with pytest.raises(InputError, match="checksum"):
        model.predict(tmp_path / "data")


def test_pickled_weights_and_code_beside_them_are_never_loaded(tmp_path, dataset):
    write_network(folder := tmp_path / "net")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (folder / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}'
    )
    with pytest.raises(InputError, match="never run"):
        nearest_neighbour(dataset, network=str(folder))
    assert not (tmp_path / "ran").exists()
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(InputError, match=r"no model\.safetensors"):
        nearest_neighbour(dataset, network=str(folder))


def test_a_network_is_a_plain_entrys_recipe_and_one_more_of_autos(tmp_path, dataset):
    kind, given = dataset.kind, {"network": [write_network(tmp_path / "net")]}
    outlines = lineup(kind).outlines(kind, 12)
    assert recipes(kind, given, outlines) == recipes(kind, given) + recipes(kind, {}, outlines)
    with pytest.raises(InputError, match=r"Remove preprocess\.features"):
        recipes(kind, given | {"features": ["lbp"]})


@pytest.mark.parametrize(("side", "written"), [(200, {"network": DEFAULT_NETWORK}), (64, None)])
def test_init_writes_the_network_for_large_images(tmp_path, monkeypatch, side, written):
    monkeypatch.chdir(tmp_path)
    init(str(write_tinted(tmp_path / "a", shape=(side, side))))
    config = yaml.safe_load((tmp_path / "config.yaml").read_text())
    assert config["experiments"]["a"].get("preprocess") == written


def test_an_edit_to_the_weights_reruns_and_a_new_photo_adds_one_entry(project, dataset):
    folder = project.folder
    write_network(folder / "net")
    project.configure(one_experiment("data", {"baseline": {}}, preprocess={"network": "net"}))
    project.run("--until", "preprocess")
    before = {file: file.stat().st_mtime_ns for file in folder.glob("results/cache/network/*/*")}
    Image.fromarray(tinted("red", 9)).save(folder / "data/red/new.png")
    project.run("--until", "preprocess")
    after = {file: file.stat().st_mtime_ns for file in folder.glob("results/cache/network/*/*")}
    assert (len(before), len(after)) == (12, 13)
    assert before.items() < after.items()
    write_network(folder / "net", seed=1)
    assert project.run("--until", "preprocess") == {"preprocess": 1}
    assert len(list(folder.glob("results/cache/network/*/*"))) == 26
