/* From a shape and its members to slots. */
#include "parts.h"

#include <float.h>

/* In radii: half a body of air between neighbours, and a fifth where there is no more room. */
static const float USUAL_PITCH = 3;
static const float TIGHT_PITCH = 2.4f;

/* So that a custom slot times any spacing is still a length. */
static const float MOST_SPACINGS = 1000;
static const float MOST_SIZE = LAM_MAX_LENGTH / 1e4f;

enum {
    COLUMN_FILES = 2
};

float lami_formation_pitch(const lam_formation_def *def, float radius) {
    return lam_max(lam_or_default(def->spacing, USUAL_PITCH * radius), TIGHT_PITCH * radius);
}

float lami_formation_tight_pitch(const lam_formation_def *def, float radius) {
    return radius > 0 ? TIGHT_PITCH * radius : def->spacing;
}

const char *lam_formation_shape_text(lam_formation_shape shape) {
    static const char *const texts[] = {"default", "line", "column", "wedge", "circle", "custom"};
    return (uint32_t)shape < LAM_COUNT(texts) ? texts[shape] : NULL;
}

static bool is_size(float value) {
    return value >= 0 && value <= MOST_SIZE;
}

static lam_status check_slots(const lam_formation_def *def, lam_error *error) {
    if (def->slot_count > LAM_MAX_MARCHERS) {
        return lam_error_set(error, LAM_LIMIT, "the formation has %u slots; the most is %d",
                             def->slot_count, LAM_MAX_MARCHERS);
    }
    if (def->slot_count > 0 ? !def->slots : def->shape == LAM_FORMATION_CUSTOM) {
        return lam_error_set(error, LAM_INVALID, "a custom formation needs `slots`");
    }
    for (uint32_t i = 0; i < def->slot_count; i++) {
        const lam_formation_spot *spot = &def->slots[i];
        if (!(fabsf(spot->at.x) <= MOST_SPACINGS && fabsf(spot->at.y) <= MOST_SPACINGS) ||
            !isfinite(spot->rank)) {
            return lam_error_set(error, LAM_INVALID,
                                 "the formation's slot %u must have a finite rank, and lie within "
                                 "%g spacings",
                                 i, (double)MOST_SPACINGS);
        }
    }
    return LAM_OK;
}

lam_status lam_formation_check(const lam_formation_def *def, lam_error *error) {
    if (!def) {
        return lam_error_set(error, LAM_INVALID, "the formation's definition is NULL");
    }
    if (!lam_formation_shape_text(def->shape)) {
        return lam_error_set(error, LAM_INVALID,
                             "the formation's shape is %u; use a lam_formation_shape",
                             (unsigned)def->shape);
    }
    if (!is_size(def->spacing) || !is_size(def->patience)) {
        const bool is_spacing = !is_size(def->spacing);
        return lam_error_set(error, LAM_INVALID, "the formation's %s is %g; use 0 to %g",
                             is_spacing ? "spacing" : "patience",
                             (double)(is_spacing ? def->spacing : def->patience),
                             (double)MOST_SIZE);
    }
    if (!(def->pace >= 0 && def->pace <= 1)) {
        return lam_error_set(error, LAM_INVALID, "the formation's pace is %g; use 0 to 1",
                             (double)def->pace);
    }
    return check_slots(def, error);
}

static const char *fault_of(const lam_formation_def *def, const lam_marcher *member) {
    if (!formation_is_sound(member->position)) {
        return "a position that is NaN or too large";
    }
    if (!is_size(member->radius)) {
        return "a radius that is NaN, negative or too large";
    }
    if (!(member->speed >= 0 && member->speed <= LAM_MAX_LENGTH)) {
        return "a speed that is NaN, negative or too large";
    }
    if (!isfinite(member->rank)) {
        return "a rank that is not finite";
    }
    const float pitch = lami_formation_pitch(def, member->radius);
    return pitch * pitch >= FLT_MIN ? NULL : "no radius; give it one, or give a `spacing`";
}

