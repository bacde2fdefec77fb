"""`lamina crowd`, from outside. The arguments are the program, and whether it draws."""
import itertools
import math
import re
import sys
from functools import partial
from pathlib import Path

import tap
from samples import as_saved, color_at, map_text, read_png
from tap import expect, expect_in, expect_refusal

lamina = partial(tap.among, Path(sys.argv[1]).resolve())
DRAWS = sys.argv[2] == "draws"
HEADER = "x,y,goal_x,goal_y,radius,speed\n"
PAIR = HEADER + "0,0,8,0,0.5,1.5\n8,0,0,-0.25,0.25,1\n"
ROWS = ["......@......@.",
        "......@......@@",
        "......@........",
        "...............",
        "...............",
        "..............."]


def walk(table, *options):
    """The places of all agents at each step that was printed, and the summary."""
    result = lamina({"a.csv": table, "m": map_text(ROWS)}, "crowd", "a.csv", *options)
    expect(result.returncode, 0)
    header, *lines = result.stdout.splitlines()
    expect(header, "step,id,x,y")
    frames = {}
    for line in lines:
        step, number, x, y = re.fullmatch(r"(\d+),(\d+),(-?\d+\.\d{4,}),(-?\d+\.\d{4,})", line).groups()
        expect(int(number), len(frames.setdefault(int(step), [])))
        frames[int(step)].append((float(x), float(y)))
    return frames, result.stderr


def step_zero_and_each_kth_are_printed():
    frames, _ = walk(PAIR, "--steps", 25, "--every", 10)
    expect((list(frames), frames[0]), ([0, 10, 20], [(0, 0), (8, 0)]))
    expect(frames[20], walk(PAIR, "--steps", 20, "--quiet", "--threads", 2)[0][20])
    expect(list(walk(PAIR, "--steps", 0)[0]), [0])
    expect(walk(HEADER, "--steps", 3)[0], {})


def each_agent_has_its_own_speed_and_a_step_is_a_tenth_of_a_second():
    frames, _ = walk(HEADER + "0,0,99,0,0.5,2\n0,9,99,9,0.5,0.5\n0,20,99,20,0.5,0\n", "--steps", 30)
    expect([round(math.dist(*pair), 2) for pair in zip(frames[20], frames[30])], [2, 0.5, 0])


def agents_pass_each_other_and_the_run_ends_when_they_rest():
    frames, summary = walk(PAIR)
    expect(80 < max(frames) < 200, True)
    expect(min(math.dist(*frame) for frame in frames.values()) > 0.7, True)
    expect([math.dist(*pair) < 0.25 for pair in zip(frames[max(frames)], ((8, 0), (0, -0.25)))], [True, True])
    expect_in(f"2 agents after {max(frames) / 10} s: 2 home", summary)


def agents_go_round_the_walls_of_a_map():
    frames, summary = walk(HEADER + "2.5,0.5,10.5,0.5,0.5,1.5\n11.5,4.5,14.5,0.5,0.4,1.5\n", "--map", "m")
    walls = [(c, r) for r, row in enumerate(ROWS) for c, cell in enumerate(row) if cell == "@"]
    for ((x, y), _), (c, r) in itertools.product(frames.values(), walls):
        expect(math.hypot(max(c - x, 0, x - c - 1), max(r - y, 0, y - r - 1)) > 0.45, True)
    expect(math.dist(frames[max(frames)][0], (10.5, 0.5)) < 0.5, True)
    expect_in("1 home, 1 unreachable", summary)


def the_summary_measures_the_overlap():
    _, summary = walk(HEADER + "0,0,0,0,0.5,0\n0.75,0,5,0,0.5,0\n", "--steps", 2)
    expect(summary, "2 agents after 0.2 s: 1 home, 1 with no speed; "
                    "deepest overlap 25.0% of a body, at step 0\n")


