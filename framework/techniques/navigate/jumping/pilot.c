/* How a pilot moves: up to its goal, into a jump, and out of a fall that it did not mean. */
#include "pilot.h"

#include <string.h>

static const lam_color ROUTE_COLOR = {255, 240, 120, 230};

/* A body that is this many cells from where it was expected has been interfered with. */
static const float ASTRAY = 1e-4f;

/* It searches for a way of its own to make a link from within this many cells of the start. */
static const float AT_THE_START = 0.6f;

/* It aims so far into the distance that is near enough, so that it ends up inside. */
static const float WELL_WITHIN = 0.8f;

enum {
    LEAD_TICKS = 30,   /* at most, by which it aims ahead of a moving goal */
    RESCUE_PAUSE = 4,  /* ticks between searches for somewhere to land */
    RESCUE_FLOORS = 6, /* of those that it could land on, how many it weighs */
    RETRY_PAUSE = 6,   /* and between searches for a way to make a link */
    MOST_FAILURES = 4, /* of one link, after which it is shunned */
};

const lam_table *lam_jump_pilot_table(void) {
    static const lam_field progress_fields[] = {
        LAM_FIELD(lam_jump_progress, stage, LAM_UINT8),
        LAM_FIELD(lam_jump_progress, leap, LAM_UINT8),
        LAM_FIELD(lam_jump_progress, ticks, LAM_UINT16),
        LAM_FIELD(lam_jump_progress, aloft, LAM_BOOL),
        LAM_FIELD(lam_jump_progress, done, LAM_BOOL),
    };
    static const lam_table progress_table = LAM_TABLE(lam_jump_progress, progress_fields);
    static const lam_field fields[] = {
        LAM_FIELD_STRUCT(lam_jump_pilot, recipe, &lami_jump_recipe_table),
        LAM_FIELD_STRUCT(lam_jump_pilot, progress, &progress_table),
        LAM_FIELD(lam_jump_pilot, landing, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, here, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, goal, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, end, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, from, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, target, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, stone, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, onward, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, stale, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, shunned, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, revision, LAM_UINT32),
        LAM_FIELD(lam_jump_pilot, was, LAM_VEC2),
        LAM_FIELD(lam_jump_pilot, expected, LAM_VEC2),
        LAM_FIELD(lam_jump_pilot, route_age, LAM_UINT16),
        LAM_FIELD(lam_jump_pilot, goal_age, LAM_UINT16),
        LAM_FIELD(lam_jump_pilot, shun_age, LAM_UINT16),
        LAM_FIELD(lam_jump_pilot, pause, LAM_UINT8),
        LAM_FIELD(lam_jump_pilot, failures, LAM_UINT8),
        LAM_FIELD(lam_jump_pilot, route, LAM_UINT8),
        LAM_FIELD(lam_jump_pilot, kind, LAM_UINT8),
    };
    static const lam_table table = LAM_TABLE(lam_jump_pilot, fields);
    return &table;
}

/* ---- Recipes ---- */

static bool works(const jump_trip *trip, const lam_jump_recipe *recipe, lam_jump_progress progress,
                  uint32_t target) {
    jump_trial trial = trip->body;
    trial.progress = progress;
    return lami_jump_rehearse(&trial, recipe, target) != JUMP_NO_SITE;
}

static void commit(jump_trip *trip, const lam_jump_recipe *recipe, lam_jump_progress progress,
                   uint32_t target) {
    trip->pilot->recipe = *recipe;
    trip->pilot->progress = progress;
    trip->pilot->landing = target + 1;
}

static bool try_recipe(jump_trip *trip, const lam_jump_recipe *recipe, uint32_t target) {
    if (!works(trip, recipe, (lam_jump_progress){0}, target)) {
        return false;
    }
    commit(trip, recipe, (lam_jump_progress){0}, target);
    return true;
}

