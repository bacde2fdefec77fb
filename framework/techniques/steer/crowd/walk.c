/* Steers many walkers: those that look due the usual step eight at a time, and the rest one by one.
 */
#include "../../bits.h"
#include "crowd.h"

#include <lamina/techniques/space/grid.h>

static void walk_alone(const lam_crowd *crowd, lam_crowd_walker *walker, const lam_walls *walls,
                       float seconds) {
    lam_crowd_limits limits;
    const lam_vec2 wanted =
        lam_crowd_steer(crowd, &walker->agent, walls, seconds, walker->state, &limits);
    walker->velocity =
        lam_crowd_accelerate(&limits, walker->velocity, lam_steer_trim(wanted, walker->top_speed),
                             walker->acceleration * seconds);
}

#ifdef LAM_HAS_AVX2

enum {
    SORTED_AT_ONCE = 64,
    LEAST_ABREAST = 3, /* fewer are quicker one by one */
};

/* It is on its way and between two plans, has no target to go round, and simply keeps away from
 * those in its list. */
static inline bool looks_usual(const lam_crowd *crowd, const lam_crowd_walker *walker) {
    const lam_crowd_agent *agent = &walker->agent;
    const uint32_t id = agent->body.id;
    if (id - 1 >= crowd->last_id) {
        return false;
    }
    const uint32_t marks = crowd->marks[id];
    const crowd_list *list = &crowd->lists[id];
    if (id + SORTED_AT_ONCE <= crowd->last_id) {
        lam_prefetch(list + SORTED_AT_ONCE, 1); /* for the next call, as like as not */
    }
    crowd_fetch_listed(crowd, list);
    if (LAM_RARELY((int)crowd_is_choosy(agent, marks) & (int)(list->ids[0] != 0)) &&
        !lami_crowd_avoids_all(crowd, agent, list)) {
        return false;
    }
    return (int)((marks & CROWD_LOOKS) != 0) & (int)((agent->target == 0) | !(agent->reach > 0)) &
           (int)(walker->state->role == (agent->reach > 0 ? LAM_CROWD_BOUND : LAM_CROWD_MOVING));
}

/* For one that will be steered alone, and may be about to plan. */
static void fetch_surroundings(const lam_crowd *crowd, const lam_crowd_body *body,
                               const lam_walls *walls) {
    if (walls) {
        lam_grid_walls_prefetch(walls, body->position, 4 * body->radius);
    }
    if (body->id - 1 < crowd->last_id && crowd->lists[body->id].ids[CROWD_FETCHED] != 0) {
        for (uint32_t i = CROWD_FETCHED; i < CROWD_LISTED; i++) {
            lam_prefetch(&crowd->members[crowd->lists[body->id].ids[i]], 1);
        }
    }
}

static void walk_some(const lam_crowd *crowd, lam_crowd_walker *walkers, uint32_t count,
                      const lam_walls *walls, float seconds) {
    lam_crowd_walker *usual[SORTED_AT_ONCE + 1];
    lam_crowd_walker *others[SORTED_AT_ONCE + 1];
    uint32_t usual_count = 0;
    uint32_t other_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_usual = looks_usual(crowd, &walkers[i]);
        usual[usual_count] = others[other_count] = &walkers[i];
        usual_count += is_usual;
        other_count += !is_usual;
    }
    for (uint32_t i = 0; i < other_count; i++) {
        fetch_surroundings(crowd, &others[i]->agent.body, walls);
    }
    for (uint32_t first = 0; first < usual_count; first += CROWD_ABREAST) {
        const uint32_t abreast =
            usual_count - first < CROWD_ABREAST ? usual_count - first : CROWD_ABREAST;
        uint32_t left = abreast < LEAST_ABREAST ? (1U << abreast) - 1
                                                : lami_crowd_walk_abreast(crowd, usual + first,
                                                                          abreast, walls, seconds);
        for (; left != 0; left &= left - 1) {
            others[other_count++] = usual[first + (uint32_t)lowest_bit(left)];
        }
    }
    for (uint32_t i = 0; i < other_count; i++) {
        walk_alone(crowd, others[i], walls, seconds);
    }
}

#endif

void lam_crowd_walk(const lam_crowd *crowd, lam_crowd_walker *walkers, uint32_t count,
                    const lam_walls *walls, float seconds) {
#ifdef LAM_HAS_AVX2
    if (crowd->vectors == LAM_VECTORS_AVX2 && !crowd->wraps && seconds > 0) {
        for (uint32_t first = 0; first < count; first += SORTED_AT_ONCE) {
            walk_some(crowd, walkers + first,
                      count - first < SORTED_AT_ONCE ? count - first : SORTED_AT_ONCE, walls,
                      seconds);
        }
        return;
    }
#endif
    for (uint32_t i = 0; i < count; i++) {
        walk_alone(crowd, &walkers[i], walls, seconds);
    }
}
