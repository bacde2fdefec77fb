"""What lies behind each theme: a sky, and four layers that repeat sideways. They are hazy and have
no outlines, so that all that can be touched stands out."""

import math
from random import Random

from palette import WHITE, Color, color, mix
from picture import Picture
from shapes import Shape, above, box, curve, leaf, limb, moved, oval, polygon, spike, toward
from sheet import Sheet, still

WIDTH, HEIGHT = 640, 340


def _layer(height: int = HEIGHT) -> Picture:
    return Picture(WIDTH, height, wraps=True)


def _tone(stops: list[Color], share: float, x: int, y: int, bands: int) -> Color:
    """A gradient in flat bands, each chequered into the next."""
    place = math.floor(share * bands + (x + y) % 2 * 0.25) / bands * (len(stops) - 1)
    index = min(int(place), len(stops) - 2)
    return mix(stops[index], stops[index + 1], min(place - index, 1))


def _sky(digits: str) -> Picture:
    picture = _layer()
    stops = [color(stop) for stop in digits.split()]
    for y in range(HEIGHT):
        tones = [_tone(stops, y / HEIGHT, x, y, 20) for x in (0, 1)]
        picture.pixels |= {(x, y): tones[x % 2] for x in range(WIDTH)}
    return picture


def _wash(picture: Picture, shape: Shape, light: Color, share: float) -> None:
    for pixel in shape & picture.pixels.keys():
        picture.pixels[pixel] = mix(picture.pixels[pixel], light, share)


def _haze(picture: Picture, top: int, mist: Color) -> Picture:
    """Sinks the layer into a mist, from a row down."""
    for (x, y), tone in picture.pixels.items():
        if y > top:
            picture.pixels[x, y] = _tone([tone, mist], (y - top) / (picture.height - top), x, y, 6)
    return picture


def _orb(sky: Picture, x: int, y: int, radius: int, light: Color) -> None:
    for halo in (2.3, 1.7, 1.25):
        _wash(sky, oval(x, y, radius * halo), light, 0.13)
    sky.paint(oval(x, y, radius), light)


def _lit(picture: Picture, shape: Shape, base: Color, light: Color, depth: int = 2) -> None:
    picture.paint(shape, base)
    picture.paint(shape - moved(shape, depth, depth), light)


def _skyline(level: float, swell: float, seed: int) -> list[int]:
    random = Random(seed)
    waves = [(laps, random.uniform(0, math.tau)) for laps in (2, 3, 7)]
    return [
        round(level + swell * sum(math.sin(x * n * math.tau / WIDTH + at) / n for n, at in waves))
        for x in range(WIDTH)
    ]


def _land(picture: Picture, skyline: list[int], base: Color, light: Color) -> None:
    for x, top in enumerate(skyline):
        picture.paint(box(x, top, 1, picture.height - top), base)
        picture.paint(box(x, top, 1, 2), light)


def _clouds(light: Color, shade: Color, flatness: float) -> Picture:
    picture = _layer()
    random = Random(4)
    for x, y, size in ((60, 84, 20), (205, 46, 12), (330, 112, 24), (470, 64, 16), (575, 130, 11)):
        cloud: Shape = set()
        for step in range(-3, 4):
            radius = size * (1 - abs(step) * 0.22) * random.uniform(0.75, 1.1)
            middle = x + step * size * 0.6 * flatness
            cloud |= oval(middle, y - radius * 0.3 / flatness, radius * flatness, radius / flatness)
        cloud = above(cloud, y + 2)
        picture.paint(cloud, shade)
        picture.paint(cloud & moved(cloud, -3, -4), light)
    return picture


def _peaks(base: Color, light: Color, mist: Color, steepness: float) -> Picture:
    picture = _layer(230)
    random = Random(2)
    for x, top in ((150, 48), (420, 30), (30, 14), (270, 4), (545, 44), (350, 70)):
        reach = (230 - top) / steepness

        def slope(lean: float, x: int = x, top: int = top) -> list[tuple[float, float]]:
            steps = range(1, 11)
            return [(x + lean * i / 10 + random.uniform(-6, 6), top + i * 23) for i in steps]

        left, ridge, right = slope(-reach), slope(-reach * 0.1), slope(reach)
        picture.paint(polygon((x, top), *right, *reversed(left)), base)
        picture.paint(polygon((x, top), *ridge, *reversed(left)), light)
    return _haze(picture, 50, mist)


