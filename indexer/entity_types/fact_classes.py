"""A type for each infobox class, by Naive Bayes (Clarke et al. 2012, section 4.3)."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

LABELS_FILE = Path(__file__).with_name("class_labels.tsv")
FIELDS_FILE = Path(__file__).with_name("class_fields.json")
TOP_FIELDS = 60
MIXED_CLASSES = frozenset({"musical artist", "comedian", "website"})
"""Classes whose entries differ in type, as singers and bands do. An entry's text says more than such a class."""

# The paper has none, but then one unseen feature would rule a type out.
_SMOOTHING = 0.1
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_INFOBOX = re.compile(r"^\s*template\s*:|info[ _]?box")
_LETTERS = re.compile(r"[^\W\d_]+")

Fields = Mapping[str, Sequence[str]]


@lru_cache(maxsize=1 << 14)
def normalise_class(fact_class: str) -> str:
    """One spelling for a class: `InfoboxFireDepartment` and `infobox_fire department 2` give `fire department`."""
    return " ".join(_LETTERS.findall(_INFOBOX.sub(" ", _CAMEL_CASE.sub(" ", fact_class).lower())))


@cache
def class_labels() -> dict[str, str]:
    """The model-labelled classes, with their types."""
    return dict(line.split("\t") for line in LABELS_FILE.read_text(encoding="utf-8").splitlines())


def type_classes(fields: Fields) -> dict[str, str]:
    """The type of each normalised class, given its fact names with the most frequent first."""
    # Spellings differ in their spaces too: `NFLactive`, `NFL active`.
    labels = {_squeezed(fact_class): label for fact_class, label in class_labels().items()}
    unlabelled = {name: facts for name, facts in fields.items() if _squeezed(name) not in labels}
    guessed = classify(json.loads(FIELDS_FILE.read_text(encoding="utf-8")), unlabelled) if unlabelled else {}
    return {name: guessed.get(name) or labels[_squeezed(name)] for name in fields}


def classify(labelled: Fields, unlabelled: Fields) -> dict[str, str]:
    """Train on some of the labelled classes, and type others."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.naive_bayes import MultinomialNB

    columns = DictVectorizer()
    examples = columns.fit_transform(map(_features, labelled, labelled.values()))
    model = MultinomialNB(alpha=_SMOOTHING).fit(examples, [class_labels()[name] for name in labelled])
    types = model.predict(columns.transform(map(_features, unlabelled, unlabelled.values())))
    return dict(zip(unlabelled, types.tolist(), strict=True))


def _features(fact_class: str, fields: Sequence[str]) -> dict[str, int]:
    return {
        **{f"field={_squeezed(field)}": 1 for field in fields[:TOP_FIELDS]},
        **{f"token={token}": 1 for token in fact_class.split()},
        f"suffix={fact_class[-2:]}": 1,
    }


def _squeezed(name: str) -> str:
    return "".join(_LETTERS.findall(name.lower()))