/* Presses on with its recipe. False once that has landed. */
static bool carry_on(jump_trip *trip) {
    lam_jump_pilot *pilot = trip->pilot;
    jump_trial trial = trip->body;
    trial.progress = pilot->progress;
    trip->move.buttons = lami_jump_press(&trial, &pilot->recipe);
    pilot->progress = trial.progress;
    trip->move.leaping = trial.progress.stage != JUMP_STOPPING;
    if (!trip->move.leaping) {
        pilot->landing = 0;
        pilot->pause = 0;
    }
    return trip->move.leaping;
}

/* Gives up a recipe that no longer works, or a run-up that is no longer wanted. */
static void check_recipe(jump_trip *trip, bool astray) {
    lam_jump_pilot *pilot = trip->pilot;
    const uint32_t target = jump_kept(trip->jumps, pilot->landing);
    const bool sound = target != JUMP_NO_SITE && pilot->recipe.leap_count > 0 &&
                       pilot->recipe.leap_count <= LAM_JUMP_MAX_LEAPS &&
                       pilot->progress.ticks < JUMP_MAX_TICKS;
    const bool grounded = pilot->progress.stage < JUMP_FLYING && trip->here != JUMP_NO_SITE;
    /* On the ground it looks each tick, since the map may have changed ahead of it. */
    if (!sound || ((astray || grounded) && !works(trip, &pilot->recipe, pilot->progress, target))) {
        pilot->landing = 0;
        pilot->pause = 0;
        pilot->failures = (uint8_t)(pilot->failures + (pilot->failures < MOST_FAILURES));
        return;
    }
    const float stop = lami_jump_stopping_point(&trip->body);
    if (!grounded || pilot->progress.leap > 0 || lami_jump_keep_on_floor(trip, stop) != stop) {
        return;
    }
    /* The run-up keeps to its link while the goal keeps to its place. */
    const uint32_t goal = pilot->goal;
    if (trip->wish->kind != LAM_JUMP_STAY) {
        lami_jump_pilot_route(trip);
    }
    if (trip->wish->kind == LAM_JUMP_STAY ||
        (pilot->goal != goal && pilot->target != pilot->landing)) {
        pilot->landing = 0;
    }
}

/* ---- In the air ---- */

/* Steers a fall, with the button let go or held, onto one floor. */
static bool plan_fall(const jump_trip *trip, uint32_t site, lam_jump_recipe *recipe) {
    const jump_build *build = &trip->jumps->build;
    *recipe = (lam_jump_recipe){.way = 1, .leap_count = 1, .leaps = {{.takeoff = JUMP_FALL}}};
    lami_jump_aim_landing(trip->jumps, site, &recipe->leaps[0]);
    const lam_jump_progress falling = {JUMP_FLYING, .aloft = true};
    if (works(trip, recipe, falling, site)) {
        return true;
    }
    recipe->leaps[0].hold = build->arc_count > 0 ? build->arcs[build->arc_count - 1].hold : 0;
    return recipe->leaps[0].hold > 0 && works(trip, recipe, falling, site);
}

static void rescue(jump_trip *trip) {
    const lam_jumps *jumps = trip->jumps;
    const int32_t home = jump_least(jump_most(jump_floor(trip->body.at.x), 0), jumps->length - 1);
    const jump_build *build = &jumps->build;
    const float height = build->arc_count > 0 ? build->arcs[build->arc_count - 1].height : 0;
    const int32_t top = jump_most(jump_floor(trip->body.at.y - height), 0);
    float best = INFINITY;
    uint32_t found = 0;
    for (int32_t turn = 0; turn <= 2 * jumps->window && found < RESCUE_FLOORS; turn++) {
        const int32_t column = home + (turn % 2 ? (turn + 1) / 2 : -turn / 2);
        for (int32_t row = top; row < jumps->depth; row++) {
            const uint32_t site = jump_site(jumps, column, row);
            lam_jump_recipe recipe;
            if (!jump_is_place(jumps, site) ||
                (turn > 0 && jump_joined(jumps, site, column < home ? 1 : -1) != JUMP_NO_SITE) ||
                !plan_fall(trip, site, &recipe)) {
                continue;
            }
            found++;
            const float prospect = lami_jump_pilot_prospect(trip, site);
            if (prospect < best) {
                best = prospect;
                commit(trip, &recipe, (lam_jump_progress){JUMP_FLYING, .aloft = true}, site);
            }
        }
    }
}

