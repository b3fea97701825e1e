"""Turns the matcher's chances into verdicts and scores."""

import math
from collections.abc import Collection

from lookplangraph.knowledge.words import singular
from lookplangraph.language.grounding.candidates import Candidate, worth
from lookplangraph.language.grounding.name_fit import (
    LEARNT,
    may_be_in_another_sense,
)
from lookplangraph.language.grounding.qualifiers import (
    Profile,
    Qualifier,
    Sort,
    Verdict,
    described_by,
)
from lookplangraph.language.matcher import Match, is_medicine
from lookplangraph.language.text import is_english
from lookplangraph.scene.node import Kind, Node

LIKELY = 0.6
"""The matcher's chance from which a node is taken to be meant."""
WORTH_ASKING = 0.5
"""From this chance, a thing on the map is offered before a well-known one is looked for."""
CONCEIVABLE = 0.04
"""Below this chance a node is not meant. Between the two, the robot asks."""
_SOME_CHANCE, _FAR_LIKELIER = 0.35, 3
_PER_LOG_ODDS = 0.025
"""What the matcher's log odds add to a score."""
_PER_OWN_WORD = 0.035
"""What each word adds that the map itself has for the node: the "puppy" of "puppy kibble"."""


def judge(candidate: Candidate, chances: Match, own: Profile, words: list[str]) -> None:
    """Settle, by the matcher, the words that the map neither says nor denies."""
    if not (doubted := doubted_words(candidate)):
        return
    candidate.verdicts |= dict.fromkeys(doubted, _verdict_of(chances))
    # To take "rosé" for the map's "red" is a costlier slip than to miss a nickname.
    is_variant = candidate.fit.basis > LEARNT and bool(candidate.node.attributes)
    candidate.chance = chances.fitting**2 if is_variant else chances.fitting
    literal = sum(own.judge(q, words) is Verdict.CONFIRMED for q in described_by(words))
    candidate.score = _learnt_score(candidate, chances) + _PER_OWN_WORD * literal


def guarded(chances: Match, own: Profile, words: list[str], names: Collection[str]) -> Match:
    """Where like words mean unlike things, as with two drugs, a match is only offered."""
    node, scene = own.node, own.scene
    is_strange = not all(map(is_english, set(words) - own.words))
    has_the_head = singular(node.cls).endswith(singular(words[-1]))
    is_misnomer = scene.domain.classes.is_misnomer("_".join(words[-2:]))
    has_two_senses = may_be_in_another_sense(words[-1], node.cls, names)
    is_told_apart = len(words) > 1 and set(words[:-1]) <= own.words
    misleads = (has_the_head and is_misnomer) or (has_two_senses and not is_told_apart)
    if misleads or (is_strange and is_medicine(node, scene)):
        return Match(loose=WORTH_ASKING, unconfirmed=chances.possible - WORTH_ASKING)
    return chances


def favouring_fixtures(matches: dict[str, Match], suitable: list[Node]) -> dict[str, Match]:
    """A map lists all the furniture, so one piece that is far likelier than the rest is meant."""
    best, *others = sorted(suitable, key=lambda node: -matches[node.id].fitting)
    found = matches[best.id]
    is_alone = all(matches[node.id].fitting < found.fitting / _FAR_LIKELIER for node in others)
    if best.kind is not Kind.ASSET or not is_alone or found.fitting < _SOME_CHANCE:
        return matches
    gain = (1 - (1 - found.fitting) ** 3) / found.fitting
    return matches | {best.id: Match(found.meant * gain, found.loose * gain, 0, found.likeness)}


def doubted_words(found: Candidate) -> list[Qualifier]:
    """The plain words that the map neither says nor denies, which the matcher may judge."""
    return [q for q, v in found.verdicts.items() if q.sort is Sort.WORD and v is Verdict.UNSURE]


def _verdict_of(chances: Match) -> Verdict:
    if chances.fitting >= LIKELY:
        return Verdict.CONFIRMED if chances.meant >= chances.loose else Verdict.LOOSE
    return Verdict.UNSURE if chances.possible >= CONCEIVABLE else Verdict.DENIED


def _learnt_score(found: Candidate, chances: Match) -> float:
    """Once the matcher has judged a whole phrase, only it and the values rank the node."""
    chance = chances.meant + chances.loose / 3 + chances.unconfirmed / 10
    odds = (chance + 1e-4) / (1.1 - chance)
    by_value = [verdict for q, verdict in found.verdicts.items() if q.sort is not Sort.WORD]
    return LEARNT + _PER_LOG_ODDS * math.log(odds / 10) + worth(by_value)