def _woods(base: Color, light: Color, mist: Color) -> Picture:
    picture = _layer(190)
    random = Random(5)
    skyline = _skyline(84, 26, 1)
    for x in range(0, WIDTH, 20):
        if random.random() < 0.7:
            size = random.uniform(9, 17)
            y = skyline[x] - size * random.uniform(0.7, 1.7)
            picture.paint(box(x - 1, int(y), 3, 50), base)
            crown = oval(x, y - size * 0.6, size * 0.75)
            for side in (-1, 1):
                crown |= oval(x + side * size * 0.55, y, size * 0.65)
            _lit(picture, crown, base, light, 3)
    _land(picture, skyline, base, base)
    _land(picture, _skyline(112, 20, 8), mix(base, light, 0.5), light)
    return _haze(picture, 110, mist)


def _grasses(picture: Picture, level: int, base: Color, light: Color) -> None:
    random = Random(9)
    skyline = _skyline(level, 14, 3)
    for x in range(0, WIDTH, 5):
        blade = leaf((x, skyline[x] + 4), random.uniform(-115, -65), random.uniform(10, 26), 2)
        picture.paint(blade, random.choice((base, base, light)))
    _land(picture, skyline, base, base)


def _thistles(base: Color, light: Color, bloom: Color, deep: Color) -> Picture:
    picture = _layer(190)
    for x, y, lean in ((50, 40, 8), (88, 74, 12), (250, 62, -9), (420, 28, -6), (548, 70, 10)):
        stem = curve((x - lean, 140), (x - lean, 90), (x, y))
        picture.paint(limb(stem, 2.2, 1.4), base)
        for index, side in ((2, -1), (3, 1), (5, -1)):
            degrees = -90 + side * 52
            blade = leaf(stem[index], degrees, 30 - index * 2, 2.6)
            for along in (8, 14, 19):
                for turn in (-50, 50):
                    blade |= spike(toward(stem[index], degrees, along), degrees + turn, 6, 2)
            _lit(picture, blade, base, light, 1)
        for spread in range(-48, 49, 12):
            tone = mix(bloom, WHITE, 0.25 * (spread % 24 == 0))
            picture.paint(leaf((x, y - 3), -90 + lean + spread, 21, 1.8), tone)
        bulb = oval(x, y, 8, 7.5)
        for degrees in range(-30, 211, 40):
            bulb |= spike(toward((x, y), degrees, 6), degrees, 6, 2)
        _lit(picture, bulb, base, light)
    _grasses(picture, 128, base, light)
    return _haze(picture, 135, deep)


def _trunks(base: Color, light: Color) -> Picture:
    picture = _layer()
    random = Random(3)
    for x, girth in ((40, 22), (170, 11), (290, 28), (410, 9), (520, 17)):
        lean = random.uniform(-24, 24)
        trunk = {
            (int(x + lean * math.sin(y / 130) + across), y)
            for y in range(-4, HEIGHT)
            for half in [int(girth * (1 + ((y - 150) / 190) ** 4))]
            for across in range(-half, half)
        }
        _lit(picture, trunk, base, light, 3)
    for x in range(0, WIDTH, 13):
        length = random.uniform(14, 90)
        strand = curve((x, -4), (x + random.uniform(-14, 14), length / 2), (x, length), 5)
        picture.paint(limb(strand, 4, 0.6), mix(base, color("141228"), 0.5))
    return picture


def _mushrooms(height: int, seed: int, base: Color, light: Color, glow: Color) -> Picture:
    picture = _layer(height)
    random = Random(seed)
    for place in range(0, WIDTH, 107):
        x, y = place + random.randrange(50), random.randrange(30, height - 95)
        size = random.uniform(0.1, 0.19) * height
        stem = curve((x + random.uniform(-16, 16), height), (x - 10, y + 40), (x, y), 5)
        _lit(picture, limb(stem, size * 0.24, size * 0.12), base, light)
        picture.paint(oval(x, y, size * 0.92, size * 0.18), mix(base, glow, 0.6))
        cap = above(oval(x, y, size, size * 0.66), y)
        _lit(picture, cap, light, mix(light, glow, 0.4))
        for rib in (-0.6, -0.2, 0.2, 0.6):
            gill = curve((x + rib * size * 0.3, y - size * 0.6), (x + rib * size, y - size * 0.5), (x + rib * size * 1.2, y))
            picture.paint(limb(gill, 0.8) & cap, mix(light, glow, 0.3))
    _grasses(picture, height - 60, base, light)
    return _haze(picture, height - 60, color("121226"))


