"""Draws all of Thistledown's art into the folder above. The build does not run it.

    python3 demos/platformer/data/art/script
"""

from pathlib import Path

import backdrops
import boss
import crawlers
import friends
import items
import lettering
import scenery
import schemers
import terrain
import tileset
from sheet import Sheet, save_png, save_sheet


def main() -> None:
    folder = Path(__file__).resolve().parent.parent
    sheets: dict[str, Sheet] = {}
    for module in (friends, crawlers, schemers, boss, items, scenery, lettering, terrain):
        sheets |= module.sheets()
    save_png(tileset.picture(sheets), folder / "tileset.png")
    for name, sheet in (sheets | backdrops.sheets()).items():
        save_sheet(sheet, folder, name)


if __name__ == "__main__":
    main()
