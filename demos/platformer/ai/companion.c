/* The computed value "heel": where a follower should stand. The rest of the companion's mind is
 * data/minds/companion.yaml. */
#include "minds.h"

#include <lamina/layers/motion/jumping.h>
#include <lamina/layers/perception/computation.h>

/* Above this speed the leader is going somewhere. */
static const float UNDER_WAY = 2;

/* A tile of height counts for so many along the floor. */
static const float HEIGHT_WEIGHT = 1.5f;

enum {
    LOOK = 8, /* tiles round the leader in which a place is sought */
};

typedef struct heel_def {
    const char *of, *graph;
    float behind; /* tiles from the leader that it likes */
    float clear;  /* and the least */
} heel_def;

typedef struct heel_plan {
    lam_slot leader;
    const lam_jumps *jumps;
    float behind, clear;
} heel_plan;

static void bind(lam_builder *builder, const void *settings, void *plan) {
    const heel_def *def = settings;
    if (def && def->of && def->graph &&
        lam_builder_resource(builder, LAM_JUMPING_KIND, def->graph)) {
        *(heel_plan *)plan = (heel_plan){lam_builder_bind(builder, def->of, lam_percept_table()),
                                         lam_jumping_graph(lam_builder_world(builder), def->graph),
                                         def->behind, def->clear};
    }
}

static bool is_under_way(const lam_percept *leader) {
    return fabsf(leader->velocity.x) > UNDER_WAY;
}

static bool leaves_room(const heel_plan *plan, const lam_percept *leader, lam_vec2 place) {
    const float apart = place.x - leader->position.x;
    return fabsf(apart) >= plan->clear && !(is_under_way(leader) && apart * leader->velocity.x > 0);
}

/* The place nearest to `wanted` that leaves the leader room; failing that, `wanted` itself. */
static lam_vec2 place_near(const heel_plan *plan, const lam_percept *leader, lam_vec2 wanted) {
    const lam_jump_cell middle = {(int32_t)floorf(leader->position.x), (int32_t)floorf(wanted.y)};
    lam_vec2 best = wanted;
    float least = INFINITY;
    for (int32_t column = middle.column - LOOK; column <= middle.column + LOOK; column++) {
        for (int32_t row = middle.row - LOOK; row <= middle.row + LOOK; row++) {
            lam_jump_place place;
            if (!lam_jumps_place(plan->jumps, (lam_jump_cell){column, row}, &place)) {
                continue;
            }
            const lam_vec2 off = lam_vec2_subtract(place.position, wanted);
            const float cost = fabsf(off.x) + HEIGHT_WEIGHT * fabsf(off.y);
            if (cost < least && leaves_room(plan, leader, place.position)) {
                least = cost;
                best = place.position;
            }
        }
    }
    return best;
}

/* Behind a leader who is under way. Beside one who is not, it keeps to the side that it is on, so
 * that a mere turn does not send it through him. */
static void find_heel(const lam_self *self, const void *compiled, void *user, void *value) {
    (void)user;
    const heel_plan *plan = compiled;
    const lam_percept *leader = lam_self_fact(self, plan->leader);
    lam_percept *heel = value;
    *heel = (lam_percept){0};
    if (!leader->known) {
        return;
    }
    const float onward =
        is_under_way(leader) ? leader->velocity.x : leader->position.x - self->body->position.x;
    lam_jump_place floor = {.position = leader->position};
    lam_jumps_beneath(plan->jumps, leader->position, &floor);
    const lam_vec2 wanted = {leader->position.x - copysignf(plan->behind, onward),
                             floor.position.y};
    heel->visible = heel->known = true;
    heel->position = place_near(plan, leader, wanted);
    heel->distance = lam_vec2_length(lam_vec2_subtract(heel->position, self->body->position));
}

static void explain_heel(lam_self *self, const void *compiled, void *user, const void *value,
                         lam_reason *reason) {
    (void)user;
    const heel_plan *plan = compiled;
    reason->verb = ((const lam_percept *)value)->known ? "found a place at the {name} of {subject}"
                                                       : "has no {name} to keep at";
    reason->subject = ((const lam_percept *)lam_self_fact(self, plan->leader))->agent;
    reason->parent = lam_self_fact_cause(self, plan->leader);
}

static lam_status wire(assembly *minds) {
    static const lam_setting settings[] = {
        {LAM_SETTING(heel_def, of, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(heel_def, graph, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(heel_def, behind, LAM_SET_NUMBER), .most = LOOK},
        {LAM_SETTING(heel_def, clear, LAM_SET_NUMBER), .most = LOOK},
    };
    static const lam_form form = {LAM_FORM("'heel'", heel_def, settings)};
    const lam_computation heel = {find_heel,           bind,          sizeof(heel_plan),
                                  lam_percept_table(), .form = &form, .explain = explain_heel};
    return lam_computation_register(minds->world, "heel", &heel);
}

const minds_part companion_part = {wire};
