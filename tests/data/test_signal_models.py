"""Kept models of recordings and of spectra, on new ones in every form."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import soundfile
from helpers import ROOT, one_experiment
from scipy.io import savemat

import tangentlab
from tangentlab.cli.apply import predict
from tangentlab.data.read.signals import files
from tangentlab.errors import InputError

RECORDINGS, SPECTRA = (ROOT / f"tests/models/format-2-{k}.h5" for k in ("signals", "spectra"))
PITCHES, BANDS = {"good": 500, "worn": 2000}, {"ash": 1150, "elm": 1300, "oak": 1550}
RATE, WINDOW, NM = 8000, 256, np.arange(1000, 1701, 10)


def sound(label, windows=20, seed=0):
    tone = np.sin(2 * np.pi * PITCHES[label] / RATE * np.arange(windows * WINDOW))
    return (tone + np.random.default_rng(seed).normal(size=len(tone))) / 8


def spectra(nm, repeats=1, seed=0):
    random, woods = np.random.default_rng(seed), [*BANDS] * repeats
    rows = [np.exp(-(((nm - BANDS[wood]) / 60) ** 2)) + nm / 1000 for wood in woods]
    rows = random.normal(1, 0.1, (len(woods), 1)) * rows + random.normal(0, 1e-3, np.shape(rows))
    return pd.DataFrame(rows, columns=nm).assign(label=woods)


@pytest.mark.slow
def test_a_run_shows_where_classes_differ_and_says_that_one_recording_flatters(project):
    for seed, label in enumerate(PITCHES):
        (project.folder / "sounds" / label).mkdir(parents=True)
        soundfile.write(project.folder / f"sounds/{label}/1.wav", sound(label, 30, seed), RATE)
    spectra(NM, 6).to_csv(project.folder / "woods.csv", index=False)
    config = one_experiment("sounds", {"auto": {}})
    config["datasets"]["data"]["window"] = WINDOW
    config["datasets"]["woods"] = {"path": "woods.csv"}
    config["experiments"]["woods"] = config["experiments"]["e"] | {"dataset": "woods"}
    project.configure(config)
    project.run()
    assert project.accuracies() == project.accuracies("woods") == {"auto": 100}
    page = (project.folder / "results/report.html").read_text()
    assert "stretches of the same recording" in page
    for title in "mean spectrum", "Where the classes differ":
        assert page.count(f"{title}</b>") == 2


def test_a_recording_gets_one_verdict_in_any_form(tmp_path):
    model, wave = tangentlab.load(RECORDINGS), np.r_[sound("good", 3), sound("worn", 7)]
    soundfile.write(tmp_path / "a.wav", wave, RATE)
    np.save(tmp_path / "a.npy", wave)
    np.savetxt(tmp_path / "a.txt", wave)
    savemat(tmp_path / "a.mat", {"X7_DE_time": wave[:, None], "rpm": 1797})
    for given in wave, wave[:, None], [wave], *tmp_path.iterdir():
        assert model.predict(given).tolist() == ["worn"]
        assert model.predict(given, windows=True).tolist() == ["good"] * 3 + ["worn"] * 7
    assert model.predict([tmp_path / "a.wav"] * 2).tolist() == ["worn"] * 2
    each = model.predict_proba(wave, windows=True)
    np.testing.assert_allclose(model.predict_proba(wave), [each.mean(axis=0)])


def test_a_stack_gets_a_verdict_for_each_of_its_windows_or_recordings(tmp_path):
    model, waves = tangentlab.load(RECORDINGS), np.array([sound("worn"), sound("good")])
    np.save(tmp_path / "a.npy", waves[:, :WINDOW])
    np.savez(tmp_path / "a.npz", X=waves[:, None], y=[1, 0])
    pd.DataFrame(waves[:, :WINDOW]).to_csv(tmp_path / "a.csv", index=False)
    for given in waves, waves[:, :WINDOW], waves[:, :WINDOW, None], *tmp_path.iterdir():
        assert model.predict(given).tolist() == ["worn", "good"]


def test_auto_takes_a_stack_of_windows():
    X, new = (np.r_[sound("good", seed=n), sound("worn", seed=n + 2)] for n in (0, 1))
    y, shape = ["good"] * 10 + ["worn"] * 10, (20, WINDOW, 2)
    auto = tangentlab.Auto().fit(X.reshape(shape), y)
    assert auto.best_params_["features"] == "log_spectrum"
    assert auto.predict(new.reshape(shape)).tolist() == y


def test_the_command_names_recordings_and_windows(tmp_path, capsys):
    for label in PITCHES:
        soundfile.write(tmp_path / f"{label}.wav", sound(label, 2), RATE)
    predict(str(RECORDINGS), [str(tmp_path)], probabilities=True)
    rows = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert rows["sample"].tolist() == ["good.wav", "worn.wav"]
    assert rows.predicted.tolist() == rows[[*PITCHES]].idxmax(axis=1).tolist() == [*PITCHES]
    predict(str(RECORDINGS), [str(tmp_path)], windows=True)
    names = pd.read_csv(io.StringIO(capsys.readouterr().out))["sample"]
    assert names.tolist() == ["good.wav:0", "good.wav:256", "worn.wav:0", "worn.wav:256"]


@pytest.mark.parametrize("hop", [100, 256, 1500])
def test_reading_in_stretches_gives_the_windows_of_the_whole(tmp_path, monkeypatch, hop):
    model, wave = tangentlab.load(RECORDINGS), sound("good")
    np.save(tmp_path / "a.npy", wave)
    monkeypatch.setattr(files, "PIECE", 700)
    windows = np.array([wave[at : at + WINDOW] for at in range(0, len(wave) - WINDOW + 1, hop)])
    found = [features for _, features in model.batches(tmp_path / "a.npy", hop=hop)]
    np.testing.assert_allclose(np.vstack(found), model.recipe.apply(windows[:, None]), atol=1e-4)


def test_a_long_recording_is_never_held_whole(tmp_path):
    model, wave = tangentlab.load(RECORDINGS), np.tile(sound("worn").astype("f4"), 1600)
    soundfile.write(tmp_path / "a.wav", wave, RATE, "PCM_24")
    tracemalloc.start()
    answer, peak = model.predict(tmp_path / "a.wav"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answer.tolist() == ["worn"]
    assert peak < wave.nbytes * 0.75


@pytest.mark.parametrize(
    ("wave", "rate", "message"),
    [
        (sound("good"), 2 * RATE, "16000 Hz.*8000 Hz"),
        (sound("good")[:100], RATE, "100 points.*256"),
        (sound("good").reshape(-1, 2), RATE, "2 channel"),
    ],
)
def test_a_recording_of_another_sort_is_refused_before_any_answer(
    tmp_path, capsys, wave, rate, message
):
    soundfile.write(tmp_path / "fine.wav", sound("good"), RATE)
    soundfile.write(tmp_path / "odd.wav", wave, rate)
    with pytest.raises(InputError, match=rf"odd\.wav.*{message}"):
        predict(str(RECORDINGS), [str(tmp_path)], windows=True)
    assert not capsys.readouterr().out


@pytest.mark.parametrize("nm", [NM, NM[::-1], np.arange(990, 1720, 3.5), np.arange(1004, 1700, 8)])
def test_new_spectra_come_on_any_grid_and_in_any_layout(tmp_path, nm):
    model, frame = tangentlab.load(SPECTRA), spectra(nm).drop(columns="label")
    frame.to_csv(tmp_path / "rows.csv", index=False)
    frame.set_axis([*"abc"]).T.to_csv(tmp_path / "columns.csv", index_label="nm")
    (tmp_path / "each").mkdir()
    for number, row in enumerate(frame.to_numpy()):
        np.savetxt(tmp_path / f"each/{number}.txt", np.c_[nm, row])
    for given in frame, *tmp_path.iterdir(), sorted(tmp_path.glob("each/*")):
        assert model.predict(given).tolist() == [*BANDS]


@pytest.mark.parametrize("nm", [NM[:-3], NM[3:], np.delete(NM, range(20, 30)), NM / 1000])
def test_spectra_that_do_not_cover_the_range_are_refused(tmp_path, nm):
    spectra(nm).to_csv(tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match="cover its range, 1000 to 1700"):
        tangentlab.load(SPECTRA).predict(tmp_path / "a.csv")
