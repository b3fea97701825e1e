"""Turns one markup into a draft, which is a reading in the speaker's own words.

The markup is first repaired (`repair.py`) and checked (`coherence.py`). Its spans are resolved to
entities (`noun_phrases.py`, `coreference.py`). Then `orders.py` makes a request of them, `bans.py`
a prohibition, or `claims.py` a question, a condition or a statement.
"""

from dataclasses import replace

from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.reader.bans import bans_in
from lookplangraph.language.reader.claims import WHAT_I_KNOW, claims_in, reported_facts_in
from lookplangraph.language.reader.coherence import IncoherentError, check_coherent
from lookplangraph.language.reader.coreference import Entities
from lookplangraph.language.reader.markup import Markup, Mood, Sort, Utterance
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.reader.orders import request_from
from lookplangraph.language.reader.repair import normalise_request, repair
from lookplangraph.language.reader.verbs import SiteVerbs
from lookplangraph.language.readings import (
    Conditional,
    Doubt,
    Inquiry,
    Prohibition,
    Reading,
    Remark,
    Statement,
    Undo,
    UnknownTime,
)
from lookplangraph.language.text import MAX_QUOTED

_UNCLEAR = (
    "That asks for nothing that I understand. Say what to fetch, move, open, close, switch, heat, "
    "cool or wash."
)
_NO_BAN = "That forbids nothing that I can do. No rule was added or removed."
_UNANSWERABLE = f"That is a question that I cannot answer. {WHAT_I_KNOW}"
_BY_KIND_ALONE: dict[Utterance, Reading] = {
    Utterance.TALK: Remark(),
    Utterance.DROPPED: Remark("That was taken back, so nothing was done."),
    Utterance.UNDO: Undo(),
    Utterance.VAGUE: Doubt(_UNCLEAR),
    Utterance.FOREIGN: Doubt("The embedded reader reads English only. A --model may read this."),
}
"""The readings of the kinds of sentence whose spans do not matter."""


def draft_from(markup: Markup, parser: NounPhraseParser, finder: CandidateFinder) -> Reading:
    """The draft that a markup amounts to. The markup is repaired in place.

    It raises `IncoherentError` if the markup makes no sense, and `NotUnderstoodError` if it makes
    sense but the sentence is unclear or impossible.
    """
    kind = markup.kind
    if kind in _BY_KIND_ALONE:
        return _BY_KIND_ALONE[kind]
    if kind is Utterance.LATER or (kind in (Utterance.DO, Utterance.IF) and markup.of(Sort.LATER)):
        return _for_later(markup)
    repair(markup, finder)
    if kind is not Utterance.TOLD:
        check_coherent(markup, finder.scene.domain.classes)
    normalise_request(markup)
    entities = Entities(markup, parser, finder.context.it)
    verbs = SiteVerbs(markup, entities, finder)
    match kind:
        case Utterance.ASK:
            points = tuple(claims_in(markup, entities, verbs, Mood.ASK, Mood.CHECK))
            look = any(span.mood is Mood.CHECK for span in markup.spans)
            return Inquiry(points, look) if points else Doubt(_UNANSWERABLE)
        case Utterance.FACT:
            reports = tuple(reported_facts_in(markup, entities, verbs))
            return Statement(reports) if reports else Remark()
        case Utterance.RULE:
            bans = tuple(bans_in(markup, entities, verbs))
            return Prohibition(bans) if bans else Remark(_NO_BAN)
        case Utterance.IF:
            return _conditional(markup, entities, verbs)
    if request := request_from(markup, entities, verbs, Mood.ORDER):
        return request
    raise IncoherentError(_UNCLEAR)


def _for_later(markup: Markup) -> UnknownTime:
    times = markup.of(Sort.LATER)
    when = f' ("{markup.text(times[0])[:MAX_QUOTED]}")' if times else ""
    message = f"I cannot wait for a time or for what I cannot see{when}. Ask again then."
    return UnknownTime(message, impossible=True)


def _conditional(markup: Markup, entities: Entities, verbs: SiteVerbs) -> Reading:
    claims = tuple(claim for _, claim in claims_in(markup, entities, verbs, Mood.IF))
    then = request_from(markup, entities, verbs, Mood.ORDER)
    otherwise = request_from(markup, entities, verbs, Mood.ELSE)
    if not claims or not (then or otherwise):
        raise IncoherentError("It is not clear what is to be done on which condition.")
    supposed = [span for span in markup.spans if span.mood is Mood.IF]
    between = markup.words[supposed[0].end : supposed[-1].start]
    if len(claims) > 1 and {"if", "unless"} & set(between):
        return Doubt("Give one condition at a time.")
    if "or" in between:  # By De Morgan's law, either holds unless both fail.
        negations = tuple(replace(claim, negated=not claim.negated) for claim in claims)
        return Conditional(negations, otherwise, then)
    return Conditional(claims, then, otherwise)
