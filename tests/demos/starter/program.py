"""The starter from outside, `lamina new`, and the tutorial. The arguments are the game, the tool and the root."""
import re
import shutil
import sys
import tempfile
import textwrap
from pathlib import Path

import tap
from tap import among, expect, expect_in, expect_refusal

GAME, TOOL, ROOT = (Path(argument).resolve() for argument in sys.argv[1:4])
STARTER = ROOT / "demos/starter"
DATA = {path.name: path.read_text() for path in (STARTER / "data").iterdir()}
EXCERPT = re.compile(r"(?ms)^```(\w*)([^\n]*)\n(.*?)^```")


def it_is_at_most_300_lines_and_uses_only_installed_headers():
    texts = [path.read_text() for path in STARTER.rglob("*.[ch]") if path.name != "test.c"]
    lines = sum(text.count("\n") for text in texts)
    expect(min(lines, 300), lines)
    for name in re.findall(r'#include [<"](.*)[>"]', "".join(texts)):
        expect(name in ("game.h", "stdio.h") or (ROOT / "include" / name).is_file(), True)


def the_autopilot_plays_with_no_window():
    empty = {**DATA, "practice.tmx": DATA["practice.tmx"].replace('type="guard"', "")}
    result = among(GAME, empty, "--headless", "--level=practice.tmx", "--seconds=90", "--screenshot", "out.png")
    expect((result.returncode, result.stdout, result.stderr), (0, "You got away!\n", ""))
    expect(result.picture[:4], b"\x89PNG")
    expect(among(GAME, {}, "--headless", "--seconds", 1).stdout, "Still inside\n")


def its_data_passes_the_check_and_its_names_are_current():
    expect(among(GAME, {}, "--names").stdout, DATA["lamina-names.yaml"])
    expect(among(TOOL, DATA, "check", *DATA).returncode, 0)
    expect(among(TOOL, DATA, "check", "--no-names", "guard.yaml").returncode, 0)
    slip = {"a.yaml": "name: a\nmoton: true\n"}
    expect_in("did you mean 'motion'", among(TOOL, slip, "check", "a.yaml").stdout)


def bad_options_are_refused():
    expect_in("--screenshot", among(GAME, {}, "--help").stdout)
    for arguments, reason in [
            (["--headles"], "did you mean '--headless'"), (["--seed"], "--seed needs a value"),
            (["--seed", "-1"], "whole number"), (["--seed", 2 ** 64], "whole number"),
            (["--seconds", "nan"], "above 0"), (["--seconds=0"], "above 0"), (["--seconds", "1s"], "above 0"),
            (["--headless=no"], "takes no value")]:
        expect_refusal(among(GAME, {}, *arguments), 2, reason)


def bad_files_are_refused_with_their_places():
    for name, old, new, reason in [
            ("practice.tmx", 'type="gem"', "", "practice.tmx:2:1: the map needs an object of class 'gem'"),
            ("practice.tmx", 'type="guard"', 'type="thief"', "only one object of class 'thief'"),
            ("practice.tmx", "guard.yaml", "gard.yaml", "gard.yaml"),
            ("guard.yaml", "when: thief.visible", "when: theif.visible", "did you mean 'thief")]:
        files = {**DATA, name: DATA[name].replace(old, new)}
        expect_refusal(among(GAME, files, "--headless", "--seconds=1", "--level", "practice.tmx"), 1, reason)


def a_fault_in_the_guards_mind_is_not_told_for_each_guard():
    files = {**DATA, "guard.yaml": DATA["guard.yaml"].replace("range: 230", "rnage: 230")}
    result = among(GAME, files, "--headless", "--level", "museum.tmx")
    expect((result.returncode, result.stderr.count("rnage")), (1, 2))


def new_writes_the_starter_as_it_is():
    with tempfile.TemporaryDirectory() as home:
        expect(tap.lamina(TOOL, home, "new", "games/heist/").returncode, 0)
        project = Path(home, "games/heist")
        for path in [*STARTER.glob("*.[ch]"), *STARTER.glob("data/*")]:
            expect((project / path.relative_to(STARTER)).read_bytes(), path.read_bytes())
        expect_in("\nbuild/heist\n", (project / "README.md").read_text())
        expect("@NAME@" in (project / "meson.build").read_text(), False)
        expect((project / ".gitignore").is_file(), True)


def new_takes_the_name_as_text():
    for folder, name in [("it's $(mine) `a`", "it-s-mine-a"), ("%s%n @SETUP@", "s-n-SETUP"), ("игра", "game"),
                         ("test", "game"), ("-x\ny", "x-y"), ("n" * 200, "n" * 46)]:
        with tempfile.TemporaryDirectory() as home:
            expect(tap.lamina(TOOL, home, "new", "--", folder).returncode, 0)
            expect([path.name for path in Path(home).iterdir()], [folder])
            expect_in(f"project(\n  '{name}',", Path(home, folder, "meson.build").read_text())


def new_takes_an_empty_folder_and_no_other():
    with tempfile.TemporaryDirectory() as home:
        mine = Path(home, "mine")
        mine.mkdir()
        expect_in("build/mine", tap.lamina(TOOL, mine, "new", ".").stdout)
        shutil.rmtree(mine)
        mine.mkdir()
        (mine / ".hidden").write_text("kept")
        expect_refusal(tap.lamina(TOOL, home, "new", "mine"), 1, "'mine' is not empty")
        expect_refusal(tap.lamina(TOOL, home, "new", "mine/.hidden"), 1, "cannot use 'mine/.hidden'")
        expect_refusal(tap.lamina(TOOL, home, "new", "mine/.hidden/in"), 1, "cannot make")
        expect([path.read_text() for path in mine.iterdir()], ["kept"])
        for arguments in [], [""], ["a", "b"]:
            expect_refusal(tap.lamina(TOOL, home, "new", *arguments), 2, "name one folder")


def the_tutorials_excerpts_are_the_code():
    """Each block but a shell's names its file, as in ```c from=game.c, and is whole lines of it."""
    blocks = [block for block in EXCERPT.findall((ROOT / "docs/tutorial.md").read_text()) if block[0] != "sh"]
    expect(len(blocks) > 10, True)
    for _, marks, body in blocks:
        expect_in("from=", marks)
        lines = (STARTER / marks.split("from=")[1].strip()).read_text().splitlines(keepends=True)
        count = body.count("\n")
        if not any(textwrap.dedent("".join(lines[start:start + count])) == textwrap.dedent(body)
                   for start in range(len(lines))):
            raise AssertionError(f"{marks.strip()} has no such lines:\n{body}")


sys.exit(tap.run(tap.named(
    it_is_at_most_300_lines_and_uses_only_installed_headers,
    the_autopilot_plays_with_no_window,
    its_data_passes_the_check_and_its_names_are_current,
    bad_options_are_refused,
    bad_files_are_refused_with_their_places,
    a_fault_in_the_guards_mind_is_not_told_for_each_guard,
    new_writes_the_starter_as_it_is,
    new_takes_the_name_as_text,
    new_takes_an_empty_folder_and_no_other,
    the_tutorials_excerpts_are_the_code,
)))
