import io
import os
import shutil
import tarfile
import zipfile

import numpy as np
import pytest
from helpers import read, write_images
from PIL import Image, ImageDraw

from tangentlab.data.read import limits
from tangentlab.errors import InputError

GREY = (np.arange(48).reshape(8, 6) * 5).astype(np.uint8)


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(GREY).save(folder / name, "PNG")


@pytest.mark.parametrize("name", ["face", "face.happy", "face.JPG"])
@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *[(kind, "L") for kind in ("PPM", "PNG", "TIFF", "BMP", "GIF")],
        *[("PNG", mode) for mode in ("RGB", "RGBA", "LA", "P")],
        *[(kind, "16") for kind in ("PPM", "PNG", "TIFF")],
    ],
)
def test_every_format_gives_the_same_grey_values_under_any_name(tmp_path, name, kind, mode):
    deep = Image.fromarray(GREY.astype(np.uint16) * 257)
    (deep if mode == "16" else Image.fromarray(GREY).convert(mode)).save(tmp_path / name, kind)
    np.testing.assert_array_equal(read(tmp_path).samples, [GREY])


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    Image.fromarray(np.rot90(GREY)).save(tmp_path / "a.png", exif=exif)
    np.testing.assert_array_equal(read(tmp_path).samples, [GREY])


def test_what_transparency_hides_does_not_show(tmp_path):
    Image.fromarray(np.dstack([GREY, 0 * GREY])).save(tmp_path / "a.png")
    assert (read(tmp_path).samples == 255).all()


@pytest.mark.parametrize("packing", [None, "zip", "tar", "gztar"])
def test_classes_are_found_among_wrappers_and_litter(tmp_path, packing):
    folder = tmp_path / "data"
    put(folder / "set/v1", "s10/face/1.png", "s2/face/10.png", "s2/face/2.png", "preview.png")
    put(folder / "set/v1", "license_files/logo.png", "s2/.thumbnails/1.png")
    put(folder, "__MACOSX/set/a.png")
    for name in "README", "Thumbs.db", ".DS_Store", "license.html", "s2/face/._2.png":
        (folder / "set/v1" / name).write_text("BMW and P1 are not images")
    index = read(shutil.make_archive(folder, packing, folder) if packing else folder).index
    assert index.ids == [f"set/v1/{n}.png" for n in ("s2/face/2", "s2/face/10", "s10/face/1")]
    assert index.labels == ["s2", "s2", "s10"]
    assert all(name in " ".join(index.notes) for name in ("README", "preview.png", "logo.png"))


def test_train_and_test_folders_are_a_split_and_not_classes(tmp_path):
    put(tmp_path, "test/a/1.png", "test/b/1.png", "train/a/1.png", "train/b/1.png")
    index = read(tmp_path).index
    assert index.labels == ["a", "b", "a", "b"]
    assert index.extra == {"split": ["test", "test", "train", "train"]}


def test_a_flat_folder_is_labelled_by_pattern_or_table_or_not_at_all(tmp_path):
    put(tmp_path, "ann_v1_1.png", "ann_v2_1.png", "bo_v3_1.png")
    assert read(tmp_path).index.labels is None
    index = read(tmp_path, label_pattern="^([a-z]+)", group_pattern=r"_(v\d)").index
    assert (index.labels, index.groups) == (["ann", "ann", "bo"], ["v1", "v2", "v3"])
    table = tmp_path / "labels.csv"
    table.write_text("who;file\nB;C:\\x\\bo_v3_1.png\nA;ann_v2_1\nA;ann_v1_1.png\n")
    assert read(tmp_path, labels=str(table)).index.labels == ["A", "A", "B"]
    put(tmp_path, "cy.png")
    with pytest.raises(InputError, match=r"no row for 'cy\.png'"):
        read(tmp_path, labels=str(table))


def test_selection_comes_before_decoding_and_must_match(tmp_path):
    put(tmp_path, *(f"{who}-{shot}.bmp" for who in ("m-1", "m-2", "w-1") for shot in ("01", "08")))
    (tmp_path / "m-1-08.bmp").write_text("damaged")
    keys = {"label_pattern": r"^(.-\d)", "samples": ["*-01"]}
    assert read(tmp_path, **keys, classes=["m-1", "w-*"]).index.ids == ["m-1-01.bmp", "w-1-01.bmp"]
    with pytest.raises(InputError, match="'m-3' matches nothing"):
        read(tmp_path, **keys, classes=["m-1", "m-3"])


