"""The sentence generator and the trainer."""

import sys
from itertools import islice
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2]))

from lookplangraph.language import NotUnderstoodError
from lookplangraph.language.grounding import ground
from lookplangraph.language.reader.markup import Flag, Link, Tag, split_words
from lookplangraph.language.reader.network import ADAPTER, Network, read_adapter
from lookplangraph.language.reader.steps import draft_from
from lookplangraph.scene.goals import parse_goal
from training.sentences import sentences
from training.trainer import train


@pytest.fixture(scope="module")
def generated():
    return list(islice(sentences(1, ["gadget", "marble"]), 2000))


def test_a_seed_fixes_the_sentences(generated):
    again = islice(sentences(1, ["gadget", "marble"]), 50)
    assert list(map(str, again)) == list(map(str, generated[:50]))


def test_every_label_is_taught(generated):
    mentions = [mention for markup in generated for mention in markup.mentions]
    assert {flag for mention in mentions for flag in mention.flags} == set(Flag)
    assert {link for mention in mentions for link, _ in mention.links} == set(Link)
    assert {tag for markup in generated for tag in markup.tags} == set(Tag)


def test_no_grammar_notation_leaks_into_a_sentence(generated):
    assert not {c for markup in generated for c in "".join(markup.words)} & set("$@{}[]()|~^%#*")
    assert split_words("Don't take Ana's") == ["do", "n't", "take", "ana", "'s"]


def test_any_markup_gives_a_well_formed_goal_or_a_refusal(generated, house):
    goals = []
    for markup in generated[:150]:
        try:
            goals.append(ground(draft_from(markup), house))
        except NotUnderstoodError:
            continue
    assert len(goals) > 30
    assert [parse_goal(str(goal)) for goal in goals] == goals


def test_training_writes_an_adapter_that_changes_the_encoder(tmp_path):
    train(4, 4, tmp_path / "adapter.safetensors", tmp_path / "checkpoint.pt")
    trained, fresh = Network.load(tmp_path / "adapter.safetensors"), Network()
    last = [net.encoder.encoder.layer[-1].output.dense.weight for net in (trained, fresh)]
    assert not last[0].equal(last[1])


def test_training_can_go_on_from_an_adapter(tmp_path):
    train(4, 2, tmp_path / "next.safetensors", tmp_path / "checkpoint.pt", seed=2, start=ADAPTER)
    before, after = read_adapter(ADAPTER), read_adapter(tmp_path / "next.safetensors")
    assert 0 < max((after[name] - before[name]).abs().max() for name in before) < 0.01
