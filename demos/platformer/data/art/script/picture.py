"""A picture to paint shapes on, lit from the upper left."""

from collections.abc import Callable, Mapping

from palette import INK, WHITE, Color, Ramp
from shapes import Pixel, Shape, box, moved, rim

TILE = 20


class Picture:
    def __init__(self, width: int, height: int, wraps: bool = False) -> None:
        """What leaves one side of a picture that wraps comes in at the other."""
        self.width, self.height, self.wraps = width, height, wraps
        self.pixels: dict[Pixel, Color] = {}

    def paint(self, shape: Shape, color: Color) -> None:
        for x, y in shape:
            if (self.wraps or 0 <= x < self.width) and 0 <= y < self.height:
                self.pixels[x % self.width, y] = color

    def erase(self, shape: Shape) -> None:
        for pixel in shape:
            self.pixels.pop(pixel, None)

    def solid(self, shape: Shape, ramp: Ramp, depth: int = 2, lined: bool = True) -> None:
        """A rounded body, with a shadow `depth` deep and a line where it covers something."""
        if lined:
            self.paint(rim(shape) & self.pixels.keys(), ramp.line)
        self.paint(shape, ramp.base)
        self.paint(shape - moved(shape, 1, max(depth - 1, 1)), ramp.light)
        self.paint(shape - moved(shape, -(depth // 2), -depth), ramp.shade)

    def stamp(self, x: float, y: float, rows: str, legend: Mapping[str, Color]) -> None:
        """Rows of letters, parted by spaces. A letter that is not in the legend is left alone."""
        for down, row in enumerate(rows.split()):
            for right, letter in enumerate(row):
                if letter in legend:
                    self.paint({(int(x) + right, int(y) + down)}, legend[letter])

    def mark(self, x: float, y: float, rows: str) -> None:
        """A stamp in ink (#) and white (o), as for eyes."""
        self.stamp(x, y, rows, {"#": INK, "o": WHITE})

    def paste(self, other: "Picture", right: int = 0, down: int = 0) -> None:
        for (x, y), color in other.pixels.items():
            self.paint({(x + right, y + down)}, color)

    def outlined(self, color: Color = INK) -> "Picture":
        self.paint(rim(set(self.pixels)), color)
        return self

    def recolored(self, change: Callable[[Color], Color]) -> "Picture":
        copy = Picture(self.width, self.height)
        copy.pixels = {pixel: change(color) for pixel, color in self.pixels.items()}
        return copy

    def cut(self, left: int, top: int, width: int, height: int) -> "Picture":
        part = Picture(width, height)
        for x, y in box(left, top, width, height) & self.pixels.keys():
            part.pixels[x - left, y - top] = self.pixels[x, y]
        return part
