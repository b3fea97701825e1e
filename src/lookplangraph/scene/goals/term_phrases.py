"""The noun phrases for the terms of a goal, such as "two red mugs" for `2 mug[red]`."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lookplangraph.scene.formulas import tree
from lookplangraph.scene.formulas.tree import Amount, Selector, Term
from lookplangraph.scene.goals.selection import Selection
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node, State
from lookplangraph.scene.resolver import ANY_OBJECT, is_only_an_id
from lookplangraph.scene.wording import (
    NounPhrase,
    listed,
    noun_phrase,
    number,
    owner_of,
    state_in_words,
    tallied,
)

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()


def belonging(phrase: NounPhrase) -> str:
    """The " of Edith's" that follows a noun where no possessive can stand before it."""
    if not phrase.owner:
        return ""
    return " of yours" if phrase.owner == "your" else f" of {phrase.owner}"


@dataclass(frozen=True)
class TermPhrase:
    """The words for a term, and whether they take "are" and "them"."""

    text: str
    is_plural: bool = False


class TermNamer:
    """Names the terms of one goal in turn, so that "a mug" becomes "the mug" the second time.

    With `fully`, an object's first mention has its attributes, owner and place, needed or not.
    """

    def __init__(self, scene: Scene | None, fully: bool = False) -> None:
        self._scene, self._fully = scene, fully
        self._selection = Selection(scene) if scene is not None else None
        self.mentioned: set[Selector] = set()

    def nodes(self, selector: Selector) -> list[Node]:
        """The nodes that a selector means; none if there is no scene."""
        if self._scene is None or self._selection is None:
            return []
        return [self._scene[node_id] for node_id in self._selection.ids(selector)]

    def of(self, term: Term, moving: bool = False, placed: bool = True) -> TermPhrase:
        """The words for a term, with their article.

        A thing that is `moving` is "from" its place. With `placed=False`, its place goes unsaid.
        """
        is_new = term.selector not in self.mentioned
        self.mentioned.add(term.selector)
        if nodes := self._particular(term):
            phrases = [self._node(node, is_new, moving, placed) for node in nodes]
            return self._among(phrases, term, is_new)
        phrases = self.phrases(term.selector)
        if all(phrase.proper for phrase in phrases):
            return self._among(phrases, term, is_new)
        if len(phrases) > 1 and term.count == 1 and not term.universal:
            mentions = [self._any_such(phrase, term, is_new) for phrase in phrases]
            texts = [each.text for each in mentions]
            return TermPhrase(listed(texts, "or"), mentions[-1].is_plural)
        *others, last = phrases
        alternatives = [replace(other, after=()).bare(term.count != 1) for other in others]
        if alternatives:
            last = replace(last, before=(f"{' or '.join(alternatives)} or", *last.before))
        if self._fully and is_new:
            last = self._with_owners(last, term)
        return self._any_such(last, term, is_new)

    def together(self, terms: list[Term], moving: bool = False, placed: bool = True) -> TermPhrase:
        """Several terms as a list, with like things counted."""
        nodes = [self._particular(term) for term in terms if term.amount is Amount.THE]
        are_single_nodes = len(nodes) == len(terms) and all(len(found) == 1 for found in nodes)
        if len(terms) > 1 and are_single_nodes:
            self.mentioned.update(term.selector for term in terms)
            phrases = [self._node(found[0], True, moving, placed) for found in nodes]
            return TermPhrase(tallied(phrases), True)
        mentions = [self.of(term, moving, placed) for term in terms]
        is_plural = len(terms) > 1 or mentions[0].is_plural
        return TermPhrase(listed([each.text for each in mentions]), is_plural)

    def phrases(self, selector: Selector) -> list[NounPhrase]:
        """A phrase for each of a selector's names, with its filters."""
        phrases = [self._name(name) for name in selector.names]
        for test in selector.filters:
            phrases = [self._filtered(phrase, test) for phrase in phrases]
        return list(dict.fromkeys(phrases))

    def _with_owners(self, phrase: NounPhrase, term: Term) -> NounPhrase:
        """Say whose things a term will take, so that no one agrees to it without knowing."""
        if self._scene is None or phrase.owner or ANY_OBJECT in term.selector.names:
            return phrase
        nodes = self.nodes(term.selector)
        owners = list(dict.fromkeys(owner_of(node, self._scene) for node in nodes))
        if not term.universal:
            return replace(phrase, owner=owners[0]) if len(owners) == 1 else phrase
        # "All" also takes what is not on the map, so it is not narrowed to the known owners.
        others = [owner for owner in owners if owner not in ("", "your")]
        return phrase.followed_by(f"(including {listed(others)})") if others else phrase

    def _particular(self, term: Term) -> list[Node]:
        """The nodes that a term names one by one; none if it speaks of a sort of thing."""
        nodes, scene = self.nodes(term.selector), self._scene
        if scene is None or not nodes:
            return []
        are_ids = all(is_only_an_id(name, scene) for name in term.selector.names)
        is_the_only_one = len(nodes) == 1 and (
            term.amount is Amount.THE or nodes[0].kind is not Kind.OBJECT
        )
        return nodes if are_ids or is_the_only_one else []

    def _node(self, node: Node, is_new: bool, moving: bool, placed: bool) -> NounPhrase:
        assert self._scene is not None
        is_object = node.kind is Kind.OBJECT
        fully = self._fully and is_new and is_object
        placed = placed or not is_object or node.id in self._scene.origins
        phrase = noun_phrase(node, self._scene, fully=fully, moving=moving, placed=placed)
        return phrase if is_new else replace(phrase, unique=True)

    def _name(self, name: str) -> NounPhrase:
        if self._scene is not None and is_only_an_id(name, self._scene):
            return noun_phrase(name, self._scene)
        if name == ANY_OBJECT:
            return NounPhrase("thing")
        return NounPhrase(words(name), proper=name[-1].isdigit())

    def _filtered(self, phrase: NounPhrase, test: tree.Filter) -> NounPhrase:
        """A phrase with one more filter said: "red mug", "mug from the sink"."""
        if isinstance(test, tree.From):
            source = TermNamer(self._scene).source(test.source)
            return phrase.followed_by(f"{'not ' if test.negated else ''}from {source}")
        if isinstance(test, tree.Was):
            if test.negated or test.state in (State.TURNED_ON, State.TURNED_OFF):
                so = f"{'not ' if test.negated else ''}{state_in_words(test.state)}"
                return phrase.followed_by(f"that is {so}")
            return phrase.qualified(test.state)
        if not test.negated:
            return phrase.qualified(" or ".join(test.names), self._scene)
        things = Selector(test.names)
        if self.nodes(things):
            return phrase.followed_by(f"except {TermNamer(self._scene).source(things)}")
        return phrase.followed_by(f"that is not {words(' or '.join(test.names))}")

    def source(self, selector: Selector) -> str:
        """All that a selector means, with "the"."""
        if self._particular(Term(selector)):
            return self.of(Term(selector)).text
        many = len(self.nodes(selector)) > 1
        return " or ".join(phrase.definite(many) for phrase in self.phrases(selector))

    def _among(self, phrases: list[NounPhrase], term: Term, is_new: bool) -> TermPhrase:
        """Some or all of a few particular things."""
        if len(phrases) == 1:
            return TermPhrase(str(phrases[0]), phrases[0].is_plural)
        if term.universal or term.count == len(phrases):
            return TermPhrase(tallied(phrases), True)
        if len(set(phrases)) == 1:
            return self._any_such(phrases[0], term, is_new)
        if term.count == 1 and term.amount is not Amount.EXACTLY:
            return TermPhrase(tallied(list(dict.fromkeys(phrases)), "or"), phrases[-1].is_plural)
        exactly = "exactly " if term.amount is Amount.EXACTLY else ""
        return TermPhrase(f"{exactly}{number(term.count)} of {tallied(phrases)}", term.count != 1)

    def _any_such(self, phrase: NounPhrase, term: Term, is_new: bool) -> TermPhrase:
        """Some or all of a sort of thing."""
        if term.amount is Amount.ALL and phrase.noun == "thing" and not phrase.before:
            return TermPhrase(" ".join([f"everything{belonging(phrase)}", *phrase.after]))
        if term.amount is Amount.ALL:
            return TermPhrase(f"all {phrase.definite(many=True)}", True)
        if term.amount is Amount.EACH:
            return TermPhrase(f"each {phrase.bare()}{belonging(phrase)}")
        if term.amount is Amount.EXACTLY:
            counted = phrase.counted(term.count) if term.count != 1 else f"one {phrase.bare()}"
            return TermPhrase(f"exactly {counted}", term.count != 1)
        if term.amount is not Amount.THE:
            return TermPhrase(phrase.counted(term.count), term.count != 1 or phrase.is_plural)
        tag = term.selector.tag
        if tag is not None and 0 < tag <= len(_ORDINALS) and not (is_new and tag == 1):
            phrase = replace(phrase, before=(_ORDINALS[tag - 1], *phrase.before))
        is_one_of_many = is_new and (tag is not None or len(self.nodes(term.selector)) > 1)
        return TermPhrase(str(replace(phrase, unique=not is_one_of_many)), phrase.is_plural)
