"""Says what each of lit's tests reads.

A description has one line for each test, with these fields between tabs: its name; its file; the root of
its suite; the words of its commands; the paths that they name; the names of the files that it includes.
The words are "*" if nothing can be said of what it reads.
"""

from __future__ import annotations

import json
import os
import re
from typing import Any

COMMAND = re.compile(rb"(?:RUN|DEFINE):(.*)")
INCLUDE = re.compile(rb'(?:include|incbin|import|embed)\w*[ \t]*[<"]([^">\t\n]+)')
TOKEN = re.compile(r"""[^\s|;&<>"'(),=]+""")
WORD = re.compile(r"[A-Za-z][\w.+-]*")
PATH = re.compile(r"""/[^\s|;&<>"'(),=:]+""")
OWN = re.compile(r"%(?:\{[/:]?([sSp])(?::\w+)?\}|[/:]?([sSp]))")


def scan(path: str, cache: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The tokens of its commands, and the names that it includes. Reading all of LLVM's tests takes long."""
    status = os.stat(path)
    stamp = [status.st_size, status.st_ctime_ns]
    if path not in cache or cache[path][0] != stamp:
        with open(path, "rb") as file:
            text = file.read()
        commands = os.fsdecode(b" ".join(COMMAND.findall(text)))
        included = {os.path.basename(os.fsdecode(name)) for name in INCLUDE.findall(text)}
        cache[path] = [stamp, sorted(set(TOKEN.findall(commands))), sorted(included)]
    return cache[path][1], cache[path][2]


def expand(token: str, config: Any, known: dict[tuple[int, str], str]) -> str:
    key = (id(config), token)
    if key not in known:
        for _ in range(2):  # one substitution may hold another
            for pattern, value in config.substitutions:
                if "%" in pattern and "%" in token:
                    token = re.sub(pattern, str(value).replace("\\", "\\\\"), token)
        known[key] = token
    return known[key]


def paths_in(text: str, file: str) -> set[str]:
    """A path with a wildcard or a variable in it stands for its folder."""
    text = OWN.sub(lambda match: file if (match[1] or match[2]) == "s" else os.path.dirname(file), text)
    if text.startswith("../"):
        text = f"{os.path.dirname(file)}/{text}"
    return {os.path.normpath(re.sub(r"[^/]*[*?$%{\[].*", "", path)) for path in PATH.findall(re.sub(r"%\S?[tT]\S*", "", text))}


def describe(tests: list[Any], output: str) -> None:
    cache: dict[str, Any] = {}
    if os.path.exists(f"{output}.cache"):
        with open(f"{output}.cache") as kept:
            cache = json.load(kept)
    known: dict[tuple[int, str], str] = {}
    with open(f"{output}.new", "w", errors="surrogateescape") as table:
        for test in tests:
            file, words, paths = test.getSourcePath(), {"*"}, set()
            included: list[str] = []
            if getattr(test, "gtest_json_file", None):
                file, words = os.path.dirname(os.path.dirname(file)), {"gtest"}
            elif os.path.isfile(file):
                tokens, included = scan(file, cache)
                texts = [expand(token, test.config, known) if "%" in token else token for token in tokens]
                words = set(WORD.findall(" ".join(texts))) or words
                paths = {path for text in texts if "%" in text or "/" in text for path in paths_in(text, file)} - {file, "/"}
            print(test.getFullName(), file, test.suite.source_root, " ".join(words), ":".join(paths), ":".join(included), sep="\t", file=table)
    os.replace(f"{output}.new", output)
    with open(f"{output}.new", "w") as kept:
        json.dump(cache, kept)
    os.replace(f"{output}.new", f"{output}.cache")
