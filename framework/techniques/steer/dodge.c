#include <lamina/techniques/steer/dodge.h>

enum {
    STEPS = 26,        /* in a look-ahead */
    MOST_SUBSTEPS = 4, /* of the vehicle in each; it is stepped a tick at a time where it can be */
    MOST_NEAR = 48,    /* discs that it minds; past that, those that could come last are left out */
};

static const float DEFAULT_HORIZON = 1.3f;

/* What a manoeuvre costs. A whole look-ahead spent touching a disc would cost SQUEEZE_COST, and
 * less with the square of the room that is left. Trouble at the horizon counts LATE_SHARE as much
 * as trouble now, since much can be done before then. */
static const float CRASH_COST = 20;
static const float SQUEEZE_COST = 2;
static const float LATE_SHARE = 0.15f;
static const float STEER_COST = 0.12f;     /* for taking the aim away */
static const float THROTTLE_COST = 0.005f; /* enough to break ties for the wanted throttle */
static const float SPEED_COST = 0.06f;     /* for ending at top speed, with fewer ways out */
static const float REFUGE_COST = 0.03f;    /* for not making for the refuge */

/* For ending up going the other way. Turning back always ends slower than pressing on, so without
 * this a vehicle with two equal ways out would dither between them. */
static const float REVERSAL_COST = 0.03f;

/* In steps: a tap, a burn to about top speed and a long run; turns of about 35, 80 and 125 degrees
 * for a vehicle that takes a second to turn round. */
static const uint32_t BURNS[] = {3, 8, 16};
static const uint32_t TURNS[] = {4, 9, 14};

/* A disc, placed relative to the vehicle's start. */
typedef struct neighbour {
    lam_vec2 offset, velocity;
    float reach; /* between centres, on touching */
    float from, until;
    float soonest; /* that the vehicle could come within its room of it */
} neighbour;

typedef struct scene {
    const lam_dodge_def *def;
    const lam_plane *plane;
    float horizon, room;
    uint32_t substeps;
    lam_vec2 refuge; /* the way to it, or zero */
    neighbour near[MOST_NEAR];
    uint32_t count;
} scene;

/* Times are in steps. Outside its turn the vehicle steers as wanted, or holds the new heading. */
typedef struct manoeuvre {
    float steer;
    uint32_t turn_end; /* 0 leaves the steering alone */
    float throttle;
    uint32_t burn_start, burn_end;
} manoeuvre;

typedef struct outcome {
    float cost;
    float impact; /* negative for none */
    manoeuvre plan;
    bool squeezed; /* something came within its room */
} outcome;

static void keep(scene *around, const neighbour *found) {
    if (around->count < MOST_NEAR) {
        around->near[around->count++] = *found;
        return;
    }
    neighbour *latest = &around->near[0];
    for (uint32_t i = 1; i < MOST_NEAR; i++) {
        if (around->near[i].soonest > latest->soonest) {
            latest = &around->near[i];
        }
    }
    if (found->soonest < latest->soonest) {
        *latest = *found;
    }
}

static void gather(scene *around, const lam_forecast *forecast) {
    const lam_dodge_def *def = around->def;
    const float speed = lam_max(def->top_speed, lam_vec2_length(def->mover.velocity));
    const float middle = around->horizon / 2;
    for (uint32_t i = 0; i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *disc = &forecast->discs[i];
        neighbour found = {
            .velocity = disc->velocity,
            .reach = def->radius + disc->radius,
            .from = lam_max(disc->from, def->shielded),
            .until = lam_min(lam_or_default(disc->until, around->horizon), around->horizon),
        };
        /* Of a wrapping plane's copies, the one that is nearest halfway through. */
        found.offset = lam_vec2_advance(
            lam_plane_offset(&forecast->plane,
                             lam_vec2_advance(def->mover.position, def->mover.velocity, middle),
                             lam_vec2_advance(disc->position, disc->velocity, middle)),
            lam_vec2_subtract(def->mover.velocity, disc->velocity), middle);
        const float distance = lam_vec2_length(found.offset);
        const float gap = distance - found.reach - around->room;
        const float closing = speed - lam_vec2_dot(found.offset, found.velocity) / distance;
        found.soonest = gap <= 0 ? 0 : closing > 0 ? gap / closing : around->horizon;
        if (isfinite(gap) && lam_max(found.soonest, found.from) < found.until) {
            keep(around, &found);
        }
    }
}

