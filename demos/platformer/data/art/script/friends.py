"""Pip the seed-sprite, his ghost, and Wick the lantern-mouse. All face right."""

import math
from typing import NamedTuple

from palette import BARK, BLUSH, CREAM, DOWN, GOLD, INK, LEAF, MIST, RED, SLATE, THISTLE, WHITE
from palette import Color, Ramp, mix, ramp
from picture import Picture
from shapes import Point, above, box, curve, leaf, limb, line, oval, spike, toward
from sheet import Sheet, clip

EYES = {
    "open": "o#..o# ##..## ##..##",
    "shut": "...... ...... ##..##",
    "glad": "...... .#..#. #.##.#",
    "keen": "#....# ##..## ##..##",
    "sore": "#....# .#..#. #....#",
    "out": "oo..oo #o..o# ......",
}
MOUTHS = {"none": "", "small": "##", "open": "## rr"}
HUSK = ramp("6b3428 b0602f dc8f45 f6bd6c")


class Pose(NamedTuple):
    rise: float = 0
    squash: float = 0  # wider and lower by this
    lean: float = 0
    tuft: float = 0  # degrees from upright
    feet: tuple[Point, Point] = ((-3, 0), (3, 0))  # forward, and up from the ground
    arm: float = 110  # degrees
    wind: float = 0  # how far the scarf is lifted, from 0 to 1
    eyes: str = "open"
    mouth: str = "small"
    glance: int = 0


def _tuft(picture: Picture, root: Point, tilt: float, down: Ramp, size: float) -> None:
    heart = toward(root, tilt - 90, 3)
    picture.paint(line(root, heart), LEAF.shade)
    puff = oval(*toward(heart, tilt - 90, size * 0.3), size * 0.7, size * 0.52, tilt)
    for spread in (-84, -42, 0, 42, 84):
        puff |= leaf(heart, tilt - 90 + spread, size + 1.6, 1.25)
    picture.solid(puff, down, 1, lined=False)
    for spread in (-42, 0, 42):
        picture.paint(line(heart, toward(heart, tilt - 90 + spread, size * 0.5)), down.shade)
    picture.paint(oval(*heart, 1.2), LEAF.base)


def pip(pose: Pose, down: Ramp, size: float) -> Picture:
    picture = Picture(32, 36)
    across, tall = 6.4 + pose.squash, 6.6 - pose.squash
    x, y = 16 + pose.lean, 33 - tall - pose.rise
    crown = (x + pose.lean * 0.5, y - tall - 0.5)
    knot = (x - across + 1.5, y + tall * 0.45)
    picture.solid(leaf(knot, 140 + 55 * pose.wind, 7, 1.7), LEAF, 1)
    for forward, up in pose.feet:
        picture.solid(oval(16.5 + forward, 33.6 - up, 2.3, 1.5), BARK.toward(RED.base, 0.2), 1)
    body = oval(x, y, across, tall) | spike((x, y - tall + 3), pose.lean * 6 - 90, 4.5, 3.5)
    picture.solid(body, HUSK)
    face = oval(x + 1.6 + pose.glance * 0.5, y - 0.4, across - 1.6, tall - 2.4) & body
    picture.paint(face, CREAM.light)
    scarf = body - above(body, y + tall * 0.5)
    picture.paint(above(scarf, y + tall * 0.5 + 2), LEAF.shade)
    picture.paint(above(scarf, y + tall * 0.5 + 1), LEAF.base)
    _tuft(picture, crown, pose.tuft, down, size)
    left, top = x - 1 - (pose.squash < -0.5) + pose.glance, y - 2.6
    picture.stamp(left - 1, top + 3, "bb....bb", {"b": BLUSH})
    picture.mark(left, top, EYES[pose.eyes])
    picture.stamp(left + 2, top + 4, MOUTHS[pose.mouth], {"#": HUSK.line, "r": RED.base})
    shoulder = (x - 3.5, y + 2.5)
    picture.solid(oval(*toward(shoulder, pose.arm, 2.5 if pose.arm > 0 else 5), 1.6), CREAM, 1)
    return picture.outlined()


