"""Turns the spans of a markup that forbid something into bans."""

from collections.abc import Iterable

from lookplangraph.language.reader.coreference import Entities, Entity
from lookplangraph.language.reader.markup import Flag, Link, Markup, Mood, Sort, Span, Utterance
from lookplangraph.language.reader.verbs import SiteVerbs
from lookplangraph.language.readings import Ban
from lookplangraph.language.text import stem
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.goals import Selector
from lookplangraph.scene.node import Ability
from lookplangraph.scene.resolver import ANY_OBJECT
from lookplangraph.scene.rules import APPROACH, PUT, TAKE_FROM, THROW_AWAY, TOUCH

_BY_FLAG: dict[Flag, tuple[str, ...]] = {
    Flag.ON: (Verb.TURN_ON,),
    Flag.OFF: (Verb.TURN_OFF,),
    Flag.OPEN: (Verb.OPEN,),
    Flag.CLOSE: (Verb.CLOSE,),
    Flag.FILL: PUT,
    Flag.HOT: (Ability.HEAT,),
    Flag.COLD: (Ability.COOL,),
    Flag.CLEAN: (Ability.WASH,),
    Flag.BIN: (THROW_AWAY,),
    Flag.DROP: (),
    Flag.VISIT: tuple(APPROACH),
    Flag.HOLD: (Verb.PICK_UP,),
    Flag.BRING: (Verb.PICK_UP,),
    Flag.AWAY: (Verb.PICK_UP,),
}
"""The verbs that each flag forbids. Any other flag, or none, forbids all handling."""
_BY_LINK: dict[Link, tuple[str, ...]] = {
    Link.IN: (Verb.PUT_INSIDE,),
    Link.ON: (Verb.PUT_ON,),
    Link.TO: (*PUT, Verb.HAND_OVER),
    Link.OUT: (TAKE_FROM,),
}
"""The verbs that each link forbids for its pair of things."""
_TOUCHING = frozenset(map(stem, ("touch", "handle", "hands", "alone")))
"""A markup has one flag for picking up and for touching. These words mean the second."""


def bans_in(markup: Markup, entities: Entities, verbs: SiteVerbs) -> list[Ban]:
    """All that a sentence forbids, in the speaker's words."""
    bans: list[Ban] = []

    def forbid(banned: Iterable[str], span: Span, holder: str = "") -> None:
        for entity in entities[span]:
            bans.append(
                Ban(tuple(banned), entity.selector(), said=markup.text(span), holder=holder)
            )

    for span in markup.spans:
        if verbs.mood_of(span) is not Mood.NO or _is_only_excepted(span, markup):
            continue
        if span.sort is Sort.VERB:
            if skill := verbs.skill(span):
                objects = markup.linking(Link.DOES, to=span)
                for other in objects:
                    forbid([skill.verb], other)
                if not entities.of(objects):
                    bans.append(Ban((skill.verb,), None))
        elif pairs := [(link, holder) for link, holder in span.links if link in _BY_LINK]:
            for link, holder in pairs:
                if _is_anything(entities[span]):
                    forbid(_BY_LINK[link], holder)
                else:
                    forbid(_BY_LINK[link], span, markup.text(holder))
        elif not span.linked(Link.DOES) and (banned := _forbidden_by_flags(span, markup)):
            forbid(banned, span)
    return list(dict.fromkeys(bans))


def _is_only_excepted(span: Span, markup: Markup) -> bool:
    """Whether it is like "but not the banana", which the goal itself takes care of."""
    is_bare = not span.flags and not span.links
    return is_bare and markup.kind is Utterance.DO and bool(markup.linking(Link.EXCEPT, to=span))


def _is_anything(entities: list[Entity]) -> bool:
    return all(entity.selector() == Selector((ANY_OBJECT,)) for entity in entities)


def _forbidden_by_flags(span: Span, markup: Markup) -> list[str]:
    banned: list[str] = []
    for flag in sorted(span.flags):
        banned += _BY_FLAG.get(flag, TOUCH)
    says_touch = not _TOUCHING.isdisjoint(map(stem, markup.words))
    if not span.flags or (banned == [Verb.PICK_UP] and says_touch):
        return list(TOUCH)
    return list(dict.fromkeys(banned))
