import json

import pytest
import yaml
from snakemake.common.configfile import load_configfile

from tangentlab.config.text import check_file
from tangentlab.errors import InputError

CLEAN = "datasets:\n  größe:\n    path: a.csv\n    classes: [7, '010']\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        json.dumps(yaml.safe_load(CLEAN), indent="\t"),
    ],
)
def test_a_resaved_configuration_passes_and_reads_the_same(tmp_path, text):
    path = tmp_path / "config.yaml"
    path.write_bytes(text.encode())
    check_file(path)
    assert load_configfile(path) == {
        "datasets": {"größe": {"path": "a.csv", "classes": [7, "010"]}}
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        (CLEAN.encode("cp1252"), "Save it as UTF-8"),
        (CLEAN.replace("    ", "\t").encode(), "line 3 has a tab"),
        ((CLEAN + "    path: b.csv\n").encode(), "'path' is given twice, on lines 3 and 5"),
        (CLEAN.replace("'", "").encode(), "line 4: YAML does not read 010"),
        (CLEAN.replace("a.csv", '"C:\\data"').encode(), "line 3.*single quotes"),
        (b"", "no settings"),
    ],
)
def test_a_fault_in_the_text_is_named(tmp_path, content, cause):
    (tmp_path / "config.yaml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        check_file(tmp_path / "config.yaml")
