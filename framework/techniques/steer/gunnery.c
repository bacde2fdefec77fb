#include <lamina/techniques/steer/gunnery.h>
#include <lamina/techniques/steer/intercept.h>

enum {
    SHORTLIST = 12,  /* options kept for the rehearsal, which is the dear part */
    REFINEMENTS = 3, /* of a wait; each is far smaller than the last */
    MOST_COPIES = 2, /* of a wrapping plane, to each side, that a shot is aimed into */
};

/* An option costs its wait, in seconds, plus these shares of other times. Turning is charged even
 * while the gun reloads, so that it clears one direction before it moves on. */
static const float TURN_COST = 0.5f;
static const float FLIGHT_COST = 0.05f;

/* Flights longer than the allowance of shots can sustain leave the gun idle later. */
static const float SUSTAINED_SHARE = 0.9f;
static const float LONG_FLIGHT_COST = 0.3f;

/* A target that will pass within THREAT_RADII of the carrier's centre is worth up to THREAT_WORTH
 * seconds, falling to nothing for one that is THREAT_HORIZON seconds away. */
static const float THREAT_WORTH = 0.12f;
static const float THREAT_HORIZON = 2.5f;
static const float THREAT_RADII = 1.75f;

/* Shares of a target's radius: how far off centre a hurried shot may be, and the band at its edge
 * in which rounding could turn a hit into a miss. */
static const float AIM_SHARE = 0.7f;
static const float GRAZE_SHARE = 0.04f;
static const float SNAP_GRAZE_SHARE = 0.3f;

static const float DEFAULT_CAUTION = 0.6f;
static const float PATIENCE = 10; /* seconds for which it will wait on a target's path */

typedef struct option {
    lam_gunnery_solution solution;
    float cost;
} option;

typedef struct search {
    const lam_gun *gun;
    const lam_forecast *forecast;
    const lam_split *split;
    float ready;     /* when the gun can next fire */
    float sustained; /* the longest flight that costs no pace */
    option best[SHORTLIST];
    uint32_t count;
} search;

static lam_disc carrier_of(const lam_gun *gun, float radii) {
    return (lam_disc){gun->position, gun->velocity, gun->radius * radii, .from = gun->shielded};
}

static float range_of(const lam_gun *gun) {
    return gun->radius + gun->speed * gun->life;
}

static bool is_open(const lam_disc *disc) {
    return disc->kind == LAM_DISC_TARGET && disc->until == 0;
}

/* The first tick that starts no sooner than `time`, rounding errors forgiven. */
static float whole_ticks(float time, float tick) {
    const float forgiven = 1.0f / 1024;
    return tick > 0 ? lam_max(ceilf(time / tick - forgiven), 0) * tick : lam_max(time, 0);
}

static float ready_time(const lam_gun *gun, const lam_forecast *forecast) {
    float freed = 0;
    if (gun->most_shots > 0 && forecast->shot_count >= gun->most_shots) {
        freed = gun->life;
        for (uint32_t i = 0; i < lam_forecast_shot_count(forecast); i++) {
            const lam_shot *shot = &forecast->shots[i];
            freed = lam_min(freed, shot->strike.found ? shot->strike.time : shot->life);
        }
        freed = lam_max(freed, forecast->tick);
    }
    return whole_ticks(lam_max(gun->reload, freed), forecast->tick);
}

static float turn_time(const lam_gun *gun, float angle, float leeway) {
    const float turn = fabsf(lam_angle_wrap(angle - gun->heading)) - leeway;
    return gun->turn_rate > 0 ? turn / gun->turn_rate : 0;
}

