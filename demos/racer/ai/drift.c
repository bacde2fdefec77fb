/* The computed value `drift`: how far the car must leave the tarmac, if a human holds the wheel as
 * it is for a moment more and the best is made of it from there. It is negative while there is room
 * to spare. The steering assist wakes by it. The pit lane is tarmac too, so it leaves alone a human
 * who heads there.
 */
#include "minds.h"

#include <lamina/layers/perception/computation.h>

enum {
    HELD_STEPS = 3,
    RESCUE_STEPS = 11,
};

static const float STEP_SECONDS = 0.125f;
static const float AMPLE_ROOM = 1;     /* metres; it looks for no more */
static const float RESCUE_GRIP = 0.7f; /* the share that a rescue may count on */

/* The arcs that it tries, as shares of that. */
static const float ARCS[] = {0, 0.25f, -0.25f, 0.5f, -0.5f, 0.75f, -0.75f, 1, -1};

typedef struct drift_plan {
    lam_slot car, grip, along, hands;
} drift_plan;

/* A car that is played forward. It slows as the racing line does. */
typedef struct phantom {
    const assembly *minds;
    const lam_car *car;
    float grip; /* a share */
    lam_vec2 position, direction;
    float speed, along;
} phantom;

static void bind_drift(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    drift_plan *bound = plan;
    bound->car = lam_builder_bind(builder, "car", lam_car_table());
    bound->grip = lam_builder_bind(builder, "grip", lam_type_table(LAM_FLOAT));
    bound->along = lam_builder_bind(builder, "along", lam_type_table(LAM_FLOAT));
    bound->hands = lam_builder_bind(builder, "hands", hands_status_table());
}

static float room_at(const game_circuit *circuit, lam_vec2 position, float along) {
    const circuit_pits *pits = &circuit->pits;
    const float room = lam_racetrack_margin(circuit->track, position, along);
    const float past = lam_racetrack_wrap(circuit->track, along - pits->entry);
    if (room >= AMPLE_ROOM || !pits->lane ||
        past > lam_racetrack_wrap(circuit->track, pits->exit - pits->entry)) {
        return room;
    }
    const float in_lane = lam_racetrack_locate(pits->lane, position, past).along;
    const float lane_room = lam_racetrack_margin(pits->lane, position, in_lane);
    return lam_max(room, lane_room) + lam_max(lam_min(room, lane_room), 0);
}

/* `turn` is a share of the tightest. Returns the room where it ends. */
static float step(phantom *ghost, float turn) {
    const game_circuit *circuit = ghost->minds->circuit;
    const lam_raceline *line = lam_road_line_of(ghost->minds->road, LAM_ROAD_RACING);
    const lam_car *car = ghost->car;
    const float tyres = car->limits.grip * ghost->grip;
    const float wanted = lam_raceline_at(line, ghost->along).speed * sqrtf(ghost->grip);
    ghost->speed = lam_clamp(wanted, ghost->speed - tyres * STEP_SECONDS, ghost->speed);
    const float spin =
        turn * lam_min(tyres / ghost->speed, car->lock * ghost->speed / car->wheelbase);
    const lam_vec2 half_turn = lam_vec2_from_angle(spin * STEP_SECONDS / 2);
    ghost->direction = lam_vec2_rotate(ghost->direction, half_turn);
    ghost->position =
        lam_vec2_advance(ghost->position, ghost->direction, ghost->speed * STEP_SECONDS);
    ghost->direction = lam_vec2_rotate(ghost->direction, half_turn);
    ghost->along = lam_racetrack_locate(circuit->track, ghost->position, ghost->along).along;
    return room_at(circuit, ghost->position, ghost->along);
}

/* The least room along an arc. It gives up on one that is no better than `to_beat`. */
static float room_along(phantom ghost, float turn, float to_beat) {
    float room = AMPLE_ROOM;
    for (uint32_t i = 0; i < RESCUE_STEPS && room > to_beat; i++) {
        room = lam_min(room, step(&ghost, turn));
    }
    return room;
}

static void compute_drift(const lam_self *self, const void *memory, void *user, void *value) {
    const drift_plan *plan = memory;
    const hands_status *hands = lam_self_fact(self, plan->hands);
    const float speed = lam_vec2_length(self->body->velocity);
    phantom ghost = {user,
                     lam_self_fact(self, plan->car),
                     lam_self_float(self, plan->grip),
                     self->body->position,
                     speed > 1 ? lam_vec2_normalize(self->body->velocity)
                               : lam_vec2_from_angle(self->body->heading),
                     lam_max(speed, 1),
                     lam_self_float(self, plan->along)};
    const float held = hands->steer / lam_car_useful_lock(ghost.car, ghost.grip, ghost.speed);
    for (uint32_t i = 0; i < HELD_STEPS; i++) {
        step(&ghost, lam_clamp(held, -1, 1));
    }
    float best = -LAM_NEVER;
    for (uint32_t i = 0; i < LAM_COUNT(ARCS) && best < AMPLE_ROOM; i++) {
        best = lam_max(best, room_along(ghost, ARCS[i] * RESCUE_GRIP, best));
    }
    *(float *)value = -best;
}

static void explain_drift(lam_self *self, const void *plan, void *user, const void *value,
                          lam_reason *reason) {
    const float drift = *(const float *)value;
    (void)self;
    (void)plan;
    (void)user;
    reason->verb = drift > 0 ? "as the player steers, it will run {value} m off the road"
                             : "as the player steers, it has {value} m of road to spare";
    reason->measure = "distance, m";
    reason->value = fabsf(drift);
}

lam_status drift_register(assembly *minds) {
    const lam_computation drift = {compute_drift, bind_drift, sizeof(drift_plan), .user = minds,
                                   .explain = explain_drift};
    return lam_computation_register(minds->world, "drift", &drift);
}
