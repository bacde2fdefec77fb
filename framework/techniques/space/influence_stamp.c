/* Stamps: which cells one marks and by how much, and putting that on a map. */
#include "influence_map.h"

#include <string.h>

enum {
    RUN = 64,                 /* cells of a row worked out at once */
    LANES = 4,                /* floats in the narrowest vector */
    PATH_LAPS = 2,            /* a path round a wrapping map is cut off after so many */
    TYPICAL_STAMP_WORK = 256, /* in the time that stepping a cell takes */
};

/* gcc would unroll a loop of one vector's length first, and then fail to vectorise it. */
#if defined(__GNUC__) && !defined(__clang__)
#define AS_ONE_VECTOR _Pragma("GCC unroll 1")
#else
#define AS_ONE_VECTOR
#endif

static bool is_length(float value) {
    return value >= 0 && value <= LAM_MAX_LENGTH;
}

static bool is_vector(lam_vec2 vector) {
    return is_length(fabsf(vector.x)) && is_length(fabsf(vector.y));
}

LAM_ALWAYS_INLINE lam_status check(const lam_influence *map, const lam_stamp *stamp,
                                   lam_error *error) {
    if (!stamp) {
        return lam_error_set(error, LAM_INVALID, "the stamp is NULL");
    }
    if (!is_vector(stamp->position) || !is_vector(stamp->velocity)) {
        return lam_error_set(
            error, LAM_INVALID,
            "a stamp has position (%g, %g) and velocity (%g, %g), but each must be within %g",
            (double)stamp->position.x, (double)stamp->position.y, (double)stamp->velocity.x,
            (double)stamp->velocity.y, (double)LAM_MAX_LENGTH);
    }
    if (!is_length(stamp->radius) || !is_length(stamp->reach)) {
        return lam_error_set(error, LAM_INVALID,
                             "a stamp has radius %g and reach %g, but each must be from 0 to %g",
                             (double)stamp->radius, (double)stamp->reach, (double)LAM_MAX_LENGTH);
    }
    const int least = map->def.kind == LAM_INFLUENCE_CONTROL ? -LAM_INFLUENCE_MAX_STRENGTH : 0;
    if (!(stamp->strength >= (float)least && stamp->strength <= LAM_INFLUENCE_MAX_STRENGTH)) {
        return lam_error_set(error, LAM_INVALID,
                             "a stamp has strength %g, but this map takes %d to %d%s",
                             (double)stamp->strength, least, LAM_INFLUENCE_MAX_STRENGTH,
                             least == 0 && stamp->strength < 0 ? "; use a control map" : "");
    }
    if (stamp->falloff > LAM_FALLOFF_NONE) {
        return lam_error_set(error, LAM_INVALID, "a stamp has falloff %u, which is no lam_falloff",
                             (unsigned)stamp->falloff);
    }
    if (map->def.kind == LAM_INFLUENCE_FLAGS && (stamp->flags & ~influence_all_flags(map)) != 0) {
        return lam_error_set(error, LAM_INVALID,
                             "a stamp has flags 0x%x, but the map has only %u; raise flag_count",
                             (unsigned)stamp->flags, (unsigned)map->def.flag_count);
    }
    return LAM_OK;
}

lam_status lam_influence_check(const lam_influence *map, const lam_stamp *stamp, lam_error *error) {
    return check(map, stamp, error);
}

