"""What the name of a column or a variable says of its role."""

import re

NUMBER = r"(_?(id|ids|no|nr|num|number|code|name|idx|index|#))?"
PEOPLE = "patient|subject|subj|participant|person|individual|volunteer|donor|speaker|user"
RECORDINGS = "recording|video|session"
# A unit such as these is a group where it repeats, and otherwise a sample's name.
UNITS = re.compile(rf"(sample|specimen|replicate|animal|mouse|rat|file){NUMBER}")

# For each role, the names that claim it. An earlier pattern goes before a later one.
NAMES = {
    "label": [r"labels?", r"class|target|gnd|category|class_id|label_id"],
    "group": [
        r"groups?|group_id",
        rf"({PEOPLE})s?{NUMBER}|pid",
        rf"({RECORDINGS})s?{NUMBER}|record_id",
        UNITS.pattern,
    ],
    "id": [r"id", rf"(sample|specimen|file|image|case){NUMBER}|path|name"],
}
TIERS = {role: list(map(re.compile, patterns)) for role, patterns in NAMES.items()}
KNOWN = {
    *("label", "labels", "class", "target", "gnd", "category", "class_id", "label_id"),
    *("group", "groups", "group_id", "id", "sample_id", "sample", "file", "filename", "name"),
    *("file_name", "image", "path"),
    *(f"{unit}{end}" for unit in f"{PEOPLE}|{RECORDINGS}".split("|") for end in ("", "_id")),
}
LIKELY_LABELS = re.compile(r"outcome|diagnosis|kind|species|fault|status|result|response")
BOOKKEEPING = re.compile(
    r"(.*_)?id|fold|labels?|class|target|rep|(hospital|serial|record|case)_(no|nr|num|number|#)"
    r"||#|n[or]|row_?(no|num|number|names?)?|idx|index|unnamed_\d+|index_level.*"
)


def plain(name: str) -> str:
    """Sample ID:, sampleId and sample.id are all sample_id."""
    return re.sub(r"[\s.:_-]+|(?<=[a-z])(?=I[dD]$)", "_", name).strip("_").lower()


def tier(name: str, role: str) -> int | None:
    """How strongly a name claims a role, from 0 for the strongest; None if it does not."""
    name = plain(name)
    return next((at for at, pattern in enumerate(TIERS[role]) if pattern.fullmatch(name)), None)
