"""The picture that the levels' tileset shows in the Tiled editor. The game does not draw it."""

from palette import Color
from picture import TILE, Picture
from sheet import Sheet

COLUMNS = 8
FOES = """walker snail minder burr hopper winged_snail winged_minder winged_burr
plant ambusher thrower flyer hunter boss""".split()


def _fitted(source: Picture, side: int = TILE, mirrored: bool = False) -> Picture:
    """Shrunk if need be, on the bottom of a square."""
    xs, ys = [x for x, _ in source.pixels], [y for _, y in source.pixels]
    step = max((max(xs) - min(xs) + 1) / side, (max(ys) - min(ys) + 1) / side, 1)
    middle, across = (min(xs) + max(xs) + 1) / 2, -step if mirrored else step
    fitted = Picture(side, side)
    for y in range(side):
        for x in range(side):
            pixel = int(middle + (x + 0.5 - side / 2) * across), int(max(ys) + 1 - (side - y - 0.5) * step)
            if pixel in source.pixels:
                fitted.pixels[x, y] = source.pixels[pixel]
    return fitted


def _faint(color: Color) -> Color:
    return color[0], color[1], color[2], 90


def picture(sheets: dict[str, Sheet]) -> Picture:
    def first(sheet: str, tag: str = "idle") -> Picture:
        return sheets[sheet][tag].frames[0]

    def holding(prize: Picture, hidden: bool = False) -> Picture:
        cell = sheets["scenery"]["block"].frames[-1].recolored(_faint if hidden else lambda same: same)
        cell.paste(_fitted(prize, 14), 3, 3)
        return cell

    coin, berry, heart = first("scenery", "coin"), first("berry"), first("heart")
    pod, stalk = sheets["scenery"]["cannon"].frames
    cells = [first("meadow", tag) for tag in ("ground", "stone", "pipe")]
    cells += [pod, first("scenery", "brick"), holding(coin), holding(berry), holding(heart)]
    cells += [first("scenery", "spent"), first("meadow", "platform"), first("meadow", "backdrop")]
    cells += [coin, *(holding(prize, True) for prize in (coin, heart, berry)), stalk]
    cells += [_fitted(first(foe), mirrored=True) for foe in FOES] + [_fitted(first("hero"))]
    cells += [_fitted(first("scenery", tag)) for tag in ("bloom", "finish", "crate")]
    whole = Picture(COLUMNS * TILE, -(-len(cells) // COLUMNS) * TILE)
    for index, cell in enumerate(cells):
        whole.paste(cell, index % COLUMNS * TILE, index // COLUMNS * TILE)
    return whole
