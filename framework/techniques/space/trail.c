/* Making, laying and saving a trail. */
#include "trail.h"

#include <lamina/base/stream.h>
#include <lamina/techniques/space/influence.h>

#include <string.h>

enum {
    DEFAULT_CAPACITY = 4096,
    ROOM_SHARE = 8, /* making room reads every mark, so it frees one in this many */
};

static const float default_half_life = 10;
static const float default_faintest = 1.0f / 64;
static const float default_linger = 0.5f;
static const float log_of_two = 0.69314718f;

/* Far beyond any use, and far short of overflow. */
static const float strongest = 1e30f;

static lam_status check_def(const lam_trail_def *def, lam_error *error) {
    const struct {
        const char *name;
        float value, least, most;
    } settings[] = {
        {"cell_size", def->cell_size, 1 / LAM_MAX_LENGTH, LAM_MAX_LENGTH},
        {"half_life", def->half_life, 0, INFINITY},
        {"faintest", def->faintest, 0, LAM_INFLUENCE_MAX_STRENGTH},
        {"linger", def->linger, 0, INFINITY},
        {"the plane's wrap, in cells,",
         lam_max(def->plane.wrap.x, def->plane.wrap.y) / def->cell_size, 0,
         (float)TRAIL_FURTHEST_CELL},
    };
    for (uint32_t i = 0; i < LAM_COUNT(settings); i++) {
        if (!(settings[i].value >= settings[i].least && settings[i].value <= settings[i].most)) {
            return lam_error_set(error, LAM_INVALID, "trail: %s is %g, but must be from %g to %g",
                                 settings[i].name, (double)settings[i].value,
                                 (double)settings[i].least, (double)settings[i].most);
        }
    }
    if (def->capacity > LAM_TRAIL_MAX_CAPACITY) {
        return lam_error_set(error, LAM_LIMIT, "trail: capacity is %u, but may be at most %d",
                             (unsigned)def->capacity, LAM_TRAIL_MAX_CAPACITY);
    }
    return LAM_OK;
}

static trail_axis make_axis(float origin, float wrap, float cell_size) {
    const double lap = wrap > 0 ? fmax(floor((double)wrap / (double)cell_size + 0.5), 1) : 0;
    return (trail_axis){(double)origin, lap > 0 ? (double)wrap / lap : (double)cell_size,
                        (int32_t)lap};
}

lam_trail *lam_trail_create(const lam_trail_def *given, lam_error *error) {
    lam_trail_def def = given ? *given : (lam_trail_def){0};
    def.cell_size = lam_or_default(def.cell_size, 1);
    def.half_life = lam_or_default(def.half_life, default_half_life);
    def.faintest = lam_or_default(def.faintest, default_faintest);
    def.linger = lam_or_default(def.linger, default_linger);
    def.capacity = def.capacity > 0 ? def.capacity : DEFAULT_CAPACITY;
    if (lam_plane_check(&def.plane, error) != LAM_OK || check_def(&def, error) != LAM_OK) {
        return NULL;
    }
    lam_trail *trail = lam_allocate(&def.allocator, 1, sizeof *trail);
    if (trail) {
        *trail = (lam_trail){def, make_axis(def.plane.origin.x, def.plane.wrap.x, def.cell_size),
                             make_axis(def.plane.origin.y, def.plane.wrap.y, def.cell_size),
                             .bucket_count = 2};
        while (trail->bucket_count < 2 * def.capacity) {
            trail->bucket_count *= 2;
        }
        trail->marks = lam_allocate(&def.allocator, def.capacity, sizeof *trail->marks);
        trail->buckets = lam_allocate(&def.allocator, trail->bucket_count, sizeof *trail->buckets);
    }
    if (!trail || !trail->marks || !trail->buckets) {
        lam_trail_destroy(trail);
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a trail of %u cells",
                      (unsigned)def.capacity);
        return NULL;
    }
    return trail;
}

void lam_trail_destroy(lam_trail *trail) {
    if (trail) {
        const lam_allocator allocator = trail->def.allocator;
        lam_release(&allocator, trail->marks, trail->def.capacity, sizeof *trail->marks);
        lam_release(&allocator, trail->buckets, trail->bucket_count, sizeof *trail->buckets);
        lam_release(&allocator, trail, 1, sizeof *trail);
    }
}

const lam_trail_def *lam_trail_definition(const lam_trail *trail) {
    return &trail->def;
}

/* ---- Marks ---- */

uint32_t *lami_trail_bucket(const lam_trail *trail, int32_t column, int32_t row) {
    const uint64_t key = (uint64_t)(uint32_t)column << 32 | (uint32_t)row;
    for (uint32_t at = (uint32_t)(lam_hash_uint64(0, key) >> 32);; at++) {
        uint32_t *bucket = &trail->buckets[at & (trail->bucket_count - 1)];
        if (*bucket == 0 ||
            (trail->marks[*bucket - 1].column == column && trail->marks[*bucket - 1].row == row)) {
            return bucket;
        }
    }
}

