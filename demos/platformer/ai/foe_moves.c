/* The actions "walk", "station", "rounds", "jump" and "throw". */
#include "foes.h"

#include <lamina/layers/behavior/action.h>

#include <math.h>

typedef enum obstacle_habit {
    OBSTACLE_USUAL, /* `walk` turns at a wall, and the others push on. All go over an edge */
    OBSTACLE_TURN,
    OBSTACLE_STOP,
    OBSTACLE_JUMP,
} obstacle_habit;

/* Each action's form has the keys that it uses. */
typedef struct move_def {
    const char *way, *x, *y;
    uint32_t walls, edges; /* obstacle_habit values */
    float within, pause;
    bool run, fixed, again;
} move_def;

typedef struct move_plan {
    move_def def; /* but for its texts */
    const lam_expression *way, *x, *y;
    lam_name jump, throw;
} move_plan;

typedef struct move_state {
    lam_vec2 place;
    float way;
    uint32_t point; /* of the route, counting there and back */
    float waited;
    bool airborne;
} move_state;

static const lam_field state_fields[] = {
    LAM_FIELD(move_state, place, LAM_VEC2),    LAM_FIELD(move_state, way, LAM_FLOAT),
    LAM_FIELD(move_state, point, LAM_UINT32),  LAM_FIELD(move_state, waited, LAM_FLOAT),
    LAM_FIELD(move_state, airborne, LAM_BOOL),
};
static const lam_table state_table = LAM_TABLE(move_state, state_fields);

static void declare(lam_builder *builder, const lam_action_setup *setup) {
    move_plan *plan = setup->plan;
    plan->def = setup->settings ? *(const move_def *)setup->settings : (move_def){0};
    plan->jump = lam_builder_name(builder, FOE_ACT_JUMP);
    plan->throw = lam_builder_name(builder, FOE_ACT_THROW);
}

static void bind(lam_builder *builder, const lam_action_setup *setup) {
    move_plan *plan = setup->plan;
    plan->way = lam_builder_expression(builder, plan->def.way);
    plan->x = lam_builder_expression(builder, plan->def.x);
    plan->y = lam_builder_expression(builder, plan->def.y);
}

static float value_of(const lam_self *self, const lam_expression *expression) {
    return expression ? lam_expression_value(expression, self->facts) : 0;
}

/* The target, or else itself, moved by `x` and `y`. */
static lam_vec2 place_of(const lam_self *self, const lam_activity *activity) {
    const move_plan *plan = activity->plan;
    const lam_vec2 from = activity->target.known ? activity->target.position : self->body->position;
    return (lam_vec2){from.x + value_of(self, plan->x), from.y + value_of(self, plan->y)};
}

static float pace_of(const foe_self *foe, const move_plan *plan) {
    return plan->def.run || foe->mover->run <= 0 ? 1 : foe->mover->walk / foe->mover->run;
}

/* Not through the act channel, so that a move may hop while another entry throws. */
static void press_jump(lam_self *self, const move_plan *plan, const model_body *body) {
    if (body->grounded ? !body->jump_held : body->velocity.y < 0) {
        const lam_act jump = {plan->jump, self->agent};
        lam_self_post(self, &(lam_post){LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(jump)});
    }
}

/* What it means to do about whatever lies that way. It jumps, if that is the answer. */
static obstacle_habit meet_obstacle(lam_self *self, const lam_activity *activity,
                                    const foe_self *foe, float way, obstacle_habit usual) {
    const move_plan *plan = activity->plan;
    const assembly *minds = activity->user;
    const model_map *map = &minds->seen.backstage.tiles.map;
    model_body body = foe->thing->body;
    body.facing = (int8_t)(way < 0 ? -1 : 1);
    obstacle_habit habit = OBSTACLE_USUAL;
    if (body.wall == body.facing) {
        habit = plan->def.walls == OBSTACLE_USUAL ? usual : (obstacle_habit)plan->def.walls;
    } else if (plan->def.edges != OBSTACLE_USUAL) {
        /* One that slides must let go before the edge. */
        if (foe->mover->grip > 0 && body.velocity.x * way > 0) {
            body.position.x += body.velocity.x * (1 / foe->mover->grip - 1) / MODEL_TICK_RATE;
        }
        habit = model_is_at_edge(foe->mover, map, &body) ? (obstacle_habit)plan->def.edges : habit;
    }
    if (habit == OBSTACLE_JUMP) {
        press_jump(self, plan, &body);
    }
    return habit;
}

