/* Each kind of ground is a field over the tiles. Noise bends the place at which the fields are
 * read, so that shores and cliffs wander a little and no map looks made of squares.
 */
#include "land.h"

#include "toys.h"

#include <lamina/base/random.h>

enum {
    PATCH = 192, /* pixels across */
    MOST_PATCHES = 256,
    HURRIED_PATCHES = 7, /* that are painted for one frame: a column of them, as in scrolling */
    NOISE = 64,
    VARIETIES = 8,
    MINIATURE_SCALE = 2,
};

typedef enum field {
    WATER,
    ROCK,
    WOOD,
    ROAD,
    DEPTH,  /* how much water lies around */
    HEIGHT, /* and rock */
    FIELDS
} field;

typedef struct patch {
    lam_image *image;
    int32_t scale, column, row;
    uint32_t used; /* the frame in which it last was */
} patch;

struct view_land {
    const model_map *map;
    float fields[FIELDS][MODEL_MAX_SIDE * MODEL_MAX_SIDE];
    float noise[NOISE][NOISE];
    figure_picture scenery[2][VARIETIES]; /* trees, then boulders */
    int32_t scenery_scale;
    patch patches[MOST_PATCHES];
    uint32_t frame;
    uint32_t allowance; /* of new patches in this frame */
    lam_image *miniature;
    lam_color colors[PATCH * PATCH];
};

typedef struct tone {
    float red, green, blue;
} tone;

static int32_t within(int32_t index, int32_t count) {
    return index < 0 ? 0 : index < count ? index : count - 1;
}

static float share_around(const model_map *map, int32_t column, int32_t row, model_ground ground,
                          int32_t reach) {
    float found = 0;
    float all = 0;
    for (int32_t down = -reach; down <= reach; down++) {
        for (int32_t across = -reach; across <= reach; across++) {
            const lam_cell cell = {within(column + across, map->columns),
                                   within(row + down, map->rows)};
            const float weight = reach > 1                  ? 1
                                 : across == 0 && down == 0 ? 12
                                 : across == 0 || down == 0 ? 1.5f
                                                            : 1;
            found += model_ground_at(map, cell) == ground ? weight : 0;
            all += weight;
        }
    }
    return found / all;
}

view_land *land_create(const model_map *map) {
    static const model_ground grounds[FIELDS] = {MODEL_WATER, MODEL_ROCK,  MODEL_FOREST,
                                                 MODEL_ROAD,  MODEL_WATER, MODEL_ROCK};
    view_land *land = lam_allocate(NULL, 1, sizeof *land);
    if (!land) {
        return NULL;
    }
    land->map = map;
    for (field which = WATER; which < FIELDS; which++) {
        for (int32_t i = 0; i < map->columns * map->rows; i++) {
            land->fields[which][i] = share_around(map, i % map->columns, i / map->columns,
                                                  grounds[which], which < DEPTH ? 1 : 2);
        }
    }
    lam_random random = lam_random_make(7, 0);
    for (uint32_t i = 0; i < NOISE * NOISE; i++) {
        land->noise[i / NOISE][i % NOISE] = lam_random_range(&random, -1, 1);
    }
    return land;
}

static void release_scenery(view_land *land) {
    for (uint32_t i = 0; i < 2 * VARIETIES; i++) {
        figure_release(&land->scenery[i / VARIETIES][i % VARIETIES]);
    }
}

void land_destroy(view_land *land) {
    if (land) {
        for (uint32_t i = 0; i < MOST_PATCHES; i++) {
            lam_image_destroy(land->patches[i].image);
        }
        release_scenery(land);
        lam_image_destroy(land->miniature);
        lam_release(NULL, land, 1, sizeof *land);
    }
}

/* ---- The ground at one place ---- */

/* From -1 to 1, with `across` and `down` bumps in a tile. */
static inline float noise_at(const view_land *land, lam_vec2 place, float across, float down) {
    const float x = place.x * across + NOISE;
    const float y = place.y * down + NOISE + 7 * across;
    const uint32_t column = (uint32_t)(int32_t)x;
    const uint32_t row = (uint32_t)(int32_t)y;
    const float right = x - (float)(int32_t)x;
    const float below = y - (float)(int32_t)y;
    const float eased = right * right * (3 - 2 * right);
    const float *upper = land->noise[row % NOISE];
    const float *lower = land->noise[(row + 1) % NOISE];
    return lam_lerp(lam_lerp(upper[column % NOISE], upper[(column + 1) % NOISE], eased),
                    lam_lerp(lower[column % NOISE], lower[(column + 1) % NOISE], eased),
                    below * below * (3 - 2 * below));
}

