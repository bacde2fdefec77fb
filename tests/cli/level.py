"""`lamina level`, and `lamina check` on levels, from outside. The arguments are the program and the
project's root."""
import base64
import gzip
import json
import struct
import sys
from functools import partial
from pathlib import Path

import tap
from tap import expect, expect_in, expect_refusal

lamina = partial(tap.among, Path(sys.argv[1]).resolve())
ROOT = Path(sys.argv[2]).resolve()

CELLS = base64.b64encode(gzip.compress(struct.pack("<4I", 0, 3, 0x80000004, 0x10000001))).decode()
TILESET = '<tileset name="set" tilewidth="8" tileheight="8" tilecount="4"/>'
MAP = f"""<map width="2" height="2" tilewidth="8" tileheight="8" infinite="1">
<tileset firstgid="1" source="../set.tsx"/>
<group name="all" offsetx="4"><layer name="a &quot;b&quot;\\&#10;"><data encoding="base64" compression="gzip">
<chunk x="-2" y="0" width="2" height="2">{CELLS}</chunk></data></layer>
<objectgroup name="foes"><object id="1" name="Bob" type="guard" gid="2" x="0" y="8"><properties>
<property name="speed" type="float" value="1.5"/></properties></object></objectgroup></group>
<layer name="bare"><data encoding="csv"/></layer></map>"""
FILES = {"maps/m.tmx": MAP, "set.tsx": TILESET}


def json_gives_the_tile_layers_and_the_objects():
    read = json.loads(lamina(FILES, "level", "maps/m.tmx", "--json").stdout)
    expect([(layer["name"], layer["filled"], layer["gid_sum"]) for layer in read["layers"]],
           [('a "b"\\\n', 3, 8), ("bare", 0, 0)])
    expect([read[key] for key in ("column", "row", "width", "height")], [-2, 0, 2, 2])
    bob, = read["objects"]
    expect((bob["class"], bob["points"][0], bob["properties"]), ("guard", [4, 0], {"speed": 1.5}))


def the_summary_is_a_line_for_each_part():
    lines = lamina(FILES, "level", "maps/m.tmx").stdout.splitlines()
    expect(len(lines), 7)
    expect(lines[5], "      1: tile 'Bob' of class guard at (4, 0) to (12, 8); speed = 1.5")


def a_text_level_gives_its_size_and_symbols():
    expect(json.loads(lamina({}, "level", "-", "--json", given="-M\r\nXXX\r\n\r\n").stdout),
           {"format": "text", "width": 3, "height": 2, "symbols": {"-": 2, "X": 3, "M": 1}})


def faults_are_told_with_their_places():
    expect_refusal(lamina({"maps/m.tmx": MAP}, "level", "maps/m.tmx", "--json"), 1,
                   "maps/m.tmx:2:31: tileset '../set.tsx': cannot read 'set.tsx': there is no such file")
    expect_refusal(lamina({"a.txt": "--\nXz\n"}, "level", "a.txt"), 1, "a.txt:2:2: unknown symbol 'z'")
    expect_refusal(lamina(FILES, "level", "set.tsx"), 1, "this file holds a tileset")
    expect_refusal(lamina({}, "level", "gone.tmx"), 1, "gone.tmx:1:1: cannot read")
    expect_refusal(lamina({}, "level"), 2, "name one level")


def check_knows_each_kind_of_file():
    files = {"a.txt": "-z", "b.tsx": "<tileset/>", "c.tx": "<template/>", "d.json": '{"tilewidth": 8}',
             "e.tmj": "{", "f.json": '{"name": "rock"}'}
    result = lamina(files, "check", *files)
    expect(result.returncode, 1)
    for part in ("a.txt:1:2: unknown symbol", "b.tsx:1:1: this tileset lacks", "c.tx:1:1: this template lacks",
                 "d.json:1:1: this tileset lacks its 'tileheight'", "e.tmj:1:1: the file ends"):
        expect_in(part, result.stdout)
    expect("f.json" in result.stdout, False)


def check_passes_the_projects_own_levels():
    paths = [path for folder in ("demos", "docs") for path in (ROOT / folder).rglob("*")
             if path.suffix in (".tmx", ".tsx", ".tx")]
    expect(lamina({}, "check", *paths).stdout, f"Nothing wrong in {len(paths)} files.\n")


sys.exit(tap.run(tap.named(
    json_gives_the_tile_layers_and_the_objects, the_summary_is_a_line_for_each_part,
    a_text_level_gives_its_size_and_symbols, faults_are_told_with_their_places,
    check_knows_each_kind_of_file, check_passes_the_projects_own_levels)))