float lami_trail_strength(const lam_trail *trail, const trail_mark *mark) {
    const float halvings = (float)((trail->clock - mark->time) / (double)trail->def.half_life);
    const float strength = mark->strength * lam_exp(-log_of_two * halvings);
    return strength >= trail->def.faintest ? strength : 0;
}

/* Returns false if two marks have one cell. */
static bool index_marks(lam_trail *trail) {
    bool are_apart = true;
    memset(trail->buckets, 0, trail->bucket_count * sizeof *trail->buckets);
    for (uint32_t i = 0; i < trail->count; i++) {
        uint32_t *bucket = lami_trail_bucket(trail, trail->marks[i].column, trail->marks[i].row);
        are_apart &= *bucket == 0;
        *bucket = i + 1;
    }
    return are_apart;
}

static void drop_marks(lam_trail *trail, uint64_t up_to) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < trail->count; i++) {
        if (trail->marks[i].order > up_to && lami_trail_strength(trail, &trail->marks[i]) > 0) {
            trail->marks[kept++] = trail->marks[i];
        }
    }
    trail->count = kept;
}

/* Drops what has faded away, and then as many of the stalest as it must. */
static void make_room(lam_trail *trail) {
    const uint32_t most = trail->def.capacity - 1 - (trail->def.capacity - 1) / ROOM_SHARE;
    drop_marks(trail, 0);
    uint64_t low = 0;
    for (uint64_t high = trail->laid; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        uint32_t fresher = 0;
        for (uint32_t i = 0; i < trail->count; i++) {
            fresher += trail->marks[i].order > middle;
        }
        if (fresher > most) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    drop_marks(trail, low);
    index_marks(trail);
}

static void press(lam_trail *trail, trail_mark made, bool enters) {
    uint32_t *bucket = lami_trail_bucket(trail, made.column, made.row);
    if (*bucket != 0) {
        const trail_mark *old = &trail->marks[*bucket - 1];
        const float left = lami_trail_strength(trail, old);
        const bool is_own = old->who == made.who;
        const bool lingers = is_own && trail->clock - old->time < (double)trail->def.linger;
        made.strength = enters && !lingers ? lam_min(left + made.strength, strongest)
                                           : lam_max(left, made.strength);
        made.way =
            is_own && left > 0 && lam_vec2_length_squared(made.way) == 0 ? old->way : made.way;
    } else {
        if (trail->count == trail->def.capacity) {
            make_room(trail);
            bucket = lami_trail_bucket(trail, made.column, made.row);
        }
        *bucket = ++trail->count;
    }
    made.order = ++trail->laid;
    trail->marks[*bucket - 1] = made;
}

/* ---- Laying ---- */

/* A tread's way along one axis, in cells. */
typedef struct run {
    double start, length;
    int64_t cell, last;
} run;

static run make_run(const trail_axis *axis, float from, float to) {
    const double start = trail_measure(axis, from);
    const double end = trail_measure(axis, to);
    const double laps = axis->lap > 0 ? floor((end - start) / axis->lap + 0.5) * axis->lap : 0;
    return (run){start, end - start - laps, (int64_t)floor(start), (int64_t)(floor(end) - laps)};
}

/* The share of the tread at which it leaves its cell along this axis; above 1 if it does not. */
static double leaving_share(const run *along) {
    const double border = (double)(along->cell + (along->last > along->cell));
    return along->cell == along->last ? 2 : fmin(fabs((border - along->start) / along->length), 1);
}

static lam_status check_tread(const lam_trail *trail, const lam_tread *tread, lam_error *error) {
    if (!trail || !tread) {
        return lam_error_set(error, LAM_INVALID, "lam_trail_lay needs a trail and a tread");
    }
    if (!(tread->strength >= 0 && tread->strength <= LAM_INFLUENCE_MAX_STRENGTH)) {
        return lam_error_set(error, LAM_INVALID,
                             "a tread's strength is %g, but must be from 0 to %d",
                             (double)tread->strength, LAM_INFLUENCE_MAX_STRENGTH);
    }
    if (!trail_covers(trail, tread->from) || !trail_covers(trail, tread->to)) {
        return lam_error_set(error, LAM_INVALID,
                             "a tread from (%g, %g) to (%g, %g) is NaN, or over %g cells out",
                             (double)tread->from.x, (double)tread->from.y, (double)tread->to.x,
                             (double)tread->to.y, TRAIL_FURTHEST_CELL);
    }
    return LAM_OK;
}

lam_status lam_trail_lay(lam_trail *trail, const lam_tread *tread, lam_error *error) {
    const lam_status status = check_tread(trail, tread, error);
    if (status != LAM_OK) {
        return status;
    }
    const lam_plane *plane = &trail->def.plane;
    const lam_vec2 offset = lam_plane_offset(plane, tread->from, tread->to);
    run x = make_run(&trail->x, tread->from.x, tread->to.x);
    run y = make_run(&trail->y, tread->from.y, tread->to.y);
    bool enters = tread->begins;
    if (fmax(fabs(x.length), fabs(y.length)) > LAM_TRAIL_MAX_TREAD) {
        x.cell = x.last;
        y.cell = y.last;
        enters = true;
    }
    trail_mark made = {.way = lam_vec2_normalize(offset),
                       .who = tread->who,
                       .time = trail->clock,
                       .strength = lam_or_default(tread->strength, 1)};
    for (double entered = 0;; enters = true) {
        const double across = leaving_share(&x);
        const double down = leaving_share(&y);
        const double left = fmin(across, down);
        const float middle = (float)((entered + left) / 2);
        made.column = trail_fold(&trail->x, x.cell);
        made.row = trail_fold(&trail->y, y.cell);
        made.position = lam_plane_wrap(
            plane, left > 1 ? tread->to : lam_vec2_advance(tread->from, offset, middle));
        press(trail, made, enters);
        if (left > 1) {
            return LAM_OK;
        }
        /* Exactly through a corner, it enters neither of the cells beside it. */
        x.cell += across > left ? 0 : x.last > x.cell ? 1 : -1;
        y.cell += down > left ? 0 : y.last > y.cell ? 1 : -1;
        entered = left;
    }
}

void lam_trail_step(lam_trail *trail, float seconds) {
    trail->clock += seconds > 0 && isfinite(seconds) ? (double)seconds : 0;
}

void lam_trail_clear(lam_trail *trail) {
    trail->count = 0;
    index_marks(trail);
}

/* ---- Saving ---- */

typedef struct trail_frame {
    double origin_x, origin_y, width, height;
} trail_frame;

static const lam_field frame_fields[] = {
    LAM_FIELD(trail_frame, origin_x, LAM_DOUBLE),
    LAM_FIELD(trail_frame, origin_y, LAM_DOUBLE),
    LAM_FIELD(trail_frame, width, LAM_DOUBLE),
    LAM_FIELD(trail_frame, height, LAM_DOUBLE),
};
static const lam_table frame_table = LAM_TABLE(trail_frame, frame_fields);

static const lam_field mark_fields[] = {
    LAM_FIELD(trail_mark, column, LAM_INT),    LAM_FIELD(trail_mark, row, LAM_INT),
    LAM_FIELD(trail_mark, position, LAM_VEC2), LAM_FIELD(trail_mark, way, LAM_VEC2),
    LAM_FIELD(trail_mark, who, LAM_UINT64),    LAM_FIELD(trail_mark, order, LAM_UINT64),
    LAM_FIELD(trail_mark, time, LAM_DOUBLE),   LAM_FIELD(trail_mark, strength, LAM_FLOAT),
};
static const lam_table mark_table = LAM_TABLE(trail_mark, mark_fields);

static bool is_sound(const lam_trail *trail) {
    bool sound = isfinite(trail->clock) && trail->laid <= INT64_MAX;
    for (const trail_mark *mark = trail->marks; sound && mark < trail->marks + trail->count;
         mark++) {
        sound = !lam_table_find_non_finite(&mark_table, mark) && mark->order <= trail->laid &&
                mark->time <= trail->clock;
    }
    return sound;
}

void lam_trail_transfer(lam_trail *trail, lam_archive *archive) {
    const trail_frame own = {trail->x.origin, trail->y.origin, trail->x.cell_size,
                             trail->y.cell_size};
    trail_frame frame = own;
    lam_archive_values(archive, &frame_table, &frame, 1);
    if (!lam_table_equal(&frame_table, &frame, &own)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the saved trail has other cells, of %g by %g",
                         frame.width, frame.height);
        return;
    }
    lam_archive_values(archive, lam_type_table(LAM_DOUBLE), &trail->clock, 1);
    trail->laid = lam_archive_number(archive, trail->laid);
    trail->count = lam_archive_count(archive, trail->count, trail->def.capacity);
    lam_archive_values(archive, &mark_table, trail->marks, trail->count);
    if (lam_archive_is_loading(archive) &&
        !(lam_archive_is_ok(archive) && is_sound(trail) && index_marks(trail))) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the saved trail is damaged");
        trail->clock = 0;
        trail->laid = 0;
        lam_trail_clear(trail);
    }
}
