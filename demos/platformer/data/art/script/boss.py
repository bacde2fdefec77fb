"""The boss: a stag beetle with a furnace under his wing cases."""

from typing import NamedTuple

from crawlers import STEPS, swing
from palette import AMBER, FIRE, GOLD, INK, PLUM, WHITE, mix
from picture import Picture
from shapes import Point, above, curve, limb, line, oval, spike, toward
from sheet import Sheet, clip

EYES = {
    "glare": "###.... g####.. ggg###. ggg#ggg .gg#gg. ..ggg..",
    "dazed": ".ggggg. g####gg g#gg#gg g#g##gg g#ggggg .g###g.",
    "shut": "....... ##..... ..###.. ....### ..###.. ##.....",
}


class Pose(NamedTuple):
    step: int = 0
    sink: float = 0
    nod: float = 0  # degrees by which the head is lowered
    gape: float = 10  # degrees between the jaws
    eye: str = "glare"
    hot: bool = False
    wings: bool = False


def _jaw(picture: Picture, root: Point, degrees: float, side: int) -> None:
    bend = toward(root, degrees - 42 * side, 10)
    spine = curve(root, bend, toward(root, degrees, 14))
    shape = limb(spine, 2.9, 0.9)
    for index in (3, 5):
        shape |= spike(spine[index], degrees + 70 * side, 5, 1.6)
    picture.solid(shape, AMBER if side > 0 else AMBER.toward(INK, 0.2))


def stag(pose: Pose) -> Picture:
    picture = Picture(88, 64)
    y = 47 + pose.sink - pose.step % 2
    for far in (True, False):
        for index, x in enumerate((28, 39, 50)):
            stride = swing(pose.step + 2 * (index + far)) * 3
            knee = (x + far * 4 - 5 + stride / 2, min(y + 9, 58))
            leg = [(x + far * 4, y + 3), knee, (knee[0] + 1 + stride, 61.5)]
            picture.solid(limb(leg, 2.6, 1.5), PLUM.toward(INK, 0.45 * far), 1)
    picture.solid(oval(39, y + 2, 17, 7), FIRE)
    if pose.wings:
        for degrees in (-175, -150):
            picture.solid(oval(*toward((36, y - 14), degrees, 17), 14, 4, degrees), GOLD, 1)
    back = above(oval(38, y - 2, 19, 21), y + 4)
    picture.solid(back, PLUM, 5)
    cracks = line((24, y + 2), (27, y - 4), (25, y - 8)) | line((27, y - 4), (32, y - 6))
    cracks |= line((38, y + 3), (36, y - 3), (40, y - 9), (38, y - 14)) | line((40, y - 9), (44, y - 9))
    picture.paint({(x + 1, row) for x, row in cracks}, FIRE.base if pose.hot else FIRE.line)
    picture.paint(cracks, FIRE.light if pose.hot else FIRE.base)
    picture.paint(back - above(back, y + 2), GOLD.shade)
    picture.paint(line(*curve((25, y - 12), (28, y - 19), (35, y - 20))), mix(PLUM.light, WHITE, 0.7))
    picture.solid(oval(52, y - 5, 8, 12), PLUM, 3)
    x, top = toward((52, y - 3), pose.nod, 7)
    _jaw(picture, toward((x, top), pose.nod + 35, 5), pose.nod + pose.gape / 2, -1)
    picture.solid(oval(x, top, 8.5, 8), PLUM, 3)
    _jaw(picture, toward((x, top), pose.nod - 22, 7), pose.nod - pose.gape / 2, 1)
    picture.stamp(x - 4, top - 3, EYES[pose.eye], {"#": INK, "g": GOLD.light})
    picture.stamp(
        x - 7,
        top - 12,
        "l...l...l lg.lgg.gs lgggggggs lgrggrggs sssssssss",
        {"l": GOLD.light, "g": GOLD.base, "s": GOLD.shade, "r": FIRE.shade},
    )
    return picture.outlined()


def sheets() -> dict[str, Sheet]:
    roar = Pose(nod=-30, gape=55, hot=True)
    poses = {
        "idle": (260, [Pose(), Pose(sink=1, gape=18), Pose(sink=1, hot=True), Pose(gape=4)]),
        "walk": (120, [Pose(step) for step in STEPS]),
        "jump": (60, [Pose(step, -2, -15, wings=step == 1) for step in (1, 3)]),
        "fall": (100, [Pose(1, -2, 12, 35, wings=True)]),
        "roar": (130, [Pose(sink=2, nod=10), *[roar, roar._replace(nod=-36, gape=65)] * 2]),
        "charge": (55, [Pose(step, 2, 12, 30, hot=True) for step in STEPS]),
        "slam": (
            100,
            [roar._replace(sink=-2), Pose(0, 6, 16, 0, "shut", True), Pose(0, 4, 10), Pose(0, 1)],
        ),
        "throw": (110, [Pose(sink=2, nod=14), Pose(0, 2, 18, 0, hot=True), roar, Pose(nod=-10)]),
        "dazed": (170, [Pose(0, 6, 12 + swing(step) * 6, 25, "dazed") for step in STEPS]),
        "hurt": (90, [Pose(0, sink, -18, 50, "shut", True) for sink in (6, 3)]),
    }
    return {"boss": {tag: clip(time, map(stag, run)) for tag, (time, run) in poses.items()}}
