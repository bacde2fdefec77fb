/* Judging the picture: who is owed room, who is a hazard, and whether a pass is on. */
#include "parts.h"

/* Seconds over which a difference in pace is averaged. */
#define GAIN_SECONDS 0.7f
/* The share of speed that a slipstream and a late brake are hoped to be worth. */
#define HOPED_GAIN 0.015f
/* A driver who has been passed fights back within this time only if it is this much quicker. */
#define SETTLING_SECONDS 12.0f
#define CLEAR_GAIN 0.08f
/* No pass is planned further ahead than this many seconds. */
#define PLAN_SECONDS 8.0f
/* Seconds of margin that turn no chance into a sure one. */
#define CHANCE_SPREAD 0.4f
/* The share by which the car ahead may out-brake one in its wake, which has less drag; and how
 * long before braking a driver begins to allow for that. */
#define HARDER_BRAKING 0.025f
#define ALLOWANCE_SECONDS 2.5f
/* Metres a second by which a car must fall off the pace for its braking to be a surprise. */
#define SUDDEN_SURPLUS 2.0f
/* A car that has stood for so many seconds is not just slow off the mark. */
#define STALLED_SECONDS 1.5f

/* It brakes where nobody would, and harder than the driver can match. */
static bool is_brake_testing(const lam_traffic *traffic, const lam_racer *rival, bool before) {
    const lam_racer *self = &traffic->self;
    if (surplus_of(self, rival) < metres(self, before ? 1 : SUDDEN_SURPLUS)) {
        return false;
    }
    const float needed =
        (self->speed * self->speed - rival->speed * rival->speed) / (2 * braking_of(traffic));
    return before || (rival->braking > traffic->grip / 2 && rival->line_speed >= self->line_speed &&
                      needed > clear_length(self, rival) && clear_width(self, rival, 0) < 0);
}

static bool is_hazard(const lam_traffic *traffic, const lam_racer *rival, bool before) {
    const lam_racer *self = &traffic->self;
    if (rival->gap < 0 && (!before || clear_length(self, rival) > 0)) {
        return false;
    }
    const bool spun = rival->half_width > 0.9f * rival->half_length;
    const bool slow = rival->speed < (before ? 0.55f : 0.45f) * rival->line_speed;
    const bool caught = self->speed - rival->speed > (before ? 0 : 2 * metres(self, CRAWL));
    return rival->still > STALLED_SECONDS || (slow && caught) || (spun && (slow || caught)) ||
           is_brake_testing(traffic, rival, before);
}

static lam_race_neighbor neighbour_of(const lam_traffic *traffic, float way,
                                      const lam_traffic *last, float seconds) {
    const lam_race_neighbor *before = way > 0 ? &last->ahead : &last->behind;
    const lam_race_neighbor *opposite = way > 0 ? &last->behind : &last->ahead;
    const lam_racer *self = &traffic->self;
    const lam_racer *next = NULL;
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        if (sign_of(rival->gap) == way && (!next || fabsf(rival->gap) < fabsf(next->gap))) {
            next = rival;
        }
    }
    if (!next) {
        return (lam_race_neighbor){.seconds = LAM_RACE_FAR};
    }
    const lam_racer *back = way > 0 ? self : next;
    const lam_racer *front = way > 0 ? next : self;
    const float gain = seconds_for(back, surplus_of(back, front));
    const float fresh = before->id == next->id ? lam_min(seconds / GAIN_SECONDS, 1) : 1;
    return (lam_race_neighbor){
        .known = true,
        .mate = next->mate,
        .id = next->id,
        .gap = clear_length(self, next),
        .seconds = lam_min(seconds_for(back, fabsf(next->gap)), LAM_RACE_FAR),
        .closing = back->speed - front->speed,
        .gain = lam_lerp(before->gain, gain, fresh),
        .settling = opposite->id == next->id ? SETTLING_SECONDS
                    : before->id == next->id ? lam_max(before->settling - seconds, 0)
                                             : 0,
    };
}

/* Whether the one behind will have its nose alongside by the apex. */
static float chance_of(const lam_racer *self, const lam_race_neighbor *other,
                       const next_corner *next, float risk) {
    if (other->settling > 0 && other->gap > 0 && other->gain < CLEAR_GAIN) {
        return 0;
    }
    float time = PLAN_SECONDS;
    float speed = lam_max(self->speed, metres(self, CRAWL));
    float merit = 0.5f;
    if (next->corner && seconds_for(self, next->to_apex) < PLAN_SECONDS) {
        time = seconds_for(self, next->to_apex);
        speed = lam_clamp(next->corner->apex_speed, metres(self, CRAWL), speed);
        merit = next->corner->passing;
    }
    const float then = other->seconds - (other->gain + HOPED_GAIN * (merit + risk)) * time;
    const float overlap = 2 * self->half_length / speed;
    return lam_clamp(0.5f + (overlap - then) / CHANCE_SPREAD, 0, 1);
}

