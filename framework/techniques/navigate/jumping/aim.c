/* Whether one floor is worth trying for from a place, and what an attempt may know of the two. */
#include "jump_aim.h"

jump_floor_view lami_jump_floor_view(const lam_jumps *jumps, uint32_t site, int32_t most) {
    jump_floor_view view = {jumps->places[site].at};
    for (int32_t way = -1; way <= 1; way += 2) {
        const uint32_t end = lami_jump_floor_end(jumps, site, way, most);
        const jump_side side = jump_side_of(jumps, end, way);
        view.ends[way > 0] = jumps->places[end].at.x;
        view.sides[way > 0] = jump_joined(jumps, end, way) != JUMP_NO_SITE ? JUMP_WALK_LEVEL
                              : side == JUMP_WALL                          ? JUMP_WALL
                                                                           : JUMP_EDGE;
    }
    return view;
}

static int32_t run_up_cells(const lam_jumps *jumps) {
    return jump_least(jump_floor(jumps->build.run_up) + 1, jumps->length);
}

static const jump_arc *highest_arc(const lam_jumps *jumps) {
    return jumps->build.arc_count > 0 ? &jumps->build.arcs[jumps->build.arc_count - 1] : NULL;
}

/* Whether the best jump at full speed might get there from the end of a place. */
static bool is_in_range(const lam_jumps *jumps, lam_vec2 from, const jump_floor_view *floor) {
    const float ticks = lami_jump_air_time(&jumps->build, highest_arc(jumps), from.y - floor->at.y);
    return ticks >= 0 &&
           jump_gap_to(jumps, floor, from.x) <= jumps->build.speed * ticks + jumps->half.x + 2;
}

/* Whether a jump from rest at the end of a place has the length for it. */
static bool is_plain_from_rest(const lam_jumps *jumps, lam_vec2 from,
                               const jump_floor_view *floor) {
    const float ticks = lami_jump_air_time(&jumps->build, highest_arc(jumps), from.y - floor->at.y);
    return jump_gap_to(jumps, floor, from.x) < lami_jump_air_reach(&jumps->build, 0, ticks);
}

/* What lies under its own floor is reached from that floor's ends, or through it. */
static bool is_underfoot(const lam_jumps *jumps, const jump_aim *aim) {
    const jump_floor_view *home = &aim->home;
    const int32_t apart = jump_column_of(jumps, aim->target) - jump_column_of(jumps, aim->from);
    const int32_t way = apart < 0 ? -1 : 1;
    if (aim->goal.at.y - home->at.y < JUMP_OTHER_LEVEL || jump_ends_here(home, -1, JUMP_EDGE) ||
        jump_ends_here(home, 1, JUMP_EDGE) || (apart == 0 && jumps->def.jumper.drop != 0)) {
        return false;
    }
    const uint32_t end = lami_jump_floor_end(jumps, aim->from, way, apart * way);
    return jump_column_of(jumps, end) == jump_column_of(jumps, aim->target);
}

bool lami_jump_aim(const lam_jumps *jumps, uint32_t from, uint32_t target, uint32_t stone,
                   jump_aim *aim) {
    *aim = (jump_aim){from, target, stone};
    aim->goal = lami_jump_floor_view(jumps, target, JUMP_WIDEST_LANDING - 1);
    lam_vec2 leaves = jumps->places[from].at;
    if (stone != JUMP_NO_SITE) {
        aim->between = lami_jump_floor_view(jumps, stone, run_up_cells(jumps));
        leaves = lam_vec2_make(aim->between.ends[target > from], aim->between.at.y);
    }
    if (!is_in_range(jumps, leaves, &aim->goal)) {
        return false;
    }
    aim->home = lami_jump_floor_view(jumps, from, run_up_cells(jumps));
    /* A run-up is only ever taken toward the target, so how far its own floor goes on is nothing.
     */
    const jump_floor_view near = lami_jump_floor_view(jumps, from, 1);
    aim->home.ends[target > from] = near.ends[target > from];
    aim->home.sides[target > from] = near.sides[target > from];
    return stone == JUMP_NO_SITE ? !is_underfoot(jumps, aim)
                                 : !is_plain_from_rest(jumps, leaves, &aim->goal);
}
