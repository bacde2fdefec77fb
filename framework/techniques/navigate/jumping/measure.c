/* Measures the character on the flat. The figures choose which trials to make, and steer them; no
 * link rests on them. */
#include "jump_graph.h"

/* A run-up ends at this share of the top speed. */
static const float NEARLY_TOP = 0.99f;

/* A speed that grows by less than this share in a tick has settled. */
static const float SETTLED = 1e-4f;

/* Games forgive a near miss of a ledge by up to about this many cells. */
static const float FORGIVEN = 0.45f;

enum {
    STEADY_TICKS = 16,  /* for which a speed must not grow, since some games have gears */
    NEAREST = 3,        /* columns in which any place looks for floors */
    WIND_UP_TICKS = 60, /* for which a body may crouch before it leaves the ground */
};

/* Runs until it gets no faster, and returns that speed. */
static float run_up(jump_trial *trial, float enough) {
    float best = 0;
    for (uint32_t steady = 0; steady < STEADY_TICKS && trial->ticks < JUMP_MAX_TICKS;) {
        const float was = trial->at.x;
        lami_jump_trial_step(trial, lami_jump_buttons(trial->jumps, 1));
        const float speed = trial->at.x - was;
        const bool faster = speed > best * (1 + SETTLED);
        steady = faster ? 0 : steady + 1;
        best = faster ? speed : best;
        if (best >= enough) {
            break;
        }
    }
    return best;
}

static uint32_t arc_buttons(const lam_jumps *jumps, const jump_arc *arc, uint32_t tick) {
    const bool again = arc->again > 0 && tick >= arc->again && tick - arc->again < arc->hold;
    return tick < arc->hold || again ? jumps->def.jumper.jump : 0;
}

/* A jump, as the positions after each tick. It has none if it did not leave the ground or land. */
typedef struct flight {
    lam_vec2 moved[JUMP_MAX_TICKS + 1];
    uint32_t ticks, top;
} flight;

static void make_flight(jump_trial trial, const jump_arc *arc, flight *made) {
    const lam_vec2 start = trial.at;
    bool aloft = false;
    made->moved[0] = lam_vec2_make(0, 0);
    made->ticks = made->top = 0;
    for (uint32_t tick = 0; tick < JUMP_MAX_TICKS && (aloft || tick < WIND_UP_TICKS); tick++) {
        lami_jump_trial_step(&trial, lami_jump_buttons(trial.jumps, 1) |
                                         arc_buttons(trial.jumps, arc, tick));
        made->moved[tick + 1] = lam_vec2_subtract(trial.at, start);
        made->top = made->moved[tick + 1].y < made->moved[made->top].y ? tick + 1 : made->top;
        if (aloft && trial.grounded) {
            made->ticks = tick + 1;
            return;
        }
        aloft = aloft || !trial.grounded;
    }
}

static float height_of(const flight *made) {
    return -made->moved[made->top].y;
}

/* Widens an arc to take in a flight, since some characters jump higher at speed. */
static void take_in(jump_arc *arc, const flight *made) {
    for (uint32_t sample = 0; sample <= JUMP_SAMPLES; sample++) {
        const float height = arc->height * (float)sample / JUMP_SAMPLES;
        uint32_t tick = made->ticks;
        while (tick > made->top && -made->moved[tick - 1].y < height) {
            tick--;
        }
        arc->last_above[sample] = (uint16_t)jump_most(arc->last_above[sample], (int32_t)tick);
    }
    for (uint32_t tick = made->top; tick < made->ticks; tick++) {
        arc->fall_speed = lam_max(arc->fall_speed, made->moved[tick + 1].y - made->moved[tick].y);
    }
    arc->rise_ticks = (uint16_t)made->top;
}

typedef struct proving {
    lam_jumps *jumps;
    jump_trial resting, running;
    flight made;
} proving;

static void add_arc(proving *ground, uint32_t hold, uint32_t again) {
    jump_build *build = &ground->jumps->build;
    jump_arc arc = {(uint16_t)hold, (uint16_t)again};
    make_flight(ground->resting, &arc, &ground->made);
    arc.height = height_of(&ground->made);
    make_flight(ground->running, &arc, &ground->made);
    arc.height = lam_max(arc.height, height_of(&ground->made));
    const float lower = build->arc_count > 0 ? build->arcs[build->arc_count - 1].height : 0;
    if (ground->made.ticks == 0 || arc.height <= lower * (1 + SETTLED)) {
        return;
    }
    take_in(&arc, &ground->made);
    const float length = ground->made.moved[ground->made.ticks].x;
    build->length = lam_max(build->length, length);
    build->speed = lam_max(build->speed, length / (float)ground->made.ticks * (1 - SETTLED));
    make_flight(ground->resting, &arc, &ground->made);
    take_in(&arc, &ground->made);
    if (arc.fall_speed > 0) {
        build->arcs[build->arc_count++] = arc;
    }
}