float lami_race_room(const lam_race_lines *lines, const lam_traffic *traffic,
                     const lam_racer *rival, float side) {
    const lam_racer *self = &traffic->self;
    float room = side * ((side > 0 ? rival->left_edge : rival->right_edge) - rival->offset);
    for (int i = 1; i < NEAR_STEPS; i++) {
        const float seconds = 1.5f * OUTLOOK_STEP_SECONDS * (float)i;
        const road_slice slice = lami_race_slice(lines, rival->spot.along + rival->speed * seconds);
        const float offset = rival->offset + rival->drift * DRIFT_SECONDS;
        room = lam_min(room, side * ((side > 0 ? slice.left_edge : slice.right_edge) - offset));
    }
    return room - lane_width(self, rival) - self->half_width;
}

static bool is_taken(const lam_traffic *traffic, const lam_racer *rival, float side) {
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *third = &traffic->rivals[i];
        const bool near = third->beside != 0 ||
                          (third->gap > 0 && third->gap < rival->gap + 4 * rival->half_length);
        if (third != rival && near && side * (third->offset - rival->offset) > rival->half_width) {
            return true;
        }
    }
    return false;
}

/* The inside of the next corner, unless the rival has covered it or there is no room. */
static float opening_past(const lam_race_lines *lines, const lam_traffic *traffic,
                          const lam_racer *rival, const next_corner *next) {
    if (rival->shut) {
        return 0;
    }
    if (rival->beside != 0) {
        return lami_race_is_crowded(traffic, rival) ? 0 : (float)-rival->beside;
    }
    float best = 0;
    float best_score = 0;
    for (int way = -1; way <= 1; way += 2) {
        const float side = (float)way;
        const float room = lami_race_room(lines, traffic, rival, side);
        if (room < -metres(&traffic->self, ELBOW_ROOM) / 2 || is_taken(traffic, rival, side)) {
            continue;
        }
        const bool covered = side * rival->offset > 2 * rival->half_width;
        const bool inside = next->corner && next->corner->side == side;
        const float score =
            3 + lam_min(room / metres(rival, 1), 1) + (inside ? 2.0f : 0) - (covered ? 3.0f : 0) +
            0.5f *
                lam_clamp(side * (traffic->self.offset - rival->offset) / metres(rival, 1), 0, 3);
        if (best == 0 || score > best_score) {
            best = side;
            best_score = score;
        }
    }
    return best;
}

static float allowance_for(const lam_traffic *traffic, const next_corner *next) {
    if (!next->corner) {
        return 0;
    }
    const float speed = traffic->self.speed;
    const float apex = next->corner->apex_speed;
    const float braking = lam_max(speed * speed - apex * apex, 0) / (2 * braking_of(traffic));
    const float nearness = 1 - seconds_for(&traffic->self, next->to_braking) / ALLOWANCE_SECONDS;
    return HARDER_BRAKING * braking * lam_clamp(nearness, 0, 1);
}

static void judge_fights(const lam_race_lines *lines, lam_traffic *traffic) {
    const float near_seconds = 1.5f;
    if (lam_min(traffic->ahead.seconds, traffic->behind.seconds) > near_seconds) {
        return;
    }
    const lam_racer *self = &traffic->self;
    const next_corner next = lami_race_next_corner(lines, self->spot.along);
    if (traffic->ahead.seconds <= near_seconds) {
        traffic->allowance = allowance_for(traffic, &next);
        const float chance = chance_of(self, &traffic->ahead, &next, traffic->risk);
        const lam_racer *rival = lami_race_rival(traffic, traffic->ahead.id);
        traffic->opening = chance > 0 ? opening_past(lines, traffic, rival, &next) : 0;
        traffic->chance = traffic->opening != 0 ? chance : 0;
    }
    if (traffic->behind.seconds <= near_seconds && !traffic->behind.mate) {
        traffic->threat = chance_of(self, &traffic->behind, &next, 0.5f);
    }
}

void lam_racecraft_assess(const lam_race_lines *lines, lam_traffic *traffic,
                          const lam_traffic *before, float seconds) {
    static const lam_racer stranger = {0};
    traffic->self.braking = seconds > 0 ? (before->self.speed - traffic->self.speed) / seconds : 0;
    for (uint32_t i = 0; i < traffic->count; i++) {
        lam_racer *rival = &traffic->rivals[i];
        const lam_racer *known = lami_race_rival(before, rival->id);
        known = known ? known : &stranger;
        rival->still =
            rival->speed < metres(&traffic->self, CRAWL) / 2 ? known->still + seconds : 0;
        rival->braking =
            known != &stranger && seconds > 0 ? (known->speed - rival->speed) / seconds : 0;
        rival->hazard = is_hazard(traffic, rival, known->hazard);
    }
    traffic->elapsed = seconds;
    lami_race_settle_claims(lines, traffic, before);
    traffic->ahead = neighbour_of(traffic, 1, before, seconds);
    traffic->behind = neighbour_of(traffic, -1, before, seconds);
    traffic->allowance = traffic->chance = traffic->opening = traffic->threat = 0;
    judge_fights(lines, traffic);

    const way_past way = lami_race_way_past(traffic, 0);
    traffic->hazard = way.wreck != NULL;
    traffic->blocked = way.wreck && !way.open;
}
