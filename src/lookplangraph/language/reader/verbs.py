"""Verbs and states that the network has no label for, looked up among a site's own."""

from collections.abc import Iterable

from lookplangraph.knowledge.enumerations import State
from lookplangraph.language import lexicon
from lookplangraph.language.drafts import EXACT_NAME, SPEAKER
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.reader.coreference import Thing, Things
from lookplangraph.language.reader.markup import PLACINGS, Link, Markup, Mood, Sort, Span
from lookplangraph.language.reader.noun_phrases import Which
from lookplangraph.language.reader.steps import Step
from lookplangraph.language.readings import Ban, NotUnderstoodError
from lookplangraph.language.text import MAX_QUOTED, split_words, spoken, stem
from lookplangraph.scene.goals import From, Predicate
from lookplangraph.scene.names import words
from lookplangraph.scene.skills import Skill

_SMALL_WORDS = lexicon.DEFINITE | lexicon.INDEFINITE | lexicon.PRONOUNS | lexicon.SPEAKER


def ways_to_say(skill: Skill) -> list[str]:
    return [words(skill.verb), *skill.says]


class Verbs:
    def __init__(self, markup: Markup, things: Things, finder: CandidateFinder) -> None:
        self._markup, self._things, self._finder = markup, things, finder
        self._domain = finder.scene.domain
        self.machines: list[Ban] = []
        """Keeps each skill to the machine that was named for it."""
        self.sure = True

    def mood_of(self, span: Span) -> Mood:
        """A verb is in the mood of what it is done to."""
        objects = self._markup.linking(Link.DOES, to=span) if span.sort is Sort.VERB else []
        return next((s.mood for s in (span, *objects) if s.mood is not Mood.ORDER), Mood.ORDER)

    def skill(self, span: Span) -> Skill | None:
        """The skill whose longest saying is in the sentence, and has a word in the span."""
        own, said = self._stems(span), _stems(self._markup.words)
        fitting = [
            (len(saying), skill)
            for skill in self._domain.site_skills
            for saying in (_stems(split_words(text)) for text in ways_to_say(skill))
            if saying <= said and saying & own
        ]
        return max(fitting, key=lambda fit: fit[0])[1] if fitting else None

    def state(self, span: Span) -> State | None:
        own, states = self._stems(span), self._domain.states.items()
        named = (state for word, state in states if _stems(word.split("_")) <= own)
        gained = [atom.predicate for atom in skill.gives] if (skill := self.skill(span)) else []
        return next(named, None) or next((s for s in gained if isinstance(s, State)), None)

    def quoted(self, span: Span) -> str:
        """A verb and what it is done to, in the speaker's words."""
        parts = [span, *self._markup.linking(Link.DOES, to=span)]
        start, end = min(part.start for part in parts), max(part.end for part in parts)
        return spoken(self._markup.words[start:end])[:MAX_QUOTED]

    def cannot(self, quoted: str) -> str:
        """The refusal of a verb that the robot lacks."""
        own = "".join(f", and {words(skill.verb)}" for skill in self._domain.site_skills)
        return (
            f'I cannot do "{quoted}". I can fetch and place things, open, close and '
            f"switch them, heat, cool or wash them in an appliance{own}."
        )

    def steps(self, span: Span, stage: int) -> list[Step]:
        """What a verb asks for; nothing, if the site has no such skill or state."""
        spans = self._markup.linking(Link.DOES, to=span)
        objects = [t for other in spans for t in self._things[other] if t.names != (SPEAKER,)]
        if (skill := self.skill(span)) is None:
            state = self.state(span)
            return [Step(thing, state, stage) for thing in objects if state]
        aids = [t for s in (span, *spans) for t in self._things.linked(s, Link.USING, *PLACINGS)]
        tools = [t for s in (span, *spans) for t in self._things.linked(s, Link.USING)]
        for room in filter(self._is_room, tools):  # "Water the plant in the hall" says which one.
            for thing in objects:
                thing.related.append((From, room))
        bindings = [self._bind(skill, thing, aids) for thing in objects]
        bindings = bindings or [self._bind(skill, None, aids)]
        return [step for bound in bindings for step in self._results(skill, bound, stage)]

    def _is_room(self, thing: Thing) -> bool:
        meant = self._finder.best(thing.selector())
        return bool(meant) and set(meant) <= set(self._finder.scene.places)

    def _bind(self, skill: Skill, subject: Thing | None, aids: list[Thing]) -> dict[str, Thing]:
        """The thing for each of a skill's parameters that was named."""
        bound: dict[str, Thing] = {}
        for thing in filter(None, (subject, *aids)):
            meant = set(self._finder.best(thing.selector()))
            free = [parameter for parameter in skill.takes if parameter.name not in bound]
            fitting = [p for p in free if meant & {n.id for n in self._finder.scene.fitting(p)}]
            if fitting:
                bound[fitting[0].name] = thing
                if thing is not subject:
                    self.machines.append(Ban((skill.verb,), thing.selector(), sparing=True))
            elif thing is subject and meant:
                name = words(thing.names[0])
                raise NotUnderstoodError(f"The robot cannot {words(skill.verb)} the {name}.", True)
            elif thing is subject:  # In "brew me a coffee", the coffee is the cup that gets it.
                sayings = _stems(split_words(" ".join(ways_to_say(skill))))
                self.sure &= _stems(thing.names[0].split("_")) <= sayings
                stand_in = self._any(skill, skill.gives[0].names[0])
                thing.names, thing.filters = stand_in.names, stand_in.filters
                thing.which = thing.which | stand_in.which
                bound[skill.gives[0].names[0]] = thing
        return bound

    def _results(self, skill: Skill, bound: dict[str, Thing], stage: int) -> Iterable[Step]:
        """What a skill gives to the first thing that was named, without its side effects."""
        gains = [atom for atom in skill.gives if atom.predicate is not Predicate.NEAR]
        main = next((name for name in bound if any(name in atom.names for atom in gains)), None)
        main = main or (gains or skill.gives)[0].names[0]
        about = [atom for atom in gains or skill.gives if main in atom.names]
        own = [atom for atom in about if atom.predicate not in (*State, *Predicate)]
        for atom in own or about:
            subject, *targets = (bound.get(name) or self._any(skill, name) for name in atom.names)
            yield Step(subject, atom.predicate, stage, tuple(targets), negated=not atom.positive)

    def _any(self, skill: Skill, name: str) -> Thing:
        parameter = next(parameter for parameter in skill.takes if parameter.name == name)
        classes = dict.fromkeys(node.cls for node in self._finder.scene.fitting(parameter))
        return Thing(
            tuple(classes) or (parameter.cls or name,), {Which.INDEFINITE}, filters=[EXACT_NAME]
        )

    def _stems(self, span: Span) -> set[str]:
        return _stems(self._markup.words[span.start : span.end])


def _stems(said: Iterable[str]) -> set[str]:
    return {stem(word) for word in said if word not in _SMALL_WORDS}
