"""Writes changed data back into its YAML text, and leaves every other character as it was typed.

A library that loads and dumps the whole file loses the comments that follow a removed entry. So
this walks PyYAML's tree of nodes, each of which knows its span of the text, and rewrites only the
spans whose values differ. In YAML's terms, a *block* collection has an entry on each line, and a
*flow* collection is written in brackets.
"""

import re
from typing import Any, NamedTuple

import yaml
from yaml.nodes import CollectionNode, MappingNode, Node, SequenceNode

from lookplangraph.formats.documents import YAML_LOADER

GONE = object()
"""It stands in a list for an entry that was removed, so that the others keep their positions."""
_CUT = "\0"
"""It marks where text was removed, until the lines that this leaves empty are dropped."""
_EMPTIED_LINE = re.compile(rf"(?m)^[ {_CUT}]*{_CUT} *\n")


def patched(text: str, before: Any, after: Any) -> str:
    """Change a YAML text that holds the data `before`, so that it holds the data `after`.

    The entries of a list may be changed, appended, or replaced by `GONE`.
    """
    root = yaml.compose(text, YAML_LOADER)
    assert root is not None
    patcher = _Patcher(text)
    whole = text[: _start(root)] + patcher.written(root, before, after) + text[patcher.end(root) :]
    return _EMPTIED_LINE.sub("", whole).replace(_CUT, "")


def without_gone(data: Any) -> Any:
    """A copy of the data without the `GONE` entries, which is what the patched text holds."""
    if isinstance(data, dict):
        return {key: without_gone(value) for key, value in data.items()}
    if isinstance(data, list):
        return [without_gone(item) for item in data if item is not GONE]
    return data


class _Item(NamedTuple):
    """An entry of a collection in the text, with its data before and after the change."""

    key: Node | None
    """None for an entry of a list."""
    value: Node
    before: Any
    after: Any


class _Patcher:
    """Gives the new text of each node of one YAML text."""

    def __init__(self, text: str) -> None:
        self._text = text

    def end(self, node: Node) -> int:
        """Where a node ends. A block ends with its last line, before any comments below it."""
        if not _is_block(node):
            return int(node.end_mark.index)
        last = node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]
        end = self.end(last)
        rest_of_line = self._text[end : end + 1000].partition("\n")[0]
        return end + len(rest_of_line)

    def written(self, node: Node, before: Any, after: Any) -> str:
        """The new text for a node."""
        if before == after:
            return self._text[_start(node) : self.end(node)]
        is_list = isinstance(node, SequenceNode) and isinstance(after, list)
        if isinstance(node, MappingNode) and isinstance(after, dict):
            items, added = _mapping_changes(node, before, after)
        elif is_list and 0 < len(before) <= len(after):
            items, added = _list_changes(node, before, after)
        else:
            return self._replaced(node, after)
        if _is_block(node):
            return self._block(node, items, added)
        return self._flow(node, items, added)

    def _replaced(self, node: Node, value: Any) -> str:
        """A wholly new value in place of a node."""
        line_so_far = self._text[_start(node) - node.start_mark.column : _start(node)]
        is_section = re.fullmatch(r"\w+: *", line_so_far) is not None
        text = _value_text(value, is_section=is_section)
        if _is_block(node):
            return f"  {text}"
        if _start(node) == self.end(node):  # There was nothing after the colon.
            return f" {text}"
        return text

    def _block(self, node: Node, items: list[_Item], added: list[str]) -> str:
        text = self._text
        pieces = []
        done = _start(node)
        for key, value, before, after in items:
            if after is GONE:
                start = _start(key) if key else text.rindex("-", done, _start(value))
                comment_lines = re.findall(r"\n *#.*", text[start : self.end(value)])
                pieces += [text[done:start], _CUT, *comment_lines]
            else:
                pieces += [text[done : _start(value)], self.written(value, before, after)]
            done = self.end(value)
        pieces.append(text[done : self.end(node)])
        indent = " " * node.start_mark.column
        pieces += [f"\n{indent}{line}" for line in added]
        return "".join(pieces)

    def _flow(self, node: Node, items: list[_Item], added: list[str]) -> str:
        text = self._text
        pieces = [text[_start(node)]]
        done = after_bracket = _start(node) + 1
        has_kept_any = False
        for key, value, before, after in items:
            start = _start(key or value)
            separator = text[done:start]
            if after is GONE or not has_kept_any:  # The comma goes, and any comment stays.
                if "#" in separator:
                    separator = re.sub(r"^\s*, ?", "", separator, count=1)
                elif done != after_bracket:
                    separator = ""
            pieces.append(separator)
            if after is not GONE:
                pieces += [text[start : _start(value)], self.written(value, before, after)]
                has_kept_any = True
            done = self.end(value)
        more = "".join(f", {item}" for item in added)
        closing = text[done : self.end(node)]
        if not has_kept_any:
            more = more.removeprefix(", ")
            closing = re.sub(r"^\s*,", "", closing)
        return "".join([*pieces, more, closing])


def _mapping_changes(
    node: Node, before: dict[str, Any], after: dict[str, Any]
) -> tuple[list[_Item], list[str]]:
    """A mapping's items, and the text of each key that is new."""
    items = []
    for key, value in node.value:
        old = before.get(key.value)
        new = old if key.value == "<<" else after.get(key.value, GONE)  # A merge key stays.
        items.append(_Item(key, value, old, new))
    typed = {key.value for key, _ in node.value}
    is_top = _is_block(node) and node.start_mark.column == 0
    added = []
    for name, new in after.items():
        if name not in typed and before.get(name) != new:
            text = _value_text(new, is_section=is_top)
            added.append(f"{name}:{text}" if text.startswith("\n") else f"{name}: {text}")
    return items, added


def _list_changes(node: Node, before: list[Any], after: list[Any]) -> tuple[list[_Item], list[str]]:
    """A list's items, and the text of each entry that was appended."""
    items = [_Item(None, *each) for each in zip(node.value, before, after, strict=False)]
    dash = "- " if _is_block(node) else ""
    added = [dash + _one_line(entry) for entry in after[len(before) :] if entry is not GONE]
    return items, added


def _start(node: Node) -> int:
    return int(node.start_mark.index)


def _is_block(node: Node) -> bool:
    return isinstance(node, CollectionNode) and not node.flow_style


def _value_text(value: Any, *, is_section: bool) -> str:
    """In a section, which is the value of a key at the top of the file, each entry gets a line."""
    value = without_gone(value)
    if is_section and isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "".join(f"\n  - {_one_line(item)}" for item in value)
    return _one_line(value)


def _one_line(value: Any) -> str:
    """Dumping it in a list, and cutting off the brackets, quotes it safely for any context."""
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    options: dict[str, Any] = {"default_flow_style": True, "allow_unicode": True, "width": 2**30}
    return str(yaml.dump([without_gone(value)], None, dumper, sort_keys=False, **options))[1:-2]
