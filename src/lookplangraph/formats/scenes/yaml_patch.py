"""Writes changed data back into its YAML text, and leaves every other character as it was typed.

A library that loads and dumps the whole file loses the comments that follow a removed entry.
"""

import re
from typing import Any

import yaml
from yaml.nodes import CollectionNode, MappingNode, Node, SequenceNode

GONE = object()
"""It stands in a list for an entry that was removed, so that the others keep their positions."""
_CUT = "\0"
"""It marks where text was removed, until the lines that this leaves empty are dropped."""

_Item = tuple[Node | None, Node, Any, Any]
"""A key if it is in a mapping, the node of its value, and that value before and after."""


def patched(text: str, before: Any, after: Any) -> str:
    """`before` is what the text holds. Entries of lists may be changed, appended or `GONE`."""
    root = yaml.compose(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    assert root is not None
    patcher = _Patcher(text)
    whole = text[: _start(root)] + patcher.written(root, before, after) + text[patcher.end(root) :]
    return re.sub(rf"(?m)^[ {_CUT}]*{_CUT} *\n", "", whole).replace(_CUT, "")


def without_gone(data: Any) -> Any:
    """The data that the patched text holds."""
    if isinstance(data, dict):
        return {key: without_gone(value) for key, value in data.items()}
    if isinstance(data, list):
        return [without_gone(item) for item in data if item is not GONE]
    return data


class _Patcher:
    def __init__(self, text: str) -> None:
        self._text = text

    def end(self, node: Node) -> int:
        """A block ends with its last line, and not with the comments that follow it."""
        if not _is_block(node):
            return int(node.end_mark.index)
        last = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
        end = self.end(last)
        return end + len(self._text[end : end + 1000].partition("\n")[0])

    def written(self, node: Node, before: Any, after: Any) -> str:
        """The new text for a node."""
        if before == after:
            return self._text[_start(node) : self.end(node)]
        items: list[_Item]
        if isinstance(node, MappingNode) and isinstance(after, dict):
            items = [(k, v, before.get(k.value), after.get(k.value, GONE)) for k, v in node.value]
            items = [(k, v, old, old if k and k.value == "<<" else new) for k, v, old, new in items]
            typed = {key.value for key, _ in node.value}
            added = [
                _pair(k, v, node) for k, v in after.items() if k not in typed and before.get(k) != v
            ]
        elif (
            isinstance(node, SequenceNode)
            and isinstance(after, list)
            and 0 < len(before) <= len(after)
        ):
            items = [(None, *each) for each in zip(node.value, before, after, strict=False)]
            dash = "- " if _is_block(node) else ""
            added = [dash + _in_line(item) for item in after[len(before) :] if item is not GONE]
        else:
            gap = "  " if _is_block(node) else " " * (_start(node) == self.end(node))
            return gap + _value(after, is_section=self._is_section(node))
        return (
            self._block(node, items, added) if _is_block(node) else self._flow(node, items, added)
        )

    def _is_section(self, node: Node) -> bool:
        """Whether it is the value of a key at the top of the file."""
        line = self._text[_start(node) - node.start_mark.column : _start(node)]
        return re.fullmatch(r"\w+: *", line) is not None

    def _block(self, node: Node, items: list[_Item], added: list[str]) -> str:
        text, pieces, done = self._text, [], _start(node)
        for key, value, before, after in items:
            if after is GONE:
                start = _start(key) if key else text.rindex("-", done, _start(value))
                within = re.findall(r"\n *#.*", text[start : self.end(value)])
                pieces += [text[done:start], _CUT, *within]
            else:
                pieces += [text[done : _start(value)], self.written(value, before, after)]
            done = self.end(value)
        indent = "\n" + " " * node.start_mark.column
        return "".join([*pieces, text[done : self.end(node)], *(indent + line for line in added)])

    def _flow(self, node: Node, items: list[_Item], added: list[str]) -> str:
        text, pieces, done = self._text, [], _start(node) + 1
        is_first = True
        for key, value, before, after in items:
            gap = text[done : _start(key or value)]
            if after is GONE or is_first:  # The comma goes, and any comment stays.
                gap = (
                    re.sub(r"^\s*, ?", "", gap, count=1)
                    if "#" in gap
                    else gap * (done == _start(node) + 1)
                )
            pieces.append(gap)
            if after is not GONE:
                pieces += [
                    text[_start(key or value) : _start(value)],
                    self.written(value, before, after),
                ]
                is_first = False
            done = self.end(value)
        more = "".join(f", {item}" for item in added)
        tail = text[done : self.end(node)]
        if is_first:
            more, tail = more.removeprefix(", "), re.sub(r"^\s*,", "", tail)
        return text[_start(node)] + "".join(pieces) + more + tail


def _start(node: Node) -> int:
    return int(node.start_mark.index)


def _is_block(node: Node) -> bool:
    return isinstance(node, CollectionNode) and not node.flow_style


def _pair(key: str, value: Any, mapping: Node) -> str:
    is_section = _is_block(mapping) and mapping.start_mark.column == 0
    written = _value(value, is_section=is_section)
    return f"{key}:{written}" if written.startswith("\n") else f"{key}: {written}"


def _value(value: Any, *, is_section: bool) -> str:
    """The entries of a section each get a line."""
    value = without_gone(value)
    if is_section and isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "".join(f"\n  - {_in_line(item)}" for item in value)
    return _in_line(value)


def _in_line(value: Any) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    options: dict[str, Any] = {"default_flow_style": True, "allow_unicode": True, "width": 2**30}
    return str(yaml.dump([without_gone(value)], None, dumper, sort_keys=False, **options))[1:-2]
