"""Labels that follow from others. The network is surest of words that stand close together."""

from lookplangraph.language.lexicon import WASTE, treatments
from lookplangraph.language.reader.markup import GOINGS, WANTS, Flag, Link, Markup, Mention
from lookplangraph.scene.names import slug


def add_implied(markup: Markup) -> None:
    _look_ahead(markup)
    _spread_over_lists(markup)
    if not markup.told:
        _tell_out_from_away(markup)
        _bind_appliances(markup)
        _drop_met_needs(markup)


def _look_ahead(markup: Markup) -> None:
    """In "Put these in the box: the pen and the cup", the pronoun stands for what follows."""
    if not (markup.mentions and markup.mentions[0].pronoun and ":" in markup.words):
        return
    pronoun, colon = markup.mentions[0], markup.words.index(":")
    listed = [mention for mention in markup.mentions if mention.start > colon]
    if listed and pronoun.start < colon:
        markup.mentions.remove(pronoun)
        for mention in markup.mentions:
            mention.links = [(link, other) for link, other in mention.links if other is not pronoun]
        if not listed[0].linked(*GOINGS):
            listed[0].flags |= pronoun.flags & WANTS
            listed[0].links += [(link, other) for link, other in pronoun.links if link in GOINGS]


def _tell_out_from_away(markup: Markup) -> None:
    """To take the milk out is to fetch it, unlike taking the trash out or leaving the milk out."""
    for mention in markup.mentions:
        before = markup.words[max(0, mention.start - 3) : mention.start]
        is_out = "out" in (*before, *markup.words[mention.end : mention.end + 1])
        stowing = mention.flags & {Flag.AWAY, Flag.DISCARD}
        fetching = {"get", "take"} & set(before) and markup.words[mention.end - 1] not in WASTE
        if is_out and stowing and fetching:
            mention.flags = mention.flags - stowing | {Flag.HOLD}


def _bind_appliances(markup: Markup) -> None:
    """In "Warm the soup. Use the oven" and "Microwave the soup", the appliance does the warming."""
    taken = {at for mention in markup.mentions for at in range(mention.start, mention.end)}
    verbs = [at for at, word in enumerate(markup.words) if word == "microwave" and at not in taken]
    linked = {other for mention in markup.mentions for _, other in mention.links}
    idle = [m for m in markup.mentions if m not in linked and m.flags & WANTS <= {Flag.USE}]
    for appliance in idle + [Mention(at, at + 1) for at in verbs]:
        done = set(treatments(slug(markup.text(appliance))))
        treated = [m for m in markup.mentions if m.flags & done and not m.linked(Link.USING)]
        for mention in treated:
            mention.links.append((Link.USING, appliance))
            appliance.flags.discard(Flag.USE)
        if treated and appliance not in markup.mentions:
            markup.mentions = sorted([*markup.mentions, appliance], key=lambda m: m.start)


def _drop_met_needs(markup: Markup) -> None:
    """In "I'm thirsty, get me a beer", the beer is the drink."""
    wanted = [mention for mention in markup.mentions if Flag.DELIVER in mention.flags]
    named = any(not (mention.need or mention.pronoun) for mention in wanted)
    if named and not {"something", "anything", "thing", "tool"} & set(markup.words):
        for mention in wanted:
            if mention.need:
                mention.flags.discard(Flag.DELIVER)


def _spread_over_lists(markup: Markup) -> None:
    """What is said of one member of a list holds for the others."""
    for members in _lists(markup):
        wants = set().union(*(member.flags & WANTS for member in members))
        goings = [
            [(k, m) for k, m in member.links if k in GOINGS and m not in members]
            for member in members
        ]
        for at, member in enumerate(members):
            if not member.flags & WANTS and not goings[at]:
                member.flags |= wants
            if not goings[at]:
                member.links += next(filter(None, goings[at:] + goings[:at][::-1]), [])
        for pronoun in markup.mentions:
            meant = pronoun.linked(Link.SAME)
            if pronoun.pronoun and set(meant) & set(members):
                pronoun.links = [(Link.SAME, m) for m in members if m not in meant] + pronoun.links


def _lists(markup: Markup) -> list[list[Mention]]:
    lists: list[list[Mention]] = []
    for mention in markup.mentions:
        if lists and mention in lists[-1][-1].linked(Link.AND):
            lists[-1].append(mention)
        elif mention.linked(Link.AND):
            lists.append([mention])
    return lists
