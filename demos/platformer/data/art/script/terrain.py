"""Each theme's tiles.

A kind of tile that joins up has five frames, and the view takes each quarter of a cell from the
one that fits the neighbours on that side: alone, in a row, in a column, at an inner corner, and
enclosed. More such fives are variations.
"""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from palette import AMBER, BARK, CREAM, DOWN, GOLD, INK, LEAF, MIST, PLUM, RED, SLATE, TEAL
from palette import THISTLE, WOOD, Ramp, mix, ramp
from picture import TILE, Picture
from shapes import Shape, above, box, curve, leaf, limb, line, moved, oval, rim, rounded
from sheet import Clip, Sheet, still


class Theme(NamedTuple):
    turf: Ramp
    soil: Ramp
    rock: Ramp
    bark: Ramp
    petals: tuple[Ramp, Ramp]
    fungal: bool = False


THEMES = {
    "meadow": Theme(LEAF, ramp("4a2c32 6b4139 8a5a40 b07a4e"), SLATE, BARK, (DOWN, GOLD)),
    "hollow": Theme(
        TEAL,
        ramp("241c38 362b50 4a3c68 6a5a8c"),
        ramp("2a3050 465a80 6a86aa a0c0d6"),
        BARK.toward(PLUM.base, 0.3),
        (MIST, THISTLE),
        fungal=True,
    ),
    "bramble": Theme(
        ramp("6b2f38 b0542f e08a38 f8c860"),
        ramp("2c1a30 452840 5e384c 85505a"),
        ramp("3c2c50 66507c 9478a0 cbacc0"),
        BARK.toward(RED.line, 0.25),
        (THISTLE, CREAM),
    ),
}
CELL = box(0, 0, TILE, TILE)
MARGIN = 8  # of a neighbour that is drawn, so that edges and shadows fall outside the cell


def _joined(draw: Callable[[Shape, Random], Picture], variations: int = 1) -> Clip:
    row = box(-MARGIN, 0, TILE + 2 * MARGIN, TILE)
    column = box(0, -MARGIN, TILE, TILE + 2 * MARGIN)
    whole = box(-MARGIN, -MARGIN, TILE + 2 * MARGIN, TILE + 2 * MARGIN)
    masses = (rounded(0, 0, TILE, TILE), row, column, row | column, whole)
    return still(*(draw(mass, Random(seed)) for seed in range(variations) for mass in masses))


def _edge(mass: Shape) -> Shape:
    return rim(rim(mass)) & mass


def ground(theme: Theme, mass: Shape, random: Random) -> Picture:
    picture = Picture(TILE, TILE)
    soil, turf = theme.soil, theme.turf
    picture.paint(mass, soil.shade)
    for _ in range(5):
        speck = box(random.randrange(18), random.randrange(TILE), random.choice((1, 2)), 1)
        picture.paint(speck & mass, random.choice((soil.base, mix(soil.shade, soil.line, 0.6))))
    for _ in range(random.choice((0, 1, 1, 2))):
        stone = oval(random.uniform(5, 15), random.uniform(5, 15), random.uniform(2, 4), 2.2)
        picture.paint(moved(stone, 0, 1), mix(soil.shade, soil.line, 0.6))
        picture.paint(stone, soil.base)
        picture.paint(stone - moved(stone, 1, 1), mix(soil.base, soil.light, 0.5))

    def within(right: int, down: int, depths: tuple[int, ...]) -> Shape:
        """What lies near the edge that faces away from a direction, to a depth that wavers."""

        def depth(x: int, y: int) -> int:
            return depths[(y if right else x) % len(depths)]

        return {
            (x, y)
            for x, y in mass & CELL
            if (x - right * depth(x, y), y - down * depth(x, y)) not in mass
        }

    lumps = (3, 4, 4, 5, 5, 5, 4, 4, 3, 2)
    picture.paint(within(1, 0, lumps) | within(-1, 0, lumps), soil.base)
    picture.paint(within(1, 0, (2, 2, 3, 3, 2)), soil.light)
    picture.paint(within(0, -1, lumps), soil.line)
    tufts = (5, 6, 7, 7, 6, 5, 4, 5, 6, 5)
    top = above(CELL, TILE / 2)
    for extra, tone in ((1, soil.line), (0, turf.shade), (-2, turf.base)):
        picture.paint(within(0, 1, tuple(depth + extra for depth in tufts)) & top, tone)
    picture.paint(within(0, 1, (2, 2, 3, 2, 2)), turf.light)
    picture.paint(_edge(mass), INK)
    picture.paint(within(0, 1, (1,)), turf.line)
    return picture


