#!/usr/bin/env python3
"""Writes liblamina as two files, lamina.c and lamina.h, that one cc command builds.

The sources keep their comments and lines. Each name that is private to a file gains that file's
name, so `advance` in core/tick.c becomes `advance__tick`, and no two can meet.
"""
import argparse
import json
import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.dont_write_bytecode = True
from scopes import Scope, members, quoted_parameters  # noqa: E402

HERE = Path(__file__).resolve().parent
FLOORS = ("base", "techniques", "core", "layers")
INCLUDE = re.compile(r'^#include (?:"([^"]+)"|<(lamina/[^>]+)>).*\n', re.MULTILINE)
GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1\n", re.MULTILINE)
FEATURE = re.compile(r"^#define _\w+_SOURCE\b.*$", re.MULTILINE)
UTHASH = "#include <uthash.h>\n"
UTHASH_FOLDERS = ("/usr/local/include", "/usr/include", "/opt/homebrew/include", f"{sys.prefix}/include")
SYSTEM = re.compile(r"^#include <(?:windows|unistd|pthread|sys/\w+)\.h>", re.MULTILINE)


class Fault(Exception):
    pass


class File:
    def __init__(self, tree, path):
        self.path = path.relative_to(tree.root)
        self.is_public = self.path.parts[0] == "include"
        self.headers = []  # all that it includes, however indirectly, in order
        text = self.take_includes(tree, path)
        self.scope = Scope(FEATURE.sub(r"/* \g<0> is settled at the top of this file. */", text))
        self.macros = {macro.name: macro for macro in self.scope.macros}
        self.declared = set(self.scope.declared)
        if path.suffix == ".h":  # a source file's macros are undefined at its end instead
            self.declared |= set(self.macros) - set(GUARD.findall(text))

    def take_includes(self, tree, path):
        def take(line):
            target = (path.parent / line[1] if line[1] else tree.root / "include" / line[2]).resolve()
            if not target.is_file():
                raise Fault(f"{self.path}: cannot find {line[1] or line[2]}")
            if not GUARD.search(read(target)):  # a template, which each includer has a copy of
                return self.take_includes(tree, target)
            header = tree.file(target)
            self.headers += [one for one in header.headers + [header] if one not in self.headers]
            return ""

        return re.sub(r"\n{3,}", "\n\n", INCLUDE.sub(take, read(path)))


class Tree:
    """The library's files, with each header before those that include it."""

    def __init__(self, root):
        self.root = root
        self.files = {}
        self.opened = set()
        headers = root / "include/lamina"
        for path in floors(headers, "*.h") + [headers / "lamina.h"]:
            self.file(path)
        sources = floors(root / "framework", "*.c") + [root / "framework/lamina.c"]
        # The system's own headers, windows.h above all, define macros with everyday names.
        for path in sorted(sources, key=lambda path: bool(SYSTEM.search(read(path)))):
            self.file(path)
        self.public = [file for file in self.files.values() if file.is_public]
        self.private = [file for file in self.files.values() if not file.is_public]

    def file(self, path):
        if path not in self.files:
            if path in self.opened:
                raise Fault(f"{path.relative_to(self.root)} includes itself, through other headers")
            self.opened.add(path)
            self.files[path] = File(self, path)
        return self.files[path]


def read(path):
    return path.read_text(encoding="utf-8")


def floors(folder, pattern):
    return [path for floor in FLOORS
            for path in sorted((folder / floor).rglob(pattern), key=lambda path: path.parts)]


