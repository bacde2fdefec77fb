/* A crowd's memory, and its filling. Workers share all but the sort. */
#include "crowd.h"

#include <string.h>

enum {
    CACHE_LINE = 64 /* bytes; every array starts on one */
};

typedef struct layout {
    char *start; /* NULL while it is only measured */
    size_t size;
} layout;

static void *set_aside(layout *block, size_t count, size_t size) {
    void *array = block->start ? block->start + block->size : NULL;
    block->size += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return array;
}

static void lay_out(lam_crowd *crowd, layout *block, size_t bodies) {
    const size_t padded = bodies + CROWD_SIFTED;
    const size_t cells = bodies * CROWD_CELLS_PER_BODY + (size_t)CROWD_TIERS * CROWD_LEAST_CELLS;
    crowd->members = set_aside(block, padded, sizeof *crowd->members);
    crowd->details = set_aside(block, padded, sizeof *crowd->details);
    crowd->lists = set_aside(block, padded, sizeof *crowd->lists);
    crowd->marks = set_aside(block, padded, sizeof *crowd->marks);
    crowd->notes = set_aside(block, padded, sizeof *crowd->notes);
    crowd->batches = set_aside(block, bodies / CROWD_BATCH + 1, sizeof *crowd->batches);
    crowd->present = set_aside(block, bodies, sizeof *crowd->present);
    crowd->starts = set_aside(block, cells + 2, sizeof *crowd->starts);
    crowd->xs = set_aside(block, padded, sizeof *crowd->xs);
    crowd->ys = set_aside(block, padded, sizeof *crowd->ys);
    crowd->radii = set_aside(block, padded, sizeof *crowd->radii);
    crowd->ids = set_aside(block, padded, sizeof *crowd->ids);
    crowd->claimants = set_aside(block, CROWD_SLOTS_PER_BODY * bodies, sizeof *crowd->claimants);
    crowd->gatherings = set_aside(block, bodies / (CROWD_FEW + 1), sizeof *crowd->gatherings);
}

static size_t block_size(size_t bodies) {
    lam_crowd unused;
    layout block = {0};
    lay_out(&unused, &block, bodies);
    return block.size + CACHE_LINE;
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
    crowd->vectors = lam_vectors_choose(given.vectors);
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
    char *block = lam_allocate(&crowd->allocator, block_size(capacity), 1);
    if (!block) {
        return false;
    }
    lam_release(&crowd->allocator, crowd->block, block_size(crowd->capacity), 1);
    crowd->block = block;
    crowd->capacity = capacity;
    lay_out(crowd, &(layout){block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE)}, capacity);
    return true;
}

void lam_crowd_add(lam_crowd *crowd, const lam_crowd_body *body, const lam_crowd_state *state) {
    static const lam_crowd_state passive = {0};
    if (!crowd || !body || body->id - 1 >= crowd->last_id || !(body->radius > 0) ||
        crowd->marks[body->id] != 0) {
        return;
    }
    const uint32_t id = body->id;
    const bool is_passive = !state || state->role == LAM_CROWD_PASSIVE;
    const lam_crowd_state *shown = is_passive ? &passive : state;
    const lam_vec2 position =
        crowd->wraps ? lam_plane_wrap(&crowd->plane, body->position) : body->position;
    const lam_vec2 intent = is_passive ? body->velocity : shown->intent;
    const bool settled = shown->role != LAM_CROWD_BOUND;
    const bool stirs = lam_vec2_length_squared(intent) + lam_vec2_length_squared(shown->lean) > 0;
    const bool claims = settled & (shown->claim > 0);
    const bool plans = shown->until_plan <= 1;
    const bool looks = !is_passive && shown->resting == 0;
    const float rank = is_passive ? CROWD_PASSIVE_RANK : shown->rank + shown->inherited;
    crowd->members[id] = (crowd_member){{position, body->radius, rank, intent, shown->lean}};
    crowd->details[id] = (crowd_details){body->tags,    shown->target,  shown->goal, shown->claim,
                                         shown->jammed, shown->parting, settled};
    crowd_list *list = &crowd->lists[id];
    list->ahead = plans ? crowd_ahead(shown) : lam_vec2_make(0, 0);
    list->radius = plans ? crowd_planning_radius(shown, list->ahead, shown->range) : shown->range;
    crowd->notes[id].range = shown->range;

    crowd_batch *batch = &crowd->batches[(id - 1) / CROWD_BATCH];
    crowd_present(crowd, (id - 1) / CROWD_BATCH)[batch->census.count] = id;
    crowd_count_in(&batch->census, position, body->radius, shown->range);
    batch->claims += claims;
    batch->has_gatherings |= shown->role == LAM_CROWD_BESIDE;
    crowd->marks[id] = (uint8_t)(CROWD_PRESENT | stirs * CROWD_STIRS | claims * CROWD_CLAIMS |
                                 (shown->target != 0) * CROWD_HUNTS |
                                 (!looks  ? 0
                                  : plans ? CROWD_PLANS
                                          : CROWD_LOOKS));
}

typedef struct filling {
    lam_crowd *crowd;
    lam_crowd_source *source;
    void *user;
} filling;

static void fill_batch(void *context, uint32_t batch) {
    const filling *work = context;
    lam_crowd *crowd = work->crowd;
    const uint32_t first = batch * CROWD_BATCH;
    const uint32_t count =
        crowd->last_id - first < CROWD_BATCH ? crowd->last_id - first : CROWD_BATCH;
    memset(crowd->marks + first + 1, 0, count);
    crowd->batches[batch] = (crowd_batch){crowd_no_census()};
    work->source(work->user, crowd, first, first + count);
}

lam_status lam_crowd_build(lam_crowd *crowd, uint32_t count, lam_crowd_source *source, void *user,
                           const lam_jobs *jobs, lam_error *error) {
    if (!crowd) {
        return lam_error_set(error, LAM_INVALID, "the crowd is NULL; did creating it fail?");
    }
    crowd->last_id = crowd->count = crowd->tier_count = crowd->claimant_slots = 0;
    if (!source) {
        return lam_error_set(error, LAM_INVALID, "lam_crowd_build: the source is NULL");
    }
    if (count > LAM_CROWD_MAX_BODIES) {
        return lam_error_set(error, LAM_LIMIT, "a crowd has %d bodies at most, not %u",
                             LAM_CROWD_MAX_BODIES, count);
    }
    if (count > crowd->capacity && !grow(crowd, count)) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a crowd of %u", count);
    }
    crowd->last_id = count;
    crowd->batch_count = (count + CROWD_BATCH - 1) / CROWD_BATCH;
    lam_jobs_run(jobs, fill_batch, &(filling){crowd, source, user}, crowd->batch_count);

    uint32_t claims = 0;
    bool has_gatherings = false;
    for (uint32_t i = 0; i < crowd->batch_count; i++) {
        crowd->count += crowd->batches[i].census.count;
        claims += crowd->batches[i].claims;
        has_gatherings |= crowd->batches[i].has_gatherings;
    }
    if (crowd->count == 0) {
        return LAM_OK;
    }
    lami_crowd_sort(crowd);
    if (has_gatherings) {
        lami_crowd_count_gatherings(crowd, claims);
    }
    lam_jobs_run(jobs, lami_crowd_list_neighbours, crowd,
                 (crowd->count + CROWD_BATCH - 1) / CROWD_BATCH);
    return LAM_OK;
}
