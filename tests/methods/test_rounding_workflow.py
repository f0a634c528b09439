import numpy as np
import pytest
from helpers import one_experiment

from tangentlab import load


@pytest.mark.slow
@pytest.mark.parametrize("normalize", ["standard", "unit"])
def test_models_from_a_rounded_table_recognise_coarser_samples(project, random, normalize):
    y = np.arange(150) % 3
    X = (random.normal(size=(150, 4)) + 6 * np.eye(4)[y]) @ random.normal(size=(4, 25))
    header = ",".join([*(f"f{n}" for n in range(25)), "label"])
    rows = [",".join([*(f"{x:.6f}" for x in X[n]), "abc"[y[n]]]) for n in range(90)]
    (project.folder / "t.csv").write_text("\n".join([header, *rows]))
    methods = {name: {"pca": 20, "n_components": 2} for name in ("lltsa", "lda")}
    methods["lltsa"]["n_components"] = 3
    project.configure(one_experiment("t.csv", methods, preprocess={"normalize": normalize}))
    project.run("--until", "train")
    for name in methods:
        found = load(project.folder / f"results/e/models/{name}.h5").predict(X[90:].round(2))
        assert np.mean(found == np.array(list("abc"))[y[90:]]) > 0.9