def stump(theme: Theme, mass: Shape, _: Random) -> Picture:
    picture = Picture(TILE, TILE)
    bark = theme.bark
    picture.paint(mass, bark.base)
    for x, top, length in ((2, 3, 11), (6, 10, 14), (10, 0, 9), (13, 8, 15), (17, 14, 12)):
        furrow = {(x + (step > length // 2), (top + step) % TILE) for step in range(length)}
        picture.paint(moved(furrow, 1, 0) & mass, bark.light)
        picture.paint(furrow & mass, bark.line)
    picture.paint(mass - moved(mass, 3, 0), bark.light)
    picture.paint(mass - moved(mass, -5, 0), bark.shade)
    picture.paint(mass - moved(mass, 0, 7), bark.line)
    picture.paint(mass - moved(mass, 0, 6), WOOD.base)
    picture.paint(mass - moved(mass, 0, 5), WOOD.light)
    hole = (mass - moved(mass, 0, 4)) & moved(mass, 0, 2) & moved(mass, 5, 0) & moved(mass, -5, 0)
    picture.paint(hole, INK)
    picture.paint(_edge(mass), INK)
    return picture


def trellis(theme: Theme, mass: Shape, random: Random) -> Picture:
    """The backdrop tile. It can be seen through, as it can be walked through."""
    picture = Picture(TILE, TILE)
    cane = theme.bark.toward(theme.turf.shade, 0.3)
    picture.paint(mass, (*theme.soil.line[:3], 80))
    for x, y in mass & CELL:
        if min((x + y + 10) % TILE, (x - y + 10) % TILE) < 2:
            picture.paint({(x, y)}, (*cane.shade[:3], 150))
    picture.paint(mass - (moved(mass, 3, 0) & moved(mass, -3, 0) & moved(mass, 0, 3)), cane.shade)
    picture.paint(mass - (moved(mass, 1, 0) & moved(mass, 0, 1)), cane.light)
    if random.random() < 0.3:
        ivy = theme.turf.toward(theme.soil.line, 0.55)  # dull, or it would pass for a prize
        root = (random.uniform(7, 13), random.uniform(7, 12))
        for degrees in random.sample(range(0, 360, 72), 3):
            picture.solid(leaf(root, degrees, 6.5, 2), ivy, 1, lined=False)
    return picture


def bough(theme: Theme, mass: Shape, random: Random) -> Picture:
    """The platform. It is thin, to show that it can be jumped through."""
    picture = Picture(TILE, TILE)
    left, width = (-MARGIN, TILE + 2 * MARGIN) if (-1, 5) in mass else (1, TILE - 2)
    x, length = random.randrange(6, 14), random.randrange(9, 14)
    if random.random() < 0.6:
        picture.paint(line((x, 7), (x, length)), theme.turf.shade)
        picture.solid(oval(x + 2, length + 1, 3.2, 1.9, 40), theme.turf, 1)
    picture.solid(rounded(left, 1, width, 7), WOOD, 2, lined=False)
    picture.paint(box(x - 3, 5, 5, 1), WOOD.shade)
    picture.paint(rounded(left, 1, width, 3) | box(4, 3, 3, 2) | box(x, 3, 4, 1), theme.turf.base)
    picture.paint(box(left + 1, 1, width - 2, 1), theme.turf.light)
    return picture.outlined()


def masonry(theme: Theme, mass: Shape, random: Random) -> Picture:
    """Two courses of stones, dark within the wall and bright at its faces."""
    picture = Picture(TILE, TILE)
    rock = theme.rock
    inner = rock.toward(rock.line, 0.35)
    picture.paint(mass, rock.line)
    split = random.choice((20, 20, 8, 12))
    for left, top, width in ((0, 0, split), (split, 0, 20 - split), (-10, 10, 20), (10, 10, 20)):
        shade = random.uniform(0, 0.3) if top == 0 else 0.1
        tone = inner._replace(light=mix(inner.base, inner.light, 0.5)).toward(rock.line, shade)
        picture.solid(rounded(left, top, width - 1, 9) if width else set(), tone, 1, lined=False)
    x, y = random.randrange(2, 14), random.choice((3, 13))
    picture.paint(line((x, y), (x + 2, y + 2), (x + random.randrange(5), y + 3)), inner.shade)
    face = mass - (moved(mass, 4, 0) & moved(mass, -4, 0) & moved(mass, 0, 6) & moved(mass, 0, -4))
    for pixel in face & CELL:
        picture.pixels[pixel] = mix(picture.pixels[pixel], rock.base, 0.65)
    picture.paint(mass - (moved(mass, 2, 0) & moved(mass, 0, 3)), rock.light)
    picture.paint(mass - (moved(mass, -2, 0) & moved(mass, 0, -2)), rock.shade)
    if random.random() < 0.4 and (x, -1) not in mass:
        picture.solid(oval(x + 2, 1, 4, 3.4) & mass, theme.turf, 1, lined=False)
    picture.paint(_edge(mass), INK)
    return picture


def growth(theme: Theme, index: int) -> Picture:
    """Stands on the ground. It has no outline, so as not to be taken for a foe or a prize."""
    picture = Picture(TILE, TILE)
    random = Random(index)
    for _ in range(random.randrange(3, 8)):
        x = random.randrange(2, 18)
        blade = line((x, 19), (x + random.choice((-1, 0, 1)), 19 - random.randrange(1, 5)))
        picture.paint(blade, random.choice(theme.turf[1:]))
    petals = theme.petals[index % 2]
    x, y = random.randrange(6, 14), random.randrange(8, 14)
    if index < 3 and theme.fungal:
        for stem, top, radius in ((x, y + 3, 3.6), (x + 4, 17, 2.2)):
            picture.paint(line((stem, 19), (stem, top)), MIST.shade)
            picture.solid(above(oval(stem + 0.5, top, radius), top), petals, 1, lined=False)
    elif index < 3:
        picture.paint(line((x + 1, 19), (x, y)) | leaf((x + 1, 18), -45, 5, 1), theme.turf.shade)
        legend = {"p": petals.base, "l": petals.light, "c": AMBER.base}
        picture.stamp(x - 2, y - 2, ".l.l. lpppp .pcp. ppppp .p.p.", legend)
    elif index < 5:
        for degrees in (-150, -118, -90, -58, -28):
            picture.solid(leaf((10, 20), degrees, 10 - index % 2 * 2, 1.3), theme.turf, 1)
    return picture


def roots(theme: Theme, index: int) -> Picture:
    """Hang under the ground."""
    picture = Picture(TILE, TILE)
    random = Random(index)
    for _ in range(index % 3 + 1):
        x, length = random.randrange(4, 16), random.randrange(4, 15)
        strand = curve((x, 0), (x + random.uniform(-4, 4), length / 2), (x, length))
        picture.paint(limb(strand, 1.2, 0.6), theme.soil.base)
    return picture


def sheets() -> dict[str, Sheet]:
    return {
        name: {
            "ground": _joined(partial(ground, theme), 6),
            "pipe": _joined(partial(stump, theme)),
            "backdrop": _joined(partial(trellis, theme), 6),
            "platform": _joined(partial(bough, theme), 5),
            "stone": _joined(partial(masonry, theme), 7),
            "growth": still(*(growth(theme, index) for index in range(14))),
            "roots": still(*(roots(theme, index) for index in range(5))),
        }
        for name, theme in THEMES.items()
    }
