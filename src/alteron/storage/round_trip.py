"""Adding to a user's YAML file through ruamel.yaml, so that its comments, order and layout stay.

The edits are made to ruamel's nodes, which hold each scalar as it was written. Its loaded values would not do: they
write `True` as `true` and `null` as nothing, and drop some anchors.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from typing import Any

import yaml
from ruamel.yaml import YAML, CommentToken, MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.anchor import Anchor
from ruamel.yaml.composer import Composer
from ruamel.yaml.error import CommentMark, YAMLError

# ruamel drops a byte order mark, the comments above `---`, and those of a file that holds nothing else.
_HEADER = re.compile(r"\ufeff?(?:(?:%.*|(?:---)? *(?:#.*)?)\n)*")
_COMMENT = re.compile(r"(?<!\S)#.*\S")


def add_entries(original: bytes, template: str, expected: dict[Any, Any]) -> bytes | None:
    """Return a YAML file with the keys and list items of `template` that it lacks, each after its own.

    None means that the result would not load as `expected`, or would have lost a comment.
    """
    writer, written = YAML(), StringIO()
    writer.width = sys.maxsize
    writer.brace_single_entry_mapping_in_flow_sequence = True
    try:
        text = StringIO(original.decode(), newline=None).read()
        header: str = _HEADER.findall(f"{text}\n")[0]
        body = text[len(header) :]
        root = _compose(body)
        writer.indent(**_indentation(root, body.split("\n")))
        writer.explicit_start, writer.explicit_end = body.startswith("--- "), body.rstrip().endswith("\n...")
        ours, wanted = _compose(template), yaml.safe_load(template)
        writer.serialize(_extend(root, yaml.safe_load(original), ours, wanted, is_root=True), written)
        edited = header + written.getvalue()
        if yaml.safe_load(edited) != expected or Counter(_COMMENT.findall(text)) - Counter(_COMMENT.findall(edited)):
            return None
    except (UnicodeDecodeError, YAMLError, yaml.YAMLError, NotImplementedError):  # the last is for some comments
        return None
    return edited.replace("\n", "\r\n" if b"\r\n" in original else "\n").encode()


class _Composer(Composer):
    """Makes nodes that ruamel writes back whole."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        """Return the next node, set to keep its anchor, its folded text's empty lines and its closing comments."""
        node = super().compose_node(parent, index)
        if isinstance(name := node.anchor, str):
            node.anchor = Anchor()
            node.anchor.value, node.anchor.always_dump = name, True
        if isinstance(node, ScalarNode) and node.style == ">":  # each fold is marked with \a
            node.value = node.value.replace("\a\n", "\n")
        if node.comment:  # a comment beside the key fills more places, and would push the closing ones out of theirs
            node.comment[2:] = [each for each in node.comment[2:] if isinstance(each, list)]
        return node


def _compose(text: str) -> Any:
    """Return the root node of a YAML text, or None if it is empty."""
    reader = YAML()
    reader.Composer = _Composer
    return reader.compose(text)


def _indentation(root: Node | None, lines: list[str]) -> dict[str, int]:
    """Return the arguments for `YAML.indent`, as the file's first nested mapping and first list show them."""
    mappings, sequences = [], []
    for key, block in _blocks(root):
        if isinstance(block, MappingNode):
            mappings.append(block.value[0][0].start_mark.column - key.start_mark.column)
        elif dash := re.match(r"( *)- +(?=[^ #])", lines[block.value[0].start_mark.line]):
            sequences.append((dash.end() - key.start_mark.column, dash.end(1) - key.start_mark.column))
    mapping = mappings[0] if mappings else 2
    sequence, offset = sequences[0] if sequences else (mapping + 2, mapping)
    return {"mapping": mapping, "sequence": sequence, "offset": offset}


