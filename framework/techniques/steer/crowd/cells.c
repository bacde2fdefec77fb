/* Gathers the bodies, and sorts them into cells: a tier of cells for each size of body. */
#include "crowd.h"

#include <float.h>
#include <string.h>

/* A tier's largest body is at most this many times its smallest, but for the last tier's. */
static const float TIER_RATIO = 3;

/* Most agents then look along three rows. A row's cells lie together, so narrow ones cost nothing.
 */
static const float ROW_IN_RANGES = 1.02f;
static const float COLUMNS_PER_ROW = 2;

enum {
    MOST_AXIS_CELLS = 1 << 20,
    FETCH_AHEAD = 16, /* members, while they are put in order */
    CACHE_LINE = 64,  /* bytes; no member straddles two */
};

static size_t cell_capacity(size_t bodies) {
    return bodies * CROWD_CELLS_PER_BODY + (size_t)CROWD_TIERS * CROWD_LEAST_CELLS + 2;
}

static size_t block_size(size_t bodies) {
    const size_t padded = bodies + LANES;
    return CACHE_LINE +
           padded * (2 * sizeof(crowd_member) + sizeof(crowd_details) +
                     CROWD_SLOTS_PER_BODY * sizeof(crowd_gathering) + sizeof(float)) +
           (4 * padded + cell_capacity(bodies)) * sizeof(uint32_t);
}

lam_crowd *lam_crowd_create(const lam_crowd_def *def, lam_error *error) {
    const lam_crowd_def given = def ? *def : (lam_crowd_def){0};
    if (lam_plane_check(&given.plane, error) != LAM_OK) {
        return NULL;
    }
    lam_crowd *crowd = lam_allocate(&given.allocator, 1, sizeof *crowd);
    if (!crowd) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory making a crowd");
        return NULL;
    }
    crowd->allocator = given.allocator;
    crowd->plane = given.plane;
    crowd->wraps = given.plane.wrap.x > 0 || given.plane.wrap.y > 0;
    return crowd;
}

void lam_crowd_destroy(lam_crowd *crowd) {
    if (crowd) {
        const lam_allocator allocator = crowd->allocator;
        lam_release(&allocator, crowd->block, block_size(crowd->capacity), 1);
        lam_release(&allocator, crowd, 1, sizeof *crowd);
    }
}

static bool grow(lam_crowd *crowd, uint32_t needed) {
    const uint32_t ample = crowd->capacity + crowd->capacity / 2;
    const uint32_t capacity = needed > ample || ample > LAM_CROWD_MAX_BODIES ? needed : ample;
    void *block = lam_allocate(&crowd->allocator, block_size(capacity), 1);
    if (!block) {
        return false;
    }
    lam_release(&crowd->allocator, crowd->block, block_size(crowd->capacity), 1);
    const size_t padded = (size_t)capacity + LANES;
    crowd->block = block;
    crowd->capacity = capacity;
    crowd->members = (void *)((char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE));
    crowd->added = crowd->members + padded;
    crowd->details = (void *)(crowd->added + capacity);
    crowd->gatherings = (void *)(crowd->details + capacity);
    crowd->ranges = (void *)(crowd->gatherings + (size_t)CROWD_SLOTS_PER_BODY * capacity);
    crowd->cell_of = (void *)(crowd->ranges + padded);
    crowd->details_of = crowd->cell_of + padded;
    crowd->stirring_before = crowd->details_of + padded;
    crowd->cell_by_id = crowd->stirring_before + padded;
    crowd->starts = crowd->cell_by_id + padded;
    return true;
}

lam_status lam_crowd_begin(lam_crowd *crowd, uint32_t capacity, lam_error *error) {
    if (!crowd) {
        return lam_error_set(error, LAM_INVALID, "the crowd is NULL; did creating it fail?");
    }
    crowd->count = 0;
    crowd->tier_count = 0;
    crowd->largest = 0;
    crowd->has_targets = crowd->has_gatherings = false;
    crowd->gathering_count = 0;
    if (capacity > LAM_CROWD_MAX_BODIES) {
        return lam_error_set(error, LAM_LIMIT, "a crowd has %d bodies at most, not %u",
                             LAM_CROWD_MAX_BODIES, capacity);
    }
    if (capacity > crowd->capacity && !grow(crowd, capacity)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a crowd of %u", capacity);
    }
    return LAM_OK;
}

void lam_crowd_add(lam_crowd *crowd, const lam_crowd_body *body, const lam_crowd_state *state) {
    static const lam_crowd_state passive = {0};
    if (!crowd || !body || crowd->count == crowd->capacity || !(body->radius > 0)) {
        return;
    }
    const bool is_passive = !state || state->role == LAM_CROWD_PASSIVE;
    const lam_crowd_state *shown = is_passive ? &passive : state;
    const uint32_t index = crowd->count++;
    crowd->added[index] = (crowd_member){{
        crowd->wraps ? lam_plane_wrap(&crowd->plane, body->position) : body->position,
        body->radius,
        is_passive ? CROWD_PASSIVE_RANK : shown->rank + shown->inherited,
        is_passive ? body->velocity : shown->intent,
        shown->lean,
    }};

    crowd->details[index] = (crowd_details){
        body->tags,   body->id,      shown->target,  shown->goal,
        shown->claim, shown->jammed, shown->parting, shown->role != LAM_CROWD_BOUND};
    crowd->ranges[index] = lam_max(shown->range, 2 * body->radius);
    crowd->has_gatherings |= shown->role == LAM_CROWD_BESIDE;
    crowd->has_targets |= shown->target != 0;
    crowd->largest = lam_max(crowd->largest, body->radius);
}

