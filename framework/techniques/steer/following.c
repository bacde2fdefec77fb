/* Following a round of stops, or a field. */
#include <lamina/techniques/steer/following.h>

#include "pacing.h"

#include <lamina/techniques/navigate/flow.h>

/* The cosine beyond which a field has turned back, rather than round a corner. */
static const float TURNED_BACK = -0.5f;

/* It goes this far into where a field ends, and stops this far short of where one turns back. */
static const float END_SLACK_IN_RADII = 0.25f;

enum {
    PROBES = 4,    /* of the field, along the way that it needs to stop */
    HALVINGS = 12, /* of the gap between two probes; with fewer, braking goes in jerks */
};

const lam_table *lam_rounds_progress_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_rounds_progress, stop, LAM_UINT32),
        LAM_FIELD(lam_rounds_progress, waited, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(lam_rounds_progress, fields);
    return &table;
}

static uint32_t count_stops(const lam_rounds *rounds) {
    const uint32_t points = rounds->point_count;
    return rounds->back_and_forth && points > 1 ? 2 * (points - 1) : points;
}

static uint32_t next_stop(const lam_rounds *rounds, uint32_t stop) {
    return stop + 1 < count_stops(rounds) ? stop + 1 : 0;
}

lam_vec2 lam_rounds_point(const lam_rounds *rounds, uint32_t stop) {
    const uint32_t stops = count_stops(rounds);
    stop = stop < stops ? stop : 0;
    return rounds->points[stop < rounds->point_count ? stop : stops - stop];
}

lam_vec2 lam_steer_patrol(const lam_steerer *self, const lam_rounds *rounds,
                          lam_rounds_progress *progress, float seconds) {
    const lam_vec2 still = {0, 0};
    if (rounds->point_count == 0) {
        return still;
    }
    const float reach = lam_or_default(rounds->reach, lam_steerer_size(self));
    lam_vec2 offset = offset_to(self, lam_rounds_point(rounds, progress->stop));
    if (progress->waited > 0 || lam_vec2_length(offset) <= reach) {
        progress->waited += seconds;
        if (progress->waited >= rounds->pause) {
            *progress = (lam_rounds_progress){next_stop(rounds, progress->stop)};
            offset = offset_to(self, lam_rounds_point(rounds, progress->stop));
        }
    }
    return close_on(self, offset, still, reach / 2);
}

typedef struct probe {
    const lam_steerer *self;
    const lam_direction_field *field;
    lam_vec2 direction;
} probe;

static lam_vec2 field_ahead(const probe *line, float distance) {
    const lam_vec2 point = place_at(line->self, lam_vec2_scale(line->direction, distance));
    return line->field->at(line->field->user, point);
}

static bool carries_on(const probe *line, float distance) {
    const lam_vec2 there = field_ahead(line, distance);
    return lam_vec2_dot(there, line->direction) > TURNED_BACK * lam_vec2_length(there);
}

/* How far it may go straight on, up to `range`. */
static float room_ahead(const probe *line, float range) {
    const float slack = END_SLACK_IN_RADII * lam_steerer_size(line->self);
    const float stride = (range + slack) / PROBES;
    for (uint32_t i = 1; i <= PROBES; i++) {
        float beyond = stride * (float)i;
        if (carries_on(line, beyond)) {
            continue;
        }
        float within = beyond - stride;
        for (uint32_t j = 0; j < HALVINGS; j++) {
            const float middle = (within + beyond) / 2;
            *(carries_on(line, middle) ? &within : &beyond) = middle;
        }
        return within + (lam_vec2_length_squared(field_ahead(line, beyond)) > 0 ? -slack : slack);
    }
    return range;
}

lam_vec2 lam_steer_follow_field(const lam_steerer *self, const lam_direction_field *field) {
    const lam_vec2 still = {0, 0};
    if (!field || !field->at) {
        return still;
    }
    probe line = {self, field};
    const lam_vec2 here = field_ahead(&line, 0);
    const float speed = lam_min(lam_vec2_length(here), 1) * self->handling.speed;
    if (!(speed > 0)) {
        return still;
    }
    line.direction = lam_vec2_normalize(here);
    /* As in arriving, sideways speed must be shed too, or it would circle a sink. */
    const float sideways = fabsf(lam_vec2_cross(line.direction, self->velocity));
    const float drift = lam_handling_stopping_distance(&self->handling, sideways);
    const float range = lam_handling_stopping_distance(&self->handling, speed) + drift;
    const float room = room_ahead(&line, range) - drift;
    return lam_vec2_scale(line.direction,
                          lam_min(speed, lam_handling_safe_speed(&self->handling, room)));
}

static lam_vec2 flow_direction(const void *flow, lam_vec2 point) {
    return lam_flow_at(flow, point).direction;
}

lam_direction_field lam_flow_directions(const lam_flow *flow) {
    return (lam_direction_field){flow ? flow_direction : NULL, flow};
}
