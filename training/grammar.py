"""Reads the grammar files.

    name: word other_word ...      a word list; an underscore is a space
    name = a b | 3* c              a rule; each further indented line holds more alternatives

In an alternative:

    (a|b)  [a]                     a choice; an option
    $rule  @rule                   a rule, with these variables or with fresh ones
    $rule(c)  @rule(c)             the same, with its `x` standing for our `c`
    ~verb  ^verb                   a verb in the instruction's form; its -ing form
    %word  >word                   a verb that no action can do; a word that means "then"
    &style(...)                    a form for the verbs inside, or a flag for every mention inside
    {x:NAME; options}              a mention of x, named by NAME if it is new (see `sentences`)
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Choice:
    options: tuple[tuple["Part", ...], ...]
    weights: tuple[float, ...]


@dataclass(frozen=True)
class Call:
    rule: str
    fresh: bool
    subject: str | None


@dataclass(frozen=True)
class Styled:
    style: str
    body: Choice


@dataclass(frozen=True)
class Slot:
    variable: str
    name: Choice | None
    options: tuple[str, ...]


Part = str | Choice | Call | Styled | Slot

_TOKEN = re.compile(r"\{[^}]*\}|[$@]\w+(?:\(\w\))?|&\w+\(|[\d.]+\*|[()\[\]|~^%>]|[\w']+|\S")
_RULE = re.compile(r"^(\w+)(:| =)(.*(?:\n +.*)*)", re.MULTILINE)


def load_grammar() -> dict[str, Choice]:
    rules = {}
    for file in sorted(Path(__file__).with_name("rules").glob("*.txt")):
        for name, kind, body in _RULE.findall(file.read_text()):
            if name in rules:
                raise ValueError(f"{file.name}: the rule {name} is defined twice")
            if kind == ":":
                entries = tuple(tuple(entry.split("_")) for entry in body.split())
                rules[name] = Choice(entries, (1,) * len(entries))
            else:
                rules[name] = parse(body.replace("\n", " | "))
    return rules


def parse(text: str) -> Choice:
    return _choice(iter(_TOKEN.findall(text)))


def _choice(tokens: Iterator[str]) -> Choice:
    """The alternatives up to the next closing bracket."""
    options: list[list[Part]] = [[]]
    weights = [1.0]
    for token in tokens:
        if token in ")]":
            break
        if token == "|":
            options.append([])
            weights.append(1.0)
        elif token.endswith("*"):
            weights[-1] = float(token[:-1])
        else:
            options[-1].append(_part(token, tokens))
    return Choice(tuple(map(tuple, options)), tuple(weights))


def _part(token: str, rest: Iterator[str]) -> Part:
    if token == "(":
        return _choice(rest)
    if token == "[":
        return Choice(((_choice(rest),), ()), (1, 1))
    if token[0] == "&" and token.endswith("("):
        return Styled(token[1:-1], _choice(rest))
    if token[0] in "$@":
        rule, _, subject = token[1:].rstrip(")").partition("(")
        return Call(rule, token[0] == "@", subject or None)
    if token[0] == "{":
        head, _, options = token[1:-1].partition(";")
        variable, _, name = head.partition(":")
        return Slot(variable, parse(name) if name else None, tuple(options.split()))
    return token