def _briars(height: int, seed: int, girth: float, base: Color, light: Color, deep: Color) -> Picture:
    picture = _layer(height)
    random = Random(seed)
    for x in range(seed * 9, WIDTH, 107):
        reach, top = random.uniform(60, 130) * random.choice((-1, 1)), random.uniform(16, 80)
        crest = (x + reach * 0.5, top)
        cane = curve((x, height - 30), (x - reach * 0.2, top), crest, 7)
        cane += curve(crest, (x + reach, top), (x + reach * 0.9, top + 44), 5)[1:]
        shape = limb(cane, girth, 0.8)
        for index, (here, onward) in enumerate(zip(cane, cane[1:])):
            degrees = math.degrees(math.atan2(onward[1] - here[1], onward[0] - here[0]))
            shape |= spike(here, degrees + (110, -110)[index % 2], girth * 2.6 - index * 0.4, 2.4)
        _lit(picture, shape, base, light, 1)
    _grasses(picture, height - 62, base, light)
    return _haze(picture, height - 60, deep)


def _sheet(sky: Picture, high: Picture, *layers: Picture) -> Sheet:
    return {"sky": still(sky), "high": still(high), "low": still(*layers)}


def meadow() -> Sheet:
    sky = _sky("58a8e8 8ccdf0 c8ecee fdf3cf")
    _orb(sky, 500, 70, 20, color("fffbe0"))
    return _sheet(
        sky,
        _clouds(color("fdfdf8"), color("d3e6f6"), 1.1),
        _peaks(color("93b4dc"), color("b3cdea"), color("d9efe4"), 0.9),
        _woods(color("86c4b0"), color("a8dab4"), color("b9e0bc")),
        _thistles(color("66ad8c"), color("84c496"), color("b9a0dc"), color("2f6660")),
    )


def hollow() -> Sheet:
    sky = _sky("171630 1c2848 22485c 1e3450")
    for x, width in ((130, 26), (180, 10), (430, 40), (494, 14)):
        shaft = polygon((x, 0), (x + width, 0), (x + width * 2 - 110, HEIGHT), (x - 110, HEIGHT))
        _wash(sky, shaft, color("8fe6d8"), 0.08)
    return _sheet(
        sky,
        _trunks(color("1b2542"), color("243a54")),
        _mushrooms(250, 1, color("1f2f4e"), color("26405c"), color("3a7c88")),
        _mushrooms(170, 6, color("232c52"), color("37386c"), color("9468c8")),
    )


def bramble() -> Sheet:
    sky = _sky("2a2050 5c3470 b8587a f49a70 fbd08a")
    random = Random(1)
    for _ in range(70):
        star = {(random.randrange(WIDTH), int(random.random() ** 2 * 130))}
        _wash(sky, star, WHITE, random.uniform(0.3, 0.9))
    _orb(sky, 430, 104, 34, color("ffe6c0"))
    for x, y, radius in ((418, 92, 7), (443, 112, 9), (422, 120, 4), (444, 86, 3)):
        sky.paint(oval(x, y, radius), color("f6d0b0"))
    return _sheet(
        sky,
        _clouds(color("8a4a80"), color("d4788a"), 1.9),
        _peaks(color("8a4878"), color("a85a80"), color("e08a7c"), 1.7),
        _briars(210, 2, 4, color("93507a"), color("b0627e"), color("7a4070")),
        _briars(170, 7, 5, color("673a68"), color("834a74"), color("2c1a3a")),
    )


def sheets() -> dict[str, Sheet]:
    return {"meadow_backdrop": meadow(), "hollow_backdrop": hollow(), "bramble_backdrop": bramble()}
