/* A crowd's memory, and its filling. Workers share all but the heart of the sort. */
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
    crowd->wraps = lam_plane_wraps(&given.plane);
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

/* Returns its marks. */
static inline uint32_t show_agent(lam_crowd *crowd, const lam_crowd_body *body, lam_vec2 position,
                                  const lam_crowd_state *state, crowd_batch *batch) {
    const uint32_t id = body->id;
    const bool settled = state->role != LAM_CROWD_BOUND;
    const bool claims = settled & (state->claim > 0);
    const lanes mind = lanes_make(state->intent.x, state->intent.y, state->lean.x, state->lean.y);
    const bool stirs = lanes_bits(lanes_below(lanes_all(0), lanes_multiply(mind, mind))) != 0;
    crowd_member *member = &crowd->members[id];
    member->rank = state->rank + state->inherited;
    lanes_store(member->rows[1], mind);
    crowd->details[id] = (crowd_details){body->tags,    state->goal,    state->claim, state->target,
                                         state->jammed, state->parting, settled};
    batch->claims += claims;
    const uint32_t marks = CROWD_PRESENT | stirs * CROWD_STIRS | claims * CROWD_CLAIMS |
                           (state->target != 0) * CROWD_HUNTS;
    if (LAM_RARELY(state->role == LAM_CROWD_BESIDE)) {
        batch->has_gatherings = true;
    }

    crowd_list *list = &crowd->lists[id];
    crowd->notes[id].range = state->range;
    if (LAM_RARELY(state->resting != 0)) {
        return marks;
    }
    if (LAM_RARELY(state->until_plan <= 1)) {
        const lam_vec2 ahead = crowd_ahead(state);
        list->center = crowd_place(crowd, lam_vec2_add(position, ahead));
        list->radius = crowd_planning_radius(state, ahead, state->range);
        return marks | CROWD_PLANS;
    }
    list->center = position;
    list->radius = state->range;
    return marks | CROWD_LOOKS;
}

static uint32_t show_passive(lam_crowd *crowd, const lam_crowd_body *body) {
    crowd_member *member = &crowd->members[body->id];
    member->rank = CROWD_PASSIVE_RANK;
    member->intent = body->velocity;
    member->lean = lam_vec2_make(0, 0);
    crowd->details[body->id] = (crowd_details){body->tags, .settled = true};
    crowd->notes[body->id].range = 0;
    return CROWD_PRESENT | (lam_vec2_length_squared(body->velocity) > 0) * CROWD_STIRS;
}

void lam_crowd_add(lam_crowd *crowd, const lam_crowd_body *body, const lam_crowd_state *state) {
    if (!crowd || !body || body->id - 1 >= crowd->last_id || !(body->radius > 0) ||
        crowd->marks[body->id] != 0) {
        return;
    }
    const uint32_t id = body->id;
    const lam_vec2 position = crowd_place(crowd, body->position);
    crowd_batch *batch = &crowd->batches[(id - 1) / CROWD_BATCH];
    crowd_present(crowd, (id - 1) / CROWD_BATCH)[batch->census.count++] = id;
    crowd->members[id].position = position;
    crowd->members[id].radius = body->radius;
    crowd->lists[id] = (crowd_list){0};
    crowd->marks[id] = (uint8_t)(state && state->role != LAM_CROWD_PASSIVE
                                     ? show_agent(crowd, body, position, state, batch)
                                     : show_passive(crowd, body));
}

static crowd_census take_census(const lam_crowd *crowd, const uint32_t *ids, uint32_t count) {
    lanes least = lanes_all(FLT_MAX);
    lanes most = lanes_all(-FLT_MAX);
    float ranges = 0;
    for (uint32_t i = 0; i < count; i++) {
        const crowd_member *member = &crowd->members[ids[i]];
        least = lanes_min(least, lanes_load(member->rows[0]));
        most = lanes_max(most, lanes_load(member->rows[0]));
        ranges += lam_max(crowd->notes[ids[i]].range, 2 * member->radius);
    }
    crowd_member low;
    crowd_member high;
    lanes_store(low.rows[0], least);
    lanes_store(high.rows[0], most);
    return (crowd_census){count, low.radius, high.radius, ranges, low.position, high.position};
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
    crowd->batches[batch] = (crowd_batch){0};
    work->source(work->user, crowd, first, first + count);
    crowd_census *census = &crowd->batches[batch].census;
    *census = take_census(crowd, crowd_present(crowd, batch), census->count);
}

static void mark_hunted(lam_crowd *crowd) {
    for (uint32_t id = 0; (id = crowd_next_marked(crowd, id + 1, CROWD_HUNTS)) <= crowd->last_id;) {
        if (crowd->details[id].target <= crowd->last_id) {
            crowd->marks[crowd->details[id].target] |= CROWD_HUNTED;
        }
    }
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
    mark_hunted(crowd);
    lami_crowd_sort(crowd, jobs);
    if (has_gatherings) {
        lami_crowd_count_gatherings(crowd, claims);
    }
    lam_jobs_run(jobs, lami_crowd_list_neighbours, crowd,
                 (crowd->count + CROWD_BATCH - 1) / CROWD_BATCH);
    return LAM_OK;
}
