"""The whole game, from outside. The arguments are the program and the project's folder."""
import functools
import json
import sys
import tempfile
from pathlib import Path

PROGRAM, ROOT = (Path(argument).resolve() for argument in sys.argv[1:3])
sys.path.insert(0, str(ROOT / "tests" / "cli"))

import tap
from tap import expect, expect_in, expect_refusal

DATA = ROOT / "demos" / "platformer" / "data"
ROWS = [
    "------------------------------------------------------------",
    "------------------------------------------------------------",
    "-----------------------oo-----------------------------------",
    "--------SQS?----------%%%%-----------------C----------------",
    "------------------------------------------------------------",
    "------------------------------------TT----------------------",
    "-M---------------g---------r--------TT--------G-----------F-",
    "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXX---XXXXXXXXXXXXXXXXXXXXXXXXXXX",
]
LEVEL = "".join(row + "\n" for row in ROWS)
scratch = tempfile.TemporaryDirectory()
FOLDER = Path(scratch.name)


def run(*arguments):
    return tap.lamina(PROGRAM, FOLDER, "--headless", "--json", *map(str, arguments))


def play(*arguments) -> dict:
    result = run(*arguments)
    expect((result.returncode, result.stderr), (0, ""))
    return json.loads(result.stdout)


def play_text(text: str, *arguments) -> dict:
    (FOLDER / "level.txt").write_bytes(text.encode())
    return play("--level", "level.txt", "--lives", 1, "--seconds", 20, *arguments)


@functools.cache
def plain() -> dict:
    return play_text(LEVEL)


def the_trace_follows_the_hero_from_the_start_to_the_finish():
    result = play_text(LEVEL, "--trace", "trace.csv")
    rows = [line.split(",") for line in (FOLDER / "trace.csv").read_text().splitlines()]
    expect((result["won"], result["deaths"], rows[0]), (True, 0, ["time", "id", "x", "y"]))
    expect([int(float(value)) for value in rows[1][2:]], [1, 6])
    expect(int(float(rows[-1][2])) >= ROWS[6].index("F"), True)


def a_level_plays_the_same_however_it_was_saved():
    ragged = "".join(row.rstrip("-") + "\n" for row in ROWS[1:])
    expect(play_text(f"\ufeff{ROWS[0]}\n{ragged}\n".replace("\n", "\r\n")), plain())


def an_unknown_symbol_is_named_with_its_place():
    (FOLDER / "odd.txt").write_text(LEVEL.replace("g", "$"))
    expect_refusal(run("--level", "odd.txt"), 1, "odd.txt:7:18:")


def a_recording_replays_on_any_threads_without_its_level():
    play_text(LEVEL, "--record", "run.rec")
    (FOLDER / "level.txt").unlink()
    expect(play("--replay", "run.rec", "--threads", 3), plain())


def a_save_among_cunning_foes_goes_on_exactly():
    same = ["--set", "enemies=cunning", "--seed", 5]
    play(*same, "--seconds", 11, "--save", "game.save")
    expect(play("--load", "game.save", "--seconds", 14), play(*same, "--seconds", 14))


def each_layer_of_the_bot_matters_but_for_animation():
    for layer in ("location", "perception", "behavior", "motion", "animation"):
        same = play_text(LEVEL, "--without", layer)["hash"] == plain()["hash"]
        expect((layer, same), (layer, layer == "animation"))


def all_seven_layers_are_described():
    text = tap.lamina(PROGRAM, FOLDER, "--describe").stdout
    for layer in ("location", "perception", "strategy", "tactics", "behavior", "motion", "animation"):
        expect_in(layer, text)


def the_names_file_is_what_the_game_exports():
    exported = tap.lamina(PROGRAM, FOLDER, "--names").stdout
    if exported != (DATA / "lamina-names.yaml").read_text():
        raise AssertionError("renew it: demos/run platformer --names > demos/platformer/data/lamina-names.yaml")


with scratch:
    sys.exit(tap.run(tap.named(
        the_trace_follows_the_hero_from_the_start_to_the_finish,
        a_level_plays_the_same_however_it_was_saved,
        an_unknown_symbol_is_named_with_its_place,
        a_recording_replays_on_any_threads_without_its_level,
        a_save_among_cunning_foes_goes_on_exactly,
        each_layer_of_the_bot_matters_but_for_animation,
        all_seven_layers_are_described,
        the_names_file_is_what_the_game_exports,
    )))