/* `place`, `path` and `outer` are in cells. */
LAM_ALWAYS_INLINE footprint_axis span(double place, double path, double outer, int32_t count,
                                      bool wraps) {
    footprint_axis axis = {0};
    place = wraps ? frame_lap(place, count) : place;
    axis.home = frame_floor(place, 0, count - 1);
    axis.shift = (float)(axis.home + 0.5 - place);
    /* The cell that the stamp is in may have its centre half a cell away. */
    outer = outer > 0.5 ? outer : 0.5;
    int32_t least = -axis.home;
    int32_t most = count - 1 - axis.home;
    if (wraps) {
        outer = outer < count / 2.0 ? outer : count / 2.0;
        most = PATH_LAPS * count;
        least = -most;
    }
    axis.first = frame_ceiling((path < 0 ? path : 0) - outer - (double)axis.shift, least, most + 1);
    axis.last = frame_floor((path > 0 ? path : 0) + outer - (double)axis.shift, least - 1, most);
    if (wraps && path == 0 && axis.last - axis.first >= count) {
        axis.first++; /* the two ends are one cell */
    }
    return axis;
}

LAM_ALWAYS_INLINE footprint make_footprint(const lam_influence *map, const lam_stamp *stamp) {
    const lam_cells *cells = &map->cells;
    const lam_vec2 size = cells->cell_size;
    footprint print = {.outer = stamp->radius + stamp->reach};
    const bool is_flags = map->def.kind == LAM_INFLUENCE_FLAGS;
    const uint32_t falloff = is_flags ? LAM_FALLOFF_NONE : stamp->falloff;
    print.radius = falloff == LAM_FALLOFF_NONE ? print.outer : stamp->radius;
    print.inverse_reach = print.outer > print.radius ? 1 / (print.outer - print.radius) : 0;
    print.linear = falloff == LAM_FALLOFF_LINEAR || falloff == LAM_FALLOFF_NONE ? 1 : 0;
    print.cube = falloff == LAM_FALLOFF_SMOOTH ? -2 : 0;
    print.square = 1 - print.linear - print.cube;
    print.parts = is_flags ? 1 : lam_or_default(stamp->strength, 1) * INFLUENCE_PARTS;
    print.flags = stamp->flags != 0 ? stamp->flags : 1;
    lam_vec2 path = {0, 0}; /* in cells, in the end */
    if (map->def.kind == LAM_INFLUENCE_DANGER) {
        path = lam_vec2_scale(stamp->velocity, map->def.horizon);
        print.length = lam_vec2_length(path);
        print.direction = lam_vec2_normalize(path);
        path = lam_vec2_make(path.x / size.x, path.y / size.y);
    }
    print.x = span(frame_measure(stamp->position.x, cells->origin.x, size.x), (double)path.x,
                   (double)(print.outer / size.x), cells->columns, cells->wrap_x);
    print.y = span(frame_measure(stamp->position.y, cells->origin.y, size.y), (double)path.y,
                   (double)(print.outer / size.y), cells->rows, cells->wrap_y);
    print.x.cell_size = size.x;
    print.y.cell_size = size.y;
    return print;
}

footprint lami_footprint_make(const lam_influence *map, const lam_stamp *stamp) {
    return make_footprint(map, stamp);
}

/* The share of full strength for a cell whose centre is (x, y) from the stamp. It has no branches,
 * so that a row of them vectorises. */
static inline float share_at(const footprint *print, float x, float y) {
    const float half_x = print->x.cell_size / 2;
    const float half_y = print->y.cell_size / 2;
    const float distance = sqrtf(x * x + y * y);
    const int is_full = (distance <= print->radius) |
                        ((x > -half_x) & (x <= half_x) & (y > -half_y) & (y <= half_y));
    const float fading = lam_min((print->outer - distance) * print->inverse_reach, 1);
    const float left = lam_max(fading, (float)is_full);
    return left * (print->linear + left * (print->square + left * print->cube));
}

/* A cell is as dangerous as the body is near it now, or as it will come, discounted by how long
 * its edge takes to get there: whichever is more. */
static inline float swept_share_at(const footprint *print, float x, float y) {
    const lam_vec2 place = {x, y};
    const float along = lam_vec2_dot(place, print->direction);
    const float aside = lam_vec2_cross(print->direction, place);
    const float edge = sqrtf(lam_max(print->radius * print->radius - aside * aside, 0));
    const float soon = 1 - lam_clamp((along - edge) / print->length, 0, 1);
    const lam_vec2 miss =
        lam_vec2_advance(place, print->direction, -lam_clamp(along, 0, print->length));
    return lam_max(share_at(print, x, y), soon * share_at(print, miss.x, miss.y));
}

