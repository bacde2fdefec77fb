"""Shots and prizes. Each stands on the bottom of its frame, as the characters do."""

from palette import BARK, CREAM, FIRE, GOLD, INK, LEAF, RED, THISTLE, WHITE, WOOD
from picture import Picture
from shapes import leaf, limb, line, oval, polygon, spike, toward
from sheet import Sheet, clip


def acorn(picture: Picture, x: float, y: float, turn: float, size: float) -> None:
    picture.solid(oval(x, y, 3.2 * size, 4 * size, turn), WOOD.toward(GOLD.base, 0.3), 1)
    cap = toward((x, y), turn - 90, 2 * size)
    stalk = line(cap, toward(cap, turn - 90, 3 * size))
    picture.solid(oval(*cap, 3.9 * size, 2 * size, turn) | stalk, BARK, 1, lined=False)


def nut(turn: int) -> Picture:
    picture = Picture(16, 16)
    acorn(picture, 8, 10, turn, 1)
    return picture.outlined()


def conker(step: int) -> Picture:
    picture = Picture(32, 20)
    for degrees in (160, 200):
        picture.solid(leaf((11, 12), degrees + (step * 2 - 1) * 9, 9, 2), LEAF, 1)
    ball = oval(16, 12, 7, 6.6)
    picture.solid(ball, BARK.toward(RED.shade, 0.4))
    picture.paint(oval(21, 12.5, 4.6, 4.8) & ball, CREAM.base)
    picture.mark(17, 9, "##... .###. .o#o. .ooo. ..... ..###")
    picture.mark(12, 7, ".oo o..")
    return picture.outlined()


def ember(step: int) -> Picture:
    picture = Picture(16, 20)
    flame = oval(8, 14.5, 4.4)
    for index, x in enumerate((5.5, 8, 10.5)):
        flame |= spike((x, 13), -90 + (index - 1) * 12, 5 + (step + index * 2) % 4 * 1.5, 2)
    picture.paint(flame, FIRE.shade)
    picture.paint(oval(8, 14.3, 3.2, 3.8), FIRE.base)
    picture.paint(oval(8, 15, 1.8 + step % 2 * 0.5), FIRE.light)
    return picture.outlined(FIRE.line)


def seed(turn: int) -> Picture:
    picture = Picture(16, 16)
    picture.solid(leaf(toward((8, 11), turn, -4), turn, 9, 2.6), GOLD, 1)
    picture.paint(oval(8, 11, 1.1), WHITE)
    return picture.outlined()


def berry(step: int) -> Picture:
    picture = Picture(20, 20)
    picture.solid(leaf((10, 6), -25 - step * 8, 8, 1.8) | leaf((10, 6), 205, 6, 1.5), LEAF, 1)
    for x, y in ((10, 16), (7, 13.5), (13, 13.5), (6, 9.5), (14, 9.5), (10, 8), (10, 12)):
        picture.solid(oval(x, y, 2.7), THISTLE, 1)
        picture.paint({(int(x - 1), int(y - 1))}, WHITE if step else THISTLE.light)
    return picture.outlined()


def heart(step: int) -> Picture:
    picture = Picture(20, 20)
    size = 3.6 + step * 0.4
    lobes = oval(10 - size + 0.4, 9.5, size) | oval(10 + size - 0.4, 9.5, size)
    picture.paint(limb([(10, 7), (10, 5)], 0.8), LEAF.shade)
    picture.solid(leaf((10, 5), -30, 6, 1.4), LEAF, 1, lined=False)
    picture.solid(lobes | polygon((11 - 2 * size, 11.5), (9 + 2 * size, 11.5), (10, 19)), RED)
    picture.mark(5, 8, ".o o.")
    return picture.outlined(INK)


def sheets() -> dict[str, Sheet]:
    return {
        "cannonball": {"idle": clip(70, map(conker, (0, 1)))},
        "nut": {"idle": clip(70, map(nut, range(0, 360, 90)))},
        "ember": {"idle": clip(70, map(ember, range(4)))},
        "seed": {"idle": clip(40, map(seed, range(0, 360, 45)))},
        "berry": {"idle": clip(240, map(berry, (0, 1)))},
        "heart": {"idle": clip(240, map(heart, (0, 1)))},
    }
