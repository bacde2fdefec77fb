/* An influence map's life: its definition, its memory and its saves. */
#include "influence_map.h"

#include <string.h>

enum {
    DEFAULT_CELLS_ACROSS = 64,
    DEFAULT_FLAG_COUNT = 8,
    CACHE_LINE = 64,
    LATER_PLANES = 2,
    SAVED_TOGETHER = 1024, /* cells of a plane that may be missing */
    MAX_HORIZON = 3600,    /* keeps the square of a path's length finite */
};

static const lam_field stamp_fields[] = {
    LAM_FIELD(lam_stamp, position, LAM_VEC2),  LAM_FIELD(lam_stamp, velocity, LAM_VEC2),
    LAM_FIELD(lam_stamp, radius, LAM_FLOAT),   LAM_FIELD(lam_stamp, reach, LAM_FLOAT),
    LAM_FIELD(lam_stamp, strength, LAM_FLOAT), LAM_FIELD(lam_stamp, falloff, LAM_UINT32),
    LAM_FIELD(lam_stamp, flags, LAM_UINT32),
};
static const lam_table stamp_table = LAM_TABLE(lam_stamp, stamp_fields);

const lam_table *lam_stamp_table(void) {
    return &stamp_table;
}

static bool is_within(const char *setting, float value, float most, lam_error *error) {
    if (value >= 0 && value <= most) {
        return true;
    }
    lam_error_set(error, LAM_INVALID, "influence map: %s is %g, but must be from 0 to %g", setting,
                  (double)value, (double)most);
    return false;
}

static bool is_sound(const lam_influence_def *def, lam_error *error) {
    if (!(def->size.x > 0 && def->size.y > 0)) {
        lam_error_set(error, LAM_INVALID,
                      "influence map: size is %g by %g; give the width and height that it covers",
                      (double)def->size.x, (double)def->size.y);
        return false;
    }
    if (def->kind == LAM_INFLUENCE_FLAGS &&
        (def->half_life != 0 || def->spread != 0 || def->trail != 0)) {
        lam_error_set(error, LAM_INVALID,
                      "influence map: flags do not fade, so leave half_life, spread and trail at "
                      "0, or use an occupancy map");
        return false;
    }
    if (def->moves && (def->wrap_x || def->wrap_y)) {
        lam_error_set(error, LAM_INVALID, "influence map: one that moves cannot wrap");
        return false;
    }
    return is_within("kind", (float)def->kind, LAM_INFLUENCE_DANGER, error) &&
           is_within("size", lam_max(def->size.x, def->size.y), LAM_MAX_LENGTH, error) &&
           is_within("cell_size", def->cell_size, LAM_MAX_LENGTH, error) &&
           is_within("half_life", def->half_life, INFINITY, error) &&
           is_within("trail", def->trail, LAM_INFLUENCE_MAX_STRENGTH, error) &&
           is_within("horizon", def->horizon, MAX_HORIZON, error) &&
           is_within("vectors", (float)def->vectors, LAM_VECTORS_AVX2, error) &&
           is_within("flag_count", (float)def->flag_count, LAM_INFLUENCE_MAX_FLAGS, error);
}

static int32_t cells_across(float length, float cell_size, bool wraps) {
    const float across = length / cell_size;
    /* A length that is a whole number of cells but for rounding gets no extra one. */
    return wraps ? frame_floor((double)across + 0.5, 1, INT32_MAX)
                 : frame_ceiling((double)across * (1 - 0x1p-21), 1, INT32_MAX);
}

static lam_cells cut_into_cells(const lam_influence_def *def) {
    lam_cells cells = {.origin = def->origin, .wrap_x = def->wrap_x, .wrap_y = def->wrap_y};
    cells.columns = cells_across(def->size.x, def->cell_size, def->wrap_x);
    cells.rows = cells_across(def->size.y, def->cell_size, def->wrap_y);
    cells.cell_size.x = def->wrap_x ? def->size.x / (float)cells.columns : def->cell_size;
    cells.cell_size.y = def->wrap_y ? def->size.y / (float)cells.rows : def->cell_size;
    return cells;
}