def choose_names(tree):
    """For each private file, the new spelling of the names that it declares."""
    leaders = {}

    def leader(key):
        while leaders.setdefault(key, key) != key:
            key = leaders[key]
        return key

    # Declarations that any one compilation sees together are of one thing.
    for file in tree.private:
        seen = {}
        for part in file.headers + [file]:
            for name in () if part.is_public else part.declared | part.scope.mentioned:
                first = seen.setdefault(name, part)
                leaders[leader((part, name))] = leader((first, name))

    owners = {}  # of each thing, the first file that declares it
    for file in tree.private:
        for name in sorted(file.declared):
            owners.setdefault(leader((file, name)), file)
    uses = Counter(name for _, name in owners)
    uses.update({name for file in tree.private for name in file.scope.linked})
    published = {word for file in tree.public for word in file.scope.code.words}
    rivals = defaultdict(list)
    for (_, name), owner in owners.items():
        rivals[name].append(owner)

    def spell(name, owner):
        prefix = name.partition("_")[0].lower()
        if prefix in ("lam", "lami") and (uses[name] == 1 or name in published):
            return name
        # As few folders as tell this file from the others that have such a name.
        for length in range(1, len(owner.path.parts) + 1):
            tails = [tail(rival.path, length) for rival in rivals[name]]
            if tails.count(tail(owner.path, length)) == 1:
                return f"{name}__{tail(owner.path, length)}"
        return f"{name}__{tail(owner.path, 2)}_{rivals[name].index(owner)}"

    return {
        file: {name: spell(name, owners[leader((file, name))])
               for name in file.declared | file.scope.mentioned if leader((file, name)) in owners}
        for file in tree.private
    }


def tail(path, length):
    return re.sub(r"\W", "_", "_".join(path.with_suffix("").parts[-length:]))


def splice(text, edits):
    """The text with the edits {start: (end, new text)}. One that lies within another is dropped."""
    pieces, done = [], 0
    for start, (end, new) in sorted(edits.items()):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    return "".join(pieces) + text[done:]


def renamed(scope, names, macros):
    """Each run of tokens that may hold names, and which of its tokens are to be renamed."""
    for run in [scope.code] + scope.directives:
        if run is scope.code or run.word(1) not in ("include", "pragma", "error"):
            kept, parameters = members(run, macros), scope.parameters(run)
            yield run, {at for at in range(0 if run is scope.code else 2, len(run.words))
                        if run.words[at] in names and run.words[at] not in parameters
                        and "##" not in (run.word(at - 1), run.word(at + 1))
                        and (at not in kept or run.words[at] in macros)}


def quotation(argument, outer):
    """What # makes of an argument. The `outer` macro's parameters have no value yet."""
    pieces = re.split(rf"\b({'|'.join(outer) or '(?!)'})\b", " ".join(argument.split()))
    return " ".join(f"#{piece}" if place % 2 else json.dumps(piece, ensure_ascii=False)
                    for place, piece in enumerate(pieces) if piece) or '""'


def expansion(macro, arguments, outer):
    """One step of the preprocessor's. A call in another macro's body has that one's parameters."""
    run, text = macro.run, ""
    values = dict(zip(macro.parameters, arguments))
    if "..." in macro.parameters:
        values["__VA_ARGS__"] = ", ".join(arguments[len(macro.parameters) - 1:])
    for at in range(macro.body, len(run.words)):
        word, before = run.words[at], run.words[at - 1]
        if at > macro.body and run.starts[at] > run.end(at - 1) and "##" not in (word, before):
            text += " "
        if before == "#":
            text += quotation(values[word], outer)
        elif word == "##":
            text += word if {values.get(before), values.get(run.words[at + 1])} & set(outer) else ""
        elif word != "#":
            text += values.get(word, word)
    return text


def quoting_calls(scope, runs, macros):
    """LAM_TABLE(type, ...) makes a string of its type, which must keep its first spelling. These
    edits write out each call of a macro that would quote or paste a new one."""
    edits = {}
    for run, changed in runs:
        outer = ["__VA_ARGS__" if name == "..." else name for name in scope.parameters(run) if name]
        for at in range(0 if run is scope.code else 3, len(run.words)):
            macro = macros.get(run.words[at]) if run.word(at + 1) == "(" else None
            quoted = quoted_parameters(macro, macros) if macro else ()
            items = run.split(at + 1) if quoted else []
            if any(min(place, len(macro.parameters) - 1) in quoted and changed & set(range(*item))
                   for place, item in enumerate(items)):
                arguments = [scope.text[run.end(first - 1):run.starts[last]].strip()
                             for first, last in items]
                edits[run.starts[at]] = (run.end(items[-1][1]), expansion(macro, arguments, outer))
    return edits


