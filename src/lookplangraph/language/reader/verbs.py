"""Interprets the verbs that the network has no label for, as a site's own skills and states."""

from collections.abc import Iterable, Iterator
from itertools import chain

from lookplangraph.language import lexicon
from lookplangraph.language.drafts import EXACT_NAME
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.reader.coreference import Entities, Entity
from lookplangraph.language.reader.markup import PLACINGS, Link, Markup, Mood, Sort, Span
from lookplangraph.language.reader.noun_phrases import Determiner
from lookplangraph.language.reader.steps import RequestedStep
from lookplangraph.language.readings import Ban, NotUnderstoodError
from lookplangraph.language.text import MAX_QUOTED, split_words, spoken, stem
from lookplangraph.language.wording import cannot_do
from lookplangraph.scene.goals import From, Predicate
from lookplangraph.scene.names import words
from lookplangraph.scene.node import State
from lookplangraph.scene.skills import Skill

_SMALL_WORDS = lexicon.DEFINITE | lexicon.INDEFINITE | lexicon.PRONOUNS | lexicon.SPEAKER_WORDS

Arguments = dict[str, Entity]
"""The entity that was named for each of some parameters of a skill."""


def ways_to_say(skill: Skill) -> list[str]:
    """A skill's name in words, and the other phrases that its site gives for it."""
    return [words(skill.verb), *skill.says]


