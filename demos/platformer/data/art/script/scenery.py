"""What all themes share: blocks, landmarks, props, particles and the score's icons."""

from crawlers import thorns
from palette import AMBER, BARK, CREAM, DOWN, GOLD, INK, LEAF, MIST, MOSS, PLUM, RED, SLATE
from palette import WHITE, WOOD, Ramp, mix
from picture import TILE, Picture
from shapes import above, box, curve, leaf, limb, line, moved, oval, polygon, rim, rounded, toward
from sheet import Sheet, clip, still


def coin(step: int) -> Picture:
    picture = Picture(TILE, TILE)
    across = (5.2, 5.2, 4.2, 2.4, 1.2, 2.4, 4.2)[step]
    picture.solid(oval(10, 10, across, 6), GOLD, 1)
    if across > 3:
        picture.paint(oval(10, 10, across * 0.34, 3.4, 25), GOLD.shade)
        picture.paint(line((9, 12), (10, 8)), GOLD.light)
    if step == 1:
        picture.mark(6, 5, ".o. ooo .o.")
    return picture.outlined(GOLD.line)


def block(ramp: Ramp, glint: int | None) -> Picture:
    """A lump of amber with a seed inside; spent, if it has no glint."""
    picture = Picture(TILE, TILE)
    gem = polygon((4, 1), (16, 1), (19, 4), (19, 16), (16, 19), (4, 19), (1, 16), (1, 4))
    picture.solid(gem, ramp)
    inner = rounded(4, 4, 12, 12)
    picture.paint(inner, ramp.shade)
    picture.paint(inner & moved(inner, 1, 1), mix(ramp.base, ramp.shade, 0.4))
    if glint is None:
        picture.paint(oval(10, 10.5, 3, 4), ramp.line)
    else:
        sprout = ".ll...lg. lggl.lggg .gggggg.. ....g.... ...ccc... ..ccccs.. ..cccss.. ...sss..."
        picture.stamp(6, 7, sprout, dict.fromkeys("lgcs", ramp.line))
        picture.stamp(6, 6, sprout, {"l": LEAF.light, "g": LEAF.base, "c": WHITE, "s": CREAM.base})
        picture.paint({(x, y) for x, y in gem if 0 <= x + y - glint * 8 < 3}, WHITE)
    return picture.outlined()


def wattle() -> Picture:
    """The brick: woven twigs."""
    picture = Picture(TILE, TILE)
    picture.paint(box(0, 0, TILE, TILE), BARK.line)
    for x in (3, 14):
        picture.solid(box(x, 1, 3, 18), BARK, 1)
    for row, y in enumerate((1, 6, 10, 15)):
        stake = box((2, 13)[row % 2], 0, 5, TILE)
        picture.solid(rounded(1, y, 18, 4 - row % 3 % 2) - stake, WOOD, 1, lined=False)
    return picture


def pod() -> Picture:
    """The cannon: a husk that spits conkers to either side."""
    picture = Picture(TILE, TILE)
    picture.solid(box(4, 14, 12, 6), MOSS, 1)
    picture.solid(oval(10, 9, 9, 8), PLUM, 3)
    for x in (7, 12):
        picture.paint(line(*curve((x, 2), (x + (x - 9.5) * 0.6, 9), (x, 15))), PLUM.line)
    for x in (2.5, 17.5):
        picture.solid(oval(x, 9, 2.4, 6.4), AMBER, 1)
        picture.paint(oval(x, 9, 1.2, 4.4), INK)
    return picture.outlined()


def stalk() -> Picture:
    picture = Picture(TILE, TILE)
    picture.paint(box(1, 0, 18, TILE), INK)
    for x in (2, 12, 7):
        picture.solid(box(x, -2, 6, TILE + 4), MOSS)
    picture.solid(rounded(1, 8, 18, 4), WOOD, 1)
    return picture.outlined()


