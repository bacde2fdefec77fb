/* Who is owed room. Every driver works this out from what all can see, and so they agree. */
#include "parts.h"

/* A car that will come this near, bumper to bumper, is owed room; more once it has been. */
#define CLAIM_LENGTH 1.5f
#define CLAIM_KEPT 3.0f
/* So many seconds before braking, it is settled whose a corner is. */
#define CORNER_SECONDS 1.0f
/* A car that will overlap within so many seconds can no longer stay behind. */
#define COMMITTED_SECONDS 1.5f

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
                               ? lam_min(speed / lam_max(self->speed, metres(self, CRAWL)), 1)
                               : speed / self->line_speed;
    }
}

/* Cars keep their gap in seconds, so in metres it shrinks as they brake. */
static bool will_meet(const lam_racer *one, const lam_racer *other, const outlook *ahead,
                      float near) {
    const float gap = fabsf(other->gap - one->gap);
    const float surplus = other->gap > one->gap ? surplus_of(one, other) : surplus_of(other, one);
    float least = gap;
    for (int i = 1; i < OUTLOOK_STEPS; i++) {
        least =
            lam_min(least, (gap - surplus * OUTLOOK_STEP_SECONDS * (float)i) * ahead->shares[i]);
    }
    return least - one->half_length - other->half_length < near;
}

static int32_t side_claimed(const lam_race_lines *lines, const lam_racer *self,
                            const lam_racer *rival, int32_t before, outlook *ahead) {
    const int32_t side = rival->offset > self->offset ? 1 : -1;
    const bool kept = before == side;
    const float length = clear_length(self, rival);

    const float width = clear_width(self, rival, kept ? 0 : DRIFT_SECONDS);
    const float reach =
        3 * fabsf(self->speed - rival->speed) + fabsf(self->speed) + metres(self, CRAWL);
    if (length > 0 &&
        (width < (kept ? -metres(self, ELBOW_ROOM) : -metres(self, GRAZE)) || length > reach)) {
        return 0;
    }
    if (!ahead->made) {
        look_out(lines, self, ahead);
    }
    return will_meet(self, rival, ahead,
                     kept ? metres(self, CLAIM_KEPT) : metres(self, CLAIM_LENGTH))
               ? side
               : 0;
}

/* Whether `third` is level with `middle`, on the side away from `outer`. */
static bool flanks(const lam_racer *third, const lam_racer *middle, const lam_racer *outer,
                   const outlook *ahead) {
    const float side = sign_of(middle->offset - outer->offset);
    return side * (third->offset - middle->offset) > 1.5f * middle->half_width &&
           will_meet(third, middle, ahead, metres(middle, CLAIM_KEPT));
}

/* Whether the hindmost of a rival and oneself would be the last of three abreast. */
static bool makes_three(const lam_traffic *traffic, const lam_racer *rival, const outlook *ahead) {
    const lam_racer *front = rival->gap > 0 ? rival : &traffic->self;
    const lam_racer *back = rival->gap > 0 ? &traffic->self : rival;

    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *third = &traffic->rivals[i];
        if (third != rival && third->gap > back->gap && !third->hazard &&
            (flanks(third, front, back, ahead) || flanks(third, back, front, ahead))) {
            return true;
        }
    }
    return false;
}

/* Round the outside, a corner is the leader's unless the other will be fully level by then. */
static bool is_hung_out(const lam_race_lines *lines, const lam_racer *self, const lam_racer *rival,
                        const outlook *ahead) {
    const lam_racer *front = rival->gap > 0 ? rival : self;
    const lam_racer *back = rival->gap > 0 ? self : rival;
    const next_corner next = lami_race_next_corner(lines, front->spot.along);
    if (!next.corner || sign_of(front->offset - back->offset) != next.corner->side ||
        seconds_for(front, next.to_braking) > CORNER_SECONDS) {
        return false;
    }
    return surplus_of(back, front) < metres(self, CRAWL) &&
           !will_meet(self, rival, ahead, -2 * front->half_length);
}

/* Whether the one behind can no longer stay there. */
static bool is_committed(const lam_traffic *traffic, const lam_racer *rival) {
    const lam_racer *front = rival->gap > 0 ? rival : &traffic->self;
    const lam_racer *back = rival->gap > 0 ? &traffic->self : rival;
    const float length = clear_length(&traffic->self, rival);
    const float closing = lam_max(back->speed - front->speed, 0);
    const float overrun = closing * (back->speed + front->speed) / (2 * braking_of(traffic));
    const bool braking = front->braking > traffic->grip / 3;
    return length <= closing * COMMITTED_SECONDS ||
           (braking && overrun > length + 3 * front->half_length);
}

void lami_race_settle_claims(const lam_race_lines *lines, lam_traffic *traffic,
                             const lam_traffic *before) {
    outlook ahead = {0};
    traffic->alongside = false;
    for (uint32_t i = 0; i < traffic->count; i++) {
        lam_racer *rival = &traffic->rivals[i];
        const lam_racer *known = lami_race_rival(before, rival->id);
        rival->beside =
            side_claimed(lines, &traffic->self, rival, known ? known->beside : 0, &ahead);
        rival->shut = false;
        if (rival->beside != 0 && !rival->hazard && makes_three(traffic, rival, &ahead)) {
            /* The last of three has no claim while it can still stay behind. */
            rival->beside = is_committed(traffic, rival) ? rival->beside : 0;
            rival->shut = rival->gap > 0;
        }
        if (rival->beside != 0 && !rival->hazard && !is_committed(traffic, rival) &&
            is_hung_out(lines, &traffic->self, rival, &ahead)) {
            rival->beside = 0;
            rival->shut = rival->gap > 0;
        }
        traffic->alongside |= rival->beside != 0;
    }
}

bool lami_race_is_crowded(const lam_traffic *traffic, const lam_racer *rival) {
    const float side = sign_of(rival->offset - traffic->self.offset);
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *third = &traffic->rivals[i];
        const bool level = fabsf(third->gap - rival->gap) < third->half_length +
                                                                rival->half_length +
                                                                metres(&traffic->self, CLAIM_KEPT);
        if (!third->hazard && level &&
            side * (third->offset - rival->offset) > 1.5f * rival->half_width) {
            return true;
        }
    }
    return false;
}
