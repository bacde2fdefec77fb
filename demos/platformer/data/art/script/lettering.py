"""A font for printable ASCII, white so that it can be tinted, and the title."""

from palette import CREAM, DOWN, GOLD, INK, THISTLE, WHITE, mix
from picture import Picture
from shapes import Shape, above, leaf, limb, moved, oval, rim
from sheet import Sheet, still

# From the space on. Each digit, in base 32, is a row of five pixels, whose highest bit is the left
# one. Capitals are seven rows high, and two more are for descenders.
GLYPHS = """
0 ggggg0g kk aavavaa 4fke5u4 op248j3 cik8lid gg 8ggggg8 g88888g 04lel4 044v44 0000008g 000u 000000g
2244888 cimqiic 8o8888s ci248gu s22c22s 26aiv22 ugs22ic cgsiiic u224488 ciiciic ciie22c 00g000g
0080008g 048g84 00u0u 0g848g ci24808 ehnlnge ciiuiii siisiis cigggic siiiiis uggsggu uggsggg
cigmiie iiiuiii s88888s 62222ic iikokii ggggggu hrllhhh hppljjh ehhhhhe siisggg ehhhlid siiskii
eggc22s v444444 iiiiiic hhhhaa4 hhhllrh hha4ahh hha4444 u248ggu ogggggo 8844422 o88888o 8k 0000000u
g8 00c2eie ggsiiis 00eggge 22eiiie 00ciuge 48s8888 00eiiie2c ggsiiii g0ggggg 80888888g ggikoki
gggggg8 00ullll 00siiii 00ciiic 00siiisgg 00eiiie22 00koggg 00egc2s 88s8884 00iiiie 00hhaa4
00hllla 00ha4ah 00iiiie2c 00u48gu 488g884 ggggggg g88488g 0008l2
""".split()
HEIGHT = 9
SPACE = 2


def _glyph(letter: str) -> Shape:
    rows = (int(digit, 32) for digit in GLYPHS[ord(letter) - ord(" ")])
    return {(x, y) for y, row in enumerate(rows) for x in range(5) if row >> (4 - x) & 1}


def _width(glyph: Shape) -> int:
    return max((x + 1 for x, _ in glyph), default=SPACE)


def _letter(letter: str) -> Picture:
    picture = Picture(_width(_glyph(letter)), HEIGHT)
    picture.paint(_glyph(letter), WHITE)
    return picture


def _swollen(glyph: Shape, scale: int) -> Shape:
    """Each pixel becomes a disc, joined to those that it touches."""
    shape: Shape = set()
    for x, y in glyph:
        for right, down in ((0, 0), (1, 0), (0, 1), (1, 1), (-1, 1)):
            has_corner = right and down and glyph & {(x + right, y), (x, y + down)}
            if (x + right, y + down) in glyph and not has_corner:
                stroke = [(x * scale, y * scale), ((x + right) * scale, (y + down) * scale)]
                shape |= limb(stroke, scale * 0.68)
    return shape


def title() -> Picture:
    picture = Picture(360, 72)
    x = 12
    for index, letter in enumerate("Thistledown"):
        glyph = _glyph(letter) - ({(0, 0)} if letter == "i" else set())
        top = 24 + (0, 1, 0, -1)[index % 4]
        shape = moved(_swollen(glyph, 6), x, top)
        ramp = THISTLE if index < len("Thistle") else DOWN.toward(CREAM.light, 0.3)
        picture.solid(shape, ramp, 3, lined=False)
        upper = above(shape & moved(shape, -1, -3), top + 22)
        picture.paint(upper & moved(shape, 1, 2), mix(ramp.base, ramp.light, 0.5))
        if letter == "i":
            for degrees in range(-180, 1, 30):
                picture.solid(leaf((x, top + 2), degrees, 16, 2), DOWN, 1, lined=False)
            picture.solid(oval(x, top + 2, 3.6), GOLD, 1)
        x += (_width(glyph) + 1) * 6 + 1
    letters = set(picture.outlined().pixels)
    picture.paint((rim(letters) | moved(letters, 0, 3) | moved(letters, 1, 2)) - letters, INK)
    return picture.cut(0, 4, x + 1, 68)


def sheets() -> dict[str, Sheet]:
    letters = [chr(code) for code in range(ord(" "), ord("~") + 1)]
    return {
        "lettering": {
            "letters": still(*map(_letter, letters)),
            "title": still(title()),
        }
    }