/* With no floor to be had, it makes for where it was going. */
static void fall(jump_trip *trip) {
    lam_jump_pilot *pilot = trip->pilot;
    if (pilot->pause == 0) {
        pilot->pause = RESCUE_PAUSE;
        rescue(trip);
    }
    const lam_jump_wish_kind kind = trip->wish->kind;
    if ((pilot->landing == 0 || !carry_on(trip)) &&
        (kind == LAM_JUMP_ARRIVE || kind == LAM_JUMP_CHARGE)) {
        const int32_t way =
            lami_jump_steer(&trip->body, trip->goal.x - JUMP_BRINK, trip->goal.x + JUMP_BRINK);
        trip->move.buttons = lami_jump_buttons(trip->jumps, way);
    }
}

/* ---- On a floor ---- */

static void shun(lam_jump_pilot *pilot, const jump_attempt *leg) {
    memmove(pilot->shunned + 2, pilot->shunned, sizeof pilot->shunned - 2 * sizeof(uint32_t));
    pilot->shunned[0] = leg->from;
    pilot->shunned[1] = leg->target;
    pilot->shun_age = 0;
    pilot->failures = 0;
    pilot->route = JUMP_NO_ROUTE;
}

/* A link brakes to land on the first of a floor. One who is going further along it need not. */
static bool try_flying_on(jump_trip *trip, lam_jump_recipe recipe, uint32_t target) {
    const uint32_t onward = jump_kept(trip->jumps, trip->pilot->onward);
    if (onward == JUMP_NO_SITE) {
        return false;
    }
    lam_jump_leap *last = &recipe.leaps[recipe.leap_count - 1];
    const float x = trip->jumps->places[onward].at.x;
    if ((x - (recipe.way < 0 ? last->least : last->most)) * (float)recipe.way <= 0) {
        return false;
    }
    last->least = x - JUMP_BRINK;
    last->most = x + JUMP_BRINK;
    return try_recipe(trip, &recipe, target);
}

/* The link's own recipe, without its run-up if that will do; or failing both, any that works. */
static bool set_out(jump_trip *trip, const jump_attempt *leg, float apart) {
    lam_jump_pilot *pilot = trip->pilot;
    lam_jump_recipe eager = leg->recipe;
    eager.back = trip->body.at.x + (float)eager.way;
    if (try_flying_on(trip, eager, leg->target) || try_recipe(trip, &eager, leg->target) ||
        try_recipe(trip, &leg->recipe, leg->target)) {
        return true;
    }
    jump_aim aim;
    if (apart > AT_THE_START || pilot->pause > 0) {
        return false;
    }
    pilot->pause = RETRY_PAUSE;
    if (lami_jump_aim(trip->jumps, leg->from, leg->target, leg->stone, &aim)) {
        jump_workshop shop;
        jump_attempt found;
        lami_jump_workshop_open(&shop, &trip->body);
        lami_jump_attempt(&shop, &aim, &found);
        if (found.to != JUMP_NO_SITE) {
            commit(trip, &found.recipe, (lam_jump_progress){0}, leg->target);
            return true;
        }
    }
    /* The link was found from rest, so a try while sliding past its start is not held against it.
     */
    if (fabsf(trip->body.speed) <= JUMP_HALTED * trip->jumps->build.speed) {
        pilot->failures++;
    }
    return false;
}

static void take_leg(jump_trip *trip, const jump_attempt *leg) {
    const jump_build *build = &trip->jumps->build;
    const float start = trip->jumps->places[leg->from].at.x;
    const float apart = fabsf(start - trip->body.at.x);
    const float near =
        lam_max(fabsf(start - leg->recipe.back), build->braking[1][JUMP_SAMPLES]) + 1;
    if (trip->pilot->failures >= MOST_FAILURES) {
        shun(trip->pilot, leg);
    } else if (apart <= near && set_out(trip, leg, apart) && carry_on(trip)) {
        return;
    }
    /* Each try is from another spot, since a jump may turn on a part of a step. */
    const float shift = (float)(trip->pilot->failures % 3) * JUMP_BRINK / 2;
    lami_jump_walk_to(trip, start - (float)leg->recipe.way * shift, 0);
}

