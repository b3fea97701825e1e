"""What people teach the site: what a word means, and where things belong."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from lookplangraph.events import Noted
from lookplangraph.knowledge.enumerations import Ability, Relation
from lookplangraph.knowledge.words import singular
from lookplangraph.language.drafts import all_of
from lookplangraph.language.patterns import selector_by_name
from lookplangraph.language.readings import Reading, Remark, Request
from lookplangraph.scene.goals import Amount, Fact, From, Goal, Predicate, Selector, Term, matching
from lookplangraph.scene.goals.facts import is_true
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import is_bin
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import sentence, the
from lookplangraph.session.listing import meaning_in_words
from lookplangraph.session.phrases.patterns import (
    first_match,
    normalised,
    without_article,
    without_politeness,
)
from lookplangraph.session.turn_reader import TurnReader, UnclearError
from lookplangraph.site import Site
from lookplangraph.site.entries import Preference, StoredGoal, TaughtWord, id_for

_NOT_IN_A_NAME = (
    r"i|you|we|he|she|who|what|where|which|when|why|how|if|to|and|then|but|so|because|not|never|no"
    r"|can|can't|could|should|shouldn't|must|mustn't|will|won't|would|may|might|do|does|don't"
    r"|doesn't|did|is|are|was|were|has|have|let's|let|robot|nobody|nothing|there|here|make|put|take"
    r"|bring|get|go|come|only|except|unless|until|that|with|now|today|tomorrow"
)
_WORD = rf"(?!(?:{_NOT_IN_A_NAME})(?![\w']))[\w']+"
_NAME = rf"{_WORD}(?: {_WORD}){{0,6}}?"
_VAGUE = re.compile(
    r"\b(?:whatever|whichever|(?:some|any|every)thing|things?|stuff|ones?|it|them|this|these|those"
    r"|other|rest|usual|same|my|too|of)\b"
)
_LEAD = (
    r"(?:(?:remember|note|from now on|in future|for future reference|just so you know|here"
    r"|around here|round here|in this \w+|you should know)(?: that)? )*"
)
_TAIL = r"(?: (?:from now on|in future|here|around here|round here|always|by the way))*"
_NEW, _KNOWN = rf"(?P<phrase>{_NAME})", rf"(?P<meaning>{_NAME})"
_WHO = r"(?:i|we|they|people|someone|anyone|everyone|the \w+|\w+)"
_DEFINITIONS = tuple(
    f"{_LEAD}{form}{_TAIL}"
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
        rf"(?:{_WHO} |let's )?calls? (?P<meaning>(?:the|this) {_NAME}) "
        rf"(?P<phrase>(?:the|an?|our|my) {_NAME})",
        rf"(?:i|we|they|let's) call (?P<meaning>the {_NAME}) (?P<phrase>{_WORD})",
    )
)
_EQUATION = (rf"{_LEAD}{_NEW} (?:is|are) (?P<meaning>the {_NAME}){_TAIL}",)
_THING, _HOME = rf"(?P<thing>{_NAME})", rf"(?P<way>in|into|inside|on|onto|at) (?P<home>{_NAME})"
_USUALLY = r"(?: (?:always|usually|normally|all|generally))?"
_PREFERENCES = tuple(
    f"{_LEAD}{form}{_TAIL}(?: (?:and )?(?:not|never) (?:in |on )?{_NAME})?"
    for form in (
        rf"{_THING}{_USUALLY} (?:go|goes|belongs?|lives?)(?: back)? {_HOME}",
        rf"{_THING} (?:is|are){_USUALLY} "
        rf"(?:kept|stored|meant to (?:be|go)|supposed to (?:be|go)) {_HOME}",
        rf"{_THING} (?:should|must) always (?:go|be|be kept|be put) {_HOME}",
        rf"{_THING} (?:should|must) be (?:kept|stored) {_HOME}",
        rf"(?:(?:i|we){_USUALLY} (?:keep|store)|(?:(?:i|we) )?always (?:put|keep|store))"
        rf" {_THING} {_HOME}",
        rf"(?:i|we) (?:like|prefer) {_THING} (?:to be )?kept {_HOME}",
        rf"(?:from now on|in future) (?:put|keep|store) {_THING} {_HOME}",
        rf"the (?:right |proper )?(?:place|home|spot) for {_THING} is (?:(?P<way>in|on|at) )?"
        rf"(?P<home>{_NAME})",
    )
)
_PUT_AWAY = (
    rf"(?:put|tidy|clear|pack) {_THING} away",
    rf"(?:put|tidy|clear|pack) away {_THING}",
    rf"(?:put|return|take) {_THING}(?: back)? (?:to )?where (?:it|they) "
    rf"(?:goes|go|belongs?|lives?)",
)
_TIDY_UP = (
    r"(?:tidy up|tidy|clear up|straighten up|have a tidy(?: up)?|do (?:some|the) tidying(?: up)?"
    r"|(?:put|tidy) (?:everything|things|it all) (?:away|up|(?:back )?where (?:it|they) \w+))"
    rf"(?: a bit| the place| the house| everywhere| (?:in )?(?P<room>{_NAME}))?",
    rf"(?:tidy|clear|straighten) (?P<room>{_NAME}) up",
)


def keep_what_was_settled(learned: Mapping[str, str], hearing: TurnReader) -> None:
    """Store the words that an answer has settled, and say so, since they bind everyone from now on.

    Only a name is kept: "whatever" or "something sweet" may mean another thing tomorrow. A word
    for a kind of thing, such as "mug", is taken to mean the kind and not the one that was chosen.
    """
    scene = hearing.scene
    for said, means in learned.items():
        phrase = without_article(normalised(words(said)))
        if not re.fullmatch(_NAME, phrase) or _VAGUE.search(phrase):
            continue
        is_plural = _is_plural(phrase) and "'" not in phrase
        is_a_kind = is_plural or scene.domain.classes.is_known(slug(phrase))
        if is_a_kind and means in scene and scene[means].kind is Kind.OBJECT:
            means = scene[means].cls
        hearing.queue.tell(hearing.turn, Noted(_keep_word(phrase, means, hearing)))


def teach_word(hearing: TurnReader) -> Reading | None:
    """Hear "the crash box is the red case", and its like."""
    said = without_politeness(hearing.turn.text)
    if "?" in hearing.turn.text:
        return None
    outright = first_match(_DEFINITIONS, said)
    match = outright or first_match(_EQUATION, said)
    if match is None:
        return None
    phrase, meaning = without_article(match["phrase"]), match["meaning"]
    if phrase in ("it", "that", "this", "which"):
        return None
    if not outright and selector_by_name(
        slug(phrase), hearing.scene
    ):  # "The red case is the crash box."
        if meaning.startswith("the one") or hearing.nodes(meaning):
            return None
        phrase, meaning = without_article(meaning), phrase
        hearing.confirm(f'Shall I take "{phrase}" to mean the {meaning} from now on?')
    selector = hearing.things(meaning)
    nodes = matching(selector, hearing.scene) if selector else []
    if not (nodes or outright):
        return None
    is_a_class = selector and not selector.filters and len({node.cls for node in nodes}) == 1
    if is_a_class and (_is_plural(meaning) or re.match("an? ", meaning)):
        means = nodes[0].cls
    else:
        means = hearing.one_of(meaning, nodes).id
    return Remark(_keep_word(phrase, means, hearing))


def _keep_word(phrase: str, means: str, hearing: TurnReader) -> str:
    """Store what a phrase means, in place of any earlier meaning. It gives the sentence to say."""
    word = TaughtWord(
        id=id_for("word", phrase), speaker=hearing.speaker, phrase=phrase, means=means
    )
    hearing.site.words.put(word)
    return f"From now on, {meaning_in_words(word, hearing.scene)}"


def teach_preference(hearing: TurnReader) -> tuple[Remark, Request | None] | None:
    """Hear "mugs go in the left cupboard". It gives the reply, and the task that it offers."""
    match = first_match(_PREFERENCES, without_politeness(hearing.turn.text))
    if match is None or "?" in hearing.turn.text:
        return None
    scene, name = hearing.scene, match["thing"]
    selector = hearing.things(name)
    nodes = matching(selector, scene) if selector else []
    if any(node.kind is not Kind.OBJECT for node in nodes):
        return None
    if selector is None:
        raise UnclearError(f'I do not know what "{name}" means, so nothing was kept.')
    home = hearing.one_of(match["home"], _carriers(hearing.nodes(match["home"]), match["home"]))
    relation = _relation(home, match["way"])
    goal = Fact(Predicate(relation), (Term(selector, Amount.ALL), _exactly(home.id)))
    way = "in" if relation is Relation.INSIDE else "on"
    subject = the(selector.names[0], scene) if selector.exact else name
    shown = f"{subject} {'go' if _is_plural(subject) else 'goes'} {way} {the(home.id, scene)}."
    key = replace(selector, names=tuple(map(singular, selector.names)))
    preference = Preference(
        id=id_for("preference", str(key)),
        speaker=hearing.speaker,
        thing=StoredGoal.of(goal),
        home=home.id,
        relation=relation,
        shown=sentence(shown[:-1]),
    )
    hearing.site.preferences.put(preference)
    astray = _astray(nodes, hearing.site, scene)
    offer = ' Nothing was moved. Say "do it" to have that done now.' if astray else ""
    return Remark(f"From now on, {shown}{offer}"), Request(all_of(astray)) if astray else None


def asks_to_tidy(request: str) -> bool:
    """Whether a request is to tidy up, whose goal depends on what is lying out at the time."""
    return first_match(_TIDY_UP, without_politeness(request)) is not None


def put_away(hearing: TurnReader, request: str) -> Reading | None:
    """Hear "put it away" and "tidy up". What has no preference is left to the reader."""
    said, scene = without_politeness(request), hearing.scene
    homes = homes_of(hearing.site, scene)
    if match := first_match(_TIDY_UP, said):
        return _tidy_up(hearing, match["room"], homes) if homes else None
    match = first_match(_PUT_AWAY, said)
    nodes = hearing.nodes(match["thing"]) if match and homes else []
    if match is None or not nodes or any(node.id not in homes for node in nodes):
        return None
    if not _is_plural(match["thing"]) and match["thing"] not in ("them", "those", "these"):
        out = [node for node in nodes if not _is_at_home(node, homes, scene)]
        nodes = [hearing.one_of(match["thing"], out or nodes[:1])]
    return Request(all_of([_homecoming(node, homes[node.id]) for node in nodes]))


def homes_of(site: Site, scene: Scene) -> dict[str, Preference]:
    """The preference for each object that has one. Of two, the narrower counts."""
    covered = []
    for preference in site.preferences:
        goal = preference.thing.restored(scene)
        if isinstance(goal, Fact) and preference.home in scene:
            covered.append((preference, matching(goal.terms[0].selector, scene)))
    covered.sort(key=lambda each: -len(each[1]))
    return {node.id: p for p, nodes in covered for node in nodes if node.id != p.home}


def homes_by_name(site: Site, scene: Scene) -> dict[str, str]:
    """For the reader: where each object goes, and each class whose objects all go together."""
    homes = {node_id: each.home for node_id, each in homes_of(site, scene).items()}
    of_class: dict[str, set[str | None]] = defaultdict(set)
    for node in scene.objects() if homes else ():
        of_class[node.cls].add(homes.get(node.id))
    shared = {cls: spots.pop() for cls, spots in of_class.items() if len(spots) == 1}
    return {cls: home for cls, home in shared.items() if home} | homes


def _tidy_up(
    hearing: TurnReader, room: str | None, homes: Mapping[str, Preference]
) -> Reading | None:
    scene, area = hearing.scene, None
    if room:
        spots = hearing.nodes(room)
        if not spots or any(node.kind not in (Kind.PLACE, Kind.ASSET) for node in spots):
            return None
        area = hearing.one_of(room, spots)
    nodes = [scene[node_id] for node_id in homes]
    if area:
        nodes = matching(
            Selector(tuple(homes), (From(_exactly(area.id).selector),), exact=True), scene
        )
    remark = "I tidy only the things that I know of, and whose place I was told."
    if astray := _astray(nodes, hearing.site, scene):
        return Request(all_of(astray), remarks=(remark,))
    return Remark("As far as I know, all that has a place is in it. I have not looked again.")


def _astray(nodes: Iterable[Node], site: Site, scene: Scene) -> list[Goal]:
    """The goals for those nodes that are lying out. What a person has is not taken from them."""
    homes = homes_of(site, scene)
    return [
        _homecoming(node, homes[node.id])
        for node in nodes
        if node.id in homes and not _is_at_home(node, homes, scene) and _lies_out(node, scene)
    ]


def _lies_out(node: Node, scene: Scene) -> bool:
    """Whether it is in the hand, or at a known spot that is no person, bin or appliance."""
    for carrier in scene.ancestors(node.id):
        is_appliance = not carrier.can.isdisjoint((Ability.HEAT, Ability.WASH))
        if carrier.kind is Kind.PERSON or is_appliance or is_bin(carrier, scene.domain.classes):
            return False
    return node.id == scene.holding or scene.site(node.id) is not None


def _is_at_home(node: Node, homes: Mapping[str, Preference], scene: Scene) -> bool:
    preference = homes[node.id]
    return is_true(scene, Predicate(preference.relation), node.id, preference.home)


def _homecoming(node: Node, preference: Preference) -> Fact:
    return Fact(Predicate(preference.relation), (_exactly(node.id), _exactly(preference.home)))


def _carriers(nodes: list[Node], name: str) -> list[Node]:
    carriers = [node for node in nodes if node.can & {Ability.SUPPORT, Ability.CONTAIN}]
    if nodes and not carriers:
        raise UnclearError(f"Where in {name}? Name a piece of furniture. Nothing was kept.")
    return carriers


def _relation(home: Node, way: str | None) -> Relation:
    """The way that was said, if the home allows it: what goes "in" a bookshelf is put on it."""
    if Ability.CONTAIN not in home.can or (way in ("on", "onto") and Ability.SUPPORT in home.can):
        return Relation.ONTOP
    return Relation.INSIDE


def _exactly(node_id: str) -> Term:
    return Term(Selector((node_id,), exact=True))


def _is_plural(name: str) -> bool:
    return singular(slug(name)) != slug(name)