static inline float offset_of(const footprint_axis *axis, int32_t step) {
    return ((float)step + axis->shift) * axis->cell_size;
}

/* The parts for `count` cells of a row. Rounding toward zero keeps opposite stamps opposite. */
static void weigh(const footprint *given, int32_t first, int32_t row, int32_t count,
                  int32_t *restrict parts) {
    const footprint print = *given;
    const float y = offset_of(&print.y, row);
    if (print.length > 0) {
        for (int32_t i = 0; i < count; i++) {
            parts[i] =
                (int32_t)(print.parts * swept_share_at(&print, offset_of(&print.x, first + i), y));
        }
    } else {
        for (int32_t i = 0; i < count; i++) {
            parts[i] = (int32_t)(print.parts * share_at(&print, offset_of(&print.x, first + i), y));
        }
    }
}

/* The first step of a footprint that lands on `index`; past its last if none does. */
static int32_t first_step_on(const footprint_axis *axis, int32_t index, int32_t count) {
    return axis->first + frame_wrap(index - axis->home - axis->first, count);
}

uint32_t lami_footprint_amount(const lam_influence *map, const footprint *print, lam_cell cell) {
    const lam_cells *cells = &map->cells;
    uint32_t amount = 0;
    for (int32_t y = first_step_on(&print->y, cell.row, cells->rows); y <= print->y.last;
         y += cells->rows) {
        for (int32_t x = first_step_on(&print->x, cell.column, cells->columns); x <= print->x.last;
             x += cells->columns) {
            int32_t parts = 0;
            weigh(print, x, y, 1, &parts);
            amount += (uint32_t)parts;
        }
    }
    return amount;
}

static bool stays_within(const footprint_axis *axis, int32_t count) {
    return axis->home + axis->first >= 0 && axis->home + axis->last < count;
}

void lami_stamp_square(const lam_influence *map, const lam_stamp *stamp, lam_cell corner,
                       uint32_t amounts[4]) {
    const lam_cells *cells = &map->cells;
    if (check(map, stamp, NULL) != LAM_OK) {
        memset(amounts, 0, LANES * sizeof *amounts);
        return;
    }
    const footprint print = make_footprint(map, stamp);
    const int32_t across[LANES] = {0, 1, 0, 1}, down[LANES] = {0, 0, 1, 1};
    const bool crosses_seam = (cells->wrap_x && !stays_within(&print.x, cells->columns)) ||
                              (cells->wrap_y && !stays_within(&print.y, cells->rows));
    if (crosses_seam || print.length > 0) {
        const footprint whole = print; /* so that the usual case can keep its own in registers */
        for (int32_t i = 0; i < LANES; i++) {
            const lam_cell cell = {corner.column + across[i], corner.row + down[i]};
            amounts[i] = lami_footprint_amount(map, &whole, cell);
        }
        return;
    }
    AS_ONE_VECTOR
    for (int32_t i = 0; i < LANES; i++) {
        const int32_t x = corner.column - print.x.home + across[i];
        const int32_t y = corner.row - print.y.home + down[i];
        const int32_t is_marked =
            (x >= print.x.first) & (x <= print.x.last) & (y >= print.y.first) & (y <= print.y.last);
        const float share = share_at(&print, offset_of(&print.x, x), offset_of(&print.y, y));
        amounts[i] = (uint32_t)((int32_t)(print.parts * share) & -is_marked);
    }
}

typedef enum operation {
    STAMP,
    UNSTAMP,
    REFRESH,
    DEPOSIT
} operation;

static inline void add_parts(uint32_t *restrict sums, const int32_t *restrict parts, int32_t count,
                             bool takes_away) {
    for (int32_t i = 0; i < count; i++) {
        sums[i] += takes_away ? 0 - (uint32_t)parts[i] : (uint32_t)parts[i];
    }
}

