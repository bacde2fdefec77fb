/* Sorts the bodies into cells: a tier of cells for each size of body. */
#include "crowd.h"

#include <string.h>

/* A tier's largest body is at most this many times its smallest, but for the last tier's. */
static const float TIER_RATIO = 3;

/* Most agents then look along two rows. A row's cells lie together, so narrow ones cost little. */
static const float ROW_IN_RANGES = 2.04f;
static const float COLUMNS_PER_ROW = 3;

enum {
    MOST_AXIS_CELLS = 1 << 20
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
    while ((uint64_t)tier.across.count * tier.down.count > most) {
        (tier.across.count > tier.down.count ? &tier.across : &tier.down)->count /= 2;
    }
    return tier;
}

static void count_cells(lam_crowd *crowd, const crowd_tier *tiers, float largest, uint32_t batch) {
    const uint32_t *ids = crowd_present(crowd, batch);
    const uint32_t count = crowd->batches[batch].census.count;
    for (uint32_t i = 0; i < count; i++) {
        const crowd_member *body = &crowd->members[ids[i]];
        const crowd_tier *tier = &tiers[tier_of(body->radius, largest)];
        const uint32_t column =
            crowd_cell_at(&tier->across, body->position.x) & (tier->across.count - 1);
        const uint32_t row = crowd_cell_at(&tier->down, body->position.y) & (tier->down.count - 1);
        const uint32_t cell = tier->first_cell + row * tier->across.count + column;
        crowd->notes[ids[i]].cell = cell;
        crowd->starts[cell + 2]++;
    }
}

static void place_bodies(lam_crowd *crowd, uint32_t batch) {
    const uint32_t *ids = crowd_present(crowd, batch);
    const uint32_t count = crowd->batches[batch].census.count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = ids[i];
        const uint32_t place = crowd->starts[crowd->notes[id].cell + 1]++;
        crowd->xs[place] = crowd->members[id].position.x;
        crowd->ys[place] = crowd->members[id].position.y;
        crowd->radii[place] = crowd->members[id].radius;
        crowd->ids[place] = id;
        if ((crowd->marks[id] & CROWD_HUNTS) != 0 && crowd->details[id].target <= crowd->last_id) {
            crowd->marks[crowd->details[id].target] |= CROWD_HUNTED;
        }
    }
}

/* A counting sort, which keeps the order within a cell. */
void lami_crowd_sort(lam_crowd *crowd) {
    crowd_census censuses[CROWD_TIERS];
    crowd_tier tiers[CROWD_TIERS] = {0};
    const float largest = count_tiers(crowd, censuses);
    uint32_t cells = 0;
    for (uint32_t i = 0; i < CROWD_TIERS; i++) {
        if (censuses[i].count > 0) {
            tiers[i] = make_tier(&crowd->plane, &censuses[i], cells);
            cells += tiers[i].across.count * tiers[i].down.count;
            crowd->tiers[crowd->tier_count++] = tiers[i];
        }
    }
    uint32_t *starts = crowd->starts;
    memset(starts, 0, ((size_t)cells + 2) * sizeof *starts);
    for (uint32_t batch = 0; batch < crowd->batch_count; batch++) {
        count_cells(crowd, tiers, largest, batch);
    }
    uint32_t total = 0;
    for (uint32_t cell = 2; cell < cells + 2; cell++) {
        total += starts[cell];
        starts[cell] = total;
    }
    for (uint32_t batch = 0; batch < crowd->batch_count; batch++) {
        place_bodies(crowd, batch);
    }
}
