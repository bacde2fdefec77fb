/* Those who have come to one place are counted, so that they can stand round it rather than trail
 * back the way that they came. */
#include "crowd.h"

/* The share of the ground that circles cover when they have not been packed with care. */
static const float PACKING = 0.8f;

enum {
    FEW = 3 /* so many simply stand as near as they can */
};

static uint32_t slot_of(const lam_crowd *crowd, lam_vec2 goal) {
    /* Adding zero makes -0 the same as 0. */
    const float parts[2] = {goal.x + 0.0f, goal.y + 0.0f};
    uint64_t bits;
    memcpy(&bits, parts, sizeof bits);
    const uint64_t mixed = (bits ^ bits >> 29) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    uint32_t slot = (uint32_t)(mixed * crowd->gathering_count >> 32);
    for (;;) {
        const crowd_gathering *there = &crowd->gatherings[slot];
        if (there->count == 0 || (there->goal.x == goal.x && there->goal.y == goal.y)) {
            return slot;
        }
        slot = slot + 1 < crowd->gathering_count ? slot + 1 : 0;
    }
}

void lami_crowd_count_gatherings(lam_crowd *crowd) {
    crowd->gathering_count = CROWD_SLOTS_PER_BODY * crowd->count;
    memset(crowd->gatherings, 0, crowd->gathering_count * sizeof *crowd->gatherings);
    for (uint32_t i = 0; i < crowd->count; i++) {
        const crowd_details *details = &crowd->details[i];
        const crowd_member *member = &crowd->added[i];
        if (details->claim > 0 && details->settled) {
            crowd_gathering *gathering = &crowd->gatherings[slot_of(crowd, details->goal)];
            gathering->goal = details->goal;
            gathering->offsets =
                lam_vec2_add(gathering->offsets,
                             lam_plane_offset(&crowd->plane, member->position, details->goal));
            gathering->radii_squared += member->radius * member->radius;
            gathering->count++;
        }
    }
}

static const crowd_gathering *gathering_of(const crowd_look *look) {
    static const crowd_gathering none = {0};
    const lam_crowd *crowd = look->crowd;
    return crowd->gathering_count > 0 ? &crowd->gatherings[slot_of(crowd, look->agent->goal)]
                                      : &none;
}

/* The radius of the circle that would hold them all. */
static float extent_of(const crowd_look *look, const crowd_gathering *gathering) {
    return (1 + look->space / (2 * look->agent->body.radius)) *
           sqrtf(gathering->radii_squared / PACKING);
}

bool lami_crowd_is_in_gathering(const crowd_look *look) {
    const crowd_gathering *gathering = gathering_of(look);
    return gathering->count > FEW &&
           look->distance < extent_of(look, gathering) + look->agent->body.radius;
}

lam_vec2 lami_crowd_way_into_gathering(const crowd_look *look) {
    const crowd_gathering *gathering = gathering_of(look);
    if (gathering->count <= FEW) {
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
