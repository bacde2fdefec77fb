"""Beetles, snails and burrs, on foot and winged. A smooth back may be stomped; red points not."""


from collections.abc import Callable
from functools import partial

from palette import AMBER, BLUE, CREAM, GOLD, INK, MIST, MOSS, PLUM, RED, TEAL, THISTLE, Ramp
from picture import Picture
from shapes import Point, above, box, leaf, limb, line, oval, rim, spike, toward
from sheet import Sheet, clip

STEPS = range(4)
GLARE = "##.. oo## oo#o .oo."


def swing(step: int) -> int:
    return (0, 1, 0, -1)[step % 4]


def thorns(picture: Picture, root: Point, degrees: float, length: float, stem: Ramp) -> None:
    """The red point that marks all that must not be stomped."""
    shape = spike(root, degrees, length, 1.9)
    picture.paint(shape, stem.base)
    tip = toward(root, degrees, length)
    picture.paint(shape & oval(*tip, length * 0.72), RED.base)
    picture.paint(shape & oval(*tip, length * 0.36), RED.light)


def beetle(step: int) -> Picture:
    picture = Picture(32, 32)
    y = 26 - step % 2
    for index, x in enumerate((10, 14, 18)):
        foot = x + swing(step + 2 * index) * 2
        picture.paint(line((x, y), (foot, 30), (foot + 1, 30)), PLUM.base)
    back = above(oval(14, y - 1, 7.6, 9), y + 2)
    picture.solid(back, BLUE, 3)
    picture.paint(back - above(back, y + 1), BLUE.line)
    picture.paint((oval(11, y - 4, 1.4) | oval(16, y - 6, 1.2) | oval(14.5, y - 1.5, 1.1)), BLUE.line)
    picture.mark(10, y - 8, ".oo o..")
    picture.paint(line((22, y - 5), (23, y - 8), (25 + swing(step), y - 9)), PLUM.light)
    picture.solid(oval(21, y - 1.5, 4, 3.8), PLUM, 1)
    picture.mark(20, y - 4, GLARE)
    return picture.outlined()


def _coil(picture: Picture, x: float, y: float, radius: float, turn: float) -> None:
    picture.solid(oval(x, y, radius), AMBER)
    whorl = [toward((x, y), turn + i * 20, 0.4 + i * (radius - 1) / 30) for i in range(30)]
    picture.paint(line(*whorl), AMBER.line)
    picture.mark(x - radius * 0.6, y - radius * 0.7, ".o o.")


def snail(step: int, skin: Ramp, spectacles: bool) -> Picture:
    picture = Picture(32, 32)
    reach = swing(step)
    x = 22 + reach
    body = limb([(8 - reach, 30), (x - 2, 28.5)], 1.1, 2.6) | limb([(x - 1, 28), (x, 23)], 2.8)
    picture.solid(above(body, 31), skin, 1)
    _coil(picture, 13.5, 22 - step % 2 * 0.6, 6.6, 200)
    for eye in (x - 2, x + 2):
        picture.paint(line((eye, 21), (eye, 19)), skin.shade)
        if spectacles:
            picture.paint(rim(box(eye - 1, 16, 3, 3)), GOLD.base)
        picture.mark(eye - 1, 16, "ooo oo# oo#")
    picture.mark(x, 24, "##")
    return picture.outlined()


def shell(turn: float) -> Picture:
    picture = Picture(32, 32)
    _coil(picture, 16, 23.8, 7.2, turn)
    return picture.outlined()


def burr(step: int) -> Picture:
    picture = Picture(32, 32)
    y = 23.5 - step % 2
    for side in (-1, 1):
        picture.paint(oval(16 + side * (3 + swing(step)), 30, 2, 1.1), AMBER.shade)
    for degrees in range(-210, 31, 40):
        tilted = degrees + swing(step) * 5
        thorns(picture, toward((16, y), tilted, 4.5), tilted, 6.5, MOSS)
    picture.solid(oval(16, y, 6.2, 5.8), MOSS, lined=False)
    picture.stamp(13, y - 3, "##....## gg#..#gg gg#..g#g .g....g.", {"#": INK, "g": GOLD.light})
    picture.mark(15, y + 2, "#o#o")
    return picture.outlined()


def winged(body: Picture, beat: int) -> Picture:
    wings = Picture(32, 32)
    degrees = (-112, -135, -165, -135)[beat % 4]
    for turn, length in ((-32, 10), (0, 13)):
        wings.solid(leaf((11, 19), degrees + turn, length, 2.6), MIST, 1)
    wings.paint(line((11, 19), toward((11, 19), degrees, 8)), MIST.shade)
    wings.outlined().paste(body)
    return wings


def _on_foot(draw: Callable[[int], Picture]) -> Sheet:
    return {"idle": clip(320, map(draw, (0, 1))), "walk": clip(110, map(draw, STEPS))}


def _on_wings(draw: Callable[[int], Picture]) -> Sheet:
    return {
        "idle": clip(200, (winged(draw(0), beat) for beat in (0, 1))),
        "walk": clip(100, (winged(draw(step), step) for step in STEPS)),
        "jump": clip(45, (winged(draw(1), beat) for beat in STEPS)),
        "fall": clip(110, (winged(draw(3), beat) for beat in (0, 1))),
    }


def sheets() -> dict[str, Sheet]:
    plain = partial(snail, skin=CREAM.toward(TEAL.base, 0.45), spectacles=False)
    minder = partial(snail, skin=THISTLE, spectacles=True)
    turns = range(200, 560, 60)
    return {
        "walker": _on_foot(beetle),
        "snail": _on_foot(plain),
        "minder": _on_foot(minder),
        "burr": _on_foot(burr),
        "hopper": _on_wings(beetle),
        "winged_snail": _on_wings(plain),
        "winged_minder": _on_wings(minder),
        "winged_burr": _on_wings(burr),
        "shell": {"idle": clip(200, [shell(200)]), "spin": clip(40, map(shell, turns))},
    }
