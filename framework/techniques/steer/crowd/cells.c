/* Sorts the bodies into cells: a tier of cells for each size of body. */
#include "crowd.h"

#include <string.h>

/* A tier's largest body is at most this many times its smallest, but for the last tier's. */
static const float TIER_RATIO = 3;

/* Most agents then look along two rows. A row's cells lie together, so narrow ones cost little. */
static const float ROW_IN_RANGES = 2.04f;

enum {
    COLUMNS_PER_ROW = 4, /* at most */
    MOST_AXIS_CELLS = 1 << 20,
    FETCH_AHEAD = 48, /* bodies */
};

static uint32_t tier_of(float radius, float largest) {
    uint32_t tier = 0;
    float grown = radius * TIER_RATIO;
    for (; grown < largest && tier + 1 < CROWD_TIERS; tier++) {
        grown *= TIER_RATIO;
    }
    return tier;
}

/* Returns the largest radius of all. */
static float count_tiers(const lam_crowd *crowd, crowd_census *tiers) {
    crowd_census all = crowd_no_census();
    for (uint32_t i = 0; i < CROWD_TIERS; i++) {
        tiers[i] = all;
    }
    for (uint32_t batch = 0; batch < crowd->batch_count; batch++) {
        crowd_add_census(&all, &crowd->batches[batch].census);
    }
    for (uint32_t batch = 0; batch < crowd->batch_count; batch++) {
        const crowd_census *census = &crowd->batches[batch].census;
        if (census->count == 0) {
            continue;
        }
        const uint32_t tier = tier_of(census->largest, all.largest);
        if (tier == tier_of(census->smallest, all.largest)) {
            crowd_add_census(&tiers[tier], census);
            continue;
        }
        for (uint32_t i = 0; i < census->count; i++) {
            const uint32_t id = crowd_present(crowd, batch)[i];
            const crowd_member *body = &crowd->members[id];
            crowd_count_in(&tiers[tier_of(body->radius, all.largest)], body->position, body->radius,
                           crowd->notes[id].range);
        }
    }
    return all.largest;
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

static crowd_tier make_tier(const lam_plane *plane, const crowd_census *census,
                            uint32_t first_cell) {
    const float row = ROW_IN_RANGES * (census->largest + census->ranges / (float)census->count);
    crowd_tier tier = {
        make_axis(census->least.x, census->most.x, row / COLUMNS_PER_ROW, plane->wrap.x),
        make_axis(census->least.y, census->most.y, row, plane->wrap.y),
        first_cell,
        census->largest,
    };
    const uint64_t most = (uint64_t)census->count * CROWD_CELLS_PER_BODY + CROWD_LEAST_CELLS;
    /* Where there would be too many, they first grow square, and only then repeat sooner. */
    for (uint32_t columns = COLUMNS_PER_ROW;
         (uint64_t)tier.across.count * tier.down.count > most;) {
        if (columns > 1 && tier.across.count > 1) {
            columns /= 2;
            tier.across.count /= 2;
            tier.across.cells_per_length /= 2;
        } else {
            (tier.across.count > tier.down.count ? &tier.across : &tier.down)->count /= 2;
        }
    }
    return tier;
}

typedef struct sorting {
    lam_crowd *crowd;
    crowd_tier tiers[CROWD_TIERS]; /* by tier_of(), so some may be empty */
    float largest;
} sorting;

static inline uint32_t cell_of(const crowd_tier *tier, const crowd_member *body) {
    const crowd_axis *across = &tier->across;
    const crowd_axis *down = &tier->down;
    uint32_t cells[LANES];
    lanes_store_whole(
        cells,
        crowd_cells_at(lanes_load(body->rows[0]), lanes_make(across->origin, down->origin, 0, 0),
                       lanes_make(across->cells_per_length, down->cells_per_length, 0, 0)));
    return tier->first_cell + (cells[1] & (down->count - 1)) * across->count +
           (cells[0] & (across->count - 1));
}

static void find_cells(void *context, uint32_t batch) {
    const sorting *work = context;
    const crowd_member *members = work->crowd->members;
    crowd_note *notes = work->crowd->notes;
    const uint32_t *ids = crowd_present(work->crowd, batch);
    const crowd_census census = work->crowd->batches[batch].census;
    const uint32_t usual = tier_of(census.largest, work->largest);
    if (usual == tier_of(census.smallest, work->largest)) {
        const crowd_tier tier = work->tiers[usual];
        for (uint32_t i = 0; i < census.count; i++) {
            notes[ids[i]].cell = cell_of(&tier, &members[ids[i]]);
        }
        return;
    }
    for (uint32_t i = 0; i < census.count; i++) {
        const crowd_member *body = &members[ids[i]];
        notes[ids[i]].cell = cell_of(&work->tiers[tier_of(body->radius, work->largest)], body);
    }
}

/* A counting sort, which keeps the order within a cell. */
static void sort_ids(lam_crowd *crowd, uint32_t cells) {
    const crowd_note *notes = crowd->notes;
    uint32_t *starts = crowd->starts;
    uint32_t *sorted = crowd->ids;
    memset(starts, 0, ((size_t)cells + 2) * sizeof *starts);
    for (uint32_t batch = 0; batch < crowd->batch_count; batch++) {
        const uint32_t *id = crowd_present(crowd, batch);
        for (const uint32_t *end = id + crowd->batches[batch].census.count; id < end; id++) {
            starts[(size_t)notes[*id].cell + 2]++;
        }
    }
    uint32_t total = 0;
    for (uint32_t *start = starts + 2; start < starts + 2 + cells; start++) {
        total += *start;
        *start = total;
    }
    for (uint32_t batch = 0; batch < crowd->batch_count; batch++) {
        const uint32_t *id = crowd_present(crowd, batch);
        for (const uint32_t *end = id + crowd->batches[batch].census.count; id < end; id++) {
            sorted[starts[(size_t)notes[*id].cell + 1]++] = *id;
        }
    }
}

static void copy_in_order(void *context, uint32_t batch) {
    const lam_crowd *crowd = context;
    const uint32_t first = batch * CROWD_BATCH;
    const uint32_t end = crowd->count - first < CROWD_BATCH ? crowd->count : first + CROWD_BATCH;
    for (uint32_t i = first; i < end; i++) {
        const crowd_member *body = &crowd->members[crowd->ids[i]];
        lam_prefetch(&crowd->members[crowd->ids[i + FETCH_AHEAD < end ? i + FETCH_AHEAD : i]], 1);
        crowd->xs[i] = body->position.x;
        crowd->ys[i] = body->position.y;
        crowd->radii[i] = body->radius;
    }
}

void lami_crowd_sort(lam_crowd *crowd, const lam_jobs *jobs) {
    crowd_census censuses[CROWD_TIERS];
    sorting work = {crowd, .largest = count_tiers(crowd, censuses)};
    uint32_t cells = 0;
    for (uint32_t i = 0; i < CROWD_TIERS; i++) {
        if (censuses[i].count > 0) {
            work.tiers[i] = make_tier(&crowd->plane, &censuses[i], cells);
            cells += work.tiers[i].across.count * work.tiers[i].down.count;
            crowd->tiers[crowd->tier_count++] = work.tiers[i];
        }
    }
    lam_jobs_run(jobs, find_cells, &work, crowd->batch_count);
    sort_ids(crowd, cells);
    lam_jobs_run(jobs, copy_in_order, crowd, (crowd->count + CROWD_BATCH - 1) / CROWD_BATCH);
}