/* Jumps on the spot, no higher than it must to touch the goal. */
static bool hop(jump_trip *trip) {
    const lam_jumps *jumps = trip->jumps;
    const float x = lami_jump_keep_on_floor(trip, trip->goal.x);
    lam_jump_recipe recipe = {
        trip->body.at.x + 1,
        1,
        1,
        {{.mark = trip->body.at.x - 1, .least = x - JUMP_BRINK / 2, .most = x + JUMP_BRINK / 2}}};
    const float top =
        trip->goal.y + lam_max(trip->reach * jumps->scale.x / fabsf(jumps->scale.y), jumps->half.y);
    for (uint32_t i = 0; i < jumps->build.arc_count; i++) {
        recipe.leaps[0].hold = jumps->build.arcs[i].hold;
        recipe.leaps[0].again = jumps->build.arcs[i].again;
        jump_trial trial = trip->body;
        const uint32_t landing = trip->body.at.y - jumps->build.arcs[i].height <= top
                                     ? lami_jump_rehearse(&trial, &recipe, trip->here)
                                     : JUMP_NO_SITE;
        if (landing != JUMP_NO_SITE && trial.least.y <= top) {
            commit(trip, &recipe, (lam_jump_progress){0}, trip->here);
            return carry_on(trip);
        }
    }
    return false;
}

/* How far the goal is above or below what the body covers as it stands, in cells along the floor.
 */
static float height_off(const jump_trip *trip) {
    const lam_jumps *jumps = trip->jumps;
    const float off = fabsf(trip->goal.y - trip->body.at.y);
    const bool level =
        trip->body.grounded && off <= lam_max(jumps->half.y, 1 - jumps->half.y) + ASTRAY;
    return level ? 0 : off * fabsf(jumps->scale.y) / jumps->scale.x;
}

/* The last of the way, on the floor that is under the goal. */
static void close_in(jump_trip *trip) {
    const jump_build *build = &trip->jumps->build;
    const bool charges = trip->wish->kind == LAM_JUMP_CHARGE;
    const float apart = trip->goal.x - trip->body.at.x;
    const float off = height_off(trip);
    const float reach = trip->reach * WELL_WITHIN;
    const float braking = build->braking[1][JUMP_SAMPLES];
    const bool overhead = off > trip->reach && trip->goal.y < trip->body.at.y;
    const float lead = trip->drift * lam_min(fabsf(apart) / build->speed, LEAD_TICKS);
    /* A goal that comes to meet it is not aimed at behind the pilot's own back. */
    const float ahead = (apart + lead) * apart > 0 ? lead : 0;
    const float through = charges && off == 0 ? (apart < 0 ? -braking : braking) : 0;
    const float room = charges || off >= reach ? 0 : sqrtf(reach * reach - off * off);
    const bool halted = lami_jump_walk_to(trip, trip->goal.x + ahead + through, room);
    const float near = lam_max(trip->reach, trip->jumps->half.x + build->speed);
    const bool still = trip->wish->velocity.x == 0 && trip->wish->velocity.y == 0;
    const float stop = lami_jump_stopping_point(&trip->body);
    if (overhead && (charges || still) && fabsf(trip->goal.x - stop) <= near &&
        fabsf(apart) <= 2 * near && trip->pilot->pause == 0) {
        if (hop(trip)) {
            return;
        }
        trip->pilot->pause = RETRY_PAUSE;
    }
    if (halted) {
        const bool there = off <= trip->reach && fabsf(apart) <= near;
        trip->move.standing = there ? LAM_JUMP_THERE : LAM_JUMP_UNREACHABLE;
    }
}

static void halt(jump_trip *trip) {
    const float stop = lami_jump_stopping_point(&trip->body);
    const bool halted =
        lami_jump_walk_to(trip, stop, trip->jumps->build.braking[1][JUMP_SAMPLES] + 1);
    trip->move.standing = halted ? LAM_JUMP_THERE : LAM_JUMP_GOING;
}

