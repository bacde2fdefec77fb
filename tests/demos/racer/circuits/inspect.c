#include "inspect.h"

#define HALF_CAR_LENGTH 2.2f
#define HALF_CAR_WIDTH 0.9f

static float distance(lam_vec2 from, lam_vec2 to) {
    return lam_vec2_length(lam_vec2_subtract(to, from));
}

static float turn(lam_vec2 from, lam_vec2 to, lam_vec2 point) {
    return lam_vec2_cross(lam_vec2_subtract(to, from), lam_vec2_subtract(point, from));
}

static bool crosses(const circuit_barrier *wall, lam_vec2 from, lam_vec2 to) {
    if (lam_max(from.x, to.x) < lam_min(wall->from.x, wall->to.x) ||
        lam_min(from.x, to.x) > lam_max(wall->from.x, wall->to.x) ||
        lam_max(from.y, to.y) < lam_min(wall->from.y, wall->to.y) ||
        lam_min(from.y, to.y) > lam_max(wall->from.y, wall->to.y)) {
        return false;
    }
    return turn(wall->from, wall->to, from) * turn(wall->from, wall->to, to) < 0 &&
           turn(from, to, wall->from) * turn(from, to, wall->to) < 0;
}

static bool is_blocked(const game_circuit *circuit, lam_vec2 from, lam_vec2 to, float along) {
    for (uint32_t index = 0; index < circuit->barrier_count; index++) {
        const circuit_barrier *wall = &circuit->barriers[index];
        if (crosses(wall, from, to) && !circuit_is_apart(circuit, along, wall->along)) {
            return true;
        }
    }
    return false;
}

static lam_vec2 edge(const lam_racetrack *road, float along, float side) {
    const lam_racetrack_section section = lam_racetrack_section_at(road, along);
    const float across = side > 0 ? section.left : -section.right;
    return lam_racetrack_position(road, (lam_racetrack_spot){along, across});
}

/* No wall cuts either edge, or a line across. `entry` is where the road begins, along the track. */
static bool is_open(const game_circuit *circuit, const lam_racetrack *road, float entry,
                    lam_vec2 *where) {
    const float step = 4;
    for (int at = 0; (float)at * step < lam_racetrack_length(road); at++) {
        const float along = (float)at * step, level = entry + along;
        const lam_vec2 left = edge(road, along, 1), right = edge(road, along, -1);
        *where = left;
        if (is_blocked(circuit, left, right, level) ||
            is_blocked(circuit, left, edge(road, along + step, 1), level) ||
            is_blocked(circuit, right, edge(road, along + step, -1), level)) {
            return false;
        }
    }
    return true;
}

const char *inspect_barriers(const game_circuit *circuit, lam_vec2 *where) {
    if (circuit->barrier_count == 0) {
        return "there are no barriers";
    }
    for (uint32_t index = 0; index < circuit->barrier_count; index++) {
        const circuit_barrier *wall = &circuit->barriers[index];
        bool joined = false;
        *where = wall->to;
        for (uint32_t at = 0; at < circuit->barrier_count; at++) {
            const circuit_barrier *other = &circuit->barriers[at];
            joined = joined || (other->from.x == wall->to.x && other->from.y == wall->to.y);
            if (at > index && crosses(wall, other->from, other->to) &&
                !circuit_is_apart(circuit, wall->along, other->along)) {
                return "two barriers cross";
            }
        }
        if (!joined) {
            return "a barrier has a loose end";
        }
        if (wall->to.x < circuit->least.x || wall->to.y < circuit->least.y ||
            wall->to.x > circuit->most.x || wall->to.y > circuit->most.y) {
            return "a barrier is out of bounds";
        }
    }
    return is_open(circuit, circuit->track, 0, where) ? NULL : "a barrier is on the track";
}

static bool is_on_tarmac(const game_circuit *circuit, const circuit_slot *slot, float along) {
    for (int corner = 0; corner < 4; corner++) {
        const lam_vec2 arm = {corner & 1 ? HALF_CAR_LENGTH : -HALF_CAR_LENGTH,
                              corner & 2 ? HALF_CAR_WIDTH : -HALF_CAR_WIDTH};
        const lam_vec2 point =
            lam_vec2_add(slot->position, lam_vec2_rotate(arm, lam_vec2_from_angle(slot->heading)));
        if (circuit_surface(circuit, point, along) != MODEL_TARMAC ||
            is_blocked(circuit, slot->position, point, along)) {
            return false;
        }
    }
    return true;
}

const char *inspect_grid(const game_circuit *circuit, lam_vec2 *where) {
    float ahead = lam_racetrack_length(circuit->track) - HALF_CAR_LENGTH;
    for (int place = 0; place < GAME_MAX_CARS; place++) {
        const circuit_slot *slot = &circuit->grid[place];
        *where = slot->position;
        if (slot->along >= ahead) {
            return "the grid is out of order";
        }
        ahead = slot->along;
        if (!is_on_tarmac(circuit, slot, slot->along)) {
            return "a slot is off the track";
        }
        for (int other = 0; other < place; other++) {
            if (distance(slot->position, circuit->grid[other].position) < 2.2f * HALF_CAR_LENGTH) {
                return "two slots overlap";
            }
        }
    }
    return NULL;
}

const char *inspect_pits(const game_circuit *circuit, lam_vec2 *where) {
    const circuit_pits *pits = &circuit->pits;
    if (!pits->lane) {
        return NULL;
    }
    for (int end = 0; end < 2; end++) {
        const float along = end ? pits->exit : pits->entry;
        const lam_racetrack_section lane =
            lam_racetrack_section_at(pits->lane, end ? lam_racetrack_length(pits->lane) : 0);
        const lam_racetrack_section road = lam_racetrack_section_at(circuit->track, along);
        *where = lane.center;
        if (lam_racetrack_margin(circuit->track, lane.center, along) < HALF_CAR_WIDTH ||
            lam_vec2_dot(lane.direction, road.direction) < 0.98f) {
            return "an end of the pit lane does not merge with the track";
        }
    }
    float behind = pits->limit_from;
    for (int team = 0; team < GAME_MAX_TEAMS; team++) {
        const circuit_slot *box = &pits->boxes[team];
        const lam_racetrack_spot spot =
            lam_racetrack_locate(circuit->track, box->position,
                                 lam_racetrack_wrap(circuit->track, pits->entry + box->along));
        const lam_racetrack_spot in_lane =
            lam_racetrack_locate(pits->lane, box->position, box->along);
        *where = box->position;
        if (box->along < behind + 4 * HALF_CAR_LENGTH || box->along > pits->limit_to) {
            return "a box is too near the last, or outside the speed limit";
        }
        behind = box->along;
        if (!is_on_tarmac(circuit, box, spot.along) || pits->side * in_lane.across < 3) {
            return "a box is off the tarmac, or in the through lane";
        }
        const lam_vec2 track = lam_racetrack_section_at(circuit->track, spot.along).center;
        if (!is_blocked(circuit, box->position, track, spot.along)) {
            return "no wall guards a box";
        }
    }
    return is_open(circuit, pits->lane, pits->entry, where) ? NULL : "a barrier is in the pit lane";
}

const char *inspect_all(const game_circuit *circuit, lam_vec2 *where) {
    const char *fault = inspect_barriers(circuit, where);
    fault = fault ? fault : inspect_grid(circuit, where);
    return fault ? fault : inspect_pits(circuit, where);
}