lam_status lami_formation_check_members(const lam_formation_def *def, const lam_marcher *members,
                                        uint32_t count, lam_error *error) {
    const lam_status status = lam_formation_check(def, error);
    if (status != LAM_OK) {
        return status;
    }
    if (count > LAM_MAX_MARCHERS) {
        return lam_error_set(error, LAM_LIMIT, "the formation has %u members; the most is %d",
                             count, LAM_MAX_MARCHERS);
    }
    if (count > 0 && !members) {
        return lam_error_set(error, LAM_INVALID, "the formation's members are NULL");
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = fault_of(def, &members[i]);
        if (fault) {
            return lam_error_set(error, LAM_INVALID, "the formation's member %u has %s", i, fault);
        }
    }
    return LAM_OK;
}

/* ---- Laying out. The slots come in order of rank, with their ranks and radii set ---- */

static void sort_slots(lam_formation_slot *slots, uint32_t count,
                       bool (*precedes)(const lam_formation_slot *, const lam_formation_slot *)) {
    for (uint32_t i = 1; i < count; i++) {
        const lam_formation_slot moved = slots[i];
        uint32_t at = i;
        for (; at > 0 && precedes(&moved, &slots[at - 1]); at--) {
            slots[at] = slots[at - 1];
        }
        slots[at] = moved;
    }
}

static bool outranks(const lam_formation_slot *first, const lam_formation_slot *second) {
    return first->rank < second->rank;
}

static bool goes_ahead_of(const lam_formation_slot *first, const lam_formation_slot *second) {
    if (first->offset.x != second->offset.x) {
        return first->offset.x > second->offset.x;
    }
    if (fabsf(first->offset.y) != fabsf(second->offset.y)) {
        return fabsf(first->offset.y) < fabsf(second->offset.y);
    }
    return first->offset.y < second->offset.y;
}

static uint32_t end_of_rank(const lam_formation_slot *slots, uint32_t first, uint32_t count) {
    uint32_t end = first;
    while (end < count && slots[end].rank == slots[first].rank) {
        end++;
    }
    return end;
}

static void list_ranks(const lam_marcher *members, uint32_t count, lam_formation_slot *slots) {
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = (lam_formation_slot){.rank = members[i].rank, .radius = members[i].radius};
    }
    sort_slots(slots, count, outranks);
    for (uint32_t first = 0; first < count;) {
        const uint32_t end = end_of_rank(slots, first, count);
        float largest = 0;
        for (uint32_t i = first; i < end; i++) {
            largest = lam_max(largest, slots[i].radius);
        }
        for (; first < end; first++) {
            slots[first].radius = largest;
        }
    }
}

/* A row that is short of its `places` keeps its ends, so that a wedge keeps its outline. */
static void fill_row(lam_formation_slot *row, uint32_t count, uint32_t places, float x,
                     float pitch) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t pair = i / 2;
        const float out =
            i + 1 == count && count % 2 == 1 ? 0 : ((float)(places - 1) / 2 - (float)pair) * pitch;
        row[i].offset = lam_vec2_make(x, i % 2 == 1 ? -out : out);
    }
}

/* Rows behind `edge`, each of one rank. */
static void lay_rows(const lam_formation_def *def, lam_formation_slot *slots, uint32_t count,
                     uint32_t files, float edge) {
    const bool widens = def->shape == LAM_FORMATION_WEDGE;
    for (uint32_t first = 0, row = 1; first < count; row++) {
        const uint32_t left = end_of_rank(slots, first, count) - first;
        const uint32_t places = widens && row < files ? row : files;
        const uint32_t taken = left < places ? left : places;
        const float pitch = lami_formation_pitch(def, slots[first].radius);
        fill_row(slots + first, taken, widens ? places : taken, edge - pitch / 2, pitch);
        edge -= pitch;
        first += taken;
    }
}