/* Where a place lies among the tiles' centres. */
typedef struct probe {
    int32_t index, stride;
    float right, below;
} probe;

static inline probe probe_at(const view_land *land, float x, float y) {
    const model_map *map = land->map;
    x = lam_clamp(x - 0.5f, 0, (float)map->columns - 1.001f);
    y = lam_clamp(y - 0.5f, 0, (float)map->rows - 1.001f);
    return (probe){(int32_t)y * map->columns + (int32_t)x, map->columns, x - (float)(int32_t)x,
                   y - (float)(int32_t)y};
}

static inline float field_at(const view_land *land, field which, probe at) {
    const float *upper = &land->fields[which][at.index];
    return lam_lerp(lam_lerp(upper[0], upper[1], at.right),
                    lam_lerp(upper[at.stride], upper[at.stride + 1], at.right), at.below);
}

static inline tone mixed(tone from, tone to, float share) {
    share = lam_clamp(share, 0, 1);
    return (tone){lam_lerp(from.red, to.red, share), lam_lerp(from.green, to.green, share),
                  lam_lerp(from.blue, to.blue, share)};
}

static inline tone lit(tone color, float light) {
    return (tone){color.red * light, color.green * light, color.blue * light};
}

typedef struct spot {
    lam_vec2 place; /* as bent */
    probe at;
    float sharpness; /* turns a field's excess into cover, so that an edge is a pixel wide */
    float broad, fine, grain; /* noises */
} spot;

static tone with_water(const view_land *land, const spot *here, tone color, float water) {
    const float depth = field_at(land, DEPTH, here->at);
    color = mixed(color, lit((tone){220, 204, 150}, 1 + 0.04f * here->grain),
                  (water - 0.24f + 0.05f * here->fine) * here->sharpness);
    if (water < 0.4f) {
        return color;
    }
    tone sea = mixed((tone){104, 178, 190}, (tone){48, 112, 156},
                     (depth - 0.4f) * 1.7f + 0.1f * here->broad);
    sea = mixed(sea, (tone){150, 206, 216},
                lam_min((noise_at(land, here->place, 1.1f, 4.3f) - 0.68f) * 4, 0.45f));
    sea = mixed(sea, (tone){226, 242, 238}, lam_min((0.57f - water) * 12, 0.75f));
    return mixed(color, sea, (water - 0.49f) * here->sharpness);
}

/* A track, which becomes a ford of wet stones where water lies around it. */
static tone with_road(const view_land *land, const spot *here, tone color, float road,
                      float water) {
    const float wet = lam_clamp(field_at(land, DEPTH, here->at) * 4, 0, 1);
    const float stones = noise_at(land, here->place, 3.1f, 3.7f);
    tone track =
        mixed((tone){196, 174, 124}, (tone){164, 198, 180}, wet * (0.9f + 0.4f * here->fine));
    track = mixed(track, (tone){214, 206, 184}, (stones - 0.4f) * here->sharpness * 0.2f);
    return mixed(color, lit(track, 1 + 0.04f * here->grain),
                 (road + water * lam_min(road * 4, 1) - 0.48f + 0.08f * here->fine) *
                     here->sharpness * 0.5f);
}

/* A table of rock, with a cliff on its south side and a shadow to its east. */
static tone with_rock(const view_land *land, const spot *here, tone color, float rock) {
    const lam_vec2 place = here->place;
    const float sunward = field_at(land, ROCK, probe_at(land, place.x - 0.4f, place.y - 0.05f));
    const float southward = field_at(land, ROCK, probe_at(land, place.x, place.y + 0.6f));
    color = lit(color, 1 - 0.3f * lam_clamp((sunward - 0.42f) * 9, 0, 1));
    if (rock < 0.35f) {
        return color;
    }
    const tone cliff = lit((tone){104, 94, 92}, 0.85f + 0.18f * noise_at(land, place, 4.5f, 0.8f) +
                                                    0.4f * (southward - 0.2f));
    const float height =
        field_at(land, HEIGHT, here->at) * 2 + here->broad * 0.9f + here->fine * 0.12f + 4;
    const float ledge = height * 1.5f - (float)(int32_t)(height * 1.5f);
    tone top = mixed((tone){136, 130, 122}, (tone){166, 160, 150},
                     ((float)(int32_t)(height * 1.5f) - 6.5f) / 3);
    top = lit(top, 1 + 0.035f * here->grain + (ledge > 0.93f ? -0.12f : 0) +
                       (sunward < 0.42f || southward < 0.58f ? 0.14f : 0));
    top = mixed(cliff, top, (southward - 0.5f) * here->sharpness);
    color = mixed(color, (tone){58, 54, 58}, (rock - 0.46f) * here->sharpness);
    return mixed(color, top, (rock - 0.5f) * here->sharpness + 0.3f);
}

