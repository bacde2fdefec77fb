"""`lamina match`. The arguments are the `lamina` program and the stand-in game."""
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import tap
from tap import expect, expect_in, expect_refusal

TOOL, GAME = (str(Path(argument).resolve()) for argument in sys.argv[1:3])


def match(*arguments, game=(GAME,)):
    return tap.among(TOOL, {}, "match", *arguments, "--", *game)


def table(*arguments, game=(GAME,)):
    result = match("--json", *arguments, game=game)
    expect(result.returncode, 0)
    whole = json.loads(result.stdout)
    return whole, {row["name"]: row for row in whole["table"]}


def play(*arguments):
    return json.loads(subprocess.check_output([GAME, *map(str, arguments)]))


def shell(script):
    """A game whose first arguments are $1, $2 and so on."""
    return "sh", "-c", script, "game"


def near(actual, expected, within=1e-3):
    expect(abs(actual - expected) < within or (actual, expected), True)


def the_table_is_that_of_the_games_played_one_by_one():
    names = ["1", "9", "3"]
    wins = {(one, other): 0 for one in names for other in names if one != other}
    for one, other in wins:
        for seed in range(7, 12):
            won = play("--brain", one, "--opponent", other, "--seed", seed)["winner"] == "player"
            wins[(one, other) if won else (other, one)] += 1
    whole, rows = table(*names, "--seed", 7, "--seeds", 5)
    expect((whole["games"], whole["failed"]), (30, 0))
    for (one, other), count in wins.items():
        expect(rows[one]["against"][other], {"wins": count, "draws": 0, "losses": 10 - count})
    shares = [row["share"]["value"] for row in whole["table"]]
    expect(shares, sorted((row["wins"] / 20 for row in rows.values()), reverse=True))
    expect(table(*names, "--seed", 7, "--seeds", 5, "--jobs", 1)[0], whole)


def each_has_each_seat_and_each_start():
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        table("a", "b=c d", "--seeds", 2, game=shell(f'echo "$*" >> "{log}"; echo \'{{"winner": null}}\''))
        expect(sorted(log.read_text(encoding="utf-8").splitlines()),
               [f"--brain {one} --opponent {other} --side {side} --seed {side + 1} --json"
                for one, other in [("a", "c d"), ("c d", "a")] for side in (0, 1)])


def a_game_may_have_its_own_words_and_the_table_has_wilsons_intervals():
    # The first wins eight of its ten games; the interval of 8 in 10 is 0.490 to 0.943.
    game = shell('case $1$3 in x:y1|x:y2) w=2;; x:y*) w=1;; *) w=2;; esac; echo "{\\"end\\": {\\"by\\": $w}}"')
    options = "x", "y", "--seeds", 5, "--arguments", "{player}:{opponent}", "--winner", "end.by", "--outcomes", "1,2"
    share = table(*options, game=game)[1]["x"]["share"]
    near(share["value"], 0.8)
    near(share["low"], 0.490)
    near(share["high"], 0.943)
    expect(match(*options, game=game).stdout.splitlines(), [
        "Entrant            Won   Drawn    Lost   Share  95% interval",
        "x                    8       0       2   80.0%   49% to  94%",
        "y                    2       0       8   20.0%    6% to  51%",
        "",
        "Won-drawn-lost         x         y",
        "x                      .     8-0-2",
        "y                  2-0-8         .",
        "",
        "10 games on seeds 1 to 5."])


def a_winner_may_be_named_and_a_draw_is_half_a_win():
    game = shell('case $8 in 1) w=draw;; *) w=b;; esac; echo "{\\"winner\\": \\"$w\\"}"')
    row = table("a", "b", "--seeds", 2, game=game)[1]["b"]
    expect((row["wins"], row["draws"], row["losses"], row["share"]["value"]), (2, 2, 0, 0.75))


def with_no_opponent_entrants_are_compared_on_the_same_seeds():
    options = "far=5", "near=4", "twin=2", "--arguments", "--set x={player}", "--seeds", 5
    whole, rows = table(*options, "--lowest", "cost", game=(GAME, "--noise", 50))
    expect(([row["name"] for row in whole["table"]], whole["games"]), (["near", "twin", "far"], 15))
    expect((rows["near"]["wins"], rows["near"]["draws"], rows["far"]["losses"]), (5, 5, 10))
    costs = [play("--noise", 50, "--set", "x=5", "--seed", seed)["cost"] for seed in range(1, 6)]
    near(rows["far"]["mean"]["value"], statistics.mean(costs))
    near(rows["far"]["mean"]["high"], statistics.mean(costs) + 2.776 * statistics.stdev(costs) / 5 ** 0.5)
    expect(table(*options, "--highest", "cost")[0]["table"][0]["name"], "far")


def a_crash_or_a_hang_costs_one_game():
    result = match(1, 2, "--seeds", 5, "--timeout", 2, "--jobs", 4, "--json",
                   game=(GAME, "--crash", 3, "--hang", 4, "--mute", 5))
    whole = json.loads(result.stdout)
    expect((result.returncode, whole["games"], whole["failed"]), (0, 4, 6))
    expect_in("1 v 2, seed 3: ", result.stderr)
    expect_in("told to crash", result.stderr)


def a_command_that_cannot_work_is_given_up_early():
    for arguments, game, reason in [
            ((), (GAME, "--refuse", 1), "none of the first 8 games gave a result"),
            ((), ("./absent",), "absent"),
            (("--winner", "wnner"), (GAME,), "no key 'wnner'; did you mean 'winner'?"),
            (("--winner", "won"), (GAME,), "which is no win, loss or draw"),
            (("--highest", "winner"), (GAME,), "is not a number")]:
        expect_refusal(match(1, 2, "--seeds", 1000, *arguments, game=game), 1, reason)


def bad_usage_is_refused():
    expect_refusal(tap.among(TOOL, {}, "match", "a", "b"), 2, "after '--'")
    for line, reason in [
            ("a", "from 2 to 64 entrants"), ("a a", "entered twice"), ("a b=", "NAME=WORDS"),
            ("a b --seeds 0", "--seeds takes"), ("a b --seed 4294967295", "--seed takes"),
            ("a b --seeds 999999", "over 1000000 games"), ("a b --timeout soon", "--timeout takes"),
            ("a b --arguments {player}", "and {opponent}"), ("a b --outcomes won", "WIN,LOSS"),
            ("a b --highest x --lowest y", "not both"), ("a b --highest x --winner y", "with an opponent")]:
        expect_refusal(match(*line.split()), 2, reason)


sys.exit(tap.run(tap.named(
    the_table_is_that_of_the_games_played_one_by_one,
    each_has_each_seat_and_each_start,
    a_game_may_have_its_own_words_and_the_table_has_wilsons_intervals,
    a_winner_may_be_named_and_a_draw_is_half_a_win,
    with_no_opponent_entrants_are_compared_on_the_same_seeds,
    a_crash_or_a_hang_costs_one_game,
    a_command_that_cannot_work_is_given_up_early,
    bad_usage_is_refused,
)))
