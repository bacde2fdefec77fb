/* The computed values "body", "room" and "landing". */
#include "foes.h"

#include <lamina/layers/perception/computation.h>

#include <math.h>

/* ---- body: what a foe knows of itself, beyond every thing's facts ---- */

typedef struct own_body {
    lam_vec2 position, velocity;
    float pace;     /* its breed's walk */
    uint32_t rank;  /* how many of its breed are awake, and woke before it */
    uint32_t route; /* how many points the level has given it */
    bool on_screen;
} own_body;

static const lam_field body_fields[] = {
    LAM_FIELD(own_body, position, LAM_VEC2), LAM_FIELD(own_body, velocity, LAM_VEC2),
    LAM_FIELD(own_body, pace, LAM_FLOAT),    LAM_FIELD(own_body, rank, LAM_UINT32),
    LAM_FIELD(own_body, route, LAM_UINT32),  LAM_FIELD(own_body, on_screen, LAM_BOOL),
};
static const lam_table body_table = LAM_TABLE(own_body, body_fields);

static void feel_body(const lam_self *self, const void *plan, void *user, void *value) {
    (void)plan;
    const assembly *minds = user;
    const game_thing *thing = minds_thing(minds, self->agent);
    if (thing) {
        const uint32_t route =
            thing->spawn ? minds->seen.backstage.spawns[thing->spawn - 1].route_count : 0;
        uint32_t rank = 0;
        for (const game_thing *elder = minds->seen.backstage.things; elder < thing; elder++) {
            rank += elder->breed == thing->breed;
        }
        *(own_body *)value = (own_body){thing->body.position,
                                        thing->body.velocity,
                                        minds->seen.breeds[thing->breed].mover.walk,
                                        rank,
                                        route,
                                        thing->on_screen};
    }
}

/* The other two are of a percept. */
typedef struct subject_def {
    const char *of;
} subject_def;

static void bind_subject(lam_builder *builder, const void *settings, void *plan) {
    const subject_def *def = settings;
    *(lam_slot *)plan = lam_builder_bind(builder, def ? def->of : NULL, lam_percept_table());
}

/* ---- room: how far off the next walker is that stands between it and a percept ---- */

static void measure_room(const lam_self *self, const void *plan, void *user, void *value) {
    const float same_floor = 1.5f;
    const assembly *minds = user;
    const game_backstage *stage = &minds->seen.backstage;
    const lam_percept *seen = lam_self_fact(self, *(const lam_slot *)plan);
    const lam_vec2 own = self->body->position;
    const float way = seen->position.x > own.x ? 1.0f : -1.0f;
    const uint64_t number = lam_agent_id(self->world, self->agent);
    float room = LAM_NEVER;
    for (uint32_t i = 0; seen->known && i < stage->thing_count; i++) {
        const game_thing *other = &stage->things[i];
        const model_breed *breed = &minds->seen.breeds[other->breed];
        const float ahead = (other->body.position.x - own.x) * way;
        /* Of two on one spot, the elder counts as ahead. */
        if (other->kind == GAME_FOE && breed->habit != MODEL_DRIFTS && breed->mover.gravity > 0 &&
            (ahead > 0 || (ahead == 0 && other->id < number)) &&
            (seen->position.x - other->body.position.x) * way > -same_floor &&
            fabsf(other->body.position.y - own.y) < same_floor) {
            room = lam_min(room, ahead);
        }
    }
    *(float *)value = room;
}

/* ---- landing: where a percept will next stand, judged by how it is seen to move ---- */

/* The buttons that would keep up what is seen. The real ones are never looked at. */
static uint32_t guess_buttons(const model_mover *mover, lam_vec2 velocity, lam_vec2 before) {
    const float slowing = (velocity.y - before.y) * MODEL_TICK_RATE;
    return velocity.y < 0 && slowing < mover->gravity + mover->cut / 2 ? GAME_JUMP : 0;
}

static void foresee_landing(const lam_self *self, const void *plan, void *user, void *value) {
    /* Longer than any fall on the screen. */
    const uint32_t longest_flight = 2 * MODEL_TICK_RATE;
    const assembly *minds = user;
    const lam_percept *seen = lam_self_fact(self, *(const lam_slot *)plan);
    lam_percept *landing = value;
    const lam_vec2 before = landing->velocity;
    const game_thing *thing = seen->known ? minds_thing(minds, seen->agent) : NULL;
    *landing = (lam_percept){0};
    if (!thing) {
        return;
    }
    /* With no grip it keeps its speed. */
    model_mover mover = minds->seen.breeds[thing->breed].mover;
    mover.grip = mover.air_grip = 0;
    model_body body = {seen->position, seen->velocity, .jump_held = true, .lift = UINT8_MAX};
    const uint32_t buttons = guess_buttons(&mover, seen->velocity, before);
    const model_map *map = &minds->seen.backstage.tiles.map;
    uint32_t ticks = 0;
    for (; !thing->body.grounded && !body.grounded && ticks < longest_flight; ticks++) {
        model_step(&mover, map, &body, buttons);
    }
    if (ticks < longest_flight) {
        *landing = *seen;
        landing->position = body.position;
        landing->impact = (float)ticks / MODEL_TICK_RATE;
    }
    landing->velocity = seen->velocity;
}

static void explain_room(lam_self *self, const void *plan, void *user, const void *value,
                         lam_reason *reason) {
    (void)user;
    reason->verb = *(const float *)value < LAM_NEVER
                       ? "an ally stands {value} tiles nearer to {subject}"
                       : "no ally stands between it and {subject}";
    reason->subject = ((const lam_percept *)lam_self_fact(self, *(const lam_slot *)plan))->agent;
    reason->parent = lam_self_fact_cause(self, *(const lam_slot *)plan);
}

static void explain_landing(lam_self *self, const void *plan, void *user, const void *value,
                            lam_reason *reason) {
    const lam_percept *landing = value;
    (void)user;
    reason->verb = !landing->known       ? "foresees no {name}"
                   : landing->impact > 0 ? "{subject} will land in {value} s"
                                         : "{subject} is on the ground";
    reason->measure = landing->impact > 0 ? "impact, s" : NULL;
    reason->value = landing->impact;
    reason->parent = lam_self_fact_cause(self, *(const lam_slot *)plan);
}

lam_status foe_wire_senses(assembly *minds) {
    static const lam_setting settings[] = {
        {LAM_SETTING(subject_def, of, LAM_SET_TEXT), .required = true}};
    static const lam_form form = {LAM_FORM("value", subject_def, settings)};
    const lam_computation body = {feel_body, .table = &body_table, .user = minds,
                                  .explain = lam_computation_no_news};
    const lam_computation landing = {foresee_landing,           bind_subject,  sizeof(lam_slot),
                                     lam_percept_table(),       .user = minds, .form = &form,
                                     .explain = explain_landing};
    const lam_computation room = {measure_room,  bind_subject,  sizeof(lam_slot),
                                  .user = minds, .form = &form, .explain = explain_room};
    lam_status status = lam_computation_register(minds->world, "body", &body);
    status = status == LAM_OK ? lam_computation_register(minds->world, "room", &room) : status;
    return status == LAM_OK ? lam_computation_register(minds->world, "landing", &landing) : status;
}
