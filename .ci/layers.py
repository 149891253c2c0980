#!/usr/bin/env python3
"""Fails if files in src import one another in a circle, or a module imports a later layer.

The layers are the rows of the first table in docs/architecture.md. Tests may import anything.
"""

import graphlib
import re
import sys
from pathlib import Path

USE = re.compile(r"^\s*(pub(?:\([\w: ]+\))? )?use ([^;]+);", re.M)
FILES = {
    path.parts[1:-1] + (() if path.stem in ("mod", "lib") else (path.stem,)): path
    for path in Path("src").rglob("*.rs")
    if path.stem != "main" and "tests" not in (path.stem, *path.parts)
}


def expand(tree):
    """The paths that a `use` tree stands for."""
    head, brace, rest = tree.strip().partition("{")
    if not brace:
        return [head] if head else []
    paths, depth, item = [], 0, ""
    for character in rest[:-1] + ",":
        if character == "," and depth == 0:
            paths, item = paths + [head + path for path in expand(item)], ""
        else:
            depth, item = depth + (character == "{") - (character == "}"), item + character
    return paths


def absolute(module, path):
    """A path from the crate's root, or None if it leads to another crate."""
    parts = path.split(" as ")[0].split("::")
    if parts[0] == "crate":
        return tuple(parts[1:])
    if parts[0] not in ("self", "super") and (*module, parts[0]) not in FILES:
        return None
    ups = parts.count("super")
    return module[: len(module) - ups] + tuple(part for part in parts if part not in ("self", "super"))


names, imports = {}, {}
for module, file in FILES.items():
    code = re.sub("//.*", "", file.read_text().split("#[cfg(test)]\nmod tests {")[0])
    uses = [(shown, absolute(module, path)) for shown, tree in USE.findall(code) for path in expand(tree)]
    inline = re.findall(r"\b(?:super|crate)(?:::\w+)+", USE.sub("", code))
    names[module] = {path[-1]: path for _, path in uses if path}
    imports[module] = [path for shown, path in uses if path and not shown] + [absolute(module, path) for path in inline]


def home(path):
    """The module that defines what a path names, through any re-exports."""
    depth = max(depth for depth in range(len(path) + 1) if path[:depth] in FILES)
    onward = names[path[:depth]].get(path[depth]) if depth < len(path) else None
    return home(onward) if onward and onward != path[: depth + 1] else path[:depth]


graph = {module: set(map(home, paths)) - {module} for module, paths in imports.items()}
layers = re.findall(r"^\| `(\w+)` \|", Path("docs/architecture.md").read_text(), re.M)
faults = [
    f"{FILES[module]} imports {FILES[other]}, which is in a later layer"
    for module, others in graph.items()
    for other in others
    if module and other and layers.index(other[0]) > layers.index(module[0])
]
try:
    graphlib.TopologicalSorter(graph).prepare()
except graphlib.CycleError as error:
    faults.append("a circle: " + " <- ".join(str(FILES[module]) for module in error.args[1]))
sys.exit("\n".join(faults) or None)
