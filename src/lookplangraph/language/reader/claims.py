"""Turns the spans of a markup that ask, suppose or state something into claims and facts."""

from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.language import lexicon
from lookplangraph.language.grounding.roles import ABILITY_TO
from lookplangraph.language.reader.checkability import (
    STATE_OF_FLAG,
    clause_of,
    has_run_out,
    is_checkable,
)
from lookplangraph.language.reader.coreference import Entities, Entity
from lookplangraph.language.reader.markup import (
    PLACINGS,
    Flag,
    Link,
    Markup,
    Mood,
    Sort,
    Span,
    Utterance,
)
from lookplangraph.language.reader.noun_phrases import Determiner, ParsedPhrase
from lookplangraph.language.reader.verbs import SiteVerbs
from lookplangraph.language.readings import Claim, NotUnderstoodError, ReportedFact, Topic
from lookplangraph.language.text import MAX_QUOTED, spoken
from lookplangraph.scene.goals import From, Selector
from lookplangraph.scene.node import Relation, State
from lookplangraph.scene.resolver import ANY_OBJECT

_TOPICS = {Flag.WHERE: Topic.WHERE, Flag.COUNT: Topic.COUNT, Flag.CONTENTS: Topic.WHICH}
_RELATIONS = {Link.IN: Relation.INSIDE, Link.ON: Relation.ONTOP}

WHAT_I_KNOW = "I can say where things are, how many there are, and what state they are in."


def claims_in(
    markup: Markup, entities: Entities, verbs: SiteVerbs, *moods: Mood
) -> Iterator[tuple[Topic, Claim]]:
    """The claims that the spans in some moods make, each with what is asked about it.

    It raises `NotUnderstoodError` for a claim that says more than the robot could check.
    """
    for span in markup.of(Sort.THING):
        is_only_a_place = markup.is_linked_to(span) and not span.is_labelled
        if span.mood not in moods or (is_only_a_place and markup.kind is Utterance.ASK):
            continue
        topic = next((each for flag, each in _TOPICS.items() if flag in span.flags), Topic.WHETHER)
        if not is_checkable(topic, span, markup, entities):
            if Mood.IF not in moods and any(Flag.WHERE in other.flags for other in markup.spans):
                continue  # "Which drawer is the key in?" only asks where the key is.
            said = spoken(markup.words[clause_of(span, markup)])[:MAX_QUOTED]
            raise NotUnderstoodError(
                f'I cannot tell that ("{said}"). {WHAT_I_KNOW}', impossible=True
            )
        for entity in entities[span]:
            for claim in _claims_about(entity, span, markup, entities, verbs):
                yield topic, claim


def reported_facts_in(markup: Markup, entities: Entities, verbs: SiteVerbs) -> list[ReportedFact]:
    """What a statement says: where things are, their states, and which ways are blocked."""
    stated = [span for span in markup.of(Sort.THING) if _is_stated_of_now(span, markup)]
    facts: list[ReportedFact] = []
    for span in stated:
        for entity in entities[span]:
            about = ReportedFact(entity.selector(), negated=Flag.NOT in span.flags)
            facts += _stated_places(about, span, entities)
            states = [*_flagged_states(span), *map(verbs.state, span.linked(Link.DOES))]
            facts += [replace(about, state=state) for state in states if state]
    is_negated = any(Flag.NOT in span.flags for span in stated)
    for verb in markup.of(Sort.VERB):
        said = set(markup.words_of(verb))
        ends = entities.of(markup.linking(Link.DOES, to=verb))
        if ends and said & (lexicon.BLOCKED | lexicon.PASSABLE) and not verbs.state(verb):
            passable = bool(said & lexicon.PASSABLE) != is_negated
            far_end = ends[1].selector() if len(ends) > 1 else None
            facts.append(ReportedFact(ends[0].selector(), far_end, passable=passable))
    return facts


def _is_stated_of_now(span: Span, markup: Markup) -> bool:
    """Whether a span is a fact about the present, which "the keys were on the desk" is not."""
    match markup.words[span.end : span.end + 2]:
        case ["was" | "were", "in" | "on" | "at"] | ["used", "to"]:
            return False
    return span.mood is Mood.FACT


def _claims_about(
    entity: Entity, span: Span, markup: Markup, entities: Entities, verbs: SiteVerbs
) -> list[Claim]:
    says_none = Determiner.NONE in entity.determiners or has_run_out(span, markup)
    negated = Flag.NOT in span.flags or says_none
    if span.flags & {Flag.CONTENTS, Flag.EMPTY}:
        has_nothing = (Flag.EMPTY in span.flags) != negated
        return [Claim(Selector((ANY_OBJECT,)), entity.selector(), negated=has_nothing)]
    states = _flagged_states(span)
    for verb in span.linked(Link.DOES):
        state = verbs.state(verb)
        if state is None:
            problem = f'I cannot tell whether a thing is "{markup.text(verb)}".'
            raise NotUnderstoodError(problem, impossible=True)
        states.append(state)
    places = entities.linked(span, *PLACINGS)
    if not places and not states and Flag.WHERE not in span.flags:
        # In "is there any milk in the fridge?", the source is what is claimed.
        places = entities.linked(span, Link.FROM)
        others = [(relation, other) for relation, other in entity.related if relation is not From]
        entity = replace(entity, related=others)
    if places and any(state in ABILITY_TO for state in states):
        entity.related.append((From, places[0]))  # "Is the lamp on in the hall?" says which lamp.
    claim = Claim(
        entity.selector(),
        places[0].selector() if places else None,
        negated=negated,
        at_least=entity.count or 1,
        every=_is_about_every_one(entity, entities.phrases[span]),
    )
    return [replace(claim, state=state) for state in states] or [claim]


def _is_about_every_one(entity: Entity, phrase: ParsedPhrase) -> bool:
    """This is true of "the mugs" and "all mugs", and false of "mugs", "any mugs" and "no mugs"."""
    determiners = entity.determiners
    if Determiner.ALL not in determiners or determiners & {Determiner.INDEFINITE, Determiner.NONE}:
        return False
    return Determiner.DEFINITE in determiners or "all" in phrase.said


def _flagged_states(span: Span) -> list[State]:
    return [state for flag, state in STATE_OF_FLAG.items() if flag in span.flags]


def _stated_places(about: ReportedFact, span: Span, entities: Entities) -> Iterator[ReportedFact]:
    for link, place in span.links:
        if link in PLACINGS:
            for holder in entities[place]:
                yield replace(about, where=holder.selector(), relation=_RELATIONS.get(link))