/* The least gap to any neighbour during one straight step, or the room if that is less. */
static float clearance(const scene *around, lam_vec2 place, lam_vec2 velocity, float start,
                       float end) {
    float least = around->room;
    for (uint32_t i = 0; i < around->count; i++) {
        const neighbour *other = &around->near[i];
        if (other->soonest > end || other->from > end || other->until < start) {
            continue;
        }
        const lam_vec2 offset =
            lam_vec2_subtract(lam_vec2_advance(other->offset, other->velocity, start), place);
        const lam_vec2 drift = lam_vec2_subtract(other->velocity, velocity);
        const float closing = -lam_vec2_dot(offset, drift);
        const float when =
            closing > 0 ? lam_min(closing / lam_vec2_length_squared(drift), end - start) : 0;
        const float squared = lam_vec2_length_squared(lam_vec2_advance(offset, drift, when));
        const float matters = lam_max(other->reach + least, 0);
        if (squared < matters * matters) {
            least = sqrtf(squared) - other->reach;
        }
    }
    return least;
}

static float throttle_at(const manoeuvre *plan, uint32_t step) {
    return step >= plan->burn_start && step < plan->burn_end ? plan->throttle : 0;
}

static lam_mover take_step(const scene *around, const manoeuvre *plan, uint32_t step,
                           lam_mover mover) {
    const lam_dodge_def *def = around->def;
    const float seconds = around->horizon / (float)(STEPS * around->substeps);
    lam_thrust controls = {step < plan->turn_end ? plan->steer : 0, throttle_at(plan, step)};
    for (uint32_t i = 0; i < around->substeps; i++) {
        if (plan->turn_end == 0) {
            const float turn = lam_angle_wrap(def->heading - mover.heading);
            controls.steer = lam_clamp(turn / (def->turn_rate * seconds), -1, 1);
        }
        mover = def->step(def->user, mover, controls, seconds);
    }
    return mover;
}

/* Flies a manoeuvre, and makes it the best if it is. It gives up as soon as it cannot be. */
static void try_manoeuvre(const scene *around, manoeuvre plan, float cost, outcome *best) {
    const lam_dodge_def *def = around->def;
    const float seconds = around->horizon / STEPS;
    outcome flown = {cost, -1, plan};
    lam_mover mover = def->mover;
    lam_vec2 place = {0, 0};
    for (uint32_t step = 0; step < STEPS && flown.cost < best->cost; step++) {
        const lam_mover next = take_step(around, &plan, step, mover);
        const lam_vec2 moved = lam_plane_offset(around->plane, mover.position, next.position);
        const float start = (float)step * seconds;
        const float gap =
            clearance(around, place, lam_vec2_scale(moved, 1 / seconds), start, start + seconds);
        const float urgency = lam_lerp(1, LATE_SHARE, (float)step / STEPS);
        const float squeeze = 1 - gap / around->room;
        flown.cost += SQUEEZE_COST * urgency * squeeze * squeeze / STEPS;
        flown.squeezed = flown.squeezed || gap < around->room;
        if (gap < 0 && flown.impact < 0) {
            flown.impact = start;
            flown.cost += CRASH_COST * urgency * urgency;
        }
        place = lam_vec2_add(place, moved);
        mover = next;
    }
    flown.cost += SPEED_COST * lam_vec2_length(mover.velocity) / def->top_speed;
    if (lam_vec2_dot(place, def->mover.velocity) < 0) {
        flown.cost += REVERSAL_COST;
    }
    if (def->has_refuge) {
        const float share =
            lam_vec2_dot(place, around->refuge) / (def->top_speed * around->horizon);
        flown.cost += REFUGE_COST * (1 - lam_clamp(share, -1, 1));
    }
    if (flown.cost < best->cost) {
        *best = flown;
    }
}

