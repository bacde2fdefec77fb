/* Those who have come to one place are counted, so that they can stand round it rather than trail
 * back the way that they came. */
#include "crowd.h"

/* The share of the ground that circles cover when they have not been packed with care. */
static const float PACKING = 0.8f;

/* In a first claimant's note: the rest is the index of its gathering, and no longer a count. */
static const uint32_t GATHERED = 1U << 31;

static uint32_t slot_of(const lam_crowd *crowd, lam_vec2 goal) {
    /* Adding zero makes -0 the same as 0. */
    const float parts[2] = {goal.x + 0.0f, goal.y + 0.0f};
    uint64_t bits;
    memcpy(&bits, parts, sizeof bits);
    const uint64_t mixed = (bits ^ bits >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    uint32_t slot = (uint32_t)(mixed * crowd->claimant_slots >> 32);
    for (;;) {
        const uint32_t id = crowd->claimants[slot];
        if (id == 0 ||
            (crowd->details[id].goal.x == goal.x && crowd->details[id].goal.y == goal.y)) {
            return slot;
        }
        slot = slot + 1 < crowd->claimant_slots ? slot + 1 : 0;
    }
}

static void count_claim(lam_crowd *crowd, uint32_t id) {
    uint32_t *first = &crowd->claimants[slot_of(crowd, crowd->details[id].goal)];
    if (*first == 0) {
        *first = id;
        crowd->notes[id].claims = 0;
    }
    crowd->notes[*first].claims++;
}

/* Returns how many gatherings there now are. */
static uint32_t join_gathering(lam_crowd *crowd, uint32_t id, uint32_t gatherings) {
    const lam_vec2 goal = crowd->details[id].goal;
    uint32_t *note = &crowd->notes[crowd->claimants[slot_of(crowd, goal)]].claims;
    if (*note <= CROWD_FEW) {
        return gatherings;
    }
    if (*note < GATHERED) {
        crowd->gatherings[gatherings] = (crowd_gathering){0};
        *note = GATHERED + gatherings++;
    }
    const crowd_member *member = &crowd->members[id];
    crowd_gathering *gathering = &crowd->gatherings[*note - GATHERED];
    gathering->offsets =
        lam_vec2_add(gathering->offsets, lam_plane_offset(&crowd->plane, member->position, goal));
    gathering->radii_squared += member->radius * member->radius;
    gathering->count++;
    return gatherings;
}

void lami_crowd_count_gatherings(lam_crowd *crowd, uint32_t claims) {
    crowd->claimant_slots = CROWD_SLOTS_PER_BODY * claims;
    memset(crowd->claimants, 0, crowd->claimant_slots * sizeof *crowd->claimants);
    const uint32_t last = crowd->last_id;
    for (uint32_t id = 0; (id = crowd_next_marked(crowd, id + 1, CROWD_CLAIMS)) <= last;) {
        count_claim(crowd, id);
    }
    uint32_t gatherings = 0;
    for (uint32_t id = 0; (id = crowd_next_marked(crowd, id + 1, CROWD_CLAIMS)) <= last;) {
        gatherings = join_gathering(crowd, id, gatherings);
    }
}

/* NULL where so few have its goal that they simply stand as near as they can. */
static const crowd_gathering *gathering_of(const crowd_look *look) {
    const lam_crowd *crowd = look->crowd;
    const uint32_t first =
        crowd->claimant_slots > 0 ? crowd->claimants[slot_of(crowd, look->agent->goal)] : 0;
    return first != 0 && crowd->notes[first].claims >= GATHERED
               ? &crowd->gatherings[crowd->notes[first].claims - GATHERED]
               : NULL;
}

/* The radius of the circle that would hold them all. */
static float extent_of(const crowd_look *look, const crowd_gathering *gathering) {
    return (1 + look->space / (2 * look->agent->body.radius)) *
           sqrtf(gathering->radii_squared / PACKING);
}

bool lami_crowd_is_in_gathering(const crowd_look *look) {
    const crowd_gathering *gathering = gathering_of(look);
    return gathering && look->distance < extent_of(look, gathering) + look->agent->body.radius;
}

lam_vec2 lami_crowd_way_into_gathering(const crowd_look *look) {
    const crowd_gathering *gathering = gathering_of(look);
    if (!gathering) {
        return look->offset;
    }
    /* All move alike until their middle is within a radius of the goal, and those beyond the circle
     * that would hold them all move in. */
    const float radius = look->agent->body.radius;
    const lam_vec2 astray = lam_vec2_scale(gathering->offsets, 1 / (float)gathering->count);
    const lam_vec2 together = lam_vec2_subtract(astray, lam_vec2_limit(astray, radius));

    return lam_vec2_add(
        together,
        lam_vec2_subtract(look->offset, lam_vec2_limit(look->offset, extent_of(look, gathering))));
}