@pytest.mark.parametrize(("name", "kept"), [("2.png", 0), ("2.png", 60), ("2", 20)])
def test_a_damaged_image_is_named(tmp_path, name, kept):
    put(tmp_path, "a/1.png", "b/1.png")
    (tmp_path / "b" / name).write_bytes((tmp_path / "a/1.png").read_bytes()[:kept])
    with pytest.raises(InputError, match=f"b/{name}: this image is damaged"):
        read(tmp_path)


@pytest.mark.parametrize(("packing", "kept"), [("zip", 900), ("gztar", 900), ("tar", 6144)])
def test_an_archive_that_is_cut_short_is_refused(tmp_path, packing, kept):
    write_images(tmp_path / "data")
    archive = shutil.make_archive(tmp_path / "data", packing, tmp_path / "data")
    os.truncate(archive, kept)
    with pytest.raises(InputError, match="cut short"):
        read(archive)


def test_a_large_photo_is_reduced_in_proportion(tmp_path):
    Image.new("L", (2000, 1000), 77).save(tmp_path / "a.png")
    put(tmp_path, "b.png")
    large, small = read(tmp_path).samples
    assert (large.shape, large.dtype, small.shape) == ((256, 512), np.uint8, (8, 6))
    assert (large == 77).all()


@pytest.mark.parametrize("side", [13_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    (tmp_path / "a.pgm").write_text(f"P5 {side} {side} 255 ")
    with pytest.raises(InputError, match="limit of 150,000,000 pixels"):
        read(tmp_path)


@pytest.mark.parametrize("packing", ["zip", "gztar"])
def test_an_archive_past_the_limit_is_refused(tmp_path, monkeypatch, packing):
    write_images(tmp_path / "data")
    monkeypatch.setattr(limits, "MAX_UNPACKED", 500)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(shutil.make_archive(tmp_path / "data", packing, tmp_path / "data"))


def test_archives_write_nothing_and_follow_no_links(tmp_path, monkeypatch):
    put(tmp_path, "in/outside.png")
    monkeypatch.chdir(tmp_path / "in")
    png = (tmp_path / "in/outside.png").read_bytes()
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("../a.png", png)
    with tarfile.open("a.tar", "w") as archive:
        entry, link = tarfile.TarInfo("../a.png"), tarfile.TarInfo("b.png")
        entry.size, link.type, link.linkname = len(png), tarfile.SYMTYPE, "outside.png"
        archive.addfile(entry, io.BytesIO(png))
        archive.addfile(link)
    before = set(tmp_path.rglob("*"))
    assert read("a.zip").index.ids == read("a.tar").index.ids == ["a.png"]
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("eyes", [(100, 120, 220, 120), (230, 170, 140, 110), (60, 90, 90, 80)])
def test_eyes_land_on_the_same_points_whatever_the_pose(tmp_path, eyes):
    left, right = sorted([complex(*eyes[:2]), complex(*eyes[2:])], key=lambda eye: eye.real)
    mouth = (left + right) / 2 + 1j * (right - left)
    face = Image.new("L", (400, 400))
    for spot in left, right, mouth:
        ImageDraw.Draw(face).circle((spot.real, spot.imag), round(abs(right - left) / 8), 255)
    face.save(tmp_path / "m-001-01.bmp")
    table = tmp_path / "eyes.csv"
    table.write_text("image,x1,x2,y1,y2\nm-001-01,{0},{2},{1},{3}\n".format(*eyes))
    dataset = read(tmp_path, eyes=str(table))
    assert dataset.kind.aligned
    y, x = np.mgrid[:32, :32] + 0.5
    for near, expected in [
        ((y < 16) & (x < 16), (8, 8.3)),
        ((y < 16) & (x > 16), (24, 8.3)),
        (y > 16, (16, 24.3)),
    ]:
        centre = [np.average(axis, weights=dataset.samples[0] * near) for axis in (x, y)]
        np.testing.assert_allclose(centre, expected, atol=0.3)


def test_the_att_archive_is_read_as_it_is_published(shared_data):
    dataset = read(shared_data / "orl/att_faces.zip")
    assert (dataset.samples.shape, dataset.samples.dtype) == ((400, 112, 92), np.uint8)
    assert dataset.index.labels == [f"s{n // 10 + 1}" for n in range(400)]
