/* Finds the enemy building that bars an attack's way, by a path on which such buildings are only
 * dear. */
#include "corps.h"

enum {
    CHECK_TICKS = MODEL_TICK_RATE
};

static const float STEP = 0.5f;
static const float SNAP = 3;

/* In tiles: those with the same order who stand this near share one search. */
static const float COMPANY = 12;

static uint32_t building_near(const corps *all, lam_vec2 point) {
    const uint32_t side = 1 - all->minds->side;
    uint32_t nearest = 0;
    float least = 2 * STEP + 1;
    for (uint32_t slot = 0; slot < all->counts[side]; slot++) {
        const corps_entry *entry = &all->entries[side][slot];
        const model_kind *kind = &all->kinds[entry->kind];
        const float gap =
            entry->id != 0 && kind->size > 0 ? model_gap(point, 0, kind, entry->position) : least;
        if (gap < least) {
            least = gap;
            nearest = entry->id;
        }
    }
    return nearest;
}

static uint32_t search(corps *all, const unit *me, lam_vec2 goal) {
    const lam_path_query query = {me->thing->position, goal, .snap = SNAP};
    const lam_path path = lam_pathfinder_find(all->sapper, &query, NULL);
    for (uint32_t i = 1; i < path.count; i++) {
        const lam_vec2 from = path.points[i - 1].position;
        const lam_vec2 leg = lam_vec2_subtract(path.points[i].position, from);
        const uint32_t tiles = (uint32_t)(lam_max(fabsf(leg.x), fabsf(leg.y)) + STEP);
        for (uint32_t tile = 1; tile <= tiles; tile++) {
            const lam_vec2 point = lam_vec2_advance(from, leg, (float)tile / (float)tiles);
            if (!ground_connects(me, point)) {
                return building_near(all, point);
            }
        }
    }
    return 0;
}

static bool is_barred(const unit *me, lam_vec2 *goal) {
    const game_order *order = &me->member->order;
    const game_thing *target = corps_thing(me->all, order->target);
    if (order->verb == GAME_ATTACK_MOVE) {
        *goal = me->member->goal;
    } else if (order->verb == GAME_ATTACK && target) {
        *goal = target->position;
    } else {
        return false;
    }
    lam_vec2 berth;
    return target && me->all->kinds[target->kind].size > 0
               ? !ground_berth(me, &(ground_wish){&me->all->kinds[target->kind], *goal}, &berth)
               : !ground_connects(me, *goal);
}

/* Each order's units are looked at in the same tick, so that they can share. */
void breaches_find(corps *all) {
    const game_sight *seen = &all->minds->seen;
    unit last = {0};
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        corps_member *member = &all->members[slot];
        if (seen->own[slot].id == 0 || (member->posted != seen->tick &&
                                        (seen->tick + member->order.number) % CHECK_TICKS != 0)) {
            continue;
        }
        const unit me = unit_at(all, slot);
        lam_vec2 goal;
        if (!is_barred(&me, &goal)) {
            member->breach = 0;
        } else if (corps_find(all, member->breach)) {
            continue;
        } else if (last.member && last.member->order.number == member->order.number &&
                   corps_distance(last.thing->position, me.thing->position) < COMPANY &&
                   ground_connects(&me, last.thing->position)) {
            member->breach = last.member->breach;
        } else {
            member->breach = search(all, &me, goal);
            last = me;
        }
    }
}