static void try_throttles(const scene *around, outcome *best) {
    try_manoeuvre(around, (manoeuvre){0}, THROTTLE_COST, best);
    for (int way = 1; way >= -1; way -= 2) {
        for (uint32_t i = 0; i < LAM_COUNT(BURNS); i++) {
            const manoeuvre burn = {.throttle = (float)way, .burn_end = BURNS[i]};
            try_manoeuvre(around, burn, THROTTLE_COST, best);
        }
    }
}

/* With a burn that starts at once, or once the turn is mostly made. */
static void try_swerves(const scene *around, float throttle, uint32_t burn, outcome *best) {
    const float cost = THROTTLE_COST + STEER_COST;
    try_manoeuvre(around, (manoeuvre){0, STEPS, throttle, 0, burn}, cost, best);
    for (uint32_t i = 0; i < LAM_COUNT(TURNS); i++) {
        const uint32_t late = TURNS[i] * 2 / 3;
        for (int side = 1; side >= -1; side -= 2) {
            const float steer = (float)side;
            try_manoeuvre(around, (manoeuvre){steer, TURNS[i], throttle, 0, burn}, cost, best);
            try_manoeuvre(around, (manoeuvre){steer, TURNS[i], throttle, late, late + burn}, cost,
                          best);
        }
    }
}

static bool is_usable(const lam_dodge_def *def) {
    const float numbers = def->mover.heading + def->radius + def->top_speed + def->turn_rate +
                          def->wanted.steer + def->wanted.throttle + def->heading + def->shielded +
                          def->horizon + def->room;
    return def->step && isfinite(numbers) && def->radius > 0 && def->top_speed > 0 &&
           def->turn_rate > 0 && def->horizon >= 0 && def->room >= 0 &&
           lam_vec2_is_finite(lam_vec2_add(def->mover.position, def->mover.velocity)) &&
           lam_vec2_is_finite(def->refuge);
}

lam_dodge_result lam_dodge(const lam_dodge_def *def, const lam_forecast *forecast) {
    lam_dodge_result result = {.controls = def->wanted};
    if (!is_usable(def)) {
        return result;
    }
    scene around = {
        .def = def,
        .plane = &forecast->plane,
        .horizon = lam_or_default(def->horizon, DEFAULT_HORIZON),
        .room = lam_or_default(def->room, def->radius),
        .refuge = lam_vec2_normalize(
            lam_plane_offset(&forecast->plane, def->mover.position, def->refuge)),
    };
    const float ticks = forecast->tick > 0 ? around.horizon / STEPS / forecast->tick : 1;
    around.substeps = (uint32_t)lam_clamp(ticks + 0.5f, 1, MOST_SUBSTEPS);
    gather(&around, forecast);
    if (around.count == 0) {
        return result;
    }

    /* The wanted throttle is held for a moment only: what matters is that it leaves a way out. */
    outcome best = {.cost = INFINITY, .impact = -1};
    try_manoeuvre(&around, (manoeuvre){.throttle = def->wanted.throttle, .burn_end = BURNS[0]}, 0,
                  &best);
    if (!best.squeezed) {
        return result;
    }
    try_throttles(&around, &best);
    for (uint32_t i = 1; i < LAM_COUNT(BURNS); i++) {
        try_swerves(&around, 1, BURNS[i], &best);
        try_swerves(&around, -1, BURNS[i], &best);
    }
    result.controls.throttle = throttle_at(&best.plan, 0);
    result.steered = best.plan.turn_end > 0;
    result.throttled = result.steered || result.controls.throttle != def->wanted.throttle;
    if (result.steered) {
        result.controls.steer = best.plan.steer;
        result.controls.facing = false;
    }
    result.trapped = best.impact >= 0;
    result.impact = lam_max(best.impact, 0);
    return result;
}
