#include "art.h"

#include "shell/file.h"

#include <lamina/base/number.h>

#include <string.h>

static const char *const themes[ART_THEMES] = {"meadow", "hollow", "bramble"};

static const char *const tags[ART_PIECES] = {
    [ART_GROUND] = "ground",     [ART_PIPE] = "pipe",     [ART_BACKDROP] = "backdrop",
    [ART_PLATFORM] = "platform", [ART_STONE] = "stone",   [ART_GROWTH] = "growth",
    [ART_ROOTS] = "roots",       [ART_SKY] = "sky",       [ART_HIGH] = "high",
    [ART_LOW] = "low",           [ART_COIN] = "coin",     [ART_BLOCK] = "block",
    [ART_SPENT] = "spent",       [ART_BRICK] = "brick",   [ART_CANNON] = "cannon",
    [ART_SIGN] = "sign",         [ART_BUD] = "bud",       [ART_BLOOM] = "bloom",
    [ART_FINISH] = "finish",     [ART_BARS] = "bars",     [ART_CRATE] = "crate",
    [ART_SEESAW] = "seesaw",     [ART_PLANK] = "plank",   [ART_PIVOT] = "pivot",
    [ART_POST] = "post",         [ART_DEBRIS] = "debris", [ART_PUFF] = "puff",
    [ART_SPARK] = "spark",       [ART_FLUFF] = "fluff",   [ART_SHIELD] = "shield",
    [ART_FACE] = "face",         [ART_TAIL] = "tail",     [ART_LETTERS] = "letters",
    [ART_TITLE] = "title",
};

typedef struct sheet_path {
    char text[2 * SHELL_PATH_LENGTH];
} sheet_path;

static sheet_path path_of(const view_art *art, const char *name, const char *suffix) {
    sheet_path path;
    lam_format(path.text, sizeof path.text, "%s/art/%s%s.json", art->folder, name, suffix);
    return path;
}

/* Loads a sheet unless that is done, and finds in it the pieces from `first` up to `end`. */
static bool load_pieces(view_art *art, shell_atlas *atlas, sheet_path path, art_clip *clips,
                        art_piece first, art_piece end, lam_error *error) {
    if (!atlas->sheet && shell_atlas_load(atlas, &art->draft, path.text, error) != LAM_OK) {
        return false;
    }
    for (uint32_t piece = first; piece < end; piece++) {
        clips[piece] = (art_clip){atlas, lam_sheet_find_tag(atlas->sheet, tags[piece])};
        if (!clips[piece].tag) {
            lam_error_set(error, LAM_BAD_DATA, "%s: the tag '%s' is missing", path.text,
                          tags[piece]);
            return false;
        }
    }
    return true;
}

static bool load_theme(view_art *art, uint32_t theme, lam_error *error) {
    art_clip *clips = art->clips[theme];
    return load_pieces(art, &art->terrains[theme], path_of(art, themes[theme], ""), clips,
                       ART_GROUND, ART_SKY, error) &&
           load_pieces(art, &art->backdrops[theme], path_of(art, themes[theme], "_backdrop"), clips,
                       ART_SKY, ART_COIN, error) &&
           load_pieces(art, &art->scenery, path_of(art, "scenery", ""), clips, ART_COIN,
                       ART_LETTERS, error) &&
           load_pieces(art, &art->lettering, path_of(art, "lettering", ""), clips, ART_LETTERS,
                       ART_PIECES, error);
}

static lam_status load_if_there(view_art *art, shell_atlas *atlas, sheet_path path,
                                lam_error *error) {
    const lam_status status = shell_atlas_load(atlas, &art->draft, path.text, error);
    return status == LAM_NOT_FOUND ? LAM_OK : status;
}

lam_status art_load_breeds(view_art *art, const game_observation *seen, lam_error *error) {
    lam_status status = LAM_OK;
    while (status == LAM_OK && art->breed_count < seen->breed_count &&
           art->breed_count < ART_MAX_BREEDS) {
        const uint32_t breed = art->breed_count++;
        status = load_if_there(art, &art->breeds[breed], path_of(art, seen->breeds[breed].name, ""),
                               error);
    }
    return status;
}

lam_status art_load(view_art *art, lam_loader loader, const char *folder,
                    const game_observation *seen, lam_error *error) {
    const char *const powers[ART_POWERS] = {"_powered", "_armed"};
    art->draft.loader = loader;
    art->folder = folder;
    for (uint32_t theme = 0; theme < ART_THEMES; theme++) {
        if (!load_theme(art, theme, error)) {
            return error->status;
        }
    }
    for (uint32_t i = 0; i < ART_POWERS; i++) {
        const sheet_path path = path_of(art, seen->breeds[seen->hero->breed].name, powers[i]);
        if (load_if_there(art, &art->powers[i], path, error) != LAM_OK) {
            return error->status;
        }
    }
    return art_load_breeds(art, seen, error);
}

static void release_images(shell_atlas *atlases, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        lam_image_destroy(atlases[i].image);
    }
}

void art_release(view_art *art) {
    release_images(&art->scenery, 1);
    release_images(&art->lettering, 1);
    release_images(art->terrains, ART_THEMES);
    release_images(art->backdrops, ART_THEMES);
    release_images(art->breeds, art->breed_count);
    release_images(art->powers, ART_POWERS);
    lam_draft_release(&art->draft);
}

art_theme art_theme_named(const char *name) {
    for (uint32_t theme = 0; theme < ART_THEMES; theme++) {
        if (strcmp(name, themes[theme]) == 0) {
            return (art_theme)theme;
        }
    }
    return ART_MEADOW;
}

const shell_atlas *art_of_thing(const view_art *art, const game_thing *thing) {
    const uint32_t power = thing->health - 2;
    if (thing->kind == GAME_HERO && power < ART_POWERS && art->powers[power].sheet) {
        return &art->powers[power];
    }
    const bool has_sheet = thing->breed < art->breed_count && art->breeds[thing->breed].sheet;
    return has_sheet ? &art->breeds[thing->breed] : NULL;
}
