"""The colours. Shadows lean to violet and lights to yellow, so that all sits in one light."""

from typing import NamedTuple

Color = tuple[int, int, int, int]


def color(digits: str, alpha: int = 255) -> Color:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue, alpha


def mix(first: Color, second: Color, share: float) -> Color:
    red, green, blue, alpha = (round(a + (b - a) * share) for a, b in zip(first, second))
    return red, green, blue, alpha


class Ramp(NamedTuple):
    """One material, from its darkest tone to its lightest."""

    line: Color
    shade: Color
    base: Color
    light: Color

    def toward(self, other: Color, share: float) -> "Ramp":
        return Ramp(*(mix(tone, other, share) for tone in self))


def ramp(digits: str) -> Ramp:
    return Ramp(*(color(tone) for tone in digits.split()))


CLEAR = (0, 0, 0, 0)
INK = color("2b1d34")
WHITE = color("fffdf4")
BLUSH = color("f78f8a")

CREAM = ramp("9a6248 e8b483 fbdfac fff6d9")
DOWN = ramp("8d84b4 cfc9ea f4f1fb fffdf4")
GOLD = ramp("9a5524 e39a2d fbcd46 fff3a6")
AMBER = ramp("7d3a2a c4642c ec963c fbc86a")
FIRE = ramp("8f2438 e2483a fb8b3c ffe27a")
RED = ramp("5e1d3c a82a48 e04a55 ff8f7e")
THISTLE = ramp("4e2670 8a3fae c468d8 f0a9f0")
PLUM = ramp("2f2148 4b3470 6f4f9a 9d7cc4")
BLUE = ramp("232f66 2f56a6 3f8ad6 8fd3f4")
TEAL = ramp("1b4a58 22828a 3fc0ae a6f2d4")
LEAF = ramp("24503f 3a8a47 6cbd4b b9e36a")
MOSS = ramp("2a3a34 47623f 6f8c48 a3b85e")
WOOD = ramp("4e2e30 8a5538 b87e4b e0ae6e")
BARK = ramp("35222e 5a3834 7d5240 a4744f")
SLATE = ramp("3a3a58 666a8c 9298b2 c6cbd8")
MIST = ramp("5b86c4 9cd0f0 d2f1fb fffdf4")