/* A plane of `area` cells and the margin after it, in whole cache lines. */
static size_t plane_bytes(size_t area) {
    return (area * sizeof(uint32_t) + (size_t)2 * CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

static bool starts_bare(const lam_influence_def *def) {
    return def->expects_only_stamps && def->kind != LAM_INFLUENCE_FLAGS && def->spread == 0 &&
           !def->paints_from_itself && def->half_life == 0 && def->trail == 0 && !def->moves;
}

static size_t plane_count(const lam_influence_def *def) {
    if (def->kind == LAM_INFLUENCE_FLAGS) {
        return 1 + def->flag_count;
    }
    return starts_bare(def) ? 1 : def->paints_from_itself ? 4 : 3;
}

/* Of the planes that a map is made with, and what spreading needs after them. */
static size_t memory_bytes(const lam_influence_def *def, const lam_cells *cells) {
    const size_t rows = 1 + INFLUENCE_SEAM_ROWS * (size_t)influence_most_spreading_bands(cells);
    const uint64_t bytes =
        (uint64_t)plane_count(def) * (plane_bytes(frame_area(cells)) + CACHE_LINE) +
        (def->spread > 0 ? rows * (size_t)cells->columns * sizeof(float) : 0);
    return bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX;
}

/* A vector that straddles two cache lines costs double. */
static uint8_t *first_plane(uint8_t *memory) {
    return memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
}

static lam_influence *allocate_map(const lam_influence_def *def, const lam_cells *cells) {
    const size_t area = frame_area(cells), stride = plane_bytes(area);
    lam_influence *map = lam_allocate(&def->allocator, 1, sizeof *map);
    uint8_t *memory = map ? lam_allocate(&def->allocator, 1, memory_bytes(def, cells)) : NULL;
    if (!memory) {
        lam_release(&def->allocator, map, 1, sizeof *map);
        return NULL;
    }
    uint8_t *planes = first_plane(memory);
    if (starts_bare(def)) {
        *map = (lam_influence){*def, *cells, area, .stamped = (void *)planes, .memory = memory};
        return map;
    }
    *map = (lam_influence){*def,
                           *cells,
                           area,
                           .refreshed = (void *)planes,
                           .stamped = (void *)(planes + stride),
                           .memory = memory};
    if (def->kind != LAM_INFLUENCE_FLAGS) {
        uint8_t *end = planes + plane_count(def) * stride;
        map->spare = def->paints_from_itself ? (void *)(planes + 2 * stride) : NULL;
        map->deposits = (void *)(end - stride);
        map->seams = def->spread > 0 ? (float *)(void *)end + cells->columns : NULL;
    }
    return map;
}

bool lami_influence_furnish(lam_influence *map) {
    if (map->refreshed) {
        return true;
    }
    const size_t stride = plane_bytes(map->area);
    map->later = lam_allocate(&map->def.allocator, LATER_PLANES, stride + CACHE_LINE);
    if (map->later) {
        map->refreshed = (void *)first_plane(map->later);
        map->deposits = (void *)(first_plane(map->later) + stride);
    }
    return map->later != NULL;
}

lam_influence *lam_influence_create(const lam_influence_def *def, lam_error *error) {
    if (!def) {
        lam_error_set(error, LAM_INVALID, "influence map: the definition is NULL");
        return NULL;
    }
    if (!is_sound(def, error)) {
        return NULL;
    }
    lam_influence_def filled = *def;
    filled.cell_size =
        lam_or_default(def->cell_size, lam_max(def->size.x, def->size.y) / DEFAULT_CELLS_ACROSS);
    filled.horizon = lam_or_default(def->horizon, 1);
    filled.flag_count = def->flag_count != 0 ? def->flag_count : DEFAULT_FLAG_COUNT;
    const lam_cells cells = cut_into_cells(&filled);
    const float widest_spread =
        LAM_INFLUENCE_MAX_SPREAD_CELLS * lam_min(cells.cell_size.x, cells.cell_size.y);
    if (lami_frame_check(&cells, LAM_INFLUENCE_KIND, error) != LAM_OK ||
        !is_within("spread, at this cell size,", def->spread, widest_spread, error)) {
        return NULL;
    }
    lam_influence *map = allocate_map(&filled, &cells);
    if (!map) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for an influence map of %d by %d cells",
                      (int)cells.columns, (int)cells.rows);
    }
    return map;
}

void lam_influence_destroy(lam_influence *map) {
    if (map) {
        const lam_allocator allocator = map->def.allocator;
        lam_release(&allocator, map->memory, 1, memory_bytes(&map->def, &map->cells));
        lam_release(&allocator, map->later, LATER_PLANES, plane_bytes(map->area) + CACHE_LINE);
        lam_release(&allocator, map, 1, sizeof *map);
    }
}