def _stride(step: int, reach: float, lean: float) -> Pose:
    angle = step * math.tau / 6
    swing, lift = math.cos(angle) * reach, math.sin(angle) * reach * 0.6
    return Pose(
        rise=(0, 1, 1)[step % 3],
        lean=lean,
        tuft=-12 - lean * 14 + (6, 0, -6)[step % 3],
        feet=((swing, max(-lift, 0)), (-swing, max(lift, 0))),
        arm=100 + swing * 14,
        wind=0.4 + lean * 0.25 + 0.2 * (step % 2),
        eyes="keen" if lean > 1 else "open",
    )


def _poses() -> dict[str, tuple[int, list[Pose]]]:
    rest = Pose()
    up = Pose(1, -1, 0, -14, ((-3, 0), (3, 2)), -140, 0, mouth="open")
    down = Pose(1, 0, 0, 8, ((-4, 2), (4, 1)), -160, 1.4)
    reach = Pose(2, -1, 0, 0, ((-2, 0), (2, 0)), -160, 1.5)
    skid = Pose(0, 0.5, -2, 28, ((0, 0), (5, 1)), -150, 1, "sore", "open")
    hurt = Pose(1, 0, -1, -35, ((-3, 2), (5, 3)), -150, 1, "sore", "open")
    glad = Pose(arm=-130, eyes="glad", mouth="open")
    doze = Pose(squash=0.6, eyes="shut", mouth="none", tuft=22)
    breath = [rest, Pose(tuft=7), Pose(squash=0.5, tuft=7), Pose(squash=0.5), Pose(tuft=-7)]
    return {
        "idle": (170, [*breath, rest, *breath[1:], Pose(eyes="shut")]),
        "walk": (70, [_stride(step, 3.5, 1) for step in range(6)]),
        "run": (50, [_stride(step, 5, 2) for step in range(6)]),
        "skid": (70, [skid, skid._replace(tuft=38, wind=1.3)]),
        "jump": (90, [up._replace(squash=-1.5), up]),
        "fall": (110, [down, down._replace(tuft=-6, wind=1.7)]),
        "land": (50, [reach, Pose(squash=1.5, tuft=14), Pose(squash=0.6, tuft=-8)]),
        "land_hard": (
            50,
            [
                reach,
                reach._replace(squash=-1.5, eyes="sore"),
                Pose(squash=2.2, tuft=35, feet=((-5, 0), (5, 0)), eyes="shut", mouth="none"),
                Pose(squash=1.5, tuft=-20, eyes="shut"),
                Pose(squash=0.6, tuft=10),
            ],
        ),
        "hurt": (110, [hurt, hurt._replace(tuft=25)]),
        "die": (120, [hurt, *(hurt._replace(eyes="out", tuft=tilt) for tilt in (30, -50))]),
        "cheer": (
            110,
            [
                glad._replace(squash=1),
                glad._replace(rise=3, tuft=-14, feet=((-4, 3), (4, 3)), wind=1),
                glad._replace(rise=4, feet=((-5, 5), (5, 5)), wind=1.3),
                glad._replace(rise=2, tuft=14, feet=((-4, 2), (4, 2)), wind=1),
            ],
        ),
        "fidget_a": (
            220,
            [Pose(glance=side, tuft=side * -6) for side in (-1, -3, -3, -1, 1, 1)],
        ),
        "fidget_b": (
            260,
            [
                Pose(squash=-1, arm=-130, eyes="shut", mouth="open"),
                doze,
                doze._replace(squash=1, tuft=40, lean=1),
                doze._replace(squash=1.4, tuft=58, lean=1),
                Pose(rise=1, squash=-1, tuft=-10, mouth="open"),
            ],
        ),
        "fidget_c": (
            90,
            [Pose(lean=side, tuft=side * 34, eyes="shut", wind=0.5) for side in (-1, 1) * 3 + (0,)],
        ),
    }


