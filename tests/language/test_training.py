"""The training sentences, their variations and the trainer."""

import gzip
import random
import subprocess
import sys
from contextlib import suppress

import pytest
import torch

from lookplangraph.language import NotUnderstoodError
from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.matcher.exemplars import EXEMPLARS
from lookplangraph.language.reader.drafting import draft_from
from lookplangraph.language.reader.markup import Flag, Link, Mood, Sort, Utterance
from lookplangraph.language.reader.network import ENCODER, METADATA
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.readings import Request
from lookplangraph.models.text_encoder import TextEncoder
from lookplangraph.scene.goals import parse_goal
from training import exemplars, matcher, reader
from training.adapter import fit
from training.corpus import SITES, read_site, read_sites
from training.kinds import read_kinds
from training.pairs import Inventor
from training.variation import varied

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sites():
    return read_sites()


@pytest.fixture(scope="module")
def examples(sites):
    return list(varied(sites[:2], random.Random(0)))


def test_every_label_is_taught(sites):
    sentences = [sentence for site in sites for sentence in site.sentences]
    spans = [span for sentence in sentences for span in sentence.spans]
    assert {sentence.kind for sentence in sentences} == set(Utterance)
    assert {span.sort for span in spans} == set(Sort)
    assert {span.mood for span in spans} == set(Mood)
    assert {flag for span in spans for flag in span.flags} == set(Flag) - {Flag.IDLE}
    assert {link for span in spans for link, _ in span.links} == set(Link)


def test_the_command_takes_each_part_that_the_manual_names():
    command = [sys.executable, "-m", "training", "nothing"]
    refusal = subprocess.run(command, capture_output=True, text=True, cwd=SITES.parents[1]).stderr
    assert all(f"'{part}'" in refusal for part in ("reader", "matcher", "calibration"))


def test_a_faulty_line_is_named(tmp_path):
    (path := tmp_path / "shop.txt").write_text("things: pen\n\ndo Take [the pen|in:z].\n")
    with pytest.raises(ValueError, match="line 3"):
        read_site(path)


def test_a_seed_fixes_the_variations_and_their_spans_stay_whole(sites, examples):
    again = varied(sites[:2], random.Random(0))
    assert [str(e.markup) for e in again] == [str(e.markup) for e in examples]
    for example in examples:
        edges = [edge for span in example.markup.spans for edge in (span.start, span.end)]
        assert edges == sorted(edges)
        assert all(span.start < span.end <= len(example.hints) for span in example.markup.spans)


def test_any_markup_gives_a_well_formed_reading(sites, house):
    finder, parser, readings = CandidateFinder(house), NounPhraseParser(house), []
    for markup in (example.markup for example in varied(sites[2:4], random.Random(1))):
        with suppress(NotUnderstoodError):
            readings.append(ground(draft_from(markup, parser, finder), finder))
    goals = [reading.goal for reading in readings if isinstance(reading, Request)]
    assert len(goals) > 10
    assert [str(parse_goal(str(goal))) for goal in goals] == list(map(str, goals))


def test_the_stored_adapter_reads_as_the_trained_network_does(examples, tmp_path, monkeypatch):
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path))
    batches, words = reader.batched(examples[:3], random.Random(0)), examples[0].markup.words
    network = reader.trainable()
    before = network.encode([words])[0].detach()
    fit(network, batches, reader.loss_of, (3e-3, 3e-3), tmp_path / "checkpoint.pt")
    network.save(tmp_path / "reader.safetensors", METADATA)
    [stored] = TextEncoder(ENCODER, tmp_path / "reader.safetensors", METADATA)([words])
    after = network.encode([words])[0].detach()
    assert (after - torch.tensor(stored)).norm() < (after - before).norm() / 2


def test_the_matcher_learns_and_a_stopped_run_goes_on(tmp_path):
    batch = next(Inventor(read_kinds(), random.Random(0)).one_pass())
    network, again = matcher.trainable(), matcher.trainable()
    before = matcher.loss_of(network, batch).item()
    fit(network, [batch] * 3, matcher.loss_of, matcher.RATES, tmp_path / "checkpoint.pt")
    fit(again, [batch] * 3, pytest.fail, matcher.RATES, tmp_path / "checkpoint.pt")
    assert matcher.loss_of(again, batch).item() == matcher.loss_of(network, batch).item() < before


def test_the_shipped_exemplars_are_those_of_the_kinds(tmp_path):
    exemplars.write(tmp_path / "exemplars.json.gz")
    written = gzip.decompress((tmp_path / "exemplars.json.gz").read_bytes())
    assert written == gzip.decompress(EXEMPLARS.read_bytes())
