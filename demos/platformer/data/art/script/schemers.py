"""The foes that lie in wait or give chase: a thistle, a toad, a squirrel, a moth and a cricket."""

from crawlers import GLARE, STEPS, swing, thorns
from items import acorn
from palette import AMBER, CREAM, DOWN, FIRE, GOLD, INK, LEAF, MOSS, PLUM, RED, TEAL, THISTLE
from picture import Picture
from shapes import above, curve, leaf, limb, line, oval, spike, toward
from sheet import Sheet, clip


def thistle(sway: int, gape: int) -> Picture:
    picture = Picture(32, 36)
    x, y = 16 + sway, 26
    picture.solid(limb(curve((16, 36), (16 - sway, 32), (x, y)), 1.4), LEAF, 1)
    for degrees in (-168, -12):
        picture.solid(leaf((16, 34.5), degrees + sway * 6, 9, 1.6), LEAF, 1)
    for degrees in (-170, -10, 160, 20):
        thorns(picture, toward((x, y), degrees, 4.5), degrees, 5, MOSS)
    picture.solid(oval(x, y - 5, 5 + gape * 0.5, 3), THISTLE, 1)
    for index in range(-2, 3):
        thorns(picture, (x + index * 2.2, y - 6), -90 + index * (14 + gape * 5), 6.5, THISTLE)
    picture.solid(oval(x, y + 0.5, 6, 5.4), LEAF)
    picture.stamp(x - 4, y - 3, "##....## g##..##g .gg..gg.", {"#": INK, "g": GOLD.light})
    picture.mark(x - 3, y + 1, ("...... #o##o#", "#o##o# .####.", "#o##o# ###### .o##o.")[gape])
    return picture.outlined()


def toad(squash: float = 0, leap: int = 0, gape: bool = False) -> Picture:
    """`leap` stretches the legs: 1 to push off, -1 to land."""
    picture = Picture(32, 32)
    y = 25.5 + squash - abs(leap) * 2
    for side in (-1, 1):
        foot = (16 + side * 7 - leap * 3, 30)
        picture.solid(limb([(16 + side * 5, y + 2), foot], 2, 1.2) | oval(*foot, 2.4, 1), TEAL, 1)
    body = above(oval(16, y, 7.6 + squash * 0.5, 5.6 - squash), 31)
    brow = y - 5.5 + squash
    picture.solid(body | oval(13.5, brow, 3) | oval(20.5, brow, 3), TEAL)
    picture.paint(oval(17, y + 4, 5, 3) & body, CREAM.base)
    mouth = ".######### .##rrrr##. ..######.." if gape else "..#######. .#.......#"
    legend = {"#": INK, "g": GOLD.light, "r": RED.base, "w": TEAL.shade}
    picture.stamp(12, brow - 1.5, "#g......gg# g##....g##. gg#....gg#. w..........", legend)
    picture.stamp(12, y - 1, mouth, legend)
    return picture.outlined()


def leaf_pile(peek: int) -> Picture:
    picture = Picture(32, 32)
    picture.paint(above(oval(16, 31, 9, 8), 31), INK)
    for root, degrees, ramp in (
        ((14, 26), 150, AMBER),
        ((18, 27), 25, FIRE),
        ((16, 22), 158, GOLD),
        ((15, 22), 12, AMBER),
        ((10, 30), -4, GOLD),
    ):
        picture.solid(above(leaf(root, degrees, 10, 2.1), 31), ramp, 1)
    picture.stamp(13, 25, ("####### #######", "#g###g# #g###g#")[peek], {"#": INK, "g": GOLD.light})
    return picture.outlined()


def squirrel(step: int = 0, arm: float = 50, holds: bool = True, lean: int = 0) -> Picture:
    picture = Picture(32, 32)
    fur = AMBER.toward(RED.base, 0.25)
    y = 25.5 - step % 2
    tail = curve((12, y + 2), (4, y - 1), (8, y - 10 + swing(step)))
    picture.solid(limb(tail, 2, 4) | oval(5, y - 9 + swing(step), 2.6), fur)
    picture.paint(line(*curve((8, y - 3), (6, y - 7), (9, y - 11))), fur.light)
    picture.solid(oval(16, y, 4.6, 5), fur)
    picture.paint(oval(18, y + 1, 2.2, 3), CREAM.base)
    for side in (-1, 1):
        picture.solid(oval(16.5 + side * (2.5 + swing(step)), 30.2, 2, 1), fur, 1, lined=False)
    x, top = 18 + lean, y - 6
    ears = oval(x - 2.5, top - 4, 1.4, 2.2) | oval(x + 1, top - 4, 1.3, 2)
    picture.solid(ears | oval(x, top, 4.4, 3.8) | oval(x + 3, top + 1, 2.6, 2), fur, 1)
    picture.mark(x - 1, top - 2, "##..... oo##... oo#o..# ....... ....o.. ....o..")
    hand = toward((17, y - 1), arm, 5 if arm > 0 else 12)
    picture.solid(limb([(16, y - 1), hand], 1.1), fur, 1)
    if holds:
        acorn(picture, hand[0] + 1, hand[1] - 1, 0, 0.75)
    return picture.outlined()


