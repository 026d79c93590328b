"""Everything public, as text. Run this file to rewrite surface.txt after a deliberate addition."""

import ast
import inspect
from pathlib import Path

import click

import tashif
from tashif.cli.main import cli

PINNED = Path(__file__).with_name("surface.txt")


def surface():
    context = click.Context(cli)
    lines = [line for name in tashif.__all__ for line in _definition(getattr(tashif, name))]
    for name in cli.list_commands(context):
        lines += (f"tashif {name} {_flag(p)}" for p in cli.get_command(context, name).params)
        lines.append(f"tashif {name}")
    return "\n".join(lines) + "\n"


def _definition(value):
    """From the source, since the `repr` of a type changes between Pythons."""
    (node,) = ast.parse(inspect.getsource(value)).body
    if isinstance(node, ast.FunctionDef):
        yield from _function(node.name, node)
        return
    yield f"class {node.name}({', '.join(map(ast.unparse, node.bases))})"
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and _is_public(member.name):
            decorators = "".join(map(ast.unparse, member.decorator_list))
            if "property" in decorators:
                yield f"{node.name}.{member.name}: {ast.unparse(member.returns)}"
            elif "overload" not in decorators:
                yield from _function(f"{node.name}.{member.name}", member)
        elif isinstance(member, ast.AnnAssign) and _is_public(member.target.id):
            yield f"{node.name}.{member.target.id}: {ast.unparse(member.annotation)}"
        elif isinstance(member, ast.Assign):
            yield f"{node.name}.{ast.unparse(member)}"


def _is_public(name):
    special = ("__len__", "__iter__", "__getitem__", "__contains__", "__bool__")
    return not name.startswith("_") or name in special


def _function(name, node):
    """An option has a line of its own, so that a change is one line of a diff."""
    options = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
    node.args.kwonlyargs, node.args.kw_defaults = [], []
    yield f"{name}({ast.unparse(node.args)}) -> {ast.unparse(node.returns)}"
    for option, default in options:
        yield f"{name}(*, {ast.unparse(option)}{f' = {ast.unparse(default)}' if default else ''})"


def _flag(parameter):
    is_option = isinstance(parameter, click.Option)
    names = parameter.opts + parameter.secondary_opts if is_option else ["ARGUMENT"]
    words = ["/".join(names)]
    if not (is_option and parameter.is_flag):
        words.append("|".join(getattr(parameter.type, "choices", ())) or parameter.type.name)
        if isinstance(parameter.default, str | int | float | Path):
            words.append(f"default={parameter.default}")
    words += ["required"] * parameter.required
    words += ["repeated"] * (parameter.multiple or parameter.nargs == -1)
    return " ".join(words)


if __name__ == "__main__":
    PINNED.write_text(surface(), encoding="utf-8")