class SiteVerbs:
    """Matches the verbs of one markup, such as "charge" or "water", to what a site declares."""

    def __init__(self, markup: Markup, entities: Entities, finder: CandidateFinder) -> None:
        self._markup = markup
        self._entities = entities
        self._finder = finder
        self._scene = finder.scene
        self.machine_bans: list[Ban] = []
        """Bans that keep each skill to the machine that was named for it."""
        self.sure = True
        """This becomes false if a verb's object had to be guessed at."""

    def mood_of(self, span: Span) -> Mood:
        """The mood of a span. A verb that has none of its own takes that of its object."""
        objects = self._objects_of(span) if span.sort is Sort.VERB else []
        for each in (span, *objects):
            if each.mood is not Mood.ORDER:
                return each.mood
        return Mood.ORDER

    def skill(self, span: Span) -> Skill | None:
        """The skill with the longest phrase that is in the sentence and has a word in the span."""
        in_span, in_sentence = _stems(self._markup.words_of(span)), _stems(self._markup.words)
        best, longest = None, 0
        for skill in self._scene.domain.site_skills:
            for text in ways_to_say(skill):
                phrase = _stems(split_words(text))
                if phrase <= in_sentence and phrase & in_span and len(phrase) > longest:
                    best, longest = skill, len(phrase)
        return best

    def state(self, span: Span) -> State | None:
        """The state that a span names, or else the first that its skill gives."""
        in_span = _stems(self._markup.words_of(span))
        for name, state in self._scene.domain.states.items():
            if _stems(name.split("_")) <= in_span:
                return state
        if skill := self.skill(span):
            for effect in skill.gives:
                if isinstance(effect.predicate, State):
                    return effect.predicate
        return None

    def quoted(self, span: Span) -> str:
        """A verb and what it is done to, in the speaker's words."""
        parts = [span, *self._objects_of(span)]
        start, end = min(part.start for part in parts), max(part.end for part in parts)
        return spoken(self._markup.words[start:end])[:MAX_QUOTED]

    def refusal(self, quoted: str) -> str:
        """The message for a verb that the robot lacks, which says what it can do."""
        own = "".join(f", and {words(skill.verb)}" for skill in self._scene.domain.site_skills)
        return (
            f"{cannot_do([quoted])} I can fetch and place things, open, close and "
            f"switch them, heat, cool or wash them in an appliance{own}."
        )

    def steps(self, span: Span, stage: int) -> list[RequestedStep]:
        """The steps that a verb asks for. There are none if the site has no such skill or state."""
        object_spans = self._objects_of(span)
        objects = [each for each in self._entities.of(object_spans) if not each.is_speaker]
        skill = self.skill(span)
        if skill is None:
            state = self.state(span)
            return [RequestedStep(each, state, stage) for each in objects] if state else []
        aids: list[Entity] = []
        for each in (span, *object_spans):
            aids += self._entities.linked(each, Link.USING, *PLACINGS)
            for room in filter(self._is_room, self._entities.linked(each, Link.USING)):
                for entity in objects:  # "Water the plant in the hall" says which plant.
                    entity.related.append((From, room))
        calls = [self._arguments(skill, each, aids) for each in objects]
        steps: list[RequestedStep] = []
        for arguments in calls or [self._arguments(skill, None, aids)]:
            steps += self._results(skill, arguments, stage)
        return steps

    def _objects_of(self, verb: Span) -> list[Span]:
        return self._markup.linking(Link.DOES, to=verb)

    def _is_room(self, entity: Entity) -> bool:
        meant = self._finder.best(entity.selector())
        return bool(meant) and set(meant) <= set(self._scene.places)

    def _arguments(self, skill: Skill, patient: Entity | None, aids: list[Entity]) -> Arguments:
        """Assign a verb's object, and then its machines and places, to a skill's parameters."""
        arguments: Arguments = {}
        if patient:
            parameter = self._parameter_for(patient, skill, arguments)
            arguments[parameter or self._take_as_product(patient, skill)] = patient
        for aid in aids:
            if parameter := self._parameter_for(aid, skill, arguments):
                arguments[parameter] = aid
                self.machine_bans.append(Ban((skill.verb,), aid.selector(), sparing=True))
        return arguments

    def _parameter_for(self, entity: Entity, skill: Skill, taken: Arguments) -> str | None:
        """The name of the first free parameter that an entity could be given for."""
        meant = set(self._finder.best(entity.selector()))
        for parameter in skill.takes:
            fitting = {node.id for node in self._scene.fitting(parameter)}
            if parameter.name not in taken and meant & fitting:
                return parameter.name
        return None

    def _take_as_product(self, patient: Entity, skill: Skill) -> str:
        """In "brew me a coffee", make the coffee stand for the cup, and return that parameter."""
        name = patient.names[0]
        if self._finder.best(patient.selector()):
            problem = f"I cannot {words(skill.verb)} the {words(name)}."
            raise NotUnderstoodError(problem, impossible=True)
        skill_words = _stems(split_words(" ".join(ways_to_say(skill))))
        if not _stems(name.split("_")) <= skill_words:
            self.sure = False
        parameter = skill.gives[0].names[0]
        vessel = self._any_for(skill, parameter)
        patient.names, patient.filters = vessel.names, vessel.filters
        patient.determiners = patient.determiners | vessel.determiners
        return parameter

    def _results(self, skill: Skill, arguments: Arguments, stage: int) -> Iterator[RequestedStep]:
        """What a skill gives to the first thing that was named, without its side effects."""
        gains = [effect for effect in skill.gives if effect.predicate is not Predicate.NEAR]
        affected = set(chain.from_iterable(effect.names for effect in gains))
        effects = gains or list(skill.gives)
        main = next((name for name in arguments if name in affected), effects[0].names[0])
        on_main = [effect for effect in effects if main in effect.names]
        sites_own = [effect for effect in on_main if effect.predicate not in (*State, *Predicate)]
        for effect in sites_own or on_main:
            named = [arguments.get(name) or self._any_for(skill, name) for name in effect.names]
            subject, targets = named[0], tuple(named[1:])
            yield RequestedStep(subject, effect.predicate, stage, targets, not effect.positive)

    def _any_for(self, skill: Skill, name: str) -> Entity:
        """An entity that means any node which fits one of a skill's parameters."""
        parameter = next(each for each in skill.takes if each.name == name)
        classes = tuple(dict.fromkeys(node.cls for node in self._scene.fitting(parameter)))
        names = classes or (parameter.cls or name,)
        return Entity(names, {Determiner.INDEFINITE}, filters=[EXACT_NAME])


def _stems(said: Iterable[str]) -> set[str]:
    return {stem(word) for word in said if word not in _SMALL_WORDS}
