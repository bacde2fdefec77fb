"""--set and --tuning reach archetypes' numbers. The arguments are asteroids and the project's root."""
import json
import sys
import tempfile
from pathlib import Path

GAME, ROOT = (Path(argument).resolve() for argument in sys.argv[1:3])
sys.path.insert(0, str(ROOT / "tests/cli"))
import tap  # noqa: E402
from tap import expect, expect_in, expect_refusal  # noqa: E402

PILOTS = ROOT / "demos/asteroids/data/pilots"
SHORT = "--rules gauntlet --brain steering --seconds 5 "


def launch(line, folder=None, files=None):
    words = ["--headless", "--json", *line.split()]
    return tap.lamina(GAME, folder, *words) if folder else tap.among(GAME, files or {}, *words)


def play(line, folder=None, files=None):
    result = launch(line, folder, files)
    expect((result.returncode, result.stderr), (0, ""))
    return json.loads(result.stdout)


def a_number_that_is_set_plays_as_an_edit_to_its_file():
    files = {name: (PILOTS / name).read_text(encoding="utf-8") for name in ("ship.yaml", "steering.yaml")}
    files["mine.yaml"] = "name: mine\nextends: steering.yaml\nconstants: {gap: 200}\n"
    files["o.yaml"] = "steering: {gap: 200}\n"
    files["low.yaml"] = "steering.gap: 1\n"
    edited = play(SHORT + "--brain mine.yaml", files=files)
    expect(play(SHORT) != edited, True)
    for line in ["--set steering.gap=200", "--tuning o.yaml", "--set steering.gap=200 --tuning low.yaml"]:
        expect(play(SHORT + line, files=files), edited)
    expect(play(SHORT + "--brain mine.yaml --set mine.gap=70", files=files), play(SHORT))


def recordings_and_saves_keep_it():
    with tempfile.TemporaryDirectory() as folder:
        whole = play(SHORT + "--set steering.gap=200 --record a.rec", folder)
        expect(play("--replay a.rec", folder), whole)
        play(SHORT + "--set steering.gap=200 --seconds 2 --save a.sav", folder)
        expect(play("--load a.sav --seconds 5", folder), whole)
        expect_refusal(launch("--replay a.rec --set steering.gap=70", folder), 1, "first differs")
        expect_refusal(launch("--replay a.rec --set steering.gapp=70", folder), 2, "did you mean")


def an_archetype_that_is_not_in_the_match_may_be_set():
    expect(play("--seconds 1 --set steering.gap=200"), play("--seconds 1"))


def slips_are_explained():
    for line, status, reason in [("--set steering.gpa=1", 2, "did you mean 'steering.gap'?"),
                                 ("--set stering.gap=1", 2, "did you mean 'steering.gap'?"),
                                 ("--set steering.gap=1,5", 2, "takes a number"),
                                 ("--set steering.gap=", 2, "takes a number"),
                                 ("--set steering.gap=-5", 1, "must be at least 0")]:
        expect_refusal(launch(SHORT + line), status, reason)
    result = launch("--tuning o.yaml", files={
        "o.yaml": "steering.gap: 1\nsteering: {gap: 2}\nsteering.pace: [1]\nsteering.gred: 1\nsteering.margin: x\n"})
    for reason in ["o.yaml:2:12: 'steering.gap' was given already, on line 1", "o.yaml:3:1: 'steering.pace' needs a single",
                   "did you mean 'steering.greed'?", "o.yaml:5:18: steering.margin takes a number"]:
        expect_refusal(result, 1, reason)
    expect_in("gun_range", launch("--help").stdout)


def tuning_halves_the_steering_pilots_deaths_for_each_hit():
    # Untuned, it has 144 deaths in 18,087 hits in ten such games. No study played these seeds.
    files = {"o.yaml": (ROOT / "demos/asteroids/studies/steering.tuned.yaml").read_text(encoding="utf-8")}
    games = [play(f"--rules gauntlet --brain steering --seconds 600 --tuning o.yaml --seed {seed}", files=files)
             for seed in (9001, 9002)]
    hits, deaths = (sum(game[key] for game in games) for key in ("hits", "deaths"))
    expect((hits >= 2 * 1809 and deaths / hits <= 0.5 * 144 / 18087) or (hits, deaths), True)


sys.exit(tap.run(tap.named(
    a_number_that_is_set_plays_as_an_edit_to_its_file,
    recordings_and_saves_keep_it,
    an_archetype_that_is_not_in_the_match_may_be_set,
    slips_are_explained,
    tuning_halves_the_steering_pilots_deaths_for_each_hit,
)))
