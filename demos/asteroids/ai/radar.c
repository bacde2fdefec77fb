#include "radar.h"
#include "minds.h"

#include <lamina/core/standard.h>
#include <lamina/layers/perception/computation.h>

static const float HORIZON = 1.5f; /* seconds */
static const float ROOM = 45;      /* a miss by more than this is no danger */
static const float PUSH = 110;     /* the speed that a short burn adds */
static const float FAST = 240;     /* the speed that reads as 1 */

#define RADAR_FIELD(name, member)                                                                  \
    { name, LAM_FLOAT, offsetof(radar_view, member), sizeof(float) }

static const lam_field radar_fields[RADAR_VALUES] = {
    RADAR_FIELD("course", course),          RADAR_FIELD("ahead", ways[0]),
    RADAR_FIELD("ahead_right", ways[1]),    RADAR_FIELD("right", ways[2]),
    RADAR_FIELD("astern_right", ways[3]),   RADAR_FIELD("astern", ways[4]),
    RADAR_FIELD("astern_left", ways[5]),    RADAR_FIELD("left", ways[6]),
    RADAR_FIELD("ahead_left", ways[7]),     RADAR_FIELD("speed_ahead", velocity.x),
    RADAR_FIELD("speed_right", velocity.y), RADAR_FIELD("threat_ahead", bearing.x),
    RADAR_FIELD("threat_right", bearing.y), RADAR_FIELD("miss_ahead", miss.x),
    RADAR_FIELD("miss_right", miss.y),
};

const lam_table *radar_table(void) {
    static const lam_table table = LAM_TABLE(radar_view, radar_fields);
    return &table;
}

typedef struct radar_sweep {
    radar_view view;
    lam_vec2 position, velocity;
    lam_vec2 unturn; /* rotates the field's frame into the ship's */
    float radius;
    lam_track worst;
} radar_sweep;

static radar_sweep begin_sweep(lam_vec2 position, lam_vec2 velocity, float heading, float radius) {
    radar_sweep sweep = {.position = position, velocity, lam_vec2_from_angle(-heading), radius};
    sweep.view.velocity = lam_vec2_scale(lam_vec2_rotate(velocity, sweep.unturn), 1 / FAST);
    return sweep;
}

/* `nearest` gets where the hazard will be when it is nearest. What draws away is no danger. */
static float danger_of(lam_vec2 offset, lam_vec2 drift, float reach, lam_vec2 *nearest) {
    const float closing = -lam_vec2_dot(offset, drift);
    if (closing <= 0) {
        return 0;
    }
    const float speed_squared = lam_vec2_length_squared(drift);
    const float when = lam_min(closing / speed_squared, HORIZON);
    *nearest = lam_vec2_advance(offset, drift, when);
    const float squeeze = 1 - lam_vec2_length(*nearest) / (reach + ROOM);
    if (squeeze <= 0) {
        return 0;
    }
    const float soon = lam_max(lam_vec2_length(offset) - reach, 0) / sqrtf(speed_squared);
    return sqrtf(squeeze) * lam_max(1 - soon / HORIZON, 0);
}

static void add_hazard(radar_sweep *sweep, const lam_track *hazard) {
    const float diagonal = 0.70710678f;
    const lam_vec2 ways[RADAR_WAYS] = {
        {1, 0},  {diagonal, diagonal},   {0, 1},  {-diagonal, diagonal},
        {-1, 0}, {-diagonal, -diagonal}, {0, -1}, {diagonal, -diagonal}};
    const lam_plane plane = model_plane();
    const lam_vec2 away = lam_plane_offset(&plane, sweep->position, hazard->position);
    if (lam_vec2_length_squared(away) >= RADAR_RANGE * RADAR_RANGE) {
        return;
    }
    const lam_vec2 offset = lam_vec2_rotate(away, sweep->unturn);
    const lam_vec2 drift =
        lam_vec2_rotate(lam_vec2_subtract(hazard->velocity, sweep->velocity), sweep->unturn);
    const float reach = sweep->radius + hazard->radius;
    radar_view *view = &sweep->view;
    lam_vec2 nearest = {0, 0};
    const float danger = danger_of(offset, drift, reach, &nearest);
    if (danger > view->course) {
        view->course = danger;
        view->bearing = lam_vec2_scale(lam_vec2_normalize(offset), danger);
        view->miss = lam_vec2_scale(lam_vec2_normalize(nearest), danger);
        sweep->worst = *hazard;
    }
    for (uint32_t way = 0; way < RADAR_WAYS; way++) {
        const lam_vec2 pushed = lam_vec2_advance(drift, ways[way], -PUSH);
        view->ways[way] = lam_max(view->ways[way], danger_of(offset, pushed, reach, &nearest));
    }
}

radar_view radar_scan(const game_observation *seen) {
    const game_thing *ship = seen->ship;
    radar_sweep sweep = begin_sweep(ship->position, ship->velocity, ship->heading, ship->radius);
    for (uint32_t i = 0; i < seen->thing_count; i++) {
        const game_thing *thing = &seen->things[i];
        if (thing->kind == GAME_ROCK || thing->kind == GAME_SAUCER ||
            thing->kind == GAME_SAUCER_SHOT) {
            add_hazard(&sweep,
                       &(lam_track){.position = thing->position, thing->velocity, thing->radius});
        }
    }
    return sweep.view;
}

radar_view radar_mirror(const radar_view *view) {
    radar_view mirrored = *view;
    for (uint32_t way = 1; way < RADAR_WAYS; way++) {
        mirrored.ways[way] = view->ways[RADAR_WAYS - way];
    }
    mirrored.velocity.y = -view->velocity.y;
    mirrored.bearing.y = -view->bearing.y;
    mirrored.miss.y = -view->miss.y;
    return mirrored;
}

/* ---- The fact ---- */

static void bind(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    *(percept_list *)plan =
        (percept_list){lam_builder_bind(builder, "hazards", lam_percept_table()),
                       lam_builder_bind(builder, "hazards.all", lam_track_table())};
}

static radar_sweep sweep_percepts(const lam_self *self, const percept_list *hazards) {
    const lam_body *body = self->body;
    const lam_percept *foremost = lam_self_fact(self, hazards->foremost);
    const lam_track *tracks = lam_self_fact(self, hazards->all);
    radar_sweep sweep = begin_sweep(body->position, body->velocity, body->heading, body->radius);
    for (uint32_t i = 0; i < foremost->count && i < hazards->all.count; i++) {
        add_hazard(&sweep, &tracks[i]);
    }
    return sweep;
}

static void compute(const lam_self *self, const void *plan, void *user, void *value) {
    (void)user;
    *(radar_view *)value = sweep_percepts(self, plan).view;
}

static void explain(lam_self *self, const void *plan, void *user, const void *value,
                    lam_reason *reason) {
    (void)user;
    reason->verb = "has a clear course";
    if (radar_is_alarming(value)) {
        const lam_track worst = sweep_percepts(self, plan).worst;
        const float distance =
            lam_plane_distance(self->plane, self->body->position, worst.position);
        reason->verb = "{subject} endangers its course";
        reason->subject = worst.agent;
        reason->measure = "danger";
        reason->value = ((const radar_view *)value)->course;
        reason->parent =
            lam_self_because(self, &(lam_reason){"saw", "hazards", .subject = worst.agent,
                                                 "distance", distance, LAM_REASON_SENSED});
    }
}

lam_status radar_register(lam_world *world) {
    const lam_computation radar = {compute, bind, sizeof(percept_list), radar_table(),
                                   .explain = explain};
    return lam_computation_register(world, "radar", &radar);
}