typedef struct tier_survey {
    uint32_t count;
    float radius;
    float ranges;
    lam_vec2 least, most;
} tier_survey;

static void survey_tiers(lam_crowd *crowd, tier_survey *surveys) {
    for (uint32_t i = 0; i < CROWD_TIERS; i++) {
        surveys[i] = (tier_survey){.least = {FLT_MAX, FLT_MAX}, .most = {-FLT_MAX, -FLT_MAX}};
    }
    for (uint32_t i = 0; i < crowd->count; i++) {
        const crowd_member *body = &crowd->added[i];
        uint32_t tier = 0;
        float grown = body->radius * TIER_RATIO;
        for (; grown < crowd->largest && tier + 1 < CROWD_TIERS; tier++) {
            grown *= TIER_RATIO;
        }
        crowd->cell_of[i] = tier;
        tier_survey *survey = &surveys[tier];
        survey->count++;
        survey->radius = lam_max(survey->radius, body->radius);
        survey->ranges += crowd->ranges[i];
        survey->least.x = lam_min(survey->least.x, body->position.x);
        survey->least.y = lam_min(survey->least.y, body->position.y);
        survey->most.x = lam_max(survey->most.x, body->position.x);
        survey->most.y = lam_max(survey->most.y, body->position.y);
    }
}

/* On an axis that wraps, the cells must repeat when the plane does. */
static crowd_axis make_axis(float least, float most, float size, float wrap) {
    const float cells = (wrap > 0 ? wrap : most - least) / size;
    uint32_t count = 1;
    while ((float)count <= cells && count < MOST_AXIS_CELLS) {
        count *= 2;
    }
    return (crowd_axis){least, wrap > 0 ? (float)count / wrap : 1 / size, count};
}

static crowd_tier make_tier(const lam_plane *plane, const tier_survey *survey,
                            uint32_t first_cell) {
    const float row = ROW_IN_RANGES * (survey->radius + survey->ranges / (float)survey->count);
    crowd_tier tier = {
        make_axis(survey->least.x, survey->most.x, row / COLUMNS_PER_ROW, plane->wrap.x),
        make_axis(survey->least.y, survey->most.y, row, plane->wrap.y),
        first_cell,
        survey->radius,
    };
    const uint64_t most = (uint64_t)survey->count * CROWD_CELLS_PER_BODY + CROWD_LEAST_CELLS;
    while ((uint64_t)tier.across.count * tier.down.count > most) {
        (tier.across.count > tier.down.count ? &tier.across : &tier.down)->count /= 2;
    }
    return tier;
}

/* A counting sort, which keeps the order within a cell. */
static void sort_members(lam_crowd *crowd, const crowd_tier *tiers, uint32_t cells) {
    uint32_t *starts = crowd->starts;
    memset(starts, 0, ((size_t)cells + 2) * sizeof *starts);
    for (uint32_t i = 0; i < crowd->count; i++) {
        const crowd_tier *tier = &tiers[crowd->cell_of[i]];
        const lam_vec2 position = crowd->added[i].position;
        const uint32_t column = crowd_cell_at(&tier->across, position.x) & (tier->across.count - 1);
        const uint32_t row = crowd_cell_at(&tier->down, position.y) & (tier->down.count - 1);
        crowd->cell_of[i] = tier->first_cell + row * tier->across.count + column;
        starts[crowd->cell_of[i] + 2]++;
        const uint32_t id = crowd->details[i].id;
        crowd->cell_by_id[id < crowd->capacity ? id : 0] = crowd->cell_of[i];
    }
    uint32_t total = 0;
    for (uint32_t cell = 2; cell < cells + 2; cell++) {
        total += starts[cell];
        starts[cell] = total;
    }
    for (uint32_t i = 0; i < crowd->count; i++) {
        crowd->details_of[starts[crowd->cell_of[i] + 1]++] = i;
    }
}

void lam_crowd_build(lam_crowd *crowd) {
    if (!crowd || crowd->count == 0) {
        return;
    }
    tier_survey surveys[CROWD_TIERS];
    crowd_tier tiers[CROWD_TIERS] = {0};
    survey_tiers(crowd, surveys);
    uint32_t cells = 0;
    crowd->tier_count = 0;
    for (uint32_t i = 0; i < CROWD_TIERS; i++) {
        if (surveys[i].count > 0) {
            tiers[i] = make_tier(&crowd->plane, &surveys[i], cells);
            cells += tiers[i].across.count * tiers[i].down.count;
            crowd->tiers[crowd->tier_count++] = tiers[i];
        }
    }
    crowd->cell_count = cells;
    sort_members(crowd, tiers, cells);
    if (crowd->has_gatherings) {
        lami_crowd_count_gatherings(crowd);
    }
    uint32_t stirring = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        lam_prefetch(
            &crowd->added[crowd->details_of[i + FETCH_AHEAD < crowd->count ? i + FETCH_AHEAD : i]],
            1);
        const crowd_member *member = &crowd->added[crowd->details_of[i]];
        crowd->members[i] = *member;

        stirring +=
            lam_vec2_length_squared(member->intent) + lam_vec2_length_squared(member->lean) > 0;
        crowd->stirring_before[i + 1] = stirring;
    }
}
