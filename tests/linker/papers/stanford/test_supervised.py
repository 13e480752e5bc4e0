import os
import shutil
import stat

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from indexer.io.errors import KblinkError
from linker.papers.stanford.maxent import Maxent
from linker.papers.stanford.span_features import span_features

MUSIC = "Two albums by Vesper had a new guitarist."


def classifier_files(cache_home):
    return sorted(cache_home.glob("kblink/classifiers/*"))


def test_context_chooses_the_sense(link):
    assert link("cascade", "Vesper", MUSIC).link == "PLANET"
    assert link("supervised", "Vesper", MUSIC).link == "BAND"
    assert link("supervised", "Vesper", "Telescopes show that Vesper orbits fast.").link == "PLANET"
    prayer = link("supervised", "Vesper", "A monk was late for Vesper in chapel.")
    assert (prayer.nil, prayer.title) == (True, "Evening prayer")


def test_only_what_the_very_string_links_to_is_a_class(link):
    candidates = link("supervised", "Vesper", "The barman mixed a Vesper with lemon.").explanation.candidates
    assert {one.title for one in candidates} == {"Vesper (planet)", "Vesper (band)", "Evening prayer"}
    assert sum(one.probability for one in candidates) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "text", "settings"),
    [
        ("Tollgate Papermills", "Shares in Tollgate Papermills fell.", {}),
        ("satellites", "Other satellites exist.", {}),
        ("Zed", "Nobody knows Zed.", {}),
        ("Vesper", "Vesper", {}),
        ("Vesper", MUSIC, {"no_wiki_text": True}),
        ("Vesper", MUSIC, {"no_kb": True}),
    ],
    ids=["one sense", "one after the filters", "unknown", "no context", "no wiki text", "no KB"],
)
def test_the_cascade_answers_where_no_classifier_applies(link, cache_home, name, text, settings):
    assert link("supervised", name, text, **settings) == link("cascade", name, text, **settings)
    assert not classifier_files(cache_home)


def test_a_classifier_is_trained_once_and_kept_privately_outside_the_index(link, cache_home, small_index):
    before = sorted(small_index.rglob("*"))
    first = link("supervised", "Vesper", MUSIC)
    (file,) = classifier_files(cache_home)
    written = file.stat().st_ino
    assert link("supervised", "Vesper", MUSIC) == first
    assert file.stat().st_ino == written
    # Windows has no such modes.
    assert os.name == "nt" or stat.S_IMODE((cache_home / "kblink").stat().st_mode) == 0o700
    assert sorted(small_index.rglob("*")) == before


@pytest.mark.parametrize("damage", ["empty", "cut", "pickle"])
def test_a_damaged_classifier_is_trained_again(link, cache_home, damage):
    first = link("supervised", "Vesper", MUSIC)
    (file,) = classifier_files(cache_home)
    if damage == "pickle":
        np.savez(file, labels=np.array([{}]))
    else:
        file.write_bytes(file.read_bytes()[: 300 if damage == "cut" else 0])
    assert link("supervised", "Vesper", MUSIC) == first


def test_an_update_gets_classifiers_of_its_own(link, cache_home, small_index, tmp_path, call_command):
    index = shutil.copytree(small_index, tmp_path / "index")
    assert link("supervised", "Vesper", MUSIC, index).link == "BAND"
    assert call_command("update-kb", "--remove", "PLANET", "--index", index).returncode == 0
    assert link("supervised", "Vesper", MUSIC, index).link == "BAND"
    assert link("supervised", "Vesper", "Telescopes show that Vesper orbits fast.", index).nil
    assert len(classifier_files(cache_home)) == 2


def test_a_cache_past_its_limit_is_emptied(link, cache_home, monkeypatch):
    monkeypatch.setattr("linker.papers.stanford.supervised._CACHE_BYTES", 100)
    assert [link("supervised", "Vesper", MUSIC).link for _ in range(2)] == ["BAND", "BAND"]
    assert not classifier_files(cache_home)


def test_an_unusable_cache_folder_names_the_remedy(link, cache_home):
    cache_home.write_text("")
    with pytest.raises(KblinkError, match="XDG_CACHE_HOME"):
        link("supervised", "Vesper", MUSIC)


def test_a_span_is_a_hundred_stems_either_side():
    before, after = " ".join(f"b{n}" for n in range(150, 0, -1)), " ".join(f"a{n}" for n in range(2, 150))
    (features,) = span_features([(f"{before} X Running {after}", len(before) + 1, len(before) + 2)])
    assert {"b100", "a100", "run", "near=b4", "b1 _ run", "_ run a2"} <= features
    assert not {"b101", "a101", "x", "near=b5"} & features


@pytest.mark.parametrize("senses", [2, 25])
def test_the_stored_weights_give_scikit_learns_probabilities(senses):
    random = np.random.default_rng(0)
    examples = [set(map(str, random.integers(50, size=8))) for _ in range(60)]
    labels = np.arange(60) % senses * 7
    matrix = DictVectorizer().fit_transform([dict.fromkeys(example, 1) for example in examples])
    model = LogisticRegression(class_weight="balanced", fit_intercept=False).fit(matrix, labels)
    found = Maxent.fit(examples, labels).probabilities([example | {"unseen"} for example in examples])
    assert found == pytest.approx(model.predict_proba(matrix), abs=0.02)