def rewrite(file, spellings):
    scope, names, macros = file.scope, {}, {}
    for part in file.headers + [file]:
        names.update(spellings.get(part, {}))
        macros.update(part.macros)
    names = {name: new for name, new in names.items() if new != name}
    while True:
        runs = list(renamed(scope, names, macros))
        edits = quoting_calls(scope, runs, macros)
        if not edits:
            break
        scope = Scope(splice(scope.text, edits))
    for run, changed in runs:
        edits.update({run.starts[at]: (run.end(at), names[run.words[at]]) for at in changed})
    code = scope.code
    for first, last, function in scope.functions:
        if function in names:  # __func__ reaches error messages
            edits.update({code.starts[at]: (code.end(at), f'"{function}"')
                          for at in range(first, last) if code.words[at] == "__func__"})
    text = splice(scope.text, edits)
    if file.path.suffix == ".c" and file.macros:
        text += "\n" + "".join(f"#undef {names.get(name, name)}\n" for name in file.macros)
    return text


def banner(file):
    return f"\n/* ======== {file.path.as_posix()} ======== */\n\n"


def fill(template, tree, parts):
    version = re.search(r"\bversion: '([^']+)'", read(tree.root / "meson.build"))[1]
    licence = "\n".join(f" * {line}".rstrip() for line in read(tree.root / "LICENSE").splitlines())
    text = read(HERE / template).replace("@VERSION@", version).replace(" * @LICENCE@", licence)
    return text.replace("@EXACT@\n", read(HERE / "exact.in")).replace("@FILES@\n", "".join(parts))


def find_uthash():
    named = [folder for variable in ("CPATH", "C_INCLUDE_PATH")
             for folder in os.environ.get(variable, "").split(os.pathsep) if folder]
    for folder in (*named, *UTHASH_FOLDERS):
        if Path(folder, "uthash.h").is_file():
            return Path(folder, "uthash.h")
    raise Fault("cannot find uthash.h: install uthash, which Debian calls uthash-dev, or give --uthash")


def embed_uthash(source, uthash):
    """Whole, with its licence, where it is first included: after the macros that set it up."""
    before, found, after = source.partition(UTHASH)
    if not found:
        return source
    path = uthash or find_uthash()
    text = read(path)
    if "UTHASH_VERSION" not in text:
        raise Fault(f"{path} is not uthash.h")
    copy = read(HERE / "uthash.in").replace("@UTHASH@\n", text)
    return before + copy + after.replace(UTHASH, "/* uthash.h is above. */\n")


def generate(root, uthash=None):
    tree = Tree(root)
    spellings = choose_names(tree)
    header = [banner(file) + file.scope.text for file in tree.public]
    source = [banner(file) + rewrite(file, spellings) for file in tree.private]
    return {"lamina.h": fill("lamina.h.in", tree, header),
            "lamina.c": embed_uthash(fill("lamina.c.in", tree, source), uthash)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write them; it is made if need be")
    parser.add_argument("--uthash", type=Path, metavar="FILE",
                        help="the uthash.h to copy into lamina.c; the installed one")
    options = parser.parse_args()
    folder = options.folder
    root = HERE.parent.parent
    try:
        if folder.resolve() in (root / "framework", root / "include/lamina"):
            raise Fault(f"{folder} holds a source file of that name; choose another folder")
        files = generate(root, options.uthash)
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            path, data = folder / name, text.encode("utf-8")
            if not path.is_file() or path.read_bytes() != data:  # or a build would start afresh
                path.write_bytes(data)
    except (Fault, OSError) as fault:
        sys.exit(f"generate.py: {fault}")


if __name__ == "__main__":
    main()