def _blocks(node: Node | None) -> Iterator[tuple[Node, Node]]:
    """Yield each key whose value is a mapping or a list on the lines below it, with that value, from the top."""
    for key, value in node.value if isinstance(node, MappingNode) else ():
        if _is_block(value) and value.start_mark.index > key.start_mark.index:  # an alias points back
            yield key, value
            yield from _blocks(value)


def _is_block(node: Node) -> bool:
    return isinstance(node, MappingNode | SequenceNode) and bool(node.value) and not node.flow_style


def _extend(node: Any, held: Any, ours: Any, wanted: Any, is_root: bool = False) -> Any:
    """Return `node`, which loads as `held`, with what it lacks of `ours`, which loads as `wanted`."""
    if held == wanted:
        return node
    if isinstance(ours, SequenceNode):
        items = [item for item, value in zip(ours.value, wanted, strict=True) if value not in (held or ())]
        return _append(node, ours, items, is_root)
    our_values = {key.value: value for key, value in ours.value}
    for index, (key, value) in enumerate(node.value if held else ()):
        if our_value := our_values.get(key.value):
            node.value[index] = key, _extend(value, held[key.value], our_value, wanted[key.value])
            if our_value.anchor:  # our aliases must refer to the file's own value
                value.anchor = value.anchor or our_value.anchor
                ours.value = [(name, value if each is our_value else each) for name, each in ours.value]

    # ruamel keeps a comment with the value above it, and ours must go with the key below.
    above = _text(ours.comment[1]) if ours.comment else ""
    for key, value in ours.value:
        key.comment = [None, _tokens(above + _text(key.comment[1] if key.comment else None))]
        above = _take_comments_below(value)
    return _append(node, ours, [(key, value) for key, value in ours.value if key.value not in (held or ())], is_root)


def _append(node: Any, ours: Any, entries: list[Any], is_root: bool) -> Any:
    """Return `node` as a block of the same kind as `ours`, with the entries at its end.

    Unindented comments below a nested block introduce the next key, so they stay with that.
    """
    if not entries:
        return node
    above, below = _take_comments_below(node), ""
    if not is_root and (unindented := re.search(r"^\n*(#|\Z)", above, re.MULTILINE)):
        above, below = above[: unindented.start()], above[unindented.start() :]
    if not isinstance(node, type(ours)):  # a key with nothing under it, or an empty file
        node = type(ours)(ours.tag, [], comment=node.comment if node else None)
    if isinstance(ours, MappingNode):
        key = entries[0][0]
        above += ("\n" if node.value else "") + _text(key.comment[1]).lstrip("\n")
        key.comment = [None, _tokens(above)]
    else:
        entries[0].comment = [None, _tokens(above)]
    node.value += entries
    node.flow_style = False
    node.comment = [*(node.comment or [None, None])[:2], _tokens(below)]
    return node


def _take_comments_below(node: Any) -> str:
    """Remove and return the lines of comments, and the empty lines, that follow a node's last value."""
    if node is None or node.anchor:  # this may be an alias, whose node has the comments of the anchor's place
        return ""
    comments = node.comment or [None]  # those after the node, those before it, and those at a block's end
    below = ""
    if _is_block(node):
        below = _text(comments.pop()) if len(comments) > 2 else ""
        return _take_comments_below(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1]) + below
    if comments[0] and getattr(node, "style", None) in ("|", ">"):  # these end with their own line end
        below, comments[0] = _text(comments[:1]), None
    elif comments[0]:
        on_its_line, _, below = comments[0].value.partition("\n")
        comments[0].value = f"{on_its_line}\n"
    return below


def _text(comments: list[CommentToken] | None) -> str:
    """Return ruamel's comments as the lines that they stand for."""
    return "".join(
        " " * each.start_mark.column + each.value if each.value.startswith("#") else each.value
        for each in comments or ()
    )


def _tokens(comments: str) -> list[CommentToken]:
    return [CommentToken(comments, CommentMark(0))] if comments else []