static void travel(jump_trip *trip) {
    lam_jump_pilot *pilot = trip->pilot;
    const lam_jump_wish *wish = trip->wish;
    const bool flees = wish->kind == LAM_JUMP_FLEE;
    const bool content = flees ? wish->distance > 0 && trip->move.distance >= wish->distance
                               : wish->kind == LAM_JUMP_ARRIVE &&
                                     trip->move.distance <= wish->distance * WELL_WITHIN;
    if (wish->kind == LAM_JUMP_STAY ||
        (content && (flees || wish->distance > trip->jumps->scale.x))) {
        halt(trip);
        return;
    }
    lami_jump_pilot_route(trip);
    const jump_attempt *leg = lami_jump_pilot_leg(pilot, trip->jumps);
    if (leg) {
        take_leg(trip, leg);
    } else if (pilot->route == JUMP_WHOLE_ROUTE && !flees && wish->kind != LAM_JUMP_ROAM) {
        close_in(trip);
    } else if (lami_jump_walk_to(trip, trip->jumps->places[pilot->end - 1].at.x, JUMP_BRINK)) {
        const bool waits = pilot->route == JUMP_UNSURE_ROUTE || pilot->stale != 0;
        const bool near = !flees && trip->move.distance <= wish->distance;
        trip->move.standing = wish->kind == LAM_JUMP_ROAM || near ? LAM_JUMP_THERE
                              : waits                             ? LAM_JUMP_WAITING
                                                                  : LAM_JUMP_UNREACHABLE;
    }
}

/* ---- A tick ---- */

static bool check_wish(const lam_jump_wish *wish, lam_error *error) {
    if ((uint32_t)wish->kind > LAM_JUMP_ROAM) {
        lam_error_set(error, LAM_INVALID, "a wish of kind %d; use a lam_jump_wish_kind",
                      (int)wish->kind);
        return false;
    }
    if (!(lam_vec2_length(wish->position) + lam_vec2_length(wish->velocity) < INFINITY) ||
        !(wish->distance >= 0 && wish->distance < INFINITY && wish->pace >= 0)) {
        lam_error_set(
            error, LAM_INVALID,
            "a wish needs a finite `position` and `velocity`, and a `distance` and `pace` "
            "of 0 or more");
        return false;
    }
    return true;
}

static void grow_older(uint16_t *age) {
    *age = (uint16_t)(*age + (*age < UINT16_MAX));
}

static void begin_tick(jump_trip *trip) {
    const lam_jumps *jumps = trip->jumps;
    lam_jump_pilot *pilot = trip->pilot;
    const lam_jump_wish *wish = trip->wish;
    trip->goal = jump_from_game(jumps, wish->position);
    trip->drift = (jumps->turned ? wish->velocity.y : wish->velocity.x) / jumps->scale.x;
    trip->reach = wish->distance / jumps->scale.x;
    trip->here = trip->body.grounded ? lami_jump_locate(jumps, trip->body.at) : JUMP_NO_SITE;
    trip->move.distance =
        lam_vec2_length(lam_vec2_make(trip->goal.x - trip->body.at.x, height_off(trip))) *
        jumps->scale.x;
    grow_older(&pilot->route_age);
    grow_older(&pilot->goal_age);
    grow_older(&pilot->shun_age);
    pilot->pause = (uint8_t)(pilot->pause - (pilot->pause > 0));
    if (pilot->kind != wish->kind) {
        pilot->kind = (uint8_t)wish->kind;
        pilot->goal = 0;
    }
    const uint32_t stale = jump_kept(jumps, pilot->stale);
    if (stale == JUMP_NO_SITE || !jumps->places[stale].stale) {
        pilot->stale = 0;
    }
}

