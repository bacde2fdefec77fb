"""`lamina path`, from outside. The arguments are the program, and whether it draws."""
import heapq
import json
import math
import random
import sys
from functools import partial
from pathlib import Path

import tap
from samples import as_saved, color_at, map_text, read_png
from tap import expect, expect_in, expect_refusal

lamina = partial(tap.among, Path(sys.argv[1]).resolve())
DRAWS = sys.argv[2] == "draws"
METHODS = ("grid", "a-star", "flow", "any-angle", "mesh")

# A gap of one cell at the top of the wall, one of three below it, and a closed room.
ROOMS = {"m.map": map_text([".....@.....@.",
                            "...........@.",
                            ".....@.....@@",
                            ".....@.......",
                            ".....@.......",
                            ".............",
                            ".............",
                            "............."])}


def ask(start, goal, *options):
    result = lamina(ROOMS, "path", "m.map", "--from", start, "--to", goal, *options)
    expect((result.returncode, result.stderr), (0, ""))
    return json.loads(result.stdout) if "--json" in options else result.stdout


def can_step(cells, x, y, dx, dy):
    return {(x + dx, y), (x, y + dy), (x + dx, y + dy)} <= cells


def dijkstra(cells, start):
    lengths, queue = {}, [(0, start)] if start in cells else []
    while queue:
        length, (x, y) = heapq.heappop(queue)
        if (x, y) not in lengths:
            lengths[x, y] = length
            for dx, dy in ((dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
                if can_step(cells, x, y, dx, dy):
                    heapq.heappush(queue, (length + math.hypot(dx, dy), (x + dx, y + dy)))
    return lengths


def expect_legal_steps(points, cells):
    last = None
    for (x, y), (to_x, to_y) in zip(points, points[1:]):
        step = (to_x > x) - (to_x < x), (to_y > y) - (to_y < y)
        expect(step != last, True)
        while (x, y) != (to_x, to_y):
            expect(can_step(cells, x, y, *step), True)
            x, y, last = x + step[0], y + step[1], step


def every_method_agrees_with_dijkstra():
    rng = random.Random(1)
    rows = ["".join(rng.choice("......@@") for _ in range(23)) for _ in range(17)]
    cells = {(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "."}
    places = [(rng.randrange(23), rng.randrange(17)) for _ in range(12)]
    lengths = {start: dijkstra(cells, start) for start in places}
    queries = [(start, goal) for goal in places for start in places]
    files = {"m": map_text(rows), "s": "version 1\n" + "".join(
        f"0\tm\t23\t17\t{x}\t{y}\t{to_x}\t{to_y}\t0\n" for (x, y), (to_x, to_y) in queries)}
    bounds = {(start, goal): lengths[start].get(goal) for start, goal in queries}
    expect(20 < sum(bound is None for bound in bounds.values()) < 120, True)
    for method in METHODS:
        lines = lamina(files, "path", "m", "--scen", "s", "--json", "--method", method).stdout
        expect(lines.count("\n"), len(queries))
        answers = dict(zip(queries, map(json.loads, lines.splitlines())))
        for query, answer in answers.items():
            if bounds[query] is None:
                expect(answer, {"length": None})
                continue
            points = list(map(tuple, answer["points"]))
            expect((points[0], points[-1]), query)
            expect(abs(sum(map(math.dist, points, points[1:])) - answer["length"]) < 1e-3, True)
            expect(answer["length"] < bounds[query] + 1e-3, True)
            if method in METHODS[:3]:
                expect_legal_steps(points, cells)
        # No method may be longer than those before it.
        bounds = {query: answer["length"] for query, answer in answers.items()}


def one_query_is_answered_in_words_or_json():
    expect(ask("0,1", "9,1"), "0,1 to 9,1: length 9.0000\n  0,1\n  9,1\n")
    expect(ask("0,0", "2,2", "--json"), {"length": 2.8284, "points": [[0, 0], [2, 2]]})
    expect(ask("0,0", "4,3", "--json", "--method", "any-angle")["length"], 5)
    expect(ask("3,3", "7,3", "--json", "--method=mesh")["length"], round(1 + 3 * math.sqrt(2), 4))


def a_missing_path_is_explained():
    for method in METHODS:
        for start, goal, reason in (("0,0", "12,0", ""), ("5,0", "0,0", ": the start is blocked"),
                                    ("0,0", "-1,0", ": the goal is off the map")):
            expect(ask(start, goal, "--method", method), f"{start} to {goal}: no path{reason}\n")
    answer = ask("0,0", "12,0", "--json", "--partial")
    expect((answer["partial"], answer["points"][-1]), (True, [10, 0]))


def a_wide_body_goes_round_a_narrow_gap():
    for method in METHODS:
        for radius, row in ((0.5, 1), (1.5, 6)):
            answer = ask("2,1", "8,1", "--json", "--radius", radius, "--method", method)
            expect(max(y for _, y in answer["points"]), row)
        expect_in("no room for a radius of 1.5 at the goal",
                  ask("2,1", "6,3", "--radius", 1.5, "--method", method))
        expect(ask("2,1", "8,1", "--json", "--radius", 9, "--method", method), {"length": None})


def a_scenario_is_compared_with_its_lengths():
    files = {**ROOMS, "s": "version 1\n0 m 13 8 0 1 9 1 9\n0 m 13 8 0 0 2 0 3\n0 m 13 8 0 0 12 0 0\n"}
    expect(lamina(files, "path", "m.map", "--scen", "s").stdout.splitlines(), [
        "line 2: 0,1 to 9,1: length 9.0000",
        "line 3: 0,0 to 2,0: length 2.0000 (stated: 3.0000)",
        "line 4: 0,0 to 12,0: no path",
        "3 queries, 2 with a path; 2 of 3 match the stated length; together 91.67% as long as stated"])


def files_read_alike_however_they_were_saved():
    scenario = "version 1\n0\tm\t13\t8\t0\t1\t9\t1\t9\n"
    for level, queries in zip(as_saved(ROOMS["m.map"]), as_saved(scenario)):
        result = lamina({"my map": level, "é": queries}, "path", "my map", "--scen", "é", "--json")
        expect((result.stdout, result.stderr), ('{"length": 9.0000, "points": [[0, 1], [9, 1]]}\n', ""))
    result = lamina(ROOMS, "path", "m.map", "--scen", "-", given=scenario)
    expect_in("1 of 1 match", result.stdout)


def the_faults_of_both_files_are_told_and_nothing_is_printed():
    files = {"m": ROOMS["m.map"][:-5], "s": "version 1\n0 m 13 8 0 1 9 1 9\n0 m 13 8 0"}
    for reason in ("m:12:10: this row has 9 cells, but the width is 13; is the file cut off?",
                   "s:3:11: this row has 5 values"):
        expect_refusal(lamina(files, "path", "m", "--scen", "s", "--json"), 1, reason)
    for name in ("gone", "."):
        expect_refusal(lamina({}, "path", name, "--from", "0,0", "--to", "0,0"), 1,
                       f"{name}:1:1: cannot read this file")


def bad_usage_has_its_own_status():
    query = ("m.map", "--from", "0,0", "--to", "1,1")
    for arguments, reason in {
        (): "name one map",
        query[:3]: "both --from and --to",
        (*query, "--scen", "s"): "either --scen",
        (*query, "--to", "1"): "as in 12,7; not '1'",
        (*query, "--to", "nan,1"): "as in 12,7",
        (*query, "--radius", "-1"): "--radius takes",
        (*query, "--method", "mseh"): "did you mean 'mesh'?",
        (*query, "--method", "flow", "--partial"): "--partial does not go with",
    }.items():
        expect_refusal(lamina(ROOMS, "path", *arguments), 2, reason)


def the_picture_shows_the_map_and_the_path():
    query = ("path", "m.map", "--from", "0,1", "--to", "9,1", "--png")
    result = lamina(ROOMS, *query, "out.png")
    if not DRAWS:
        expect_refusal(result, 1, "SDL")
        return
    picture = read_png(result.picture)
    expect([color_at(picture, x + 0.5, y + 0.5) for x, y in ((0, 1), (5, 1), (9, 1), (5, 3), (5, 6))],
           ["green", "blue", "red", "wall", "ground"])
    for method in ("flow", "mesh"):
        drawn = lamina(ROOMS, *query, "out.png", "--method", method).picture
        expect(drawn not in (None, result.picture), True)
    result = lamina(ROOMS, *query, "gone/out.png")
    expect(result.returncode, 1)
    expect_in("gone/out.png", result.stderr)


sys.exit(tap.run(tap.named(
    every_method_agrees_with_dijkstra,
    one_query_is_answered_in_words_or_json,
    a_missing_path_is_explained,
    a_wide_body_goes_round_a_narrow_gap,
    a_scenario_is_compared_with_its_lengths,
    files_read_alike_however_they_were_saved,
    the_faults_of_both_files_are_told_and_nothing_is_printed,
    bad_usage_has_its_own_status,
    the_picture_shows_the_map_and_the_path,
)))
