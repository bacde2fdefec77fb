"""--log, --profile, --break and --warnings, from outside. The arguments are the project's folder and
the programs of asteroids, the platformer, the RTS and the racer."""
import json
import sys
import tempfile
from pathlib import Path

ROOT, ASTEROIDS, PLATFORMER, RTS, RACER = (Path(argument).resolve() for argument in sys.argv[1:6])
sys.path.insert(0, str(ROOT / "tests" / "cli"))

import tap
from tap import expect, expect_in, expect_refusal

scratch = tempfile.TemporaryDirectory()
FOLDER = Path(scratch.name)


def run(program, *arguments):
    return tap.lamina(program, FOLDER, "--headless", "--json", *map(str, arguments))


def play(program, *arguments):
    result = run(program, *arguments)
    expect((result.returncode, result.stderr if result.returncode else ""), (0, ""))
    return json.loads(result.stdout), result.stderr


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


def lines_of(name):
    return [json.loads(line, parse_constant=refuse_constant)
            for line in (FOLDER / name).read_text(encoding="utf-8").splitlines()]


def each_game_logs_alike_live_and_replayed_on_threads_and_ends_as_if_unwatched():
    for program, seconds in (ASTEROIDS, 4), (PLATFORMER, 3), (RTS, 10), (RACER, 5):
        plain, _ = play(program, "--seconds", seconds, "--record", "run")
        logged, said = play(program, "--seconds", seconds, "--log", "live", "--profile", "times",
                            "--warnings", "--break", "fails")
        expect(logged, plain)
        expect_in("no breakpoint was hit", said)
        expect(": unheard: " in said, False)
        play(program, "--replay", "run", "--threads", 3, "--log", "again")
        expect((FOLDER / "again").read_bytes() == (FOLDER / "live").read_bytes(), True)
        lines = lines_of("live")
        expect({"began", "message"} - {line["kind"] for line in lines}, set())
        worlds = 3 if program == RTS else 1  # the sides, and the wildlife
        expect(len({line.get("world") for line in lines}), worlds)
        events = json.loads((FOLDER / "times").read_text(encoding="utf-8"))["traceEvents"]
        expect(len({event["pid"] for event in events}), worlds)
        expect({event.get("cat") for event in events}, {None, "tick", "layer", "archetype"})


def a_breakpoint_stops_the_run_at_the_tick_that_the_log_gives():
    play(ASTEROIDS, "--seconds", 4, "--log", "log", "--log-filter", "agent=player kind=began",
         "--log-filter", "layer=behavior")
    lines = lines_of("log")
    expect({(line["kind"], line["layer"]) for line in lines}, {("began", "behavior")})
    firsts = {line["name"]: line for line in reversed(lines)}
    last = max(firsts.values(), key=lambda line: line["tick"])
    result, said = play(ASTEROIDS, "--break", f"state {last['name']} for player")
    expect(result["ticks"], last["tick"])
    expect(said, f"lamina-asteroids: break at tick {last['tick']}: {last['agent']}: behavior "
                 f"{last['verb']} {last['name']}\n")


def the_ticks_that_a_save_catches_up_on_are_neither_logged_nor_stopped_at():
    play(ASTEROIDS, "--seconds", 2, "--save", "save")
    result, _ = play(ASTEROIDS, "--load", "save", "--log", "log", "--break", "message act")
    expect(result["ticks"] > 120 and lines_of("log")[0]["tick"] > 120, True)


def mistakes_are_bad_usage_and_write_nothing():
    play(ASTEROIDS, "--seconds", 0.1, "--record", "input")
    for arguments, reason in [
        (["--break", "layer behaviour"], "did you mean 'behavior'?"),
        (["--break", "state evdae"], "did you mean 'evade'?"),
        (["--log", "new", "--log-filter", "topic=acts"], "--log-filter: there is no topic"),
        (["--log-filter", "kind=began"], "needs --log"),
        (["--replay", "input", "--log", "./input"], "both read and overwritten"),
        (["--load", "input", "--profile", "input"], "both read and overwritten"),
        (["--log", "new", "--profile", "new"], "both write"),
    ]:
        expect_refusal(run(ASTEROIDS, *arguments), 2, reason)
    expect(list(FOLDER.glob("new*")), [])


def a_file_that_cannot_be_written_is_an_error():
    for option in "--log", "--profile":
        expect_refusal(run(ASTEROIDS, "--seconds", 1, option, "missing/file"), 1, "cannot write")
        if Path("/dev/full").exists():
            expect_refusal(run(ASTEROIDS, "--seconds", 1, option, "/dev/full"), 1, "No space")


sys.exit(tap.run(tap.named(
    each_game_logs_alike_live_and_replayed_on_threads_and_ends_as_if_unwatched,
    a_breakpoint_stops_the_run_at_the_tick_that_the_log_gives,
    the_ticks_that_a_save_catches_up_on_are_neither_logged_nor_stopped_at,
    mistakes_are_bad_usage_and_write_nothing,
    a_file_that_cannot_be_written_is_an_error,
)))