static lam_color ground_at(const view_land *land, lam_vec2 place, float scale) {
    const lam_vec2 bend = {noise_at(land, place, 1.3f, 1.3f), noise_at(land, place, 1.5f, 1.4f)};
    spot here = {lam_vec2_advance(place, bend, 0.14f), .sharpness = scale * 1.1f,
                 .broad = noise_at(land, lam_vec2_advance(place, bend, 0.3f), 0.17f, 0.19f),
                 .fine = bend.x * 0.5f + bend.y * 0.5f,
                 .grain = scale > 10 ? noise_at(land, place, 9, 7) : 0};
    here.at = probe_at(land, here.place.x, here.place.y);
    tone color = mixed((tone){112, 156, 84}, (tone){138, 174, 92},
                       0.5f + 0.45f * here.broad + 0.16f * here.fine);
    color = mixed(color, (tone){58, 100, 60}, field_at(land, WOOD, here.at) * 1.3f - 0.2f);
    color = lit(color, 1 + 0.025f * here.grain + (here.grain > 0.86f ? 0.07f : 0));
    const float road = field_at(land, ROAD, here.at);
    const float water = field_at(land, WATER, here.at);
    const float rock = field_at(land, ROCK, here.at);
    color = water > 0.1f ? with_water(land, &here, color, water) : color;
    if (road > 0.05f) {
        color = mixed(with_road(land, &here, color, road, water), color, (water - 0.42f) * 5);
    }
    color = rock > 0.03f ? with_rock(land, &here, color, rock) : color;
    return (lam_color){(uint8_t)lam_min(color.red, 255), (uint8_t)lam_min(color.green, 255),
                       (uint8_t)lam_min(color.blue, 255), 255};
}

/* ---- Patches ---- */

static void lay(lam_color *colors, lam_image_part area, const figure_picture *picture, int32_t x,
                int32_t y) {
    const int32_t left = x + picture->left - area.x;
    const int32_t top = y + picture->top - area.y;
    for (int32_t row = top < 0 ? -top : 0;
         picture->colors && row < picture->height && top + row < area.height; row++) {
        for (int32_t column = left < 0 ? -left : 0;
             column < picture->width && left + column < area.width; column++) {
            const lam_color above = picture->colors[row * picture->width + column];
            lam_color *below = &colors[(top + row) * area.width + left + column];
            const int32_t rest = 255 - above.alpha;
            if (above.alpha > 0) {
                *below = (lam_color){
                    (uint8_t)((above.red * above.alpha + below->red * rest) / 255),
                    (uint8_t)((above.green * above.alpha + below->green * rest) / 255),
                    (uint8_t)((above.blue * above.alpha + below->blue * rest) / 255), 255};
            }
        }
    }
}

static void make_scenery(view_land *land, int32_t scale) {
    release_scenery(land);
    land->scenery_scale = scale;
    for (uint32_t i = 0; i < 2 * VARIETIES; i++) {
        figure toy;
        (i < VARIETIES ? toys_make_tree : toys_make_boulder)(&toy, i % VARIETIES);
        land->scenery[i / VARIETIES][i % VARIETIES] = figure_render(&toy, (float)scale);
    }
}

static void plant(view_land *land, lam_color *colors, lam_image_part area, int32_t scale) {
    if (land->scenery_scale != scale) {
        make_scenery(land, scale);
    }
    const model_map *map = land->map;
    const int32_t last_row = within((area.y + area.height) / scale + 2, map->rows);
    const int32_t last_column = within((area.x + area.width) / scale + 1, map->columns);
    for (int32_t row = within(area.y / scale - 1, map->rows); row <= last_row; row++) {
        for (int32_t column = within(area.x / scale - 2, map->columns); column <= last_column;
             column++) {
            const int32_t index = row * map->columns + column;
            lam_random random = lam_random_make((uint64_t)index, 1);
            const lam_vec2 place = {(float)column + lam_random_range(&random, 0.25f, 0.75f),
                                    (float)row + lam_random_range(&random, 0.45f, 0.9f)};
            const bool is_boulder =
                land->fields[ROCK][index] > 0.99f && lam_random_chance(&random, 0.09f);
            /* Firs and broadleaves grow in stands. */
            const bool is_fir =
                noise_at(land, place, 0.13f, 0.13f) > lam_random_range(&random, -0.4f, 0.4f);
            const uint32_t variety = lam_random_below(&random, VARIETIES / 2) * 2 + !is_fir;
            if (is_boulder || map->ground[index] == MODEL_FOREST) {
                lay(colors, area, &land->scenery[is_boulder][variety],
                    (int32_t)(place.x * (float)scale), (int32_t)(place.y * (float)scale));
            }
        }
    }
}