static void apply_run(lam_influence *map, operation action, uint32_t flags, size_t at,
                      const int32_t *parts, int32_t count) {
    if (action == DEPOSIT) {
        float *deposits = map->deposits + at;
        for (int32_t i = 0; i < count; i++) {
            deposits[i] += (float)parts[i] / INFLUENCE_PARTS;
        }
    } else if (map->def.kind != LAM_INFLUENCE_FLAGS) {
        add_parts((action == REFRESH ? map->refreshed : map->stamped) + at, parts, count,
                  action == UNSTAMP);
    } else if (action == REFRESH) {
        uint32_t *set = map->refreshed + at;
        for (int32_t i = 0; i < count; i++) {
            set[i] |= flags * (uint32_t)parts[i];
        }
    } else {
        for (; flags != 0; flags >>= 1, at += map->area) {
            if ((flags & 1) != 0) {
                add_parts(map->stamped + at, parts, count, action == UNSTAMP);
            }
        }
    }
}

static void apply(lam_influence *map, const lam_stamp *stamp, operation action, row_band band) {
    const lam_cells *cells = &map->cells;
    const footprint print = lami_footprint_make(map, stamp);
    int32_t parts[RUN] = {0};
    for (int32_t y = print.y.first; y <= print.y.last; y++) {
        const int32_t row = frame_wrap(print.y.home + y, cells->rows);
        if (row < band.first || row >= band.end) {
            continue;
        }
        for (int32_t x = print.x.first; x <= print.x.last;) {
            const int32_t column = frame_wrap(print.x.home + x, cells->columns);
            int32_t count = print.x.last - x + 1;
            count = count < RUN ? count : RUN;
            count = count < cells->columns - column ? count : cells->columns - column;
            /* A few cells too many cost less than finishing a row one cell at a time. */
            weigh(&print, x, y, (count + LANES - 1) & -LANES, parts);
            apply_run(map, action, print.flags, frame_index(cells, (lam_cell){column, row}), parts,
                      count);
            x += count;
        }
    }
}

static lam_status apply_checked(lam_influence *map, const lam_stamp *stamp, operation action,
                                lam_error *error) {
    if (map->def.moves && action != DEPOSIT) {
        return lam_error_set(error, LAM_INVALID,
                             "a map that moves takes no stamps; refresh it, or deposit on it");
    }
    const lam_status status = lam_influence_check(map, stamp, error);
    if (status == LAM_OK) {
        map->has_stamps |= action != DEPOSIT;
        apply(map, stamp, action, (row_band){0, map->cells.rows});
    }
    return status;
}

lam_status lam_influence_stamp(lam_influence *map, const lam_stamp *stamp, lam_error *error) {
    return apply_checked(map, stamp, STAMP, error);
}

lam_status lam_influence_unstamp(lam_influence *map, const lam_stamp *stamp, lam_error *error) {
    return apply_checked(map, stamp, UNSTAMP, error);
}

lam_status lam_influence_deposit(lam_influence *map, const lam_stamp *stamp, lam_error *error) {
    if (influence_has_flags(map)) {
        return lam_error_set(error, LAM_INVALID,
                             "a flag map takes no deposits; stamp it, or use an occupancy map");
    }
    if (!lami_influence_furnish(map)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for an influence map's deposits");
    }
    map->has_deposits = true;
    return apply_checked(map, stamp, DEPOSIT, error);
}

/* Whether a stamp is sound and may mark a band. Every band looks at every stamp, so those that
 * belong to another must cost little. */
