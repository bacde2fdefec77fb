"""`lamina terrain`, from outside. The arguments are the program, whether it draws, and whether it reads Tiled."""
import json
import sys
from functools import partial
from pathlib import Path

import tap
from samples import as_saved, map_text, read_png
from tap import expect, expect_in, expect_refusal

lamina = partial(tap.among, Path(sys.argv[1]).resolve())
DRAWS = sys.argv[2] == "draws"

# Two banks, with a ford of two cells and one of one.
RIVER = map_text([".........." + ("." if row in (1, 2, 10) else "W") + ".........." for row in range(12)])


def study(*options, text=RIVER):
    result = lamina({"m.map": text}, "terrain", "m.map", "--json", *options)
    expect((result.returncode, result.stderr), (0, ""))
    return json.loads(result.stdout)


def the_fords_are_the_chokes_and_each_has_its_way():
    found = study("--from", "2,1", "--to", "18,1")
    expect([region["island"] for region in found["regions"]], [0, 0])
    expect(sum(region["area"] for region in found["regions"]), 243)
    expect([[found["chokes"][i]["width"] for i in way["chokes"]] for way in found["ways"]], [[2], [1]])
    expect(found["ways"][0]["length"], 16)
    expect([sorted(wall["cells"]) for wall in found["walls"]], [[[9, 1], [9, 2]]])


def only_what_stops_sight_hides_an_ambush():
    ends = "--from", "2,1", "--to", "18,1"
    expect(study(*ends)["ambushes"], [])
    hedge = map_text(["." * 21] * 4 + ["." * 4 + "T" * 13 + "." * 4] + ["." * 21] * 7)
    expect(all(spot["position"][1] > 4 for spot in study(*ends, text=hedge)["ambushes"] or [None]), True)


def tiled(orientation="orthogonal"):
    """The river: water from bank to bank, under a layer with the fords and a hidden one that is all rock."""
    def layer(tile, extra=""):
        cells = ",".join(str(tile(column, row)) for row in range(12) for column in range(21))
        return f'<layer name="l" width="21" height="12" {extra}><data encoding="csv">{cells}</data></layer>'
    classes = "".join(f'<tile id="{i}" type="{name}"/>' for i, name in enumerate(["water", "ford", "rock"]))
    return {"m.tmx": f'<map orientation="{orientation}" width="21" height="12" tilewidth="8" tileheight="8" '
                     'staggeraxis="x" staggerindex="odd">'
                     f'<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="4">{classes}</tileset>'
                     + layer(lambda column, row: int(column == 10))
                     + layer(lambda column, row: 2 if row in (1, 2, 10) else 4)
                     + layer(lambda column, row: 3, 'visible="0"') + "</map>"}


def a_tiled_map_is_read_by_its_topmost_classes():
    def run(*options, files=tiled()):
        return lamina(files, "terrain", "m.tmx", "--json", *options)
    expect(json.loads(run().stdout), study())
    expect(sum(region["area"] for region in json.loads(run("--walls", "lava,ford").stdout)["regions"]), 9 * 21)
    expect_in("no tile has any of the classes lava", run("--walls", "lava").stderr)
    expect_refusal(run(files=tiled("staggered")), 1, "only square cells")


def a_map_with_no_ground_has_nothing():
    expect(study(text=map_text(["@@"]))["regions"], [])


def files_read_alike_however_they_were_saved():
    plain = study()
    for text in as_saved(RIVER):
        expect(study(text=text), plain)


def faults_and_bad_usage_are_told():
    files = {"m.map": RIVER, "bad.map": map_text([".?."])}
    expect_refusal(lamina(files, "terrain", "bad.map", "--json"), 1, "bad.map:5:2")
    expect_refusal(lamina(files, "terrain", "m.map", "--json", "--from", "10,0", "--to", "0,0"), 1, "in a wall")
    expect_refusal(lamina(files, "terrain", "m.map", "--from", "1,1"), 2, "both --from and --to")
    expect_refusal(lamina(files, "terrain", "m.map", "--grain", "0"), 2, "--grain")
    expect_refusal(lamina(files, "terrain"), 2, "name one map")


def the_picture_tells_the_regions_apart():
    result = lamina({"m.map": RIVER}, "terrain", "m.map", "--png", "out.png")
    if not DRAWS:
        expect_refusal(result, 1, "SDL")
        return
    expect_in("2 regions on 1 island, 2 chokes", result.stdout)
    rows = read_png(result.picture)
    west, water, east = (rows[56 + 6 * 16 + 8][16 + 16 * column + 8] for column in (3, 10, 17))
    expect(len({west, water, east}), 3)
    expect(rows[56 + 8][16 + 8], west)


sys.exit(tap.run(tap.named(
    the_fords_are_the_chokes_and_each_has_its_way,
    only_what_stops_sight_hides_an_ambush,
    a_map_with_no_ground_has_nothing,
    files_read_alike_however_they_were_saved,
    faults_and_bad_usage_are_told,
    the_picture_tells_the_regions_apart,
    *([a_tiled_map_is_read_by_its_topmost_classes] if sys.argv[3] == "tiled" else []),
)))