/* Aims at the centre of the one copy of a target that now lies at `offset`, after `wait`. */
static bool lead(const lam_gun *gun, const lam_disc *target, lam_vec2 offset, float wait,
                 lam_gunnery_solution *aim) {
    const lam_plane endless = {0};
    lam_intercept_def chase = {
        .target =
            lam_vec2_advance(offset, lam_vec2_subtract(target->velocity, gun->velocity), wait),
        .target_velocity = target->velocity,
        .speed = gun->speed,
        .muzzle = gun->radius,
        .horizon = gun->life,
    };
    const lam_intercept meeting = lam_intercept_find(&endless, &chase);
    aim->angle = lam_vec2_angle(meeting.direction);
    aim->leeway =
        AIM_SHARE * target->radius / (gun->radius + gun->speed * meeting.time + target->radius / 2);
    aim->wait = wait;
    aim->flight = meeting.time;
    aim->point = lam_vec2_add(lam_vec2_advance(gun->position, gun->velocity, wait), meeting.point);
    return meeting.found;
}

/* The wait that an aim calls for: to reload, to turn, and for a fragment to appear. */
static float wait_needed(const search *state, const lam_disc *target,
                         const lam_gunnery_solution *aim) {
    const float tick = state->forecast->tick;
    float wait = lam_max(state->ready, turn_time(state->gun, aim->angle, aim->leeway) - tick);
    if (target->from > 0) {
        const float to_its_edge = aim->flight - target->radius / state->gun->speed;
        wait = lam_max(wait, target->from - to_its_edge);
    }
    return whole_ticks(wait, tick);
}

static void shortlist(search *state, const option *offered) {
    uint32_t place = state->count < SHORTLIST ? state->count++ : SHORTLIST;
    for (; place > 0 && offered->cost < state->best[place - 1].cost; place--) {
        if (place < SHORTLIST) {
            state->best[place] = state->best[place - 1];
        }
    }
    if (place < SHORTLIST) {
        state->best[place] = *offered;
    }
}

static void weigh_copy(search *state, uint32_t index, lam_vec2 offset, float worth) {
    const lam_gun *gun = state->gun;
    const lam_disc *target = &state->forecast->discs[index];
    option made = {.solution = {.found = true, .disc = index}};
    lam_gunnery_solution *aim = &made.solution;

    /* The target moves on while the gun turns, so the wait and the aim depend on each other. */
    float wait = state->ready;
    for (int i = 0; i <= REFINEMENTS && (i == 0 || wait > aim->wait); i++) {
        const bool hopeless =
            state->count == SHORTLIST && wait - worth > state->best[SHORTLIST - 1].cost;
        if (hopeless || !lead(gun, target, offset, wait, aim)) {
            return;
        }
        wait = wait_needed(state, target, aim);
    }
    if (wait > aim->wait && aim->wait == 0) {
        return;
    }
    made.cost = aim->wait - worth + TURN_COST * turn_time(gun, aim->angle, 0) +
                FLIGHT_COST * aim->flight +
                LONG_FLIGHT_COST * lam_max(aim->flight - state->sustained, 0);
    shortlist(state, &made);
}

static float worth_of(const search *state, const lam_disc *target) {
    const lam_disc carrier = carrier_of(state->gun, THREAT_RADII);
    const float impact = lam_forecast_contact(state->forecast, &carrier, target, THREAT_HORIZON);
    return target->worth + (impact >= 0 ? THREAT_WORTH * (1 - impact / THREAT_HORIZON) : 0);
}

static int copies_in_range(float range, float wrap) {
    return wrap > 0 ? (int)lam_min(range / wrap + 0.5f, MOST_COPIES) : 0;
}

static void weigh_target(search *state, uint32_t index) {
    const lam_gun *gun = state->gun;
    const lam_plane *plane = &state->forecast->plane;
    const lam_disc *target = &state->forecast->discs[index];
    const float worth = worth_of(state, target);
    const float range = range_of(gun);

    /* A copy can be hit if it is in range at the last moment of a shot's life. */
    const lam_vec2 drift = lam_vec2_advance(
        lam_vec2_scale(target->velocity, state->ready + gun->life), gun->velocity, -state->ready);
    const lam_vec2 nearest =
        lam_plane_offset(plane, gun->position, lam_vec2_add(target->position, drift));
    const int columns = copies_in_range(range, plane->wrap.x);
    const int rows = copies_in_range(range, plane->wrap.y);
    for (int y = -rows; y <= rows; y++) {
        for (int x = -columns; x <= columns; x++) {
            const lam_vec2 last = {nearest.x + (float)x * plane->wrap.x,
                                   nearest.y + (float)y * plane->wrap.y};
            if (lam_vec2_length_squared(last) <= range * range) {
                weigh_copy(state, index, lam_vec2_subtract(last, drift), worth);
            }
        }
    }
}

