#include <lamina/techniques/steer/intercept.h>

#include <float.h>

/* The shot can be anywhere on a ring that starts at the muzzle and grows at its speed. Seen from
 * the ring's centre, the target is at (x, y) and moves at (drift_x, drift_y). Doubles keep the
 * fourth powers in range, and the difference of two like speeds exact. */
typedef struct chase {
    double x, y;
    double drift_x, drift_y;
    double speed;
    double muzzle;
} chase;

/* The least time from now at which the target is on the ring, or a negative number. */
static double meeting_time(const chase *seen) {
    const double square =
        seen->drift_x * seen->drift_x + seen->drift_y * seen->drift_y - seen->speed * seen->speed;
    const double half_linear =
        seen->x * seen->drift_x + seen->y * seen->drift_y - seen->muzzle * seen->speed;
    const double constant = seen->x * seen->x + seen->y * seen->y - seen->muzzle * seen->muzzle;
    if (constant == 0) {
        return 0;
    }
    const double discriminant = half_linear * half_linear - square * constant;
    if (discriminant < 0) {
        return -1;
    }
    /* This form of the roots subtracts no like numbers, and survives equal speeds. */
    const double root = sqrt(discriminant);
    const double pivot = half_linear > 0 ? -half_linear - root : root - half_linear;
    if (pivot == 0) {
        return -1;
    }
    const double nearer = constant / pivot;
    return nearer >= 0 || square == 0 ? nearer : pivot / square;
}

typedef struct search {
    chase nearest; /* the target's nearest image */
    chase best;
    double time; /* of the best, or the horizon until one is found */
    bool found;
} search;

static void try_image(search *state, double shift_x, double shift_y) {
    chase image = state->nearest;
    image.x += shift_x;
    image.y += shift_y;
    const double time = meeting_time(&image);
    if (time >= 0 && (state->found ? time < state->time : time <= state->time)) {
        state->best = image;
        state->time = time;
        state->found = true;
    }
}

/* How many laps away along an axis, up to `most`, an image could still beat the best. */
static int laps_in_reach(const search *state, double offset, double drift, float wrap, int most) {
    if (wrap <= 0) {
        return 0;
    }
    const chase *seen = &state->nearest;
    const double reach = fabs(offset) + seen->muzzle + (seen->speed + fabs(drift)) * state->time;
    return reach >= most * (double)wrap ? most : (int)(reach / (double)wrap);
}

/* Works outward, so that an early meeting rules out the images beyond it. */
static void try_far_images(search *state, lam_vec2 wrap) {
    const chase *seen = &state->nearest;
    for (int ring = 1; ring <= LAM_INTERCEPT_LAPS; ring++) {
        const int columns = laps_in_reach(state, seen->x, seen->drift_x, wrap.x, ring);
        const int rows = laps_in_reach(state, seen->y, seen->drift_y, wrap.y, ring);
        if (columns < ring && rows < ring) {
            return;
        }
        for (int x = -columns; x <= columns; x++) {
            const bool on_side = x == -ring || x == ring;
            if (!on_side && rows < ring) {
                continue;
            }
            for (int y = -rows; y <= rows; y += on_side ? 1 : 2 * ring) {
                try_image(state, x * (double)wrap.x, y * (double)wrap.y);
            }
        }
    }
}

static bool is_amount(float value) {
    return value >= 0 && value <= FLT_MAX;
}

static lam_vec2 direction_of(double x, double y) {
    const double length = sqrt(x * x + y * y);
    return length > 0 ? lam_vec2_make((float)(x / length), (float)(y / length))
                      : lam_vec2_make(1, 0);
}

lam_intercept lam_intercept_find(const lam_plane *plane, const lam_intercept_def *def) {
    const lam_vec2 offset = lam_plane_offset(plane, def->position, def->target);
    const lam_vec2 drift = lam_vec2_subtract(def->target_velocity, def->inherited);
    if (!lam_vec2_is_finite(offset) || !lam_vec2_is_finite(drift) || !is_amount(def->speed) ||
        !is_amount(def->muzzle) || !is_amount(def->horizon)) {
        return (lam_intercept){0};
    }
    search state = {
        .nearest = {(double)offset.x, (double)offset.y, (double)drift.x, (double)drift.y,
                    (double)def->speed, (double)def->muzzle},
        .time = (double)lam_or_default(def->horizon, FLT_MAX),
    };
    state.best = state.nearest;
    try_image(&state, 0, 0);
    try_far_images(&state, plane->wrap);

    const double time = state.found ? state.time : 0;
    const chase *best = &state.best;
    return (lam_intercept){
        .found = state.found,
        .time = (float)time,
        .direction = direction_of(best->x + best->drift_x * time, best->y + best->drift_y * time),
        .point =
            lam_plane_wrap(plane, lam_vec2_advance(def->target, def->target_velocity, (float)time)),
    };
}
