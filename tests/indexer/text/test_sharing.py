import weakref

from indexer.text.sharing import shared, sharing
from indexer.text.tokens import Tokens


def test_a_job_reads_the_same_texts_once():
    with sharing():
        assert shared(Tokens, ["a b"]) is shared(Tokens, ("a b",)) is not shared(Tokens, ["a", "b"])


def test_no_text_is_kept_after_its_job_or_outside_one():
    with sharing():
        inside = weakref.ref(shared(Tokens, ["a b"]))
        assert inside()
    outside = weakref.ref(shared(Tokens, ["a b"]))
    assert inside() is outside() is None
