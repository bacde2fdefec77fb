/* Judging the picture: who is owed room, who is a hazard, and whether a pass is on. */
#include "parts.h"

/* A car that will come this near, bumper to bumper, is owed room; more once it has been. */
#define CLAIM_LENGTH 1.5f
#define CLAIM_KEPT 3.5f
/* Seconds over which a difference in pace is averaged. */
#define GAIN_SECONDS 0.7f
/* The share of speed that a slipstream and a late brake are hoped to be worth. */
#define HOPED_GAIN 0.015f
/* No pass is planned further ahead than this many seconds. */
#define PLAN_SECONDS 8.0f
/* Seconds of margin that turn no chance into a sure one. */
#define CHANCE_SPREAD 0.4f
/* A car that has stood for so many seconds is not just slow off the mark. */
#define STALLED_SECONDS 1.5f

/* How the racing line's speed will change, as shares of what it is here. */
typedef struct outlook {
    bool made;
    float shares[OUTLOOK_STEPS];
} outlook;

static void look_out(const lam_race_lines *lines, const lam_racer *self, outlook *ahead) {
    float along = self->spot.along;
    ahead->made = true;
    ahead->shares[0] = 1;
    for (int i = 1; i < OUTLOOK_STEPS; i++) {
        along += lam_max(self->speed, 0) * ahead->shares[i - 1] * OUTLOOK_STEP_SECONDS;
        const float speed =
            lam_raceline_at(lines->racing, lam_racetrack_wrap(lines->track, along)).speed;
        /* A car that is well below the line's speed has less to lose. */
        ahead->shares[i] = speed < self->line_speed
                               ? lam_min(speed / lam_max(self->speed, CRAWL), 1)
                               : speed / self->line_speed;
    }
}

/* How much quicker than `front` the car behind is going, for the places where they are. */
static float surplus_of(const lam_racer *back, const lam_racer *front) {
    const float expected = front->speed * back->line_speed / front->line_speed;
    return back->speed - expected;
}

/* Cars keep their gap in seconds, so in metres it shrinks as they brake. */
static float least_clear_length(const lam_racer *self, const lam_racer *rival,
                                const outlook *ahead) {
    const float surplus = rival->gap > 0 ? surplus_of(self, rival) : surplus_of(rival, self);
    float least = fabsf(rival->gap);
    for (int i = 1; i < OUTLOOK_STEPS; i++) {
        const float gained = surplus * OUTLOOK_STEP_SECONDS * (float)i;
        least = lam_min(least, (fabsf(rival->gap) - gained) * ahead->shares[i]);
    }
    return least - self->half_length - rival->half_length;
}

/* Both drivers of a pair work this out from what each can see, and so agree. */
static int32_t side_owed(const lam_race_lines *lines, const lam_racer *self, const lam_racer *rival,
                         int32_t before, outlook *ahead) {
    const int32_t side = rival->offset > self->offset ? 1 : -1;
    const bool kept = before == side;
    const float length = clear_length(self, rival);
    if (length < 0) {
        return side;
    }
    const float width = clear_width(self, rival, kept ? 0 : DRIFT_SECONDS);
    const float reach = 3 * fabsf(self->speed - rival->speed) + fabsf(self->speed) + CRAWL;
    if (width < (kept ? -ELBOW_ROOM : -GRAZE) || length > reach) {
        return 0;
    }
    if (!ahead->made) {
        look_out(lines, self, ahead);
    }
    return least_clear_length(self, rival, ahead) < (kept ? CLAIM_KEPT : CLAIM_LENGTH) ? side : 0;
}

static bool is_hazard(const lam_racer *self, const lam_racer *rival, bool before) {
    if (rival->gap < 0 && (!before || clear_length(self, rival) > 0)) {
        return false;
    }
    const bool spun = rival->half_width > 0.9f * rival->half_length;
    const bool slow = rival->speed < (before ? 0.55f : 0.45f) * rival->line_speed;
    const bool caught = self->speed - rival->speed > (before ? 0 : 2 * CRAWL);
    return rival->still > STALLED_SECONDS || (slow && caught) || (spun && (slow || caught));
}