def _throwing_arm(hand: Point, holds: bool) -> Picture:
    """Drawn over any pose of the body."""
    picture = Picture(32, 36)
    picture.solid(oval(*hand, 1.9), CREAM, 1)
    if holds:
        picture.solid(leaf(hand, -70, 6, 1.6), GOLD, 1)
    return picture.outlined()


def _hero(down: Ramp, size: float) -> Sheet:
    sheet = {
        tag: clip(milliseconds, (pip(pose, down, size) for pose in poses))
        for tag, (milliseconds, poses) in _poses().items()
    }
    swing = (((23, 22), True), ((27, 27), False), ((24, 30), False))
    return sheet | {"throw": clip(50, (_throwing_arm(*moment) for moment in swing))}


def _pale(color: Color) -> Color:
    light = sum(color[:3]) / (3 * 255)
    return MIST.line if color == INK else mix(MIST.line, WHITE, min(light * 1.25, 1))


def wick(rise: float = 0, pitch: float = 0, swing: float = 0, eye: str = "o# ##") -> Picture:
    """`pitch` lifts the nose, and `swing` is the lantern's."""
    picture = Picture(32, 32)
    fur = SLATE.toward(CREAM.light, 0.35)
    y = 26.5 - rise
    hook = (9 + swing, y - 13)
    tail = curve((11, y + 1), (1, y - 3), (4 + swing, y - 12)) + [(6 + swing, y - 14), hook]
    picture.paint(line(*tail), BLUSH)
    picture.stamp(
        hook[0] - 2,
        hook[1] + 1,
        ".bbb. gllgg glogg ggggs .bbb.",
        {"b": BARK.base, "g": GOLD.base, "l": GOLD.light, "o": WHITE, "s": GOLD.shade},
    )
    picture.paint(box(int(12 - abs(pitch)), int(y + 3.5 + min(pitch, 0)), 3, 1), BLUSH)
    picture.paint(box(int(17 + abs(pitch)), int(y + 3.5 - max(pitch, 0)), 2, 1), BLUSH)
    picture.solid(oval(15, y, 5, 3.9, -pitch * 10), fur)
    x, y = 19.5, y - 2 - pitch
    picture.solid(oval(x, y, 3.6, 3.2) | spike((x + 1, y + 0.6), 8, 5, 2.4), fur, 1, lined=False)
    picture.solid(oval(x - 2.5, y - 4, 2.8), fur, 1)
    picture.paint(oval(x - 2.2, y - 3.7, 1.6), BLUSH)
    picture.paint(limb([(x + 5, y + 1), (x + 5.3, y + 1)], 0.8), RED.light)
    picture.mark(x + 0.5, y - 1, eye)
    return picture.outlined()


def _companion() -> Sheet:
    hop = ((0, 0, 0), (2, 1, -1), (3, 0, -1), (1, -1, 1))
    return {
        "idle": clip(220, (wick(swing=swing) for swing in (0, 1, 0, -1))),
        "walk": clip(70, (wick(*step) for step in hop)),
        "jump": clip(100, [wick(1, 2, -1)]),
        "fall": clip(100, [wick(1, -1, 1)]),
        "fetch": clip(55, (wick(*step, eye=".#. #.#") for step in hop)),
        "fidget_a": clip(150, (wick(0, pitch, -1, ".. ##") for pitch in (1, 3, 2, 3, 2, 1))),
    }


def sheets() -> dict[str, Sheet]:
    """The hero's tuft shows his power. His three sheets and the ghost's have the same frames."""
    hero = _hero(DOWN, 4.6)
    return {
        "hero": hero,
        "hero_powered": _hero(THISTLE, 6),
        "hero_armed": _hero(GOLD, 6),
        "ghost": {
            tag: clip(milliseconds, (frame.recolored(_pale) for frame in frames))
            for tag, (frames, milliseconds) in hero.items()
        },
        "companion": _companion(),
    }