/* ---- walk: on and on ---- */

static void start_walk(lam_self *self, const lam_activity *activity) {
    ((move_state *)activity->state)->way = value_of(self, ((const move_plan *)activity->plan)->way);
}

static lam_result walk(lam_self *self, const lam_activity *activity) {
    const foe_self foe = foe_of(activity->user, self);
    if (!foe.thing) {
        return LAM_RESULT_FAILED;
    }
    move_state *state = activity->state;
    float way = state->way > 0 ? 1 : state->way < 0 ? -1 : (float)foe.thing->body.facing;
    const obstacle_habit habit = meet_obstacle(self, activity, &foe, way, OBSTACLE_TURN);
    if (habit == OBSTACLE_STOP) {
        return LAM_RESULT_SUCCEEDED;
    }
    state->way = way = habit == OBSTACLE_TURN ? -way : way;
    const lam_goal goal = {LAM_GOAL_TRAVEL, .velocity = {way * foe.mover->run, 0},
                           .pace = pace_of(&foe, activity->plan)};
    lam_activity_move(self, activity, &goal);
    return LAM_RESULT_RUNNING;
}

/* ---- station and rounds: to a place ---- */

typedef enum headway {
    HEADWAY_GOING,
    HEADWAY_THERE,
    HEADWAY_BLOCKED,
} headway;

/* What walks can choose only its x. */
static headway make_for(lam_self *self, const lam_activity *activity, const foe_self *foe,
                        lam_vec2 place, float within) {
    const lam_vec2 position = foe->thing->body.position;
    place.y = foe->mover->gravity == 0 ? place.y : position.y;
    const lam_vec2 offset = lam_vec2_subtract(place, position);
    const bool is_there = fabsf(offset.x) <= within && fabsf(offset.y) <= within;
    const obstacle_habit habit =
        is_there ? OBSTACLE_USUAL : meet_obstacle(self, activity, foe, offset.x, OBSTACLE_USUAL);
    const bool is_blocked = habit == OBSTACLE_STOP || habit == OBSTACLE_TURN;
    const lam_goal goal = {is_blocked ? LAM_GOAL_STOP : LAM_GOAL_ARRIVE, activity->target.agent,
                           place, .distance = within / 2, .pace = pace_of(foe, activity->plan)};
    lam_activity_move(self, activity, &goal);
    return is_there ? HEADWAY_THERE : is_blocked ? HEADWAY_BLOCKED : HEADWAY_GOING;
}

static void start_station(lam_self *self, const lam_activity *activity) {
    ((move_state *)activity->state)->place = place_of(self, activity);
}

static lam_result station(lam_self *self, const lam_activity *activity) {
    const move_plan *plan = activity->plan;
    const foe_self foe = foe_of(activity->user, self);
    if (!foe.thing) {
        return LAM_RESULT_FAILED;
    }
    const lam_vec2 place =
        plan->def.fixed ? ((const move_state *)activity->state)->place : place_of(self, activity);
    const headway made = make_for(self, activity, &foe, place, plan->def.within);
    return plan->def.fixed && made != HEADWAY_GOING ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
}

static lam_result rounds(lam_self *self, const lam_activity *activity) {
    const float near_enough = 0.25f;
    const move_plan *plan = activity->plan;
    const foe_self foe = foe_of(activity->user, self);
    if (!foe.spawn || foe.spawn->route_count == 0) {
        return LAM_RESULT_FAILED;
    }
    move_state *state = activity->state;
    const uint32_t last = foe.spawn->route_count - 1;
    state->point = last > 0 ? state->point % (2 * last) : 0;
    const lam_vec2 place =
        foe.spawn->route[state->point > last ? 2 * last - state->point : state->point];
    const headway made =
        make_for(self, activity, &foe, place, lam_or_default(plan->def.within, near_enough));
    if (made != HEADWAY_GOING || state->waited > 0) {
        state->waited += self->elapsed;
    }
    if (state->waited > plan->def.pause) {
        *state = (move_state){.point = state->point + 1};
    }
    return LAM_RESULT_RUNNING;
}