static void lay_ring(lam_formation_slot *ring, uint32_t count, float radius) {
    for (uint32_t i = 0; i < count; i++) {
        /* Mirror images share one angle, so that they make a row exactly. */
        const uint32_t pair = (i + 1) / 2;
        const lam_vec2 out = lam_vec2_from_angle(LAM_TAU * (float)pair / (float)count);
        const float side = 2 * pair == count ? 0 : i % 2 == 1 ? -out.y : out.y;
        ring[i].offset = lam_vec2_make(out.x * radius, side * radius);
    }
}

static void lay_rings(const lam_formation_def *def, lam_formation_slot *slots, uint32_t count) {
    float edge = 0;
    for (uint32_t end = count; end > 0;) {
        uint32_t first = end - 1;
        while (first > 0 && slots[first - 1].rank == slots[first].rank) {
            first--;
        }
        const uint32_t size = end - first;
        const float pitch = lami_formation_pitch(def, slots[first].radius);
        const float snug = size > 1 ? pitch / 2 / lam_sin(LAM_PI / (float)size) : 0;
        const float radius = lam_max(snug, end < count ? edge + pitch / 2 : 0);
        lay_ring(slots + first, size, radius);
        edge = radius + pitch / 2;
        end = first;
    }
}

/* Gives a spot to the first slot from `*taken` on that may have it, and moves that slot there. */
static bool take_spot(const lam_formation_spot *spot, bool any_rank, lam_formation_slot *slots,
                      uint32_t count, uint32_t *taken) {
    uint32_t at = *taken;
    while (at < count && !any_rank && slots[at].rank != spot->rank) {
        at++;
    }
    if (at == count) {
        return false;
    }
    lam_formation_slot taker = slots[at];
    taker.offset = spot->at;
    for (; at > *taken; at--) {
        slots[at] = slots[at - 1];
    }
    slots[(*taken)++] = taker;
    return true;
}

static void lay_custom(const lam_formation_def *def, lam_formation_slot *slots, uint32_t count) {
    bool used[LAM_MAX_MARCHERS] = {false};
    uint32_t taken = 0;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < def->slot_count; i++) {
            used[i] = used[i] || take_spot(&def->slots[i], pass == 1, slots, count, &taken);
        }
    }
    float pitch = 0;
    for (uint32_t i = 0; i < count; i++) {
        pitch = lam_max(pitch, lami_formation_pitch(def, slots[i].radius));
    }
    float back = FLT_MAX;
    float widest = 0;
    for (uint32_t i = 0; i < taken; i++) {
        widest = lam_max(widest, fabsf(slots[i].offset.y));
        slots[i].offset = lam_vec2_scale(slots[i].offset, pitch);
        back = lam_min(back, slots[i].offset.x);
    }
    lay_rows(def, slots + taken, count - taken, (uint32_t)(2 * widest) + 1, back - pitch / 2);
}

static void center(lam_formation_slot *slots, uint32_t count) {
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += slots[i].offset.x;
    }
    for (uint32_t i = 0; i < count; i++) {
        slots[i].offset.x -= sum / (float)count;
    }
}

lam_status lam_formation_arrange(const lam_formation_def *def, const lam_marcher *members,
                                 uint32_t count, lam_formation_slot *slots, lam_error *error) {
    const lam_status status = lami_formation_check_members(def, members, count, error);
    if (status != LAM_OK || count == 0) {
        return status;
    }
    if (!slots) {
        return lam_error_set(error, LAM_INVALID, "lam_formation_arrange: `slots` is NULL");
    }
    list_ranks(members, count, slots);
    if (def->shape == LAM_FORMATION_CIRCLE) {
        lay_rings(def, slots, count);
    } else if (def->shape == LAM_FORMATION_CUSTOM ||
               (def->shape == LAM_FORMATION_DEFAULT && def->slot_count > 0)) {
        lay_custom(def, slots, count);
    } else {
        const uint32_t usual = def->shape == LAM_FORMATION_COLUMN ? COLUMN_FILES : count;
        lay_rows(def, slots, count, def->files > 0 ? def->files : usual, 0);
        center(slots, count);
    }
    sort_slots(slots, count, goes_ahead_of);
    return LAM_OK;
}
