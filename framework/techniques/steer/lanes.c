/* Following a path within its corridor. */
#include <lamina/techniques/steer/following.h>

#include "pacing.h"

/* How far it may stray from a corridor with no room in it, and stop from an open end. */
static const float SLACK_IN_RADII = 0.5f;

typedef struct leg_view {
    lam_vec2 direction; /* zero if the leg has no length */
    lam_vec2 nearest;   /* the offset to its nearest place */
    float remaining;    /* along it; negative past its end */
} leg_view;

const lam_table *lam_lane_progress_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_lane_progress, leg, LAM_UINT32),
        LAM_FIELD(lam_lane_progress, laps, LAM_UINT32),
        LAM_FIELD(lam_lane_progress, joined, LAM_BOOL),
        LAM_FIELD(lam_lane_progress, ended, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_lane_progress, fields);
    return &table;
}

static bool is_loop(const lam_lane *lane) {
    return lane->closed && lane->point_count > 1;
}

/* A lone point is one leg of no length. */
static uint32_t count_legs(const lam_lane *lane) {
    return lane->closed || lane->point_count == 1 ? lane->point_count : lane->point_count - 1;
}

static bool is_last(const lam_lane *lane, uint32_t leg) {
    return !is_loop(lane) && leg + 1 == count_legs(lane);
}

static lam_vec2 span_of(const lam_plane *plane, const lam_lane *lane, uint32_t leg) {
    return lam_plane_offset(plane, lane->points[leg], lane->points[(leg + 1) % lane->point_count]);
}

/* Measured from its middle, since across a seam either end may be nearer the other way round. */
static leg_view view_leg(const lam_steerer *self, const lam_lane *lane, uint32_t leg) {
    const lam_vec2 span = span_of(self->plane, lane, leg);
    const lam_vec2 middle = offset_to(self, lam_vec2_advance(lane->points[leg], span, 0.5f));
    const lam_vec2 direction = lam_vec2_normalize(span);
    const float half = lam_vec2_length(span) / 2;
    const float short_by = lam_vec2_dot(middle, direction);
    return (leg_view){direction,
                      lam_vec2_advance(middle, direction, -lam_clamp(short_by, -half, half)),
                      short_by + half};
}

static uint32_t nearest_leg(const lam_steerer *self, const lam_lane *lane) {
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t leg = 0; leg < count_legs(lane); leg++) {
        const float distance = lam_vec2_length_squared(view_leg(self, lane, leg).nearest);
        if (distance < least) {
            nearest = leg;
            least = distance;
        }
    }
    return nearest;
}

static uint32_t present_leg(const lam_steerer *self, const lam_lane *lane,
                            const lam_lane_progress *progress) {
    return progress->joined && progress->leg < count_legs(lane) ? progress->leg
                                                                : nearest_leg(self, lane);
}

/* Moves on past the legs that are as good as done. From far off, none is. */
static leg_view advance(const lam_steerer *self, const lam_lane *lane, lam_lane_progress *progress,
                        float leeway) {
    const float near = leeway + gentle_distance(self, self->handling.speed);
    progress->leg = present_leg(self, lane, progress);
    progress->joined = true;
    leg_view view = view_leg(self, lane, progress->leg);
    for (uint32_t i = 1; i < count_legs(lane) && !is_last(lane, progress->leg); i++) {
        if (!(view.remaining <= leeway / 2 && lam_vec2_length(view.nearest) <= near)) {
            break;
        }
        progress->leg = (progress->leg + 1) % count_legs(lane);
        progress->laps += progress->leg == 0;
        view = view_leg(self, lane, progress->leg);
    }
    return view;
}

/* Each leg within braking range must be entered slowly enough that the speed across it can be shed
 * within the leeway. Taking every turn from the present direction serves for gradual curves too. */
static float speed_for_bends(const lam_steerer *self, const lam_lane *lane, uint32_t leg,
                             const leg_view *view, float leeway) {
    const lam_handling *handling = &self->handling;
    const float range = lam_handling_stopping_distance(handling, handling->speed);
    const float across = lam_handling_safe_speed(handling, leeway);
    float distance = lam_max(view->remaining, 0);
    float room = range;
    for (uint32_t i = 0; i < count_legs(lane) && distance < room; i++) {
        if (is_last(lane, leg)) {
            room = distance;
            break;
        }
        leg = (leg + 1) % count_legs(lane);
        const lam_vec2 span = span_of(self->plane, lane, leg);
        const float sine = lam_vec2_dot(view->direction, span) < 0
                               ? 1
                               : fabsf(lam_vec2_cross(view->direction, lam_vec2_normalize(span)));
        if (sine * handling->speed > across) {
            room =
                lam_min(room, distance + lam_handling_stopping_distance(handling, across / sine));
        }
        distance += lam_vec2_length(span);
    }
    return lam_handling_safe_speed(handling, room);
}

lam_vec2 lam_steer_follow_lane(const lam_steerer *self, const lam_lane *lane,
                               lam_lane_progress *progress) {
    const lam_vec2 still = {0, 0};
    if (lane->point_count == 0) {
        return still;
    }
    const float slack = SLACK_IN_RADII * lam_steerer_size(self);
    const float leeway = lam_max(lane->width / 2 - self->radius, slack);
    const leg_view view = advance(self, lane, progress, leeway);
    const float speed = self->handling.speed;
    progress->ended = false;
    if (is_last(lane, progress->leg) && view.remaining <= leeway + gentle_distance(self, speed)) {
        const lam_vec2 end = offset_to(self, lane->points[lane->point_count - 1]);
        progress->ended = lam_vec2_length(end) <= slack;
        return close_on(self, end, still, slack / 2);
    }
    /* It turns back short of the corridor's edge, since it cannot turn at once. */
    const float inward = gentle_speed(self, lam_vec2_length(view.nearest) - (leeway - slack));
    const float onward = speed_for_bends(self, lane, progress->leg, &view, leeway);
    const lam_vec2 wanted =
        lam_vec2_advance(lam_vec2_scale(lam_vec2_normalize(view.nearest), inward), view.direction,
                         speed_left(onward, inward));
    return lam_vec2_limit(wanted, lam_max(onward, inward));
}
