"""The manual agrees with the code. The arguments are the `lamina` program and the project's root.

Every block of `yaml` or `json` in README.md and docs/ passes `lamina check`. The blocks of
one page share a folder, and a block is marked in these ways (the folder also has
docs/examples' networks):

    # soldier.yaml      as its first line, or `file=soldier.yaml` after its language: the block is
                        that file, so the page's other blocks can name it. Any language will do
    ```yaml fails       the check fails, and prints just what the next block shows

Every key of every form is in backticks on the page that PAGES gives for its source file.
"""
import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import tap

TOOL, ROOT = (Path(argument).resolve() for argument in sys.argv[1:3])
FENCE = re.compile(r"^( *)```(\w*)([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
NAME = re.compile(r"(?:#|--|//) ([\w./-]+\.(?:yaml|json|lua|fll))(?::[^\n]*)?\n")
MACRO = re.compile(r"#define (\w+)\((.*?)\)((?:.*\\\n)*.*)")

# The first whose pattern is found in a source file's path has the pages for its keys.
PAGES = [
    (r"addons/data/", ["tool"]),
    (r"cli/study/", ["studies"]),
    (r"addons/lua/", ["lua"]),
    (r"learn/genetic/", ["genetics"]),
    (r"learn/inference/|behavior/neural", ["inference"]),
    (r"strategy/assign|decide/effort", ["allotting"]),
    (r"decide/opponent", ["opponents"]),
    (r"decide/adaptive", ["adapting"]),
    (r"perception/traffic|behavior/racing", ["racecraft"]),
    (r"layers/strategy/|core/orders", ["strategy"]),
    (r"layers/tactics/", ["tactics", "strategy"]),
    (r"layers/motion/car", ["cars"]),
    (r"layers/motion/lookahead", ["lookahead"]),
    (r"layers/motion/jumping/", ["jumping"]),
    (r"layers/motion/routing/|techniques/navigate/", ["navigation"]),
    (r"layers/motion/crowd/|steer/crowd/", ["crowds"]),
    (r"layers/motion/squad/|steer/formation/", ["formations"]),
    (r"techniques/steer/", ["steering", "behavior"]),
    (r"behavior/bark|decide/barks", ["barks"]),
    (r"layers/location/objects", ["objects"]),
    (r"layers/location/", ["location", "positions"]),
    (r"layers/behavior/", ["behavior", "steering"]),
    (r"layers/animation/", ["animation", "animation-tables"]),
    (r"layers/(\w+)/", [r"\1"]),
    (r"decide/(machine|fuzzy_machine)", ["machines"]),
    (r"decide/tree", ["trees"]),
    (r"decide/script", ["scripts"]),
    (r"decide/search", ["search"]),
    (r"decide/moods", ["moods"]),
    (r"decide/(plann|network)", ["planning"]),
    (r"decide/fuzzy_logic", ["fuzzy-logic"]),
    (r"decide/leaves", ["deciding"]),
    (r"core/detail", ["detail"]),
    (r"core/", ["format"]),
    (r"decide/", ["utility", "rules"]),
]


class Block:
    def __init__(self, page, match):
        indent, self.language, marks, body = match.groups()
        self.text = re.sub(f"(?m)^{indent}", "", body)
        self.line = page.count("\n", 0, match.start()) + 1
        self.fails = "fails" in marks.split()
        named = re.search(r"\bfile=(\S+)", marks) or NAME.match(self.text)
        self.is_named = bool(named)
        self.name = named[1] if named else f"line-{self.line}.{self.language}"


def check_block(blocks, index):
    block = blocks[index]
    with tempfile.TemporaryDirectory() as folder:
        for model in ROOT.glob("docs/examples/*.network"):
            Path(folder, model.name).write_bytes(model.read_bytes())
        # Of several with one name, the latest above counts, or else the first below.
        for other in blocks[:index:-1] + blocks[:index + 1]:
            if other.is_named or other is block:
                path = Path(folder, other.name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(other.text, encoding="utf-8")
        groups = [other.name for other in blocks[:index]
                  if "group." in block.text and re.search(r"(?m)^strategy:", other.text)]
        result = tap.lamina(TOOL, folder, "check", block.name,
                            *(name for name in groups if Path(folder, name).exists()))
    if block.fails:
        tap.expect(result.stdout, blocks[index + 1].text)
    elif result.returncode != 0:
        raise AssertionError(result.stdout + result.stderr)
    tap.expect(result.returncode, int(block.fails))


def block_cases():
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        page = path.read_text(encoding="utf-8")
        blocks = [Block(page, match) for match in FENCE.finditer(page)]
        for index, block in enumerate(blocks):
            if block.language == "yaml" or (block.is_named and block.language in ("json", "fll")):
                yield f"the example at {path.name}:{block.line}", partial(check_block, blocks, index)


def expand(item, macros):
    """An item of an array of lam_setting, with the macro that begins it put in."""
    call = re.match(r"\s*(\w+)\(([^()]*)\)", item)
    if not call or call[1] not in macros:
        return item
    parameters, body = macros[call[1]]
    values = dict(zip(parameters, (value.strip() for value in call[2].split(","))))
    body = re.sub(r"#(\w+)", lambda word: f'"{values[word[1]]}"', body)
    body = re.sub(r'"[^"]*"|\w+', lambda word: values.get(word[0], word[0]), body)
    return expand(body.replace("\\\n", "") + item[call.end():], macros)


def keys_of(source, headers):
    macros = {name: (re.findall(r"\w+", parameters), body)
              for name, parameters, body in MACRO.findall(headers + source)}
    for array in re.findall(r"lam_setting \w+\[\] = \{(.*?)\};", source, re.DOTALL):
        for item in (expand(item, macros) for item in re.findall(r"\{([^{}]*)\}", array)):
            key = re.match(r'\s*"(\w+)"', item)
            if not key:
                raise AssertionError(f"cannot tell the key of {item}")
            if "LAM_HELD_INLINE" not in item:
                yield key[1]


def check_keys(path, source):
    name = path.relative_to(ROOT).as_posix()
    found = ((re.search(pattern, name), pages) for pattern, pages in PAGES)
    pages = next(([match.expand(page) + ".md" for page in pages] for match, pages in found if match),
                 ["format.md"])
    manual = "".join((ROOT / "docs" / page).read_text(encoding="utf-8")
                     for page in pages if (ROOT / "docs" / page).exists())
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", FENCE.sub("", manual)))))
    headers = "".join(header.read_text(encoding="utf-8") for header in
                      [ROOT / "include/lamina/base/form.h",
                       ROOT / "include/lamina/techniques/decide/task.h", *path.parent.glob("*.h")])
    keys = set(keys_of(source, headers))
    if not keys or keys - words:
        raise AssertionError(f"{' or '.join(pages)} lacks: {', '.join(sorted(keys - words))}")


def key_cases():
    for path in sorted(ROOT.glob("framework/**/*.c")):
        source = path.read_text(encoding="utf-8")
        if re.search(r"lam_setting \w+\[\] = ", source):
            yield (f"the manual has the keys of {path.parent.name}/{path.name}",
                   partial(check_keys, path, source))


def the_index_leads_to_every_page_of_keys():
    index = (ROOT / "docs/format.md").read_text(encoding="utf-8")
    layers = [path.name for path in (ROOT / "framework/layers").iterdir() if path.is_dir()]
    for page in {page for _, pages in PAGES for page in pages} - {"format", r"\1"} | set(layers):
        if f"]({page}.md" not in index:
            raise AssertionError(f"format.md has no link to {page}.md")
    kinds = (ROOT / "framework/techniques/decide/kinds.c").read_text(encoding="utf-8")
    for kind in re.findall(r"_use\(NULL\), +/\* (\w+) \*/", kinds):
        if f"`{kind}`" not in index:
            raise AssertionError(f"format.md lacks the task {kind}")


def the_demos_files_pass():
    files = sorted(ROOT.glob("demos/**/*.yaml")) + sorted(ROOT.glob("docs/examples/**/*.yaml"))
    for options in (["--trusted"], ["--no-names"]):
        chosen = [path for path in files if "--no-names" in options or ROOT / "demos" in path.parents]
        result = tap.lamina(TOOL, ROOT, "check", *options, *chosen)
        tap.expect((result.stdout, result.returncode), (f"Nothing wrong in {len(chosen)} files.\n", 0))
        for path in chosen:
            result = tap.lamina(TOOL, ROOT, "check", *options, path)
            tap.expect((result.stdout, result.returncode), ("Nothing wrong in 1 file.\n", 0))


sys.exit(tap.run([
    *block_cases(),
    *key_cases(),
    ("the index leads to every page of keys", the_index_leads_to_every_page_of_keys),
    ("the demos' files pass, with their names and without", the_demos_files_pass),
]))
