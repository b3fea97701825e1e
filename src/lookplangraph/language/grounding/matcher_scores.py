"""Turns the matcher's chances into the agreements and scores of candidates."""

import math

from lookplangraph.knowledge.words import singular
from lookplangraph.language.grounding.candidates import Candidate, score_of
from lookplangraph.language.grounding.index import SceneIndex
from lookplangraph.language.grounding.name_fit import LEARNT, may_be_in_another_sense
from lookplangraph.language.grounding.qualifiers import (
    Agreement,
    NodeProfile,
    QualifierKind,
    as_qualifiers,
)
from lookplangraph.language.matcher import Match, is_medicine
from lookplangraph.language.text import is_english
from lookplangraph.scene.node import Kind, Node

LIKELY = 0.6
"""From this chance, a node is taken to be meant."""
WORTH_ASKING = 0.5
"""From this chance, a thing on the map is offered before a well-known one is looked for."""
CONCEIVABLE = 0.04
"""Below this chance, a node is not meant. Between this and `LIKELY`, the robot asks."""

_MIN_FURNITURE_CHANCE = 0.35
_FURNITURE_LEAD = 3
"""A piece of furniture is favoured if it is so many times as likely as any other node."""
_PER_LOG_ODDS = 0.025
"""What the matcher's log odds add to a score."""
_PER_OWN_WORD = 0.035
"""What each word adds that the map itself has for the node, as "puppy" in "puppy kibble"."""


def rescore(candidate: Candidate, chances: Match, profile: NodeProfile, words: list[str]) -> None:
    """Let the matcher settle the words of a name that the map neither says nor denies."""
    unsure = candidate.unsure_words()
    if not unsure:
        return
    candidate.agreements |= dict.fromkeys(unsure, _agreement_of(chances))
    # To take "rosé" for the map's "red" is a costlier slip than to miss a nickname.
    is_variant = candidate.is_named and bool(candidate.node.attributes)
    candidate.chance = chances.fitting**2 if is_variant else chances.fitting
    own_words = sum(profile.confirms(qualifier, words) for qualifier in as_qualifiers(words))
    candidate.score = _learnt_score(candidate, chances) + _PER_OWN_WORD * own_words


def capped_if_risky(chances: Match, node: Node, words: list[str], index: SceneIndex) -> Match:
    """Lower a likely match to a question, where like words may well mean unlike things.

    That is so of two drugs, of "petri dish" and a dish, and of "glasses" and a glass.
    """
    if chances.fitting < LIKELY:
        return chances
    own_words, head = index.profile(node).words, words[-1]
    shares_the_head = singular(node.cls).endswith(singular(head))
    is_misnomer = shares_the_head and index.scene.domain.classes.is_misnomer("_".join(words[-2:]))
    is_told_apart = len(words) > 1 and set(words[:-1]) <= own_words
    has_two_senses = may_be_in_another_sense(head, node.cls, index.by_name) and not is_told_apart
    has_strange_word = not all(map(is_english, set(words) - own_words))
    if is_misnomer or has_two_senses or (has_strange_word and is_medicine(node, index.scene)):
        return Match(loose=WORTH_ASKING, unconfirmed=chances.possible - WORTH_ASKING)
    return chances


def favouring_furniture(matches: dict[str, Match], suitable: list[Node]) -> dict[str, Match]:
    """Raise the chance of a piece of furniture that is far likelier than any other node.

    A map lists all the furniture, so the speaker can hardly mean a piece that it lacks.
    """
    best, *others = sorted(suitable, key=lambda node: -matches[node.id].fitting)
    chances = matches[best.id]
    if best.kind is not Kind.ASSET or chances.fitting < _MIN_FURNITURE_CHANCE:
        return matches
    if others and matches[others[0].id].fitting >= chances.fitting / _FURNITURE_LEAD:
        return matches
    raised = 1 - (1 - chances.fitting) ** 3
    return matches | {best.id: chances.scaled(raised / chances.fitting)._replace(unconfirmed=0)}


def _agreement_of(chances: Match) -> Agreement:
    if chances.fitting >= LIKELY:
        return Agreement.CONFIRMED if chances.meant >= chances.loose else Agreement.LOOSE
    return Agreement.UNSURE if chances.possible >= CONCEIVABLE else Agreement.DENIED


def _learnt_score(candidate: Candidate, chances: Match) -> float:
    """Once the matcher has judged a phrase, only its odds and the exact values rank the node."""
    chance = chances.meant + chances.loose / 3 + chances.unconfirmed / 10
    odds = (chance + 1e-4) / (1.1 - chance)  # Smoothed, so that the odds are at most about 10.
    by_value = [
        agreement
        for qualifier, agreement in candidate.agreements.items()
        if qualifier.kind is not QualifierKind.WORD
    ]
    return LEARNT + _PER_LOG_ODDS * math.log(odds / 10) + score_of(by_value)
