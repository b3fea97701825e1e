"""What is said of one member of a list holds for the others.

The network links neighbours in a list more surely than it links each to a distant verb or place.
"""

from lookplangraph.language.reader.markup import PLACINGS, WANTS, Link, Markup, Mention

_GOINGS = (*PLACINGS, Link.BESIDE, Link.NOT_AT)


def spread_over_lists(markup: Markup) -> None:
    for members in _lists(markup):
        wants = set().union(*(member.flags & WANTS for member in members))
        goings = [
            [(k, m) for k, m in member.links if k in _GOINGS and m not in members]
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