static void end_tick(jump_trip *trip) {
    const lam_jumps *jumps = trip->jumps;
    lam_jump_pilot *pilot = trip->pilot;
    const uint32_t stale = jump_kept(jumps, pilot->stale);
    const int32_t column = jump_least(jump_most(jump_floor(trip->body.at.x), 0), jumps->length - 1);
    const bool unsurveyed = jumps->changed_first < jumps->changed_end;
    trip->move.needs_mending = stale != JUMP_NO_SITE || unsurveyed ||
                               (pilot->route == JUMP_UNSURE_ROUTE && jumps->stale_count > 0);
    trip->move.mend =
        lami_jump_cell_of(jumps, stale != JUMP_NO_SITE ? stale : jump_site(jumps, column, 0));
    if (unsurveyed && trip->move.standing == LAM_JUMP_UNREACHABLE) {
        trip->move.standing = LAM_JUMP_WAITING;
    }
    pilot->was = trip->body.at;
    lami_jump_trial_step(&trip->body, trip->move.buttons);
    pilot->expected = trip->body.at;
}

/* It stands on something that is no place, such as the tip of a ledge, so it goes by feel. */
static void grope(jump_trip *trip) {
    const lam_jumps *jumps = trip->jumps;
    const uint32_t site = lami_jump_beneath(jumps, trip->body.at);
    if (site == JUMP_NO_SITE || trip->wish->kind == LAM_JUMP_STAY) {
        const bool mended = jumps->changed_first >= jumps->changed_end;
        trip->move.standing = trip->wish->kind == LAM_JUMP_STAY ? LAM_JUMP_THERE
                              : mended                          ? LAM_JUMP_UNREACHABLE
                                                                : LAM_JUMP_WAITING;
        return;
    }
    const bool flees = trip->wish->kind == LAM_JUMP_FLEE;
    trip->move.buttons =
        lami_jump_buttons(jumps, (trip->goal.x > trip->body.at.x) != flees ? 1 : -1);
}

lam_jump_move lam_jump_pilot_steer(lam_jump_pilot *pilot, lam_jump_search *search,
                                   const lam_jump_wish *wish, const void *state, lam_error *error) {
    jump_trip trip = {search->jumps, pilot, search, wish, .error = error};
    lami_jump_trial_begin(&trip.body, trip.jumps, state);
    if (!check_wish(wish, error) || trip.body.dead) {
        return (lam_jump_move){.standing = LAM_JUMP_WAITING};
    }
    begin_tick(&trip);
    const float astray = lam_vec2_length(lam_vec2_subtract(trip.body.at, pilot->expected));
    const float meant = lam_vec2_length(lam_vec2_subtract(pilot->was, pilot->expected));
    const float moved = lam_vec2_length(lam_vec2_subtract(pilot->was, trip.body.at));
    trip.move.hindered = meant > ASTRAY && moved < meant / 2;
    if (pilot->landing != 0) {
        check_recipe(&trip, astray > ASTRAY || pilot->revision != trip.jumps->revision);
    }
    if (pilot->landing == 0 || !carry_on(&trip)) {
        trip.move.buttons = 0;
        if (trip.here != JUMP_NO_SITE) {
            travel(&trip);
        } else if (trip.body.grounded) {
            grope(&trip);
        } else {
            fall(&trip);
        }
    }
    end_tick(&trip);
    return trip.move;
}

void lam_jump_pilot_draw(const lam_jump_pilot *pilot, const lam_jumps *jumps, const void *state,
                         const lam_draw *draw) {
    const uint32_t end = jump_kept(jumps, pilot->end);
    if (end != JUMP_NO_SITE && pilot->kind != LAM_JUMP_STAY) {
        lam_draw_circle(draw, jump_to_game(jumps, jumps->places[end].at),
                        JUMP_BRINK * jumps->scale.x, ROUTE_COLOR);
    }
    const jump_attempt *leg = lami_jump_pilot_leg(pilot, jumps);
    jump_trial trial;
    if (pilot->landing != 0) {
        lami_jump_trial_begin(&trial, jumps, state);
        trial.progress = pilot->progress;
        lami_jump_draw_recipe(&trial, &pilot->recipe, ROUTE_COLOR, draw);
    } else if (leg && pilot->kind != LAM_JUMP_STAY &&
               lami_jump_trial_stand(&trial, jumps, jumps->def.map,
                                     lami_jump_cell_of(jumps, leg->from))) {
        lami_jump_draw_recipe(&trial, &leg->recipe, ROUTE_COLOR, draw);
    }
}
