"""Shapes as sets of pixels, to be joined and cut with the set operators. y runs down."""

import math
from collections.abc import Callable, Sequence

Pixel = tuple[int, int]
Point = tuple[float, float]
Shape = set[Pixel]


def _where(points: Sequence[Point], reach: float, holds: Callable[[float, float], bool]) -> Shape:
    """The pixels near some points whose centres pass a test."""
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return {
        (x, y)
        for y in range(math.floor(min(ys) - reach), math.ceil(max(ys) + reach) + 1)
        for x in range(math.floor(min(xs) - reach), math.ceil(max(xs) + reach) + 1)
        if holds(x + 0.5, y + 0.5)
    }


def toward(start: Point, degrees: float, length: float) -> Point:
    angle = math.radians(degrees)
    return start[0] + math.cos(angle) * length, start[1] + math.sin(angle) * length


def box(left: int, top: int, width: int, height: int) -> Shape:
    return {(x, y) for y in range(top, top + height) for x in range(left, left + width)}


def rounded(left: int, top: int, width: int, height: int) -> Shape:
    """A box without its corner pixels."""
    return box(left + 1, top, width - 2, height) | box(left, top + 1, width, height - 2)


def oval(x: float, y: float, across: float, down: float = 0, degrees: float = 0) -> Shape:
    """By its centre and its radii; a disc if only one is given."""
    down = down or across
    cos, sin = toward((0, 0), degrees, 1)

    def holds(px: float, py: float) -> bool:
        along, aside = (px - x) * cos + (py - y) * sin, (py - y) * cos - (px - x) * sin
        return (along / across) ** 2 + (aside / down) ** 2 <= 1

    return _where([(x, y)], max(across, down), holds)


def polygon(*points: Point) -> Shape:
    def holds(px: float, py: float) -> bool:
        inside = False
        for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1]):
            if (ay > py) != (by > py) and px < ax + (py - ay) * (bx - ax) / (by - ay):
                inside = not inside
        return inside

    return _where(points, 0, holds)


def line(*points: Point) -> Shape:
    """One pixel wide."""
    pixels: Shape = set()
    for start, end in zip(points, points[1:]):
        ax, ay, bx, by = (math.floor(value) for value in (*start, *end))
        steps = max(abs(bx - ax), abs(by - ay), 1)
        for step in range(steps + 1):
            share = step / steps
            pixels.add((int(ax + (bx - ax) * share + 0.5), int(ay + (by - ay) * share + 0.5)))
    return pixels


def curve(start: Point, pull: Point, end: Point, steps: int = 8) -> list[Point]:
    """Points along a quadratic Bézier curve."""

    def along(axis: int, t: float) -> float:
        return (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * pull[axis] + t * t * end[axis]

    return [(along(0, step / steps), along(1, step / steps)) for step in range(steps + 1)]


def limb(points: Sequence[Point], first: float, last: float = 0) -> Shape:
    """A stroke whose radius tapers from the first point to the last."""
    last = last or first
    pixels: Shape = set()
    for index, (start, end) in enumerate(zip(points, points[1:])):
        steps = math.ceil(math.dist(start, end) * 1.5) + 1
        for step in range(steps + 1):
            share = step / steps
            radius = first + (last - first) * (index + share) / (len(points) - 1)
            x, y = (a + (b - a) * share for a, b in zip(start, end))
            pixels |= oval(x, y, radius)
    return pixels


def spike(root: Point, degrees: float, length: float, half_width: float) -> Shape:
    tip = toward(root, degrees, length)
    sides = (toward(root, degrees + turn, half_width) for turn in (90, -90))
    return polygon(tip, *sides) | line(root, toward(root, degrees, length - 0.6))


def leaf(root: Point, degrees: float, length: float, half_width: float) -> Shape:
    middle = toward(root, degrees, length * 0.45)
    blade = oval(*middle, length * 0.42, half_width, degrees)
    return blade | spike(middle, degrees, length * 0.55, half_width)


def moved(shape: Shape, right: int, down: int) -> Shape:
    return {(x + right, y + down) for x, y in shape}


def rim(shape: Shape) -> Shape:
    """The pixels just outside."""
    sides = (moved(shape, *step) for step in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    return set().union(*sides) - shape


def above(shape: Shape, y: float) -> Shape:
    return {pixel for pixel in shape if pixel[1] < y}