/* Whether a hit's fragments would come at the carrier too soon, or stop an earlier shot. */
static bool does_harm(const search *state, const lam_gunnery_solution *aim) {
    const lam_forecast *forecast = state->forecast;
    lam_disc fragments[LAM_MAX_FRAGMENTS];
    const uint32_t count = lam_forecast_fragments(
        forecast, state->split, &forecast->discs[aim->disc], aim->wait + aim->flight, fragments);
    const lam_disc carrier = carrier_of(state->gun, 1);
    const float warning = aim->wait + lam_or_default(state->gun->caution, DEFAULT_CAUTION);
    for (uint32_t i = 0; i < count; i++) {
        if (lam_forecast_contact(forecast, &carrier, &fragments[i], warning) >= 0) {
            return true;
        }
        for (uint32_t j = 0; j < lam_forecast_shot_count(forecast); j++) {
            const lam_shot *shot = &forecast->shots[j];
            const lam_disc path = {shot->position, shot->velocity,
                                   GRAZE_SHARE * fragments[i].radius};
            if (shot->strike.found &&
                lam_forecast_contact(forecast, &path, &fragments[i], shot->strike.time) >= 0) {
                return true;
            }
        }
    }
    return false;
}

/* As near the target's centre as the gun can turn by the time of the shot. */
static float reachable_angle(const search *state, const lam_gunnery_solution *aim) {
    const lam_gun *gun = state->gun;
    if (gun->turn_rate == 0) {
        return aim->angle;
    }
    const float reach = gun->turn_rate * (aim->wait + state->forecast->tick);
    const float turn = lam_angle_wrap(aim->angle - gun->heading);
    const float short_by = lam_clamp(fabsf(turn) - reach, 0, aim->leeway);
    return lam_angle_wrap(turn < 0 ? aim->angle + short_by : aim->angle - short_by);
}

/* Fires the shot in thought. It may find another target in the way, and then takes that one. False
 * if it must not be fired. */
static bool rehearse(const search *state, float graze_share, option *tried) {
    const lam_gun *gun = state->gun;
    const lam_forecast *forecast = state->forecast;
    lam_gunnery_solution *aim = &tried->solution;
    aim->angle = reachable_angle(state, aim);
    const lam_vec2 direction = lam_vec2_from_angle(aim->angle);
    const lam_vec2 muzzle = lam_vec2_advance(
        lam_vec2_advance(gun->position, gun->velocity, aim->wait), direction, gun->radius);
    const lam_vec2 velocity = lam_vec2_scale(direction, gun->speed);
    const float graze = graze_share * forecast->discs[aim->disc].radius;
    const float spent = aim->wait + gun->life;

    /* Rounding could turn a graze either way, so a fat and a thin shot must hit the same thing. */
    lam_disc shot = {lam_vec2_advance(muzzle, velocity, -aim->wait), velocity, graze, aim->wait};
    const lam_strike strike = lam_forecast_trace(forecast, &shot, spent);
    if (!strike.found || !is_open(&forecast->discs[strike.disc])) {
        return false;
    }
    const lam_disc *target = &forecast->discs[strike.disc];
    shot.radius = -graze;
    const float landing = lam_forecast_contact(forecast, &shot, target, spent);
    if (landing < 0) {
        return false;
    }
    if (strike.disc != aim->disc) {
        tried->cost += worth_of(state, &forecast->discs[aim->disc]) - worth_of(state, target);
    }
    aim->disc = strike.disc;
    aim->flight = (strike.time + landing) / 2 - aim->wait;
    aim->point = lam_vec2_advance(muzzle, velocity, aim->flight);
    aim->leeway = graze / (gun->radius + gun->speed * aim->flight + target->radius);
    return !does_harm(state, aim);
}

