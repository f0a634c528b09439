import io
import os
import shutil
import struct
import tarfile
import zipfile
import zlib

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


@pytest.mark.parametrize("layout", ["{}/{}", "set/{}/scans/{}/left", "{}/train/{}"])
def test_the_folders_within_classes_are_groups(tmp_path, layout):
    places = [("ill", "p1"), ("ill", "p2"), ("well", "p2"), ("well", "p3")]
    put(tmp_path, *(f"{layout.format(*place)}/{n}.png" for place in places for n in (1, 2)))
    index = read(tmp_path).index
    assert index.groups == ["p1"] * 2 + ["p2"] * 4 + ["p3"] * 2
    assert read(tmp_path, group="none").index.groups is None
    assert read(tmp_path, **index.found, group="none").index.groups is None
    put(tmp_path, f"{layout.format('well', 'p4')}/1.png")
    assert read(tmp_path, **index.found).index.groups == [*index.groups, "p4"]


@pytest.mark.parametrize("inner", [("face", "face", "face"), ("x", "y", "z")])
def test_a_wrapper_within_each_class_is_no_group(tmp_path, inner):
    put(tmp_path, *(f"{c}/{w}/{n}.png" for c, w in zip("abc", inner, strict=True) for n in (1, 2)))
    assert read(tmp_path).index.groups is None


def test_parts_within_classes_are_a_split_in_their_own_words(tmp_path):
    put(tmp_path, *(f"{label}/{part}/1.png" for label in "ab" for part in ("test", "train", "val")))
    index = read(tmp_path).index
    assert (index.labels, index.groups) == (list("aaabbb"), None)
    assert index.extra == {"split": ["test", "train", "val"] * 2}


@pytest.mark.parametrize(("tag", "value", "stored"), [(339, 2, GREY), (262, 0, 255 - GREY)])
def test_signed_and_white_is_zero_tiffs_give_the_same_values(tmp_path, tag, value, stored):
    pixels = (stored // 2 if tag == 339 else stored).astype("<u2") * 257
    tags = {256: 6, 257: 8, 258: 16, 262: 1, 273: 8, 278: 8, 279: 96, 339: 1, tag: value}
    entries = b"".join(struct.pack("<HHII", key, 3, 1, each) for key, each in tags.items())
    listed = struct.pack("<H", len(tags)) + entries + bytes(4)
    (tmp_path / "a.tif").write_bytes(b"II*\0" + struct.pack("<I", 104) + pixels.tobytes() + listed)
    np.testing.assert_array_equal(read(tmp_path).samples, [GREY // 2 if tag == 339 else GREY])


def test_a_16_bit_colour_png_keeps_all_its_levels(tmp_path):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    levels = np.arange(4096).reshape(64, 64)
    lines = b"".join(b"\0" + line.repeat(3).astype(">u2").tobytes() for line in levels)
    head = b"IHDR" + struct.pack(">2I5B", 64, 64, 16, 2, 0, 0, 0)
    chunks = map(chunk, [head, b"IDAT" + zlib.compress(lines), b"IEND"])
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    np.testing.assert_allclose(read(tmp_path).samples[0] * 257, levels, atol=0.01)


def test_a_photo_with_an_exif_tag_of_the_wrong_type_is_still_turned(tmp_path):
    turn, odd = struct.pack("<HHII", 0x0112, 3, 1, 6), struct.pack("<HHI4s", 0x011A, 2, 3, b"ab")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + turn + odd + bytes(4)
    Image.fromarray(np.rot90(GREY)).save(tmp_path / "a.jpg", exif=exif, quality=100)
    np.testing.assert_allclose(read(tmp_path).samples, [GREY.astype(float)], atol=2)


@pytest.mark.parametrize("head", [b"P5\n6 8\n255\n", b"P5 6 8 255 "])
def test_a_pgm_that_was_copied_as_text_is_refused(tmp_path, head):
    (tmp_path / "a.pgm").write_bytes(head + GREY.tobytes() + b"\n")
    np.testing.assert_array_equal(read(tmp_path).samples, [GREY])
    (tmp_path / "a.pgm").write_bytes((head + GREY.tobytes()).replace(b"\n", b"\r\n"))
    with pytest.raises(InputError, match=r"a\.pgm: .*CR LF"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["a.tar.gz", "a.zip"])
def test_an_archive_with_a_flipped_pixel_is_refused(tmp_path, name):
    Image.fromarray(GREY).save(tmp_path / "a.pgm")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz", compresslevel=0) as archive:
        archive.add(tmp_path / "a.pgm", "a.pgm")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(tmp_path / "a.pgm", "a.pgm")
    packed = bytearray((tmp_path / name).read_bytes())
    packed[packed.index(GREY.tobytes())] ^= 1
    (tmp_path / name).write_bytes(packed)
    with pytest.raises(InputError, match=f"{name}: this archive is damaged"):
        read(tmp_path / name)


def test_an_image_without_eyes_is_named_and_left_out(tmp_path):
    put(tmp_path, "a.png", "b.png", "c.png")
    table = tmp_path / "eyes.csv"
    table.write_text("image,x1,y1,x2,y2\na,1,2,4,2\nb,,,,\nc,1,2,4,2\n")
    index = read(tmp_path, eyes=str(table)).index
    assert index.ids == ["a.png", "c.png"]
    assert "'b.png'" in index.notes[-1]


def test_a_folder_without_images_names_what_it_holds(tmp_path):
    (tmp_path / "scan.dcm").write_bytes(bytes(200))
    with pytest.raises(InputError, match=r"found no images, only 'scan\.dcm'"):
        read(tmp_path)