const lam_cells *lam_influence_cells(const lam_influence *map) {
    return &map->cells;
}

const lam_influence_def *lam_influence_definition(const lam_influence *map) {
    return &map->def;
}

void lam_influence_clear_deposits(lam_influence *map) {
    if (map->deposits) {
        memset(map->deposits, 0, map->area * sizeof *map->deposits);
        map->has_deposits = false;
    }
}

/* The settings that decide what a stamp adds, and so whether a saved one can be unstamped. */
typedef struct stamp_rules {
    uint32_t kind, flag_count;
    float horizon;
} stamp_rules;

static const lam_field rules_fields[] = {
    LAM_FIELD(stamp_rules, kind, LAM_UINT32),
    LAM_FIELD(stamp_rules, flag_count, LAM_UINT32),
    LAM_FIELD(stamp_rules, horizon, LAM_FLOAT),
};
static const lam_table rules_table = LAM_TABLE(stamp_rules, rules_fields);

/* A load may bring any bits, and one NaN would spread over the whole map. */
static void mend(lam_influence *map) {
    map->has_refresh = map->has_deposits = false;
    map->has_stamps = true;
    for (size_t i = 0; map->refreshed && i < map->area; i++) {
        map->has_refresh |= map->refreshed[i] != 0;
        if (!map->deposits) {
            map->refreshed[i] &= influence_all_flags(map);
        } else if (!(fabsf(map->deposits[i]) <= LAM_MAX_LENGTH) || map->deposits[i] == 0) {
            map->deposits[i] = 0;
        } else {
            map->has_deposits = true;
        }
    }
}

static void *refresh_or_deposits(const lam_influence *map, lam_type type, size_t at) {
    return type == LAM_FLOAT ? (void *)(map->deposits + at) : (void *)(map->refreshed + at);
}

/* The deposits, which are floats, or the refresh. A missing plane is saved as zeros, and is made
 * only if something else is loaded. */
static void transfer_plane(lam_influence *map, lam_type type, lam_archive *archive) {
    static const uint32_t zeros[SAVED_TOGETHER] = {0};
    uint32_t aside[SAVED_TOGETHER] = {0};
    for (size_t at = 0; at < map->area && lam_archive_is_ok(archive); at += SAVED_TOGETHER) {
        const size_t count = map->area - at < SAVED_TOGETHER ? map->area - at : SAVED_TOGETHER;
        void *cells = map->refreshed ? refresh_or_deposits(map, type, at) : aside;
        lam_archive_values(archive, lam_type_table(type), cells, count);
        if (map->refreshed || memcmp(aside, zeros, sizeof zeros) == 0) {
            continue;
        }
        if (lami_influence_furnish(map)) {
            memcpy(refresh_or_deposits(map, type, at), aside, count * sizeof *aside);
        } else {
            lam_archive_fail(archive, LAM_NO_MEMORY,
                             "out of memory while loading an influence map");
        }
    }
}

void lam_influence_transfer(lam_influence *map, lam_archive *archive) {
    const stamp_rules rules = {(uint32_t)map->def.kind, map->def.flag_count, map->def.horizon};
    stamp_rules saved = rules;
    if (map->def.moves) {
        lam_cell shift = map->shift;
        lam_archive_values(archive, lam_type_table(LAM_INT), &shift.column, 1);
        lam_archive_values(archive, lam_type_table(LAM_INT), &shift.row, 1);
        if (lam_archive_is_loading(archive)) {
            lami_influence_place(map, shift);
        }
    }
    lami_frame_transfer(&map->cells, LAM_INFLUENCE_KIND, archive);
    lam_archive_values(archive, &rules_table, &saved, 1);
    if (!lam_table_equal(&rules_table, &saved, &rules)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved influence map has another kind, horizon or flag_count; define "
                         "it as it was saved");
    }
    const size_t planes = influence_has_flags(map) ? map->def.flag_count : 1;
    transfer_plane(map, LAM_UINT32, archive);
    lam_archive_values(archive, lam_type_table(LAM_UINT32), map->stamped, map->area * planes);
    if (!influence_has_flags(map)) {
        transfer_plane(map, LAM_FLOAT, archive);
    }
    if (lam_archive_is_loading(archive)) {
        mend(map);
    }
}
