"""Fits the logistic model that decides whether to act, at sites that no network was trained on."""

import json
from contextlib import suppress
from pathlib import Path

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from lookplangraph.language.grounding import ground
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.reader import vote
from lookplangraph.language.reader.drafting import draft_from
from lookplangraph.language.reader.gist import gist
from lookplangraph.language.reader.markup import Flag, Markup
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.reader.voting import ReadingEvidence
from lookplangraph.language.readings import Doubt, NotUnderstoodError, Reading
from lookplangraph.language.text import spoken
from lookplangraph.scene.graph import Scene
from training.corpus import HELD_BACK, Site, read_sites
from training.maps import scene_of

PRIOR = 1.0
"""The precision of a Gaussian prior on each weight, since few of the readings are wrong."""


def train(weights: Path) -> None:
    """Read the sentences of the held-back sites, and learn which readings came out right."""
    examples = [pair for site in read_sites(HELD_BACK) for pair in judged(site)]
    inputs = torch.tensor([[1, *evidence] for evidence, _ in examples], dtype=torch.float)
    truth = torch.tensor([is_right for _, is_right in examples], dtype=torch.float)
    fitted = torch.zeros(inputs.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([fitted], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = binary_cross_entropy_with_logits(inputs @ fitted, truth, reduction="sum")
        total = total + PRIOR / 2 * fitted[1:].square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    named = zip(("bias", *ReadingEvidence._fields), fitted.tolist(), strict=True)
    weights.write_text(json.dumps({name: round(w, 2) for name, w in named}, indent=2) + "\n")
    print(f"Calibrated on {len(truth)} readings, of which {int(truth.sum())} were right.")


def judged(site: Site) -> list[tuple[ReadingEvidence, bool]]:
    """For each reading that would act, its evidence and whether the labels bear it out."""
    scene, found = scene_of(site), []
    for markup in site.sentences:
        sentence = spoken(markup.words)
        votes = vote(sentence, CandidateFinder(scene, sentence=sentence))
        acting = [each for each in votes.ranking()[:2] if each.acts]
        truth = _as_labelled(markup, scene)
        if truth is None:
            continue
        for ranked in acting:
            is_right = gist(ranked.reading, scene) == gist(truth, scene)
            found.append((votes.evidence(ranked), is_right))
    return found


def _as_labelled(markup: Markup, scene: Scene) -> Reading | None:
    """The reading of the written markup; nothing, where it leaves open which thing is meant."""
    for span in filter(markup.is_idle, markup.spans):
        span.flags.add(Flag.IDLE)
    finder = CandidateFinder(scene, sentence=spoken(markup.words))
    with suppress(NotUnderstoodError):
        reading = ground(draft_from(markup, NounPhraseParser(scene), finder), finder)
        return None if isinstance(reading, Doubt) and reading.options else reading
    return None