/* With nothing to shoot yet: the earliest shot at a target that is on its way into range. */
static lam_gunnery_solution lie_in_wait(const search *state) {
    const lam_gun *gun = state->gun;
    const lam_forecast *forecast = state->forecast;
    lam_gunnery_solution soonest = {0};
    for (uint32_t i = 0; i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *target = &forecast->discs[i];
        /* Where its centre must be for a shot fired then to get there with a little to spare. */
        const lam_disc in_range = {lam_vec2_advance(gun->position, target->velocity, -gun->life),
                                   gun->velocity, range_of(gun) - 2 * target->radius};
        const float wait = lam_forecast_contact(forecast, &in_range, target, PATIENCE);
        const lam_vec2 offset = lam_plane_offset(&forecast->plane, gun->position, target->position);
        lam_gunnery_solution aim = {.found = true, .disc = i};
        if (is_open(target) && wait > 0 && (!soonest.found || wait < soonest.wait) &&
            lead(gun, target, offset, wait, &aim)) {
            soonest = aim;
        }
    }
    return soonest;
}

static bool is_usable(const lam_gun *gun) {
    const float amounts[] = {gun->radius, gun->turn_rate, gun->period,
                             gun->reload, gun->shielded,  gun->caution};
    bool usable = gun->speed > 0 && gun->life > 0 &&
                  isfinite(gun->speed + gun->life + gun->heading) &&
                  lam_vec2_is_finite(lam_vec2_add(gun->position, gun->velocity));
    for (uint32_t i = 0; i < LAM_COUNT(amounts); i++) {
        usable = usable && isfinite(amounts[i]) && amounts[i] >= 0;
    }
    return usable;
}

lam_gunnery_solution lam_gunnery_solve(const lam_gun *gun, const lam_forecast *forecast,
                                       const lam_split *split) {
    if (!is_usable(gun)) {
        return (lam_gunnery_solution){0};
    }
    search state = {
        .gun = gun,
        .forecast = forecast,
        .split = split,
        .ready = ready_time(gun, forecast),
        .sustained =
            lam_or_default((float)gun->most_shots * gun->period * SUSTAINED_SHARE, gun->life),
    };
    for (uint32_t i = 0; i < lam_forecast_disc_count(forecast); i++) {
        if (is_open(&forecast->discs[i])) {
            weigh_target(&state, i);
        }
    }
    const option *chosen = NULL;
    for (uint32_t i = 0; i < state.count && (!chosen || state.best[i].cost < chosen->cost); i++) {
        option *tried = &state.best[i];
        if (rehearse(&state, GRAZE_SHARE, tried) && (!chosen || tried->cost < chosen->cost)) {
            chosen = tried;
        }
    }
    if (!chosen) {
        return lie_in_wait(&state);
    }
    lam_gunnery_solution solution = chosen->solution;
    solution.fire = solution.wait == 0;
    return solution;
}

lam_gunnery_solution lam_gunnery_snap(const lam_gun *gun, const lam_forecast *forecast,
                                      const lam_split *split) {
    if (!is_usable(gun) || ready_time(gun, forecast) > 0) {
        return (lam_gunnery_solution){0};
    }
    const lam_vec2 direction = lam_vec2_from_angle(gun->heading);
    const lam_disc shot = {lam_vec2_advance(gun->position, direction, gun->radius),
                           lam_vec2_scale(direction, gun->speed)};
    const lam_strike strike = lam_forecast_trace(forecast, &shot, gun->life);
    const search state = {.gun = gun, .forecast = forecast, .split = split};
    option tried = {.solution = {true, true, strike.disc, gun->heading}};
    return strike.found && rehearse(&state, SNAP_GRAZE_SHARE, &tried) ? tried.solution
                                                                      : (lam_gunnery_solution){0};
}