/* ---- jump and throw ---- */

static lam_result jump(lam_self *self, const lam_activity *activity) {
    const move_plan *plan = activity->plan;
    const foe_self foe = foe_of(activity->user, self);
    if (!foe.thing || foe.mover->jump == 0) {
        return LAM_RESULT_FAILED;
    }
    move_state *state = activity->state;
    const model_body *body = &foe.thing->body;
    if (state->airborne && body->grounded && !plan->def.again) {
        return LAM_RESULT_SUCCEEDED;
    }
    state->airborne = state->airborne || body->velocity.y < 0;
    press_jump(self, plan, body);
    return LAM_RESULT_RUNNING;
}

static lam_result throw_shot(lam_self *self, const lam_activity *activity) {
    const move_plan *plan = activity->plan;
    const foe_self foe = foe_of(activity->user, self);
    if (!foe.thing || foe.thing->reload > 0) {
        return LAM_RESULT_RUNNING;
    }
    const lam_act shot = {plan->throw, .target = activity->target.agent,
                          .position = place_of(self, activity)};
    return lam_activity_act(self, activity, &shot) ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}

#define MANNER_SETTINGS                                                                            \
    {LAM_SETTING(move_def, run, LAM_SET_BOOL)},                                                    \
        {LAM_SETTING(move_def, walls, LAM_SET_CHOICE), .choices = "usual turn stop jump"}, {       \
        LAM_SETTING(move_def, edges, LAM_SET_CHOICE), .choices = "usual turn stop jump"            \
    }

lam_status foe_wire_moves(assembly *minds) {
    static const lam_setting walking[] = {{LAM_SETTING(move_def, way, LAM_SET_TEXT)},
                                          MANNER_SETTINGS};
    static const lam_setting stationing[] = {{LAM_SETTING(move_def, x, LAM_SET_TEXT)},
                                             {LAM_SETTING(move_def, y, LAM_SET_TEXT)},
                                             {LAM_SETTING(move_def, within, LAM_SET_NUMBER)},
                                             {LAM_SETTING(move_def, fixed, LAM_SET_BOOL)},
                                             MANNER_SETTINGS};
    static const lam_setting rounding[] = {{LAM_SETTING(move_def, within, LAM_SET_NUMBER)},
                                           {LAM_SETTING(move_def, pause, LAM_SET_NUMBER)},
                                           MANNER_SETTINGS};
    static const lam_setting jumping[] = {{LAM_SETTING(move_def, again, LAM_SET_BOOL)}};
    static const lam_setting throwing[] = {{LAM_SETTING(move_def, x, LAM_SET_TEXT)},
                                           {LAM_SETTING(move_def, y, LAM_SET_TEXT)}};
    static const lam_form forms[] = {
        {LAM_FORM("'walk'", move_def, walking)},    {LAM_FORM("'station'", move_def, stationing)},
        {LAM_FORM("'rounds'", move_def, rounding)}, {LAM_FORM("'jump'", move_def, jumping)},
        {LAM_FORM("'throw'", move_def, throwing)},
    };
    static const lam_action_def actions[LAM_COUNT(forms)] = {
        {"walk", LAM_CHANNEL_MOVE, .start = start_walk, .update = walk},
        {"station", LAM_CHANNEL_MOVE, .start = start_station, .update = station},
        {"rounds", LAM_CHANNEL_MOVE, .update = rounds},
        {"jump", .update = jump},
        {"throw", LAM_CHANNEL_ACT, .update = throw_shot},
    };
    lam_status status = LAM_OK;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(actions); i++) {
        lam_action_def action = actions[i];
        action.plan_size = sizeof(move_plan);
        action.state = &state_table;
        action.declare = declare;
        action.bind = bind;
        action.user = minds;
        action.form = &forms[i];
        status = lam_action_register(minds->world, &action);
    }
    return status;
}
