"""From one markup to a draft reading, if it is coherent."""

from dataclasses import replace

from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.reader.bans import bans_in
from lookplangraph.language.reader.claims import claims_in, reports_in
from lookplangraph.language.reader.coherence import IncoherentError, check_coherent
from lookplangraph.language.reader.coreference import Things
from lookplangraph.language.reader.markup import (
    GOINGS,
    PLACINGS,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.language.reader.noun_phrases import NounPhraseParser
from lookplangraph.language.reader.orders import request_from
from lookplangraph.language.reader.repair import mend
from lookplangraph.language.reader.verbs import Verbs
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

UNCLEAR = (
    "That asks for nothing that the robot understands. Say what to fetch, move, open, close, "
    "switch, heat, cool or wash."
)
_WHOLE: dict[Utterance, Reading] = {
    Utterance.TALK: Remark(),
    Utterance.DROPPED: Remark("That was taken back, so nothing was done."),
    Utterance.UNDO: Undo(),
    Utterance.VAGUE: Doubt(UNCLEAR),
    Utterance.FOREIGN: Doubt("The embedded reader reads English only. A --model may read this."),
}
"""The kinds whose spans do not matter."""


def draft_from(
    markup: Markup, phrases: NounPhraseParser, finder: CandidateFinder, it: str | None
) -> Reading:
    kind, later = markup.kind, markup.of(Sort.LATER)
    if kind in _WHOLE:
        return _WHOLE[kind]
    if kind is Utterance.LATER or (later and kind in (Utterance.DO, Utterance.IF)):
        when = f' ("{markup.text(later[0])[:MAX_QUOTED]}")' if later else ""
        message = (
            f"The robot cannot wait for a time or for what it cannot see{when}. Ask again then."
        )
        return UnknownTime(message, impossible=True)
    mend(markup, finder)
    if kind is Utterance.IF:
        _complete_else(markup)
    if kind is not Utterance.TOLD:
        check_coherent(markup)
    if kind in (Utterance.DO, Utterance.TOLD):
        _take_facts_as_sources(markup)
    if kind is Utterance.DO:
        _leave_appliances_to_the_planner(markup)
    things = Things(markup, phrases, it)
    verbs = Verbs(markup, things, finder)
    match kind:
        case Utterance.ASK:
            points = tuple(claims_in(markup, things, verbs, Mood.ASK, Mood.CHECK))
            look = any(span.mood is Mood.CHECK for span in markup.spans)
            return Inquiry(points, look) if points else Doubt(_UNANSWERABLE)
        case Utterance.FACT:
            reports = tuple(reports_in(markup, things, verbs))
            return Statement(reports) if reports else Remark()
        case Utterance.RULE:
            bans = tuple(bans_in(markup, things, verbs))
            return Prohibition(bans) if bans else Remark(_NO_BAN)
        case Utterance.IF:
            return _conditional(markup, things, verbs)
    if request := request_from(markup, things, verbs, Mood.ORDER):
        return request
    raise IncoherentError(UNCLEAR)


_NO_BAN = "That forbids nothing that the robot can do. No rule was added or removed."
_UNANSWERABLE = (
    "That is a question that the robot cannot answer. It can say where things are, how many there "
    "are, and how they stand."
)


def _conditional(markup: Markup, things: Things, verbs: Verbs) -> Reading:
    claims = tuple(claim for _, claim in claims_in(markup, things, verbs, Mood.IF))
    then, otherwise = (request_from(markup, things, verbs, m) for m in (Mood.ORDER, Mood.ELSE))
    if not claims or not (then or otherwise):
        raise IncoherentError("It is not clear what is to be done on which condition.")
    supposed = [span for span in markup.spans if span.mood is Mood.IF]
    between = markup.words[supposed[0].end : supposed[-1].start]
    if len(claims) > 1 and {"if", "unless"} & set(between):
        return Doubt("Give one condition at a time.")
    if "or" in between:  # Either holds unless both fail.
        return Conditional(
            tuple(replace(c, negated=not c.negated) for c in claims), otherwise, then
        )
    return Conditional(claims, then, otherwise)


def _complete_else(markup: Markup) -> None:
    """In "if so put it in the drawer, otherwise in the bin", the same things go to the bin."""
    placed = [span for span in markup.spans if span.mood is Mood.ORDER and span.linked(*PLACINGS)]
    for place in markup.of(Sort.THING):
        is_bare = not (place.flags or place.linked(*GOINGS) or markup.linking(*Link, to=place))
        if place.mood is Mood.ELSE and is_bare:
            for span in placed:
                links = [(Link.SAME, span), (Link.TO, place)]
                markup.spans.append(Span(span.start, span.end, mood=Mood.ELSE, links=links))


def _leave_appliances_to_the_planner(markup: Markup) -> None:
    """To heat or wash a thing in an appliance is not to leave that appliance on."""
    for span in markup.spans:
        if span.flags & {Flag.HOT, Flag.CLEAN}:
            for appliance in span.linked(Link.USING):
                if appliance.mood is Mood.ORDER:
                    appliance.flags -= {Flag.ON}


def _take_facts_as_sources(markup: Markup) -> None:
    """In a request, where a thing is said to be tells which one is meant."""
    for span in markup.spans:
        if span.mood in (Mood.FACT, Mood.ASK):
            span.links = [(Link.FROM if k in PLACINGS else k, other) for k, other in span.links]
