/* The vehicle model "player": from a goal to a player's buttons, by the jump graph and look-ahead.
 *
 *     travel, or seek the finish    onward: to the finish, or to see more of the way there
 *     seek or arrive                touch that cell, or strike it from below if it is a block
 *     pursue                        catch the prize, or stomp the foe, that is there; but
 *                                   keep away from a boss while it cannot be hurt
 *     any other                     stay, and keep out of harm's way
 */
#include "bot.h"

#include <lamina/layers/motion/vehicle.h>

static const float TICK = 1.0f / MODEL_TICK_RATE;

/* Seconds for which it looks out from a place before it tries another. A leap for the finish gets
 * longer, since it may need a run-up or a gap between foes. */
static const float LOOKING_OUT = 0.5f;
static const float LAST_LEAP = 4;
static const uint32_t MOST_LOOKS = 4 * BOT_MAX_TRIED;

/* While it is held up it tries moves of other lengths, each for so many seconds. After longer it
 * leaves less room, and at last it will trade a power-up for a way through. */
static const float TRYING_A_STRIDE = 0.5f;
static const float LOSING_PATIENCE = 3;
static const float DESPAIRING = 9;
static const uint32_t DARING_TICKS = 12; /* once trapped; if that is no help, desperate */

static const float DUEL_PATIENCE = 4; /* times that which it has for anything else */
static const float GAIN = 2;          /* ticks by which the cost must fall to count */
static const float SETBACK = 100;     /* ticks of the way onward that an errand may cost */
static const float QUARRY_SLACK = 2;  /* tiles between a goal and the thing that it means */

/* Seconds for errands: what each tile of headway earns, and the most that is saved up. */
static const float LEISURE_OF_A_TILE = 0.15f;
static const float MOST_LEISURE = 8;

static const uint32_t LULL_TICKS = 40; /* for which it trusts a plant to stay in its pipe */

static const float LONGEST_SHOT = 0.7f; /* seconds */

typedef struct hands_def {
    float caution; /* scales the room that it leaves round foes; 1 */
    float detour;  /* seconds: an errand that is further off is out of reach; 1.5 */
    float slips;   /* in a second: lapses in which its fingers stay as they were */
    float slip;    /* the longest of them, in seconds; 0.1 */
} hands_def;

typedef struct hands_plan {
    hands_def def;
    lam_slot screen;
    lam_own_slot way;
} hands_plan;

typedef struct hands_state {
    bot_tried tried;
    uint32_t seen; /* cells of the map */
    float best;    /* the least cost since that last grew, or 0 */
    float furthest;
    float looked; /* seconds at a lookout */
    lam_vec2 errand;
    uint32_t quarry_health;
    bool stood_off;
    bot_lull lull;
    uint32_t daring, desperate, slipping; /* ticks left */
    uint32_t buttons;
    lam_cause cause; /* of what it did when it last stood */
} hands_state;