/* The shortest press that gives the highest jump. */
static uint32_t longest_hold(proving *ground, float height) {
    uint32_t low = 1;
    for (uint32_t high = ground->made.top; low < high;) {
        const uint32_t middle = (low + high) / 2;
        make_flight(ground->running, &(jump_arc){(uint16_t)middle}, &ground->made);
        if (height_of(&ground->made) >= height * (1 - SETTLED)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static lam_status measure_jumps(proving *ground, lam_error *error) {
    /* A press adds the most height in its first ticks, so the short ones lie closer. */
    static const float SHARES[JUMP_MAX_ARCS - 1] = {0, 0.1f, 0.22f, 0.38f, 0.6f, 1};
    jump_build *build = &ground->jumps->build;
    make_flight(ground->running, &(jump_arc){JUMP_MAX_TICKS}, &ground->made);
    const float height = height_of(&ground->made);
    const uint32_t top = ground->made.top;
    if (ground->made.ticks > 0 && height > 0) {
        const uint32_t hold = longest_hold(ground, height);
        for (uint32_t i = 0; i < LAM_COUNT(SHARES); i++) {
            add_arc(ground, 1 + (uint32_t)(SHARES[i] * (float)(hold - 1) + 0.5f), 0);
        }
        if (ground->jumps->def.jumper.air_jumps > 0) {
            add_arc(ground, hold, top + 1);
        }
    }
    if (build->arc_count == 0) {
        return lam_error_set(error, LAM_INVALID,
                             "on the flat, the button `jump` does not take the jumper up and bring "
                             "it down within %d ticks; check `up`, and its pose's `grounded`",
                             JUMP_MAX_TICKS);
    }
    make_flight(ground->resting, &build->arcs[build->arc_count - 1], &ground->made);
    const uint32_t flight_ticks = build->arcs[build->arc_count - 1].last_above[0];
    for (uint32_t sample = 0; sample <= JUMP_SAMPLES; sample++) {
        const int32_t tick = jump_least((int32_t)(flight_ticks * sample / JUMP_SAMPLES),
                                        (int32_t)ground->made.ticks);
        build->shortfall[sample] =
            lam_max(build->speed * (float)tick - ground->made.moved[tick].x, 0);
    }
    return LAM_OK;
}

/* Turns round from the top speed, and notes how far it still went from each lesser speed. */
static void measure_braking(proving *ground, bool grounded) {
    jump_build *build = &ground->jumps->build;
    const lam_jumps *jumps = ground->jumps;
    lam_vec2 *seen = ground->made.moved; /* positions and speeds */
    jump_trial trial = ground->running;
    uint32_t count = 0;
    float farthest = trial.at.x;
    for (; count < JUMP_MAX_TICKS && trial.speed > 0; count++) {
        seen[count] = lam_vec2_make(trial.at.x, trial.speed);
        lami_jump_trial_step(&trial, lami_jump_buttons(jumps, -1) |
                                         (grounded ? 0 : jumps->def.jumper.jump));
        farthest = lam_max(farthest, trial.at.x);
    }
    seen[count] = lam_vec2_make(farthest, 0);
    for (uint32_t sample = 1, tick = count; count > 0 && sample <= JUMP_SAMPLES; sample++) {
        const float speed = build->speed * (float)sample / JUMP_SAMPLES;
        while (tick > 1 && seen[tick - 1].y < speed) {
            tick--;
        }
        const float gap = seen[tick - 1].y - seen[tick].y;
        const float share = gap > 0 ? lam_min((speed - seen[tick].y) / gap, 1) : 1;
        build->braking[grounded][sample] =
            farthest - lam_lerp(seen[tick].x, seen[tick - 1].x, share);
    }
}

static void set_window(lam_jumps *jumps) {
    const jump_build *build = &jumps->build;
    const jump_arc *highest = build->arc_count > 0 ? &build->arcs[build->arc_count - 1] : NULL;
    const float ticks = lami_jump_air_time(build, highest, -(float)jumps->depth);
    const float reach = build->speed * ticks + 2 * jumps->half.x + 2;
    jumps->window = jump_least(jump_floor(reach), jumps->length);
    jumps->near = jump_least(jump_most(jump_floor(build->length / 2), NEAREST), jumps->window);
    /* Two leaps, the floor between them, and all that a trial may see beyond. */
    const float beyond = 2 * build->run_up + build->braking[0][JUMP_SAMPLES] + 2 * jumps->half.x;
    jumps->influence = LAM_JUMP_MAX_LEAPS * (jumps->window + JUMP_WIDEST_LANDING) +
                       jump_least(jump_floor(beyond), jumps->length);
}

lam_status lami_jump_measure(lam_jumps *jumps, lam_error *error) {
    const lam_jumps_def *def = &jumps->def;
    jump_build *build = &jumps->build;
    proving ground = {jumps};
    build->per_velocity = 1;
    if (!lami_jump_trial_stand(&ground.resting, jumps, def->flat, def->flat_cell) ||
        !ground.resting.grounded) {
        return lam_error_set(
            error, LAM_INVALID,
            "the jumper does not stand, grounded, in the `flat_cell` %d, %d of the "
            "map `flat`",
            (int)def->flat_cell.column, (int)def->flat_cell.row);
    }
    /* The flat may lie far from the grid, where floats are coarse; so the frame moves there. */
    const lam_vec2 corner = jumps->corner;
    const lam_jump_cell cell = lami_jump_frame_cell(jumps, def->flat_cell);
    jumps->corner = jump_to_game(jumps, lam_vec2_make((float)cell.column, (float)cell.row));
    lami_jump_trial_stand(&ground.resting, jumps, def->flat, def->flat_cell);
    build->rest = ground.resting.at.y;
    if (!(ground.resting.at.x >= 0 && ground.resting.at.x <= 1 &&
          fabsf(build->rest - 0.5f) <= jumps->half.y + 1)) {
        return lam_error_set(error, LAM_INVALID,
                             "the jumper that stands in the `flat_cell` is %g, %g cells from its "
                             "corner; check `origin`, `cell_size` and `half`",
                             (double)ground.resting.at.x, (double)build->rest);
    }
    ground.running = ground.resting;
    build->speed = run_up(&ground.running, INFINITY);
    if (!(build->speed > 0 && ground.running.speed > 0) || !ground.running.grounded ||
        ground.running.dead) {
        return lam_error_set(error, LAM_INVALID,
                             "on the flat, the button `right` does not keep the jumper running "
                             "toward greater coordinates; check `up`, its pose, and that the floor "
                             "is long enough");
    }
    build->per_velocity = build->speed / ground.running.speed;
    ground.running.speed = build->speed;
    jump_trial trial = ground.resting;
    run_up(&trial, NEARLY_TOP * build->speed);
    build->run_up = trial.at.x - ground.resting.at.x;

    const lam_status status = def->jumper.jump ? measure_jumps(&ground, error) : LAM_OK;
    measure_braking(&ground, true);
    measure_braking(&ground, false);
    jumps->corner = corner;
    set_window(jumps);
    return status;
}

float lami_jump_air_time(const jump_build *build, const jump_arc *arc, float rise) {
    if (build->arc_count == 0) {
        /* Nothing is known of its fall, but that it is hardly slower than half its walk. */
        return rise > FORGIVEN ? -1 : (2 - 2 * rise) / build->speed;
    }
    const jump_arc *curve = arc ? arc : &build->arcs[0];
    const float height = rise - FORGIVEN + (arc ? 0 : curve->height);
    if (height > curve->height) {
        return -1;
    }
    const float ticks = height > 0
                            ? (float)curve->last_above[(int)(height / curve->height * JUMP_SAMPLES)]
                            : (float)curve->last_above[0] - height / curve->fall_speed;
    return lam_max(ticks - (arc ? 0 : (float)curve->rise_ticks), 0) + 1;
}

float lami_jump_air_reach(const jump_build *build, float speed, float ticks) {
    if (build->arc_count == 0) {
        return build->speed * ticks;
    }
    const float whole = build->arcs[build->arc_count - 1].last_above[0];
    const float shortfall = build->shortfall[(int)(lam_min(ticks / whole, 1) * JUMP_SAMPLES)];
    /* A steady push loses the square of the missing speed, and any other usual one more. */
    const float missing = lam_clamp(1 - speed / build->speed, 0, 1);
    return build->speed * ticks - shortfall * missing * missing;
}

lam_jump_measures lam_jumps_measures(const lam_jumps *jumps) {
    const jump_build *build = &jumps->build;
    const jump_arc highest =
        build->arc_count > 0 ? build->arcs[build->arc_count - 1] : (jump_arc){0};
    const float along = jumps->scale.x;
    return (lam_jump_measures){build->speed * along,
                               build->run_up * along,
                               build->braking[1][JUMP_SAMPLES] * along,
                               highest.height * fabsf(jumps->scale.y),
                               build->length * along,
                               highest.hold,
                               highest.last_above[0]};
}