def moth(beat: int, diving: bool = False) -> Picture:
    picture = Picture(32, 32)
    pitch = 30 if diving else -8
    degrees = -150 + beat * 7 if diving else (-105, -135, -185, -135)[beat]
    root = (16, 22)
    picture.solid(leaf(root, degrees + 28, 11, 3.2), PLUM, 1)
    picture.solid(oval(*toward((16, 24), pitch, -3), 6, 3.4, pitch), CREAM)
    for back in (-4, -7):
        x, y = toward((16, 24), pitch, back)
        picture.paint(line((x, y - 1), (x, y + 2)), CREAM.line)
    spot = toward(root, degrees, 7.5)
    picture.solid(oval(*spot, 6.5, 4.4, degrees) | spike(spot, degrees, -8, 3), THISTLE, 1)
    picture.paint(oval(*spot, 2.3), GOLD.base)
    picture.paint(oval(*spot, 1.1), INK)
    x, y = toward((16, 24), pitch, 4.5)
    picture.paint(line((x, y - 3), (x + 2, y - 7), (x + 5, y - 8)), GOLD.base)
    picture.solid(oval(x, y, 4, 3.8), CREAM, 1)
    picture.stamp(x - 1, y - 2, "#... o### ##p# .##.", {"#": INK, "o": DOWN.light, "p": PLUM.base})
    return picture.outlined()


def cricket(step: int = 0, leap: int = 0) -> Picture:
    picture = Picture(32, 32)
    y = 24.5 - step % 2 - abs(leap)
    for index, x in enumerate((17, 21)):
        picture.paint(line((x, y), (x + swing(step + 2 * index) * 2 + leap, 30)), PLUM.light)
    picture.solid(oval(13.5, y - 0.5, 7.5, 4.4, -12 - leap * 14), RED)
    picture.solid(leaf((18, y - 4), 176 - leap * 10, 12, 2.3), PLUM, 1)
    knee, foot = ((7, y + 3), (3, 30)) if leap > 0 else ((9, y - 5), (8 + swing(step) * 2, 30))
    picture.solid(limb([(14, y + 1), knee], 2.2, 1.1), FIRE, 1)
    picture.paint(line(knee, foot, (foot[0] + 2, 30)), FIRE.base)
    feeler = curve((22, y - 7), (22, y - 14), (15 + swing(step), y - 13), 4)
    picture.paint(line(*feeler), RED.light)
    picture.solid(oval(21.5, y - 3.5 - leap, 4.2, 4.6), RED, 1)
    picture.mark(21, y - 6 - leap, GLARE + " .... ..o#")
    return picture.outlined()


def sheets() -> dict[str, Sheet]:
    return {
        "plant": {
            "idle": clip(180, (thistle(swing(step), 0) for step in STEPS)),
            "bite": clip(90, (thistle(0, gape) for gape in (1, 2, 2, 0))),
        },
        "ambusher": {
            "idle": clip(300, [toad(), toad(0.6)]),
            "walk": clip(100, [toad(0.6), toad(0, 1), toad(0, -1), toad()]),
            "jump": clip(100, [toad(0, 1, True)]),
            "fall": clip(100, [toad(0, -1)]),
            "hide": clip(400, map(leaf_pile, (1, 1, 1, 0))),
            "spring": clip(70, [toad(2), toad(1, 0, True), toad(-0.5, 1, True)]),
        },
        "thrower": {
            "idle": clip(300, map(squirrel, (0, 1))),
            "walk": clip(100, map(squirrel, STEPS)),
            "jump": clip(100, [squirrel(1)]),
            "fall": clip(100, [squirrel(3)]),
            "throw": clip(
                100,
                [
                    squirrel(0, -120, lean=-1),
                    squirrel(1, -145, lean=-1),
                    squirrel(0, -25, False, 2),
                    squirrel(0, 30, False, 1),
                ],
            ),
        },
        "flyer": {
            "idle": clip(90, map(moth, STEPS)),
            "walk": clip(60, map(moth, STEPS)),
            "dive": clip(60, (moth(beat, True) for beat in (0, 1))),
        },
        "hunter": {
            "idle": clip(260, map(cricket, (0, 1))),
            "walk": clip(70, map(cricket, STEPS)),
            "jump": clip(100, [cricket(0, 1)]),
            "fall": clip(100, [cricket(0, -1)]),
        },
    }
