"""Learns what people at a site call things: "the crash box is the red case"."""

import re
from collections.abc import Mapping

from lookplangraph.events import Noted
from lookplangraph.language.readings import Remark
from lookplangraph.scene.goals import matching
from lookplangraph.scene.goals.selection import selector_by_name
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Kind
from lookplangraph.session.listing import meaning_in_words
from lookplangraph.session.phrases.patterns import (
    LEAD_IN,
    NAME,
    NAME_WORD,
    TAIL,
    first_match,
    is_plural,
    normalised,
    without_article,
    without_politeness,
)
from lookplangraph.session.turn_reader import TurnReader
from lookplangraph.site.entries import TaughtWord, id_for

_NEW, _KNOWN = rf"(?P<phrase>{NAME})", rf"(?P<meaning>{NAME})"
_WHO = r"(?:i|we|they|people|someone|anyone|everyone|the \w+|\w+)"
_DEFINITIONS = tuple(
    f"{LEAD_IN}{form}{TAIL}"
    for form in (
        rf"(?:the (?:word|name|term) )?{_NEW} (?:means|mean|refers to|stands for) {_KNOWN}",
        rf"(?:when|whenever|if) {_WHO} (?:says?|asks? for) {_NEW} (?:{_WHO} )(?:means?|wants?)"
        rf" {_KNOWN}",
        rf"by {_NEW} {_WHO} means? {_KNOWN}",
        rf"{_NEW} is (?:just )?(?:what {_WHO} calls?|(?:another|our|my|a|the) "
        rf"(?:word|name|nickname) for"
        rf"|short for|the same as) {_KNOWN}",
        rf"what {_WHO} calls? {_NEW} is {_KNOWN}",
        rf"{_KNOWN} (?:is|are) (?:also )?(?:called|known as|named|nicknamed) {_NEW}",
        rf"(?:{_WHO} |let's )?calls? (?P<meaning>(?:the|this) {NAME}) "
        rf"(?P<phrase>(?:the|an?|our|my) {NAME})",
        rf"(?:i|we|they|let's) call (?P<meaning>the {NAME}) (?P<phrase>{NAME_WORD})",
    )
)
"""Sentences that can only be teaching a word."""
_EQUATION = (rf"{LEAD_IN}{_NEW} (?:is|are) (?P<meaning>the {NAME}){TAIL}",)
"""A sentence such as "A is the B", which teaches a word only if the map has just one of the two."""
_VAGUE = re.compile(
    r"\b(?:whatever|whichever|(?:some|any|every)thing|things?|stuff|ones?|it|them|this|these|those"
    r"|other|rest|usual|same|my|too|of)\b"
)


def learn_definition(reader: TurnReader) -> Remark | None:
    """If a turn says what a word means, store that and return the reply."""
    text, scene = reader.turn.text, reader.scene
    said = without_politeness(text)
    definition = first_match(_DEFINITIONS, said)
    match = definition or first_match(_EQUATION, said)
    if match is None or "?" in text:
        return None
    phrase, meaning = without_article(match["phrase"]), match["meaning"]
    if phrase in ("it", "that", "this", "which"):
        return None
    if not definition and selector_by_name(slug(phrase), scene):
        # The name that the map knows comes first, as in "the red case is the crash box".
        if meaning.startswith("the one") or reader.nodes_named(meaning):
            return None
        phrase, meaning = without_article(meaning), phrase
        reader.confirm(f'Shall I take "{phrase}" to mean the {meaning} from now on?')

    selector = reader.selector_for(meaning)
    nodes = matching(selector, scene) if selector else []
    if not (nodes or definition):
        return None
    names_one_class = selector and not selector.filters and len({node.cls for node in nodes}) == 1
    is_indefinite = is_plural(meaning) or meaning.startswith(("a ", "an "))
    if names_one_class and is_indefinite:
        return Remark(_store_word(phrase, nodes[0].cls, reader))
    return Remark(_store_word(phrase, reader.choose(meaning, nodes).id, reader))


def learn_from_answers(learned: Mapping[str, str], reader: TurnReader) -> None:
    """Store the words whose meaning the speaker's answers have settled, so as not to ask again.

    Each is announced, since it binds everyone from now on. Only a name is stored: "whatever" or
    "something sweet" may mean another thing tomorrow. A word for a kind of thing, such as "mug",
    is taken to mean the kind, and not the one that was chosen.
    """
    scene = reader.scene
    for said, means in learned.items():
        phrase = without_article(normalised(words(said)))
        if not re.fullmatch(NAME, phrase) or _VAGUE.search(phrase):
            continue
        is_plural_noun = is_plural(phrase) and "'" not in phrase
        names_a_kind = is_plural_noun or scene.domain.classes.is_known(slug(phrase))
        if names_a_kind and means in scene and scene[means].kind is Kind.OBJECT:
            means = scene[means].cls
        reader.queue.publish(reader.turn, Noted(_store_word(phrase, means, reader)))


def _store_word(phrase: str, means: str, reader: TurnReader) -> str:
    """Store what a phrase means, in place of any earlier meaning. It returns what to say."""
    word = TaughtWord(id=id_for("word", phrase), speaker=reader.speaker, phrase=phrase, means=means)
    reader.site.words.put(word)
    return f"From now on, {meaning_in_words(word, reader.scene)}"