static const lam_setting settings[] = {
    {LAM_SETTING(hands_def, caution, LAM_SET_NUMBER), .most = 4, .has_default = true},
    {LAM_SETTING(hands_def, detour, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 4},
    {LAM_SETTING(hands_def, slips, LAM_SET_NUMBER), .most = MODEL_TICK_RATE},
    {LAM_SETTING(hands_def, slip, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 1},
};
static const lam_form form = {LAM_FORM("a player", hands_def, settings)};

static const lam_field tried_fields[] = {
    LAM_FIELD(bot_tried, places, LAM_VEC2),
    LAM_FIELD(bot_tried, count, LAM_UINT32),
};
static const lam_table tried_table = LAM_TABLE(bot_tried, tried_fields);
static const lam_field lull_fields[] = {
    LAM_FIELD(bot_lull, x, LAM_FLOAT),
    LAM_FIELD(bot_lull, ticks, LAM_UINT32),
};
static const lam_table lull_table = LAM_TABLE(bot_lull, lull_fields);
static const lam_field state_fields[] = {
    LAM_FIELD_STRUCT(hands_state, tried, &tried_table),
    LAM_FIELD(hands_state, seen, LAM_UINT32),
    LAM_FIELD(hands_state, best, LAM_FLOAT),
    LAM_FIELD(hands_state, furthest, LAM_FLOAT),
    LAM_FIELD(hands_state, looked, LAM_FLOAT),
    LAM_FIELD(hands_state, errand, LAM_VEC2),
    LAM_FIELD(hands_state, quarry_health, LAM_UINT32),
    LAM_FIELD(hands_state, stood_off, LAM_BOOL),
    LAM_FIELD_STRUCT(hands_state, lull, &lull_table),
    LAM_FIELD(hands_state, daring, LAM_UINT32),
    LAM_FIELD(hands_state, desperate, LAM_UINT32),
    LAM_FIELD(hands_state, slipping, LAM_UINT32),
    LAM_FIELD(hands_state, buttons, LAM_UINT32),
    LAM_FIELD(hands_state, cause, LAM_CAUSE),
};
static const lam_table state_table = LAM_TABLE(hands_state, state_fields);

const lam_table *bot_way_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(bot_way, open, LAM_BOOL),
        LAM_FIELD(bot_way, in_reach, LAM_BOOL),
        LAM_FIELD(bot_way, stalled, LAM_FLOAT),
        LAM_FIELD(bot_way, leisure, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(bot_way, fields);
    return &table;
}

static void declare(lam_builder *builder, const void *given, void *memory) {
    const hands_def *def = given ? given : &(const hands_def){0};
    hands_plan *plan = memory;
    plan->def = (hands_def){lam_or_default(def->caution, 1), lam_or_default(def->detour, 1.5f),
                            def->slips, lam_or_default(def->slip, 0.1f)};
    plan->way = lam_builder_fact(builder, "way", bot_way_table(), 1);
    lam_builder_note(builder, "jump graph: the ticks to go, over the map as it has been seen");
}

static void bind(lam_builder *builder, const void *given, void *memory) {
    (void)given;
    ((hands_plan *)memory)->screen = lam_builder_bind(builder, "screen", bot_scene_table());
}

static lam_handling handling(lam_self *self, const lam_vehicle *vehicle) {
    (void)self;
    const bot_player *player = vehicle->user;
    const float run = player->hero ? player->breeds[player->hero->breed].mover.run : 0;
    return (lam_handling){.speed = lam_max(run, 1)};
}

static bot_desk *desk_of(const lam_self *self, const bot_player *player) {
    return &player->desks[(self->body->tags & player->ghost_tag) != 0];
}

/* ---- What the goal asks ---- */

static bool find_quarry(bot_trial *trial, lam_vec2 position) {
    float nearest = QUARRY_SLACK;
    for (uint32_t i = 0; i < trial->forecast->count; i++) {
        const bot_track *track = &trial->forecast->tracks[i];
        const float apart = lam_vec2_length(lam_vec2_subtract(track->seen.body.position, position));
        if (apart < nearest && (track->seen.kind == GAME_PRIZE || track->breed->stompable)) {
            nearest = apart;
            trial->quarry = i;
        }
    }
    return nearest < QUARRY_SLACK;
}

static bot_mark read_goal(bot_trial *trial, const lam_goal *goal) {
    const game_sight *sight = trial->player->sight;
    const model_map *map = &sight->tiles.map;
    const lam_vec2 at = {lam_clamp(goal->position.x, 0, (float)map->width),
                         lam_clamp(goal->position.y, -(float)map->height, (float)map->height)};
    const bool pursues = goal->kind == LAM_GOAL_PURSUE || goal->kind == LAM_GOAL_INTERCEPT;
    const bool seeks = pursues || goal->kind == LAM_GOAL_SEEK || goal->kind == LAM_GOAL_ARRIVE;
    if (pursues && find_quarry(trial, at)) {
        const bot_track *track = &trial->forecast->tracks[trial->quarry];
        trial->stands_off = track->breed->bars && (track->seen.guarded || track->seen.mercy > 0);
        trial->aim = trial->stands_off ? BOT_STAY : BOT_CATCH;
        return trial->stands_off ? (bot_mark){0} : bot_mark_of(track, 0);
    }
    if (goal->kind == LAM_GOAL_TRAVEL || (seeks && sight->finish_seen && at.x >= sight->finish)) {
        trial->aim = BOT_ONWARD;
    } else if (seeks) {
        const bool block = model_is_solid(model_tile_at(map, bot_cell(at.x), bot_cell(at.y)));
        trial->aim = BOT_TOUCH;
        return (bot_mark){true, block, {at.x, block ? at.y + 1 : at.y}};
    }
    return (bot_mark){0};
}

static bool is_duel(const bot_trial *trial) {
    return trial->stands_off ||
           (trial->aim == BOT_CATCH && trial->forecast->tracks[trial->quarry].breed->bars);
}

/* Charts an errand. One that is out of reach is passed by, unless the way onward depends on it. */
static bool take_errand(const hands_plan *plan, bot_desk *desk, bot_mark mark, float onward) {
    bot_trial *trial = &desk->trial;
    const bool needful = is_duel(trial) || trial->player->sight->barred;
    const float furthest_back = needful ? INFINITY : onward + SETBACK;
    if (bot_chart_errand(&desk->chart, trial->player, &trial->breed->mover, mark, furthest_back) &&
        (needful || onward < BOT_LOST) &&
        bot_estimate_errand(trial) <= (needful ? BOT_LOST : plan->def.detour * MODEL_TICK_RATE)) {
        return true;
    }
    trial->aim = needful && is_duel(trial) && trial->player->sight->barred ? BOT_STAY : BOT_ONWARD;
    return false;
}

/* ---- How it is getting on ---- */

static void note_lookout(hands_state *state, bot_way *way, const bot_desk *desk) {
    const bot_trial *trial = &desk->trial;
    const model_body *body = &trial->start.body;
    if (!body->grounded || !bot_chart_is_lookout(&desk->chart, body)) {
        return;
    }
    state->looked += TICK;
    const bool leaping = trial->finish - body->position.x < GAME_SCREEN_COLUMNS / 2.0f;
    if (state->looked > (leaping ? LAST_LEAP : LOOKING_OUT) && state->tried.count < MOST_LOOKS) {
        state->tried.places[state->tried.count++ % BOT_MAX_TRIED] = body->position;
        state->looked = state->best = way->stalled = 0;
    }
}

static void note_progress(hands_state *state, bot_way *way, const bot_desk *desk, float onward) {
    const bot_trial *trial = &desk->trial;
    const model_body *body = &trial->start.body;
    const float headway = state->furthest > 0 ? body->position.x - state->furthest : 0;
    state->furthest = lam_max(state->furthest, body->position.x);
    way->leisure = lam_min(way->leisure + lam_max(headway, 0) * LEISURE_OF_A_TILE, MOST_LEISURE);
    if (state->seen != trial->player->survey.seen) {
        state->seen = trial->player->survey.seen;
        state->looked = state->best = way->stalled = 0;
    }
    if (is_duel(trial)) {
        const uint32_t health = trial->forecast->tracks[trial->quarry].seen.health;
        way->stalled = health == state->quarry_health ? way->stalled + TICK / DUEL_PATIENCE : 0;
        state->quarry_health = health;
        state->best = 0;
    } else if (trial->aim == BOT_ONWARD || trial->player->sight->barred) {
        way->stalled += TICK;
        if (body->grounded && (state->best == 0 || onward < state->best - GAIN)) {
            state->best = lam_max(onward, GAIN);
            way->stalled = 0;
        }
        note_lookout(state, way, desk);
    } else if (trial->aim != BOT_STAY) {
        way->leisure = lam_max(way->leisure - TICK, -MOST_LEISURE);
    }
}

static void note_plants(bot_lull *lull, const bot_forecast *forecast, float x) {
    lull->ticks -= lull->ticks > 0;
    for (const bot_track *track = forecast->tracks; track < forecast->tracks + forecast->count;
         track++) {
        const float place = track->seen.body.position.x;
        if (track->breed->habit == MODEL_RISES &&
            (lull->ticks == 0 || fabsf(place - x) <= fabsf(lull->x - x))) {
            *lull = (bot_lull){place, LULL_TICKS};
        }
    }
}

static void set_temper(const hands_plan *plan, hands_state *state, const bot_way *way,
                       lam_lookahead_plan *kept, bot_trial *trial) {
    static const uint32_t strides[] = {4, 4, 3, 6, 2, 5};
    const float stalled = is_duel(trial) ? 0 : lam_clamp(way->stalled, 0, LAM_NEVER);
    trial->stride = strides[(uint32_t)(stalled / TRYING_A_STRIDE) % LAM_COUNT(strides)];
    state->daring -= state->daring > 0;
    state->desperate -= state->desperate > 0;
    if (kept->status == LAM_LOOKAHEAD_TRAPPED) {
        state->desperate = state->daring > 0 ? DARING_TICKS : 0;
        state->daring = DARING_TICKS;
    }
    trial->temper = state->desperate > 0 || stalled > DESPAIRING ? BOT_DESPERATE
                    : state->daring > 0                          ? BOT_DARING
                    : stalled > LOSING_PATIENCE                  ? BOT_IMPATIENT
                                                                 : BOT_CAREFUL;
    trial->caution = trial->temper == BOT_CAREFUL     ? plan->def.caution
                     : trial->temper == BOT_IMPATIENT ? plan->def.caution / 4
                                                      : 0;
}

static bool pose(lam_self *self, const lam_vehicle *vehicle, lam_lookahead_problem *problem,
                 lam_lookahead_plan *kept) {
    const hands_plan *plan = vehicle->plan;
    const bot_player *player = vehicle->user;
    const bot_scene *scene = lam_self_fact(self, plan->screen);
    hands_state *state = vehicle->state;
    bot_desk *desk = desk_of(self, player);
    bot_trial *trial = &desk->trial;
    desk->plan = NULL;
    if (!scene->known || !player->jumps || !bot_sighting_is_sound(player, &scene->self)) {
        return false;
    }
    const game_sight *sight = player->sight;
    const bot_sighting *me = &scene->self;
    const bool phantom = me->kind == GAME_GHOST;
    const float pace = lam_clamp(lam_or_default(vehicle->goal->pace, 1), 0.25f, 1);
    *trial = (bot_trial){
        player,
        &player->breeds[me->breed],
        &desk->chart,
        &desk->forecast,
        {me->body, .mercy = (uint16_t)me->mercy, .health = phantom ? 1 : (uint8_t)me->health,
         .buttons = (uint8_t)state->buttons},
        BOT_ONWARD,
        .finish = sight->finish_seen && !sight->barred ? sight->finish : INFINITY,
        .strolling = 1,
        .phantom = phantom,
    };
    bot_forecast_begin(&desk->forecast, player, scene);
    if (!bot_chart_onward(&desk->chart, player, &trial->breed->mover, &state->tried)) {
        return false;
    }
    *problem = bot_trial_problem(trial);
    const float onward = problem->estimate(trial, &trial->start, 0);
    trial->strolling = 1 / pace;
    trial->aim = BOT_STAY;

    bot_way *way = lam_self_edit(self, plan->way);
    const bot_mark mark = read_goal(trial, vehicle->goal);
    way->open = me->body.grounded ? onward < BOT_LOST : way->open;
    way->in_reach = mark.set && take_errand(plan, desk, mark, onward);
    const lam_vec2 errand = trial->aim == BOT_TOUCH ? mark.position : (lam_vec2){0};
    kept->stale |= errand.x != state->errand.x || errand.y != state->errand.y ||
                   trial->stands_off != state->stood_off;
    state->stood_off = trial->stands_off;
    state->errand = errand;
    if (vehicle->driving) {
        note_progress(state, way, desk, onward);
    } else {
        state->looked = state->best = way->stalled = 0;
    }
    lam_self_explain(self, plan->way);
    set_temper(plan, state, way, kept, trial);
    note_plants(&state->lull, &desk->forecast, me->body.position.x);
    trial->lull = state->lull;
    desk->plan = kept;
    return true;
}

/* ---- The buttons ---- */

/* Plays a shot through, from where he will be after this tick. */
static bool would_hit(const bot_trial *trial, uint32_t buttons) {
    const model_map *map = trial->forecast->map;
    const model_breed *shot = &trial->player->breeds[trial->breed->throws];
    model_body hero = trial->start.body;
    model_step(&trial->breed->mover, map, &hero, buttons);
    model_body body = {hero.position, {(float)hero.facing * shot->mover.run, 0}, hero.facing};
    for (uint32_t time = 2;
         (float)time < LONGEST_SHOT * MODEL_TICK_RATE && !body.wall && !body.grounded; time++) {
        model_drift(&shot->mover, map, &body);
        for (uint64_t near = bot_forecast_near(trial->forecast, body.position.x, time); near != 0;
             near &= near - 1) {
            const bot_track *track = &trial->forecast->tracks[bot_lowest_bit(near)];
            if (track->seen.kind == GAME_FOE && !track->seen.guarded && time > track->seen.mercy &&
                time < track->doubtful &&
                model_overlap(body.position, shot->mover.half, track->bodies[time].position,
                              track->breed->mover.half)) {
                return true;
            }
        }
    }
    return false;
}

static bool should_throw(const bot_scene *scene, bot_desk *desk, uint32_t buttons) {
    const uint32_t armed = 3; /* the health at which he can throw */
    bot_trial *trial = &desk->trial;
    return scene->self.health >= armed && scene->self.reload == 0 && trial->breed->throws >= 0 &&
           !trial->phantom && would_hit(trial, buttons) &&
           (is_duel(trial) || !bot_trial_bounces(trial, desk->plan, buttons));
}

static void drive(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                  lam_vehicle_command *command) {
    const hands_plan *plan = vehicle->plan;
    hands_state *state = vehicle->state;
    bot_desk *desk = desk_of(self, vehicle->user);
    uint32_t buttons = command->drive.buttons;
    if (vehicle->goal->kind == LAM_GOAL_NONE) {
        return;
    }
    if (!desk->plan) {
        /* Seeing nothing, it can only hold the button for the way that it wants to go. */
        const bool blind = (self->body->tags & ((const bot_player *)vehicle->user)->ghost_tag) == 0;
        buttons = !blind || course->velocity.x == 0 ? 0
                  : course->velocity.x < 0          ? GAME_LEFT
                                                    : GAME_RIGHT;
    } else if (should_throw(lam_self_fact(self, plan->screen), desk, buttons)) {
        buttons |= GAME_THROW;
    }
    if (self->tracing && desk->plan) {
        const model_body *body = &desk->trial.start.body;
        const bool decides = body->grounded || body->grace > 0;
        state->cause = decides ? bot_explain(self, &desk->trial, buttons) : state->cause;
        command->explained = LAM_CONTROL_BUTTONS;
        command->cause = state->cause;
    }
    if (plan->def.slips > 0 && state->slipping == 0 &&
        lam_random_chance(self->random, plan->def.slips * TICK)) {
        state->slipping = 1 + (uint32_t)(lam_random_unit(self->random) * plan->def.slip / TICK);
    }
    if (state->slipping > 0) {
        state->slipping--;
        buttons = state->buttons;
        const lam_cause goal = self->cause;
        command->cause = lam_self_because(self, &(lam_reason){"its fingers slipped", ""});
        self->cause = goal;
    }
    command->drive.buttons = state->buttons = buttons;
}

lam_status bot_hands_register(lam_world *world, bot_player *player) {
    const lam_vehicle_def hands = {
        .name = "player",
        .controls = LAM_CONTROL_BUTTONS,
        .plan_size = sizeof(hands_plan),
        .state = &state_table,
        .declare = declare,
        .bind = bind,
        .handling = handling,
        .drive = drive,
        .user = player,
        .form = &form,
        .foresight = {pose, sizeof(bot_state)},
    };
    return lam_vehicle_register(world, &hands);
}