static bool concerns(const lam_influence *map, const lam_stamp *stamp, row_band band) {
    const lam_cells *cells = &map->cells;
    const double row = frame_measure(stamp->position.y, cells->origin.y, cells->cell_size.y);
    const float path = fabsf(stamp->velocity.y) * map->def.horizon;
    const double extent = (double)((stamp->radius + stamp->reach + path) / cells->cell_size.y) + 1;
    const bool stays_on_map = row - extent >= 0 && row + extent <= cells->rows;
    if (stays_on_map && (row + extent < band.first || row - extent > band.end)) {
        return false;
    }
    return lam_influence_check(map, stamp, NULL) == LAM_OK;
}

typedef struct restamp_job {
    lam_influence *map;
    const lam_restamp *changes;
    uint32_t count, band_count;
} restamp_job;

static inline void restamp_one(lam_influence *map, const lam_stamp *stamp, operation action,
                               row_band band) {
    if (stamp->strength == 0) {
        return;
    }
    lam_cell home;
    const stencil *kept = stencil_find(&map->stencils, &map->cells, stamp, &home);
    if (!kept) {
        if (concerns(map, stamp, band)) {
            apply(map, stamp, action, band);
        }
        return;
    }
    const lam_cell first = kept->first, last = kept->last;
    for (int32_t y = first.row; y <= last.row; y++) {
        if (home.row + y < band.first || home.row + y >= band.end) {
            continue;
        }
        uint32_t *sums =
            map->stamped + frame_index(&map->cells, (lam_cell){home.column, home.row + y});
        const uint32_t *parts = &kept->parts[STENCIL_MARGIN + y][STENCIL_MARGIN];
        for (int32_t x = first.column; x <= last.column; x++) {
            sums[x] += action == UNSTAMP ? 0 - parts[x] : parts[x];
        }
    }
}

static void restamp_band(void *context, uint32_t index) {
    const restamp_job *job = context;
    const row_band band = influence_band(job->map, index, job->band_count);
    for (uint32_t i = 0; i < job->count; i++) {
        restamp_one(job->map, &job->changes[i].before, UNSTAMP, band);
        restamp_one(job->map, &job->changes[i].after, STAMP, band);
    }
}

void lam_influence_restamp(lam_influence *map, const lam_restamp *changes, uint32_t count,
                           const lam_jobs *jobs) {
    map->has_stamps = true;
    /* A few from among them find the common marks before long, at a cost that does not grow. */
    for (uint32_t i = 0; i < count; i += 1 + count / STENCILS_KEPT) {
        lami_stencil_cut(map, &changes[i].after);
    }
    restamp_job job = {map, changes, map->def.moves ? 0 : count,
                       influence_band_count(jobs, (size_t)count * 2 * TYPICAL_STAMP_WORK)};
    influence_run_bands(jobs, restamp_band, &job, job.band_count);
}

typedef struct refresh_job {
    lam_influence *map;
    lam_stamp_source *source;
    const void *context;
    uint32_t count, band_count;
} refresh_job;

static void refresh_band(void *context, uint32_t index) {
    const refresh_job *job = context;
    lam_influence *map = job->map;
    const row_band band = influence_band(map, index, job->band_count);
    const size_t first = frame_index(&map->cells, (lam_cell){0, band.first});
    const size_t end = frame_index(&map->cells, (lam_cell){0, band.end});
    memset(map->refreshed + first, 0, (end - first) * sizeof *map->refreshed);
    for (uint32_t i = 0; i < job->count; i++) {
        lam_stamp stamp = {0};
        if (job->source(job->context, i, &stamp) && concerns(map, &stamp, band)) {
            apply(map, &stamp, REFRESH, band);
        }
    }
}

void lam_influence_refresh(lam_influence *map, lam_stamp_source *source, const void *context,
                           uint32_t count, const lam_jobs *jobs) {
    if (!lami_influence_furnish(map)) {
        return;
    }
    map->has_refresh = source && count > 0;
    refresh_job job = {map, source, context, source ? count : 0,
                       influence_band_count(jobs, (size_t)count * TYPICAL_STAMP_WORK)};
    influence_run_bands(jobs, refresh_band, &job, job.band_count);
}
