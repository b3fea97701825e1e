"""Looks the nodes of a scene up by their words, while one sentence is being read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from lookplangraph.knowledge.words import singular
from lookplangraph.language.grounding.name_fit import NameFit, name_fits
from lookplangraph.language.grounding.qualifiers import NodeProfile, split_qualifiers
from lookplangraph.language.lexicon import TITLES
from lookplangraph.language.matcher import Match, describe, match
from lookplangraph.language.matcher.network import Description
from lookplangraph.language.text import plain_words, split_words
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import Node

_BY_ID = 0.01
"""A name that fits only the stem of an id loses this, so that a class wins a tie."""


class SceneIndex:
    """Finds nodes by name, and remembers each answer. The scene must not change meanwhile."""

    def __init__(self, scene: Scene, sentence: str = "") -> None:
        self.scene = scene
        self.sentence = tuple(split_words(sentence))
        self.by_name: dict[str, list[Node]] = {}
        """The nodes under their class, and under the stem of their id if that differs."""
        for node in scene:
            for name in dict.fromkeys([_bare(node.cls), _bare(class_of(node.id))]):
                self.by_name.setdefault(name, []).append(node)
        self._profiles: dict[str, NodeProfile] = {}
        self._fits: dict[str, dict[str, NameFit]] = {}
        self._matches: dict[tuple[str, ...], dict[str, Match]] = {}

    def profile(self, node: Node) -> NodeProfile:
        """The words that the map has for a node."""
        if node.id not in self._profiles:
            self._profiles[node.id] = NodeProfile(node, self.scene)
        return self._profiles[node.id]

    def of_class(self, cls: str) -> list[Node]:
        """The nodes of exactly one class."""
        return [node for node in self.by_name.get(_bare(cls), ()) if node.cls == cls]

    def is_noun(self, word: str) -> bool:
        """Whether a word is the name of a class on the map, or the last word of one."""
        return singular(word) in self._nouns

    def is_attribute(self, word: str) -> bool:
        """Whether a word occurs in the attributes of some node."""
        return word in self._attribute_words

    def owns(self, name: str, node: Node) -> bool:
        """Whether a name, such as `mrs_patel`, is only that of a node's owner."""
        words = [word for word in name.split("_") if word not in TITLES]
        return len(words) == 1 and bool(node.attributes) and words[0] in self.profile(node).owners

    def named_by(self, words: Sequence[str]) -> Iterator[tuple[Node, NameFit]]:
        """The nodes whose class or id some words name, each with how well."""
        phrase = "_".join(words)
        if phrase not in self._fits:
            self._fits[phrase] = name_fits(phrase, self.by_name, self.scene.domain.classes)
        for name, fit in self._fits[phrase].items():
            for node in self.by_name[name]:
                if name == _bare(node.cls):
                    yield node, fit
                else:
                    yield node, replace(fit, score=fit.score - _BY_ID)

    def matches(self, words: Sequence[str]) -> dict[str, Match]:
        """What the matcher makes of some words, for the id of each node."""
        phrase = plain_words(" ".join(words))
        if phrase not in self._matches:
            found = match(phrase, list(self._descriptions.values()), self.sentence)
            self._matches[phrase] = dict(zip(self._descriptions, found, strict=True))
        return self._matches[phrase]

    def likest(self, words: Sequence[str], least: float) -> list[Node]:
        """The nodes that have at least some likeness to a phrase, the likest first."""
        matches = self.matches(words)
        alike = [node for node in self.scene if matches[node.id].likeness >= least]
        return sorted(alike, key=lambda node: -matches[node.id].likeness)

    @cached_property
    def _nouns(self) -> set[str]:
        return {singular(name.rpartition("_")[2]) for name in self.by_name}

    @cached_property
    def _attribute_words(self) -> set[str]:
        found: set[str] = set()
        for node in self.scene:
            for attribute in node.attributes:
                found.update(plain_words(attribute))
        return found

    @cached_property
    def _descriptions(self) -> dict[str, Description]:
        return {node.id: describe(node, self.scene) for node in self.scene}


@lru_cache(maxsize=65536)
def _bare(name: str) -> str:
    """A class or an id without its numbers and codes."""
    words, _ = split_qualifiers(name.split("_"))
    return "_".join(words)