def sign() -> Picture:
    picture = Picture(24, 24)
    picture.solid(box(10, 3, 4, 22), BARK, 1)
    picture.solid(rounded(2, 5, 20, 11), WOOD, 1)
    picture.stamp(5, 8, "###.#####.#### . ####.##.####.. . ##.####.......", {"#": WOOD.line})
    picture.solid(leaf((13, 4), -30, 7, 1.5), LEAF, 1)
    return picture.outlined()


def bellflower(lit: bool, sway: int) -> Picture:
    """The checkpoint."""
    picture = Picture(36, 48)
    top = 4 if lit else 12
    x, y = 24 + sway, top + 9
    stem = curve((16, 48), (9, top + 6), (17, top)) + curve((17, top), (x, top - 2), (x, y - 4))
    picture.solid(limb(stem, 1.6, 0.9), LEAF, 1)
    for degrees in (-135, -40):
        picture.solid(leaf((16, 47), degrees, 14, 2.4), LEAF, 1)
    if lit:
        picture.paint(oval(x, y + 7, 2.6), WHITE)
    for turn in (-1, 1, 0):
        petal = leaf((x, y - 5), 90 + turn * (28 if lit else 9), 13, 3)
        picture.solid(petal, GOLD if lit else MIST.toward(SLATE.shade, 0.5), 1)
    return picture.outlined()


def great_clock(sway: int) -> Picture:
    """The finish: a seed head, taller than all else."""
    picture = Picture(64, 112)
    head = (32 + sway, 28)
    picture.solid(limb(curve((32, 112), (27 - sway, 70), head), 2.6, 1.6), LEAF, 1)
    for degrees, length in ((-150, 28), (-32, 30), (-118, 32), (-62, 34)):
        picture.solid(leaf((32, 111), degrees, length, 3.6), LEAF)
    picture.solid(polygon((32, 62), (54, 65 + sway), (47, 69), (54, 74 + sway), (31, 75)), RED, 1)
    picture.solid(oval(*head, 20), DOWN.toward(MIST.shade, 0.4), 4)
    for degrees in range(0, 360, 24):
        picture.paint(line(head, toward(head, degrees, 18)), WHITE)
        picture.solid(oval(*toward(head, degrees + sway, 20.5), 4.2), DOWN, 1, lined=False)
        picture.paint(oval(*toward(head, degrees + 12, 12.5), 1.7), WHITE)
    picture.solid(oval(*head, 5), GOLD)
    return picture.outlined()


def bars() -> Picture:
    """Thorns that shut the finish. They repeat upward."""
    picture = Picture(28, 3 * TILE)
    for top in range(-TILE, 4 * TILE, TILE):
        for side in (-1, 1):
            thorns(picture, (14 + side * 4, top + 10 + side * 4), -90 + side * 70, 8, PLUM)
            vine = curve((14 - side, top), (14 + side * 10, top + 10), (14 - side, top + TILE))
            picture.solid(limb(vine, 2.2), PLUM, 1)
    return picture.outlined().cut(0, TILE, 28, TILE)


def crate() -> Picture:
    picture = Picture(TILE, TILE)
    pale = WOOD.toward(CREAM.base, 0.35)
    picture.paint(box(1, 1, 18, 18), WOOD.shade)
    for x in (7, 12):
        picture.paint(box(x, 1, 1, 18), WOOD.line)
    picture.solid(limb([(4, 16), (16, 4)], 1.7), pale, 1)
    picture.solid(box(1, 1, 18, 18) - box(4, 4, 12, 12), pale, 1)
    picture.paint({(x, y) for x in (2, 17) for y in (2, 17)}, SLATE.line)
    return picture.outlined()


def board(width: int) -> Picture:
    picture = Picture(width, 7)
    picture.solid(rounded(1, 1, width - 2, 5), WOOD, 1)
    for x in range(4, width - 8, 11):
        picture.paint(box(x, 3, 5, 1), WOOD.shade)
    return picture.outlined()


