"""`lamina raceline`, from outside. The arguments are the program, and whether it draws."""
import json
import math
import sys
from functools import partial
from pathlib import Path

import tap
from samples import as_saved, read_png
from tap import expect, expect_refusal

lamina = partial(tap.among, Path(sys.argv[1]).resolve())
DRAWS = sys.argv[2] == "draws"


def ring(x_radius=50, y_radius=50, x=0, y=0):
    angles = (math.tau * i / 120 for i in range(120))
    return "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + "".join(
        f"{x + x_radius * math.cos(a):.4f},{y + y_radius * math.sin(a):.4f},4,6\n" for a in angles)


def output(text, *options):
    result = lamina({"t.csv": text}, "raceline", "t.csv", *options)
    expect((result.returncode, result.stderr), (0, ""))
    return result.stdout


def rows(text, *options):
    header, *lines = output(text, *options).splitlines()
    expect(header, "x_m,y_m,distance_m,curvature_radpm,speed_mps,time_s,along_m,across_m")
    return [tuple(map(float, line.split(","))) for line in lines]


def summary(text, *options):
    return json.loads(output(text, "--json", *options))


def expect_near(actual, expected, tolerance):
    if not abs(actual - expected) <= tolerance:
        raise AssertionError(f"{actual} is not within {tolerance} of {expected}")


def a_ring_is_driven_at_its_inner_margin_from_the_first_row():
    line = rows(ring())
    expect_near(math.dist(line[0][:2], (44.75, 0)), 0, 0.02)
    expect(line[1][1] > 0, True)
    for (x, y, _, curvature, speed, _, _, across), after in zip(line, line[1:] + line[:1]):
        expect_near(math.hypot(x, y), 44.75, 0.02)
        expect_near(math.dist((x, y), after[:2]), 1.99, 0.01)
        expect_near(curvature, 1 / 44.75, 0.0002)
        expect_near(speed, math.sqrt(12 * 44.75), 0.1)
        expect_near(across, 5.25, 0.03)


def a_surveyors_coordinates_come_back():
    for row in rows(ring(x=651000, y=5412000)):
        expect_near(math.dist(row[:2], (651000, 5412000)), 44.75, 0.02)


def options_reach_the_line():
    for options, radius in ((["--margin", 0], 44), (["--margin", 2], 46), (["--aim", "middle"], 49),
                            (["--aim=smoothest"], 53.25), (["--room", -3], 47.9)):
        expect_near(summary(ring(), *options)["length"] / math.tau, radius, 0.1)
    for options, speed in ((["--grip", 3], math.sqrt(3 * 44.75)), (["--top-speed", 9], 9),
                           (["--drive", 1, "--drag", 0.01], 10), (["--power", 5.12, "--drag", 0.01], 8)):
        expect_near(summary(ring(), *options)["most_speed"], speed, 0.05)
    expect(len(rows(ring(), "--spacing", 10)), 29)
    expect(summary(ring(150, 40), "--easing", 10)["time"] > summary(ring(150, 40))["time"], True)
    expect_near(summary("".join(f"{x},0,5,5\n" for x in range(0, 301, 50)), "--open")["time"], 10, 0.01)


def a_few_typed_points_are_rounded():
    octagon = "".join(f"{100 * math.cos(math.tau * i / 8):.3f},{100 * math.sin(math.tau * i / 8):.3f},5,5\n"
                      for i in range(8))
    expect_near(summary(octagon)["track_length"], math.tau * 100, 1)
    expect_near(summary(octagon, "--shape", "exact")["track_length"], 1600 * math.sin(math.tau / 16), 0.01)
    expect(output(ring()), output(ring(), "--shape", "exact"))
    expect_refusal(lamina({"t.csv": octagon}, "raceline", "t.csv", "--shape", "round"), 2, "auto, rounded or exact")


def the_summary_names_the_corners():
    found = summary(ring(150, 40))
    expect([corner["side"] for corner in found["corners"]], ["left", "left"])
    expect_near(found["least_margin"], 0.75, 0.01)
    for corner in found["corners"]:
        expect_near(abs(corner["position"][0]), 147, 6)
        expect_near(corner["apex_speed"], found["least_speed"], 0.1)


def files_read_alike_however_they_were_saved():
    expected = output(ring())
    for text in as_saved(ring()):
        expect(output(text), expected)
    expect(lamina({}, "raceline", "-", given=ring()).stdout, expected)


def faults_and_bad_usage_are_told():
    good = {"t.csv": ring()}
    expect_refusal(lamina({}, "raceline", "none.csv"), 1, "none.csv")
    expect_refusal(lamina({"t.csv": ring().replace(",4,", ",-4,", 1)}, "raceline", "t.csv"), 1, "t.csv:2")
    expect_refusal(lamina(good, "raceline", "t.csv", "--spacing", "1e-8"), 1, "wider spacing")
    expect_refusal(lamina(good, "raceline"), 2, "name one track")
    expect_refusal(lamina(good, "raceline", "t.csv", "--aim", "quikest"), 2, "did you mean")
    for option, value in ("--grip", 0), ("--margin", -1), ("--room", "nan"), ("--drive", "6x"), ("--power", "1e99"):
        expect_refusal(lamina(good, "raceline", "t.csv", option, value), 2, option + " takes")


def the_picture_is_red_in_the_bends_and_blue_between():
    result = lamina({"t.csv": ring(200, 25)}, "raceline", "t.csv", "--png", "out.png")
    if not DRAWS:
        expect_refusal(result, 1, "SDL add-on")
        return
    expect(result.stdout, output(ring(200, 25)))
    track = read_png(result.picture)[60:-60]

    def shows(columns, channel):
        return any(pixel[channel] > 2 * max(pixel[:channel] + pixel[channel + 1:3]) and pixel[channel] > 180
                   for row in track for pixel in map(tuple, row[columns]))

    ends, middle = slice(0, 120), slice(500, 1000)
    expect([shows(ends, 0), shows(ends, 2), shows(middle, 0), shows(middle, 2)], [True, False, False, True])
    expect_refusal(lamina({"t.csv": ring()}, "raceline", "t.csv", "--png", "no/out.png"), 1, "no/out.png")


sys.exit(tap.run(tap.named(
    a_ring_is_driven_at_its_inner_margin_from_the_first_row,
    a_surveyors_coordinates_come_back,
    options_reach_the_line,
    a_few_typed_points_are_rounded,
    the_summary_names_the_corners,
    files_read_alike_however_they_were_saved,
    faults_and_bad_usage_are_told,
    the_picture_is_red_in_the_bends_and_blue_between,
)))