/* `area` is in pixels from the map's corner. */
static lam_image *paint(view_land *land, lam_color *colors, lam_image_part area, int32_t scale) {
    const float step = 1 / (float)scale;
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++) {
            const lam_vec2 place = {((float)(area.x + x) + 0.5f) * step,
                                    ((float)(area.y + y) + 0.5f) * step};
            colors[y * area.width + x] = ground_at(land, place, (float)scale);
        }
    }
    if (scale > MINIATURE_SCALE) {
        plant(land, colors, area, scale);
    }
    return lam_image_create(colors, (uint32_t)area.width, (uint32_t)area.height, NULL, NULL);
}

static const lam_image *patch_at(view_land *land, int32_t scale, int32_t column, int32_t row) {
    patch *oldest = land->patches;
    for (patch *kept = land->patches; kept < land->patches + MOST_PATCHES; kept++) {
        if (kept->scale == scale && kept->column == column && kept->row == row) {
            kept->used = land->frame;
            return kept->image;
        }
        oldest = kept->used < oldest->used ? kept : oldest;
    }
    if (land->allowance == 0) {
        return NULL;
    }
    land->allowance--;
    const lam_image_part area = {column * PATCH, row * PATCH,
                                 within(land->map->columns * scale - column * PATCH, PATCH + 1),
                                 within(land->map->rows * scale - row * PATCH, PATCH + 1)};
    lam_image_destroy(oldest->image);
    *oldest = (patch){paint(land, land->colors, area, scale), scale, column, row, land->frame};
    return oldest->image;
}

static void draw_blur(view_land *land, lam_canvas *canvas, camera_lens lens, view_box box) {
    const lam_vec2 size = lam_vec2_subtract(box.most, box.least);
    const lam_vec2 map = {(float)land->map->columns, (float)land->map->rows};
    if (lam_canvas_set_camera(canvas, &(lam_camera){box_middle(box), size, .port_least = box.least,
                                                    .port_most = box.most})) {
        lam_canvas_sprite(canvas, lens.origin, lens_to_screen(lens, map),
                          &(lam_sprite){land_miniature(land), .smooth = true});
        lam_canvas_use_screen(canvas);
    }
}

void land_draw(view_land *land, lam_canvas *canvas, camera_lens lens, view_box screen, bool hurry) {
    const float pixel = lens.unit / (float)lens.scale;
    const float side = PATCH * pixel;
    const lam_vec2 least = lam_vec2_scale(lam_vec2_subtract(screen.least, lens.origin), 1 / side);
    const lam_vec2 most = lam_vec2_scale(lam_vec2_subtract(screen.most, lens.origin), 1 / side);
    const int32_t columns = (land->map->columns * lens.scale + PATCH - 1) / PATCH;
    const int32_t rows = (land->map->rows * lens.scale + PATCH - 1) / PATCH;
    land->frame++;
    land->allowance = hurry ? HURRIED_PATCHES : UINT32_MAX;
    for (int32_t row = within((int32_t)least.y, rows); row <= within((int32_t)most.y, rows);
         row++) {
        for (int32_t column = within((int32_t)least.x, columns);
             column <= within((int32_t)most.x, columns); column++) {
            const lam_image *image = patch_at(land, lens.scale, column, row);
            const lam_image_part whole = lam_image_whole(image);
            const lam_vec2 corner =
                lam_vec2_advance(lens.origin, lam_vec2_make((float)column, (float)row), side);
            lam_canvas_sprite(
                canvas, corner,
                lam_vec2_advance(corner, lam_vec2_make((float)whole.width, (float)whole.height),
                                 pixel),
                &(lam_sprite){image});
            if (!image) {
                draw_blur(land, canvas, lens, box_at(corner.x, corner.y, side, side));
            }
        }
    }
}

const lam_image *land_miniature(view_land *land) {
    if (!land->miniature) {
        const lam_image_part area = {0, 0, land->map->columns * MINIATURE_SCALE,
                                     land->map->rows * MINIATURE_SCALE};
        const size_t count = (size_t)area.width * (size_t)area.height;
        lam_color *colors = lam_allocate(NULL, count, sizeof *colors);
        land->miniature = colors ? paint(land, colors, area, MINIATURE_SCALE) : NULL;
        lam_release(NULL, colors, count, sizeof *colors);
    }
    return land->miniature;
}
