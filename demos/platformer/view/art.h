/* The sheets of data/art, with the tags that the view draws by. */
#ifndef PLATFORMER_VIEW_ART_H
#define PLATFORMER_VIEW_ART_H

#include "../game/observe.h"

#include "shell/atlas.h"

enum {
    ART_TILE = 20,       /* pixels */
    ART_MAX_BREEDS = 64, /* any more are drawn as those with no sheet are */
    ART_POWERS = 2,      /* beyond the hero's first, each with a sheet */
};

typedef enum art_theme {
    ART_MEADOW,
    ART_HOLLOW,
    ART_BRAMBLE,
    ART_THEMES
} art_theme;

typedef enum art_piece {
    /* Of THEME.json. The first five join up. */
    ART_GROUND,
    ART_PIPE,
    ART_BACKDROP,
    ART_PLATFORM,
    ART_STONE,
    ART_GROWTH,
    ART_ROOTS,
    /* Of THEME_backdrop.json. */
    ART_SKY,
    ART_HIGH,
    ART_LOW,
    /* Of scenery.json. */
    ART_COIN,
    ART_BLOCK,
    ART_SPENT,
    ART_BRICK,
    ART_CANNON,
    ART_SIGN,
    ART_BUD,
    ART_BLOOM,
    ART_FINISH,
    ART_BARS,
    ART_CRATE,
    ART_SEESAW,
    ART_PLANK,
    ART_PIVOT,
    ART_POST,
    ART_DEBRIS,
    ART_PUFF,
    ART_SPARK,
    ART_FLUFF,
    ART_SHIELD,
    ART_FACE,
    ART_TAIL,
    /* Of lettering.json. */
    ART_LETTERS,
    ART_TITLE,
    ART_PIECES
} art_piece;

typedef struct art_clip {
    const shell_atlas *atlas;
    const lam_sheet_tag *tag;
} art_clip;

typedef struct art_frame {
    const shell_atlas *atlas;
    uint32_t index;
} art_frame;

/* Start from zeros, and do not move it. */
typedef struct view_art {
    lam_draft draft;
    const char *folder;
    shell_atlas scenery, lettering, terrains[ART_THEMES], backdrops[ART_THEMES];
    shell_atlas breeds[ART_MAX_BREEDS], powers[ART_POWERS];
    uint32_t breed_count;
    art_clip clips[ART_THEMES][ART_PIECES];
} view_art;

lam_status art_load(view_art *art, lam_loader loader, const char *folder,
                    const game_observation *seen, lam_error *error);

/* Takes in the breeds that a reload has added. A breed need not have a sheet. */
lam_status art_load_breeds(view_art *art, const game_observation *seen, lam_error *error);

void art_release(view_art *art);

/* The meadow, for a name that is no theme's. */
art_theme art_theme_named(const char *name);

/* NULL if the thing's breed has no sheet. */
const shell_atlas *art_of_thing(const view_art *art, const game_thing *thing);

static inline uint32_t art_length(art_clip clip) {
    return clip.tag->to - clip.tag->from + 1;
}

/* It goes round. */
static inline art_frame art_step(art_clip clip, uint32_t step) {
    return (art_frame){clip.atlas, clip.tag->from + step % art_length(clip)};
}

static inline art_frame art_play(art_clip clip, float seconds) {
    return (art_frame){clip.atlas, shell_atlas_frame_at(clip.atlas, clip.tag, seconds)};
}

/* In pixels. */
static inline lam_vec2 art_size(art_frame frame) {
    const lam_sheet_frame *found = &frame.atlas->sheet->frames[frame.index];
    return lam_vec2_make((float)found->width, (float)found->height);
}

#endif