def tables_read_alike_however_they_were_saved():
    expected = walk(PAIR, "--steps", 5)
    backwards = "".join(",".join(line.split(",")[::-1]) + "\n" for line in PAIR.splitlines())
    for table in (*as_saved(PAIR), backwards, PAIR.replace(",", "\t"), PAIR[len(HEADER):],
                  PAIR.replace(",", ";").replace(".", ","), re.sub(r"[^,\n]+", r'"\g<0>"', PAIR)):
        expect(walk(table, "--steps", 5), expected)
    expect_in("\n0,1,8.0000,0.0000\n", lamina({}, "crowd", "-", "--steps", 0, given=PAIR).stdout)


def a_bad_table_has_its_line_named():
    for row, reason in {
        "1,1,2,2,0.5": "a.csv:3:12: this row has 5 values, but the header has 6; is the file cut off?",
        "1,1,2,2,0,1": "a.csv:3:9: 'radius' is 0, but must be above 0",
        "1,1,2,2,1e-60,1": "a.csv:3:9: 'radius' is 1e-60, but must be",
        "1,1,2,2,0.5,-1": "a.csv:3:13: 'speed' is -1",
        "1,nan,2,2,0.5,1": "a.csv:3:3: expected a number for 'y'",
        "1e15,1,2,2,0.5,1": "a.csv:3:1: 'x' is 1e15, but",
        "6.5,1.5,2,2,0.5,1": "a.csv:3:1: agent 1 starts in a wall",
        "1,-1,2,2,0.5,1": "a.csv:3:1: agent 1 starts off the map",
    }.items():
        files = {"a.csv": f"{HEADER}1,4,1,4,0.5,1\n{row}", "m": map_text(ROWS)}
        expect_refusal(lamina(files, "crowd", "a.csv", "--map", "m"), 1, reason)


def a_doubtful_agent_is_warned_of():
    for row, options, reason in (("0,0,2,2,0.5,1", ("--map", "m"), "starts partly in a wall"),
                                 ("1,1,6.5,0.5,0.5,1", ("--map", "m"), "has its goal in a wall"),
                                 ("5e6,0,5e6,9,0.5,1", (), "is so far from (0, 0)")):
        expect_in(f"warning: agent 0 {reason}", walk(HEADER + row, "--steps", 1, *options)[1])
    files = {"a.csv": HEADER + "0,0,2,2,0.5,1\n" * 200 + "6.5,0.5,2,2,0.5,1", "m": map_text(ROWS)}
    expect_refusal(lamina(files, "crowd", "a.csv", "--map", "m"), 1, "a.csv:202:1: agent 200 starts in a wall")


def bad_usage_has_its_own_status():
    for arguments, reason in {
        (): "name one table",
        ("a", "--every", "0"): "--every takes a whole number from 1",
        ("a", "--steps", "-1"): "--steps takes",
        ("a", "--steps", "1.5"): "--steps takes",
        ("a", "--step", "1"): "did you mean '--steps'?",
    }.items():
        expect_refusal(lamina({}, "crowd", *arguments), 2, reason)


def the_picture_shows_walls_trails_and_bodies():
    files = {"a": HEADER + "1.5,4.53,10.5,4.53,0.5,1.5\n", "m": map_text(ROWS)}
    result = lamina(files, "crowd", "a", "--map", "m", "--png", "out.png")
    if not DRAWS:
        expect_refusal(result, 1, "SDL")
        return
    picture = read_png(result.picture)
    expect([color_at(picture, *place) for place in ((6.5, 0.5), (5.5, 4.5), (5.5, 4.8), (10.5, 4.8))],
           ["wall", "blue", "ground", "blue"])
    for table in (PAIR, HEADER):
        expect(lamina({"a": table}, "crowd", "a", "--png", "out.png").picture[1:4], b"PNG")


sys.exit(tap.run(tap.named(
    step_zero_and_each_kth_are_printed,
    each_agent_has_its_own_speed_and_a_step_is_a_tenth_of_a_second,
    agents_pass_each_other_and_the_run_ends_when_they_rest,
    agents_go_round_the_walls_of_a_map,
    the_summary_measures_the_overlap,
    tables_read_alike_however_they_were_saved,
    a_bad_table_has_its_line_named,
    a_doubtful_agent_is_warned_of,
    bad_usage_has_its_own_status,
    the_picture_shows_walls_trails_and_bodies,
)))