def pivot() -> Picture:
    picture = Picture(9, 9)
    picture.solid(oval(4.5, 4.5, 3.3), GOLD, 1)
    picture.paint({(4, 4)}, GOLD.line)
    return picture.outlined()


def post() -> Picture:
    picture = Picture(8, 22)
    picture.solid(rounded(1, 1, 6, 23), BARK, 1)
    picture.stamp(1, 4, "lllccs ccccss lllccs", {"l": CREAM.light, "c": CREAM.base, "s": CREAM.line})
    return picture.outlined()


def twig() -> Picture:
    picture = Picture(10, 10)
    picture.solid(rounded(1, 2, 8, 3) | rounded(3, 5, 5, 3), WOOD, 1)
    return picture.outlined()


def puff(step: int) -> Picture:
    picture = Picture(12, 12)
    radius = (3, 4.4, 4, 3, 1.6)[step]
    picture.solid(oval(6, 6, radius) - oval(4, 8, max(step * 1.2 - 1.4, 0.1)), DOWN, 1)
    return picture


def spark(step: int) -> Picture:
    picture = Picture(11, 11)
    reach = (2, 5, 3, 1)[step]
    cross = box(5 - reach, 5, 2 * reach + 1, 1) | box(5, 5 - reach, 1, 2 * reach + 1)
    picture.paint(cross | (box(4, 4, 3, 3) if reach > 2 else set()), WHITE)
    return picture


def fluff() -> Picture:
    picture = Picture(7, 7)
    picture.stamp(0, 0, ".o.o.o. o.ooo.o ..ooo.. ...d... ...d... ...b...", {"o": WHITE, "d": DOWN.shade, "b": WOOD.base})
    return picture


def shield() -> Picture:
    """Over a foe that guards, so it bears the red points."""
    picture = Picture(48, 20)
    band = above(oval(24, 34, 25, 24) - oval(24, 36, 25, 23), 19)
    for degrees in range(-130, -49, 20):
        thorns(picture, toward((24, 34), degrees, 23), degrees, 10, GOLD)
    picture.solid(band, GOLD, 1, lined=False)
    return picture.outlined()


def face() -> Picture:
    picture = Picture(14, 16)
    picture.paint(line((7, 4), (7, 5)), LEAF.base)
    picture.solid(oval(7, 2.6, 4, 1.8), DOWN, 1)
    picture.solid(oval(7, 10, 5.6, 5), AMBER)
    picture.paint(oval(7, 10, 4.2, 3), CREAM.light)
    picture.mark(4, 8, ".#..#. .#..#.")
    return picture.outlined()


def tail() -> Picture:
    """Of a speech bubble."""
    picture = Picture(7, 5)
    point = polygon((0.5, 0), (6.5, 0), (3.5, 4))
    picture.paint(rim(point), INK)
    picture.paint(point, WHITE)
    return picture


def sheets() -> dict[str, Sheet]:
    sways = (0, 1, 0, -1)
    return {
        "scenery": {
            "coin": clip(90, map(coin, range(7))),
            "block": clip(70, (block(AMBER, glint) for glint in range(1, 17))),
            "spent": still(block(BARK.toward(SLATE.base, 0.25), None)),
            "brick": still(wattle()),
            "cannon": still(pod(), stalk()),
            "sign": still(sign()),
            "bud": still(bellflower(False, 0)),
            "bloom": clip(220, (bellflower(True, sway) for sway in sways)),
            "finish": clip(260, map(great_clock, sways)),
            "bars": still(bars()),
            "crate": still(crate()),
            "seesaw": still(board(80)),
            "plank": still(board(14)),
            "pivot": still(pivot()),
            "post": still(post()),
            "debris": still(twig()),
            "puff": still(*map(puff, range(5))),
            "spark": still(*map(spark, range(4))),
            "fluff": still(fluff()),
            "shield": still(shield()),
            "face": still(face()),
            "tail": still(tail()),
        }
    }