static lam_race_neighbour neighbour_of(const lam_traffic *traffic, float way,
                                       const lam_race_neighbour *before, float seconds) {
    const lam_racer *self = &traffic->self;
    const lam_racer *next = NULL;
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        if (sign_of(rival->gap) == way && (!next || fabsf(rival->gap) < fabsf(next->gap))) {
            next = rival;
        }
    }
    if (!next) {
        return (lam_race_neighbour){.seconds = LAM_RACE_FAR};
    }
    const lam_racer *back = way > 0 ? self : next;
    const lam_racer *front = way > 0 ? next : self;
    const float gain = seconds_for(back, surplus_of(back, front));
    const float fresh = before->id == next->id ? lam_min(seconds / GAIN_SECONDS, 1) : 1;
    return (lam_race_neighbour){
        .known = true,
        .mate = next->mate,
        .id = next->id,
        .gap = clear_length(self, next),
        .seconds = lam_min(seconds_for(back, fabsf(next->gap)), LAM_RACE_FAR),
        .closing = back->speed - front->speed,
        .gain = lam_lerp(before->gain, gain, fresh),
    };
}

/* Whether the one behind will have its nose alongside by the apex. */
static float chance_of(const lam_racer *self, const lam_race_neighbour *other,
                       const next_corner *next, float risk) {
    float time = PLAN_SECONDS;
    float speed = lam_max(self->speed, CRAWL);
    float merit = 0.5f;
    if (next->corner && seconds_for(self, next->to_apex) < PLAN_SECONDS) {
        time = seconds_for(self, next->to_apex);
        speed = lam_clamp(next->corner->apex_speed, CRAWL, speed);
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

bool lami_race_is_crowded(const lam_traffic *traffic, const lam_racer *rival) {
    const lam_racer *self = &traffic->self;
    const float side = sign_of(rival->offset - self->offset);
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *third = &traffic->rivals[i];
        const bool level =
            fabsf(third->gap - rival->gap) < third->half_length + rival->half_length + CLAIM_LENGTH;
        const bool beyond = side * (third->offset - rival->offset) > rival->half_width;
        if (third != rival && !third->hazard && third->gap > 0 && level && beyond) {
            return true;
        }
    }
    return false;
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
    if (rival->beside != 0) {
        return lami_race_is_crowded(traffic, rival) ? 0 : (float)-rival->beside;
    }
    float best = 0;
    float best_score = 0;
    for (int way = -1; way <= 1; way += 2) {
        const float side = (float)way;
        const float room = lami_race_room(lines, traffic, rival, side);
        if (room < -ELBOW_ROOM / 2 || is_taken(traffic, rival, side)) {
            continue;
        }
        const bool covered = side * rival->offset > 2 * rival->half_width;
        const bool inside = next->corner && next->corner->side == side;
        const float score = 3 + lam_min(room, 1) + (inside ? 2.0f : 0) - (covered ? 3.0f : 0) +
                            0.5f * lam_clamp(side * (traffic->self.offset - rival->offset), 0, 3);
        if (best == 0 || score > best_score) {
            best = side;
            best_score = score;
        }
    }
    return best;
}

static void judge_fights(const lam_race_lines *lines, lam_traffic *traffic) {
    const float near_seconds = 1.5f;
    if (lam_min(traffic->ahead.seconds, traffic->behind.seconds) > near_seconds) {
        return;
    }
    const lam_racer *self = &traffic->self;
    const next_corner next = lami_race_next_corner(lines, self->spot.along);
    if (traffic->ahead.seconds <= near_seconds) {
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
    const lam_racer *self = &traffic->self;
    outlook ahead = {0};
    traffic->alongside = false;
    for (uint32_t i = 0; i < traffic->count; i++) {
        lam_racer *rival = &traffic->rivals[i];
        const lam_racer *known = lami_race_rival(before, rival->id);
        known = known ? known : &stranger;
        rival->still = rival->speed < CRAWL / 2 ? known->still + seconds : 0;
        rival->hazard = is_hazard(self, rival, known->hazard);
        rival->beside = side_owed(lines, self, rival, known->beside, &ahead);
        traffic->alongside |= rival->beside != 0;
    }
    traffic->ahead = neighbour_of(traffic, 1, &before->ahead, seconds);
    traffic->behind = neighbour_of(traffic, -1, &before->behind, seconds);
    traffic->chance = traffic->opening = traffic->threat = 0;
    judge_fights(lines, traffic);

    const way_past way = lami_race_way_past(lines, traffic, 0);
    traffic->hazard = way.wreck != NULL;
    traffic->blocked = way.wreck && !way.open;
}
