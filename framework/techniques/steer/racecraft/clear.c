/* Keeping clear: the speed limit behind other cars, and the band between those alongside. */
#include "parts.h"

/* Between bumpers, at rest. */
#define STANDOFF 1.0f
/* Behind a wreck, where there must be room to steer round it from rest. */
#define WRECK_STANDOFF 12.0f
/* And so many seconds more, for the most careful driver and the boldest. */
#define CAREFUL_LAG 0.09f
#define BOLD_LAG 0.05f
/* Seconds in which a car can steer out from behind another. */
#define ESCAPE_SECONDS 1.5f
/* Seconds by which a car lags behind a band that moves. */
#define SWEEP_SECONDS 0.8f
/* A driver who is too close drops back at this speed for each metre, up to the most. */
#define DROP_RATE 0.8f
#define MOST_DROP 2.0f

static float allowed_squared(const lam_traffic *traffic, float speed, float within) {
    return speed * speed + 2 * traffic->grip * within;
}

void lami_race_limit(const lam_traffic *traffic, lam_race_plan *plan, uint32_t rival, float speed,
                     float within) {
    speed = lam_max(speed, 0);
    within = lam_max(within, 0);
    const float allowed = allowed_squared(traffic, speed, within);
    if (plan->limited && allowed >= allowed_squared(traffic, plan->speed, plan->within)) {
        return;
    }
    plan->limited = true;
    plan->speed = speed;
    plan->within = within;
    const float pressing = traffic->self.speed + metres(&traffic->self, 1);
    if (plan->rival == 0 && allowed < pressing * pressing) {
        plan->rival = rival;
    }
}

/* To be down to its speed by where it is now is to stop short, should both brake alike. */
void lami_race_stay_behind(const lam_traffic *traffic, lam_race_plan *plan, const lam_racer *rival,
                           bool escape) {
    const lam_racer *self = &traffic->self;
    const float lag = lam_lerp(CAREFUL_LAG, BOLD_LAG, traffic->risk);
    const float soon = speed_soon(traffic, rival);
    const float closing = lam_max(self->speed - rival->speed, 0);
    const float standoff = rival->hazard ? metres(&traffic->self, WRECK_STANDOFF)
                                         : metres(&traffic->self, STANDOFF) +
                                               (rival->beside == 0 ? traffic->allowance : 0);
    float within =
        clear_length(self, rival) - standoff - lag * lam_max(self->speed, 0) - 0.2f * closing;
    if (rival->speed < 0) {
        within += rival->speed * lam_max(self->speed, metres(&traffic->self, CRAWL)) /
                  braking_of(traffic);
    }
    if (within < 0) {
        lami_race_limit(traffic, plan, rival->id,
                        soon + lam_max(within * DROP_RATE, -metres(&traffic->self, MOST_DROP)), 0);
        return;
    }
    if (escape) {
        const float speed = soon + within / ESCAPE_SECONDS;
        within = lam_max(within, (speed * speed - soon * soon) / (2 * braking_of(traffic)));
    }
    lami_race_limit(traffic, plan, rival->id, soon, within);
}

static bool is_in_the_way(const lam_traffic *traffic, const lam_racer *rival) {
    const lam_racer *self = &traffic->self;
    if (rival->gap <= 0) {
        return false;
    }
    const float length = clear_length(self, rival);
    if (length < 0) {
        /* Of two that are about to rub, the one behind gives way. */
        return clear_width(self, rival, DRIFT_SECONDS / 2) < metres(self, GRAZE) / 2;
    }
    if (rival->beside == 0) {
        /* One that is not owed room may take any line, so only a wide berth will do. */
        const bool overhauled = self->speed - rival->speed > metres(self, CRAWL);
        return overhauled || rival->shut ||
               clear_width(self, rival, DRIFT_SECONDS) < metres(self, GRAZE);
    }
    return clear_width(self, rival, DRIFT_SECONDS) < metres(self, GRAZE);
}

void lami_race_keep_clear(const lam_traffic *traffic, lam_race_plan *plan, uint32_t passing) {
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        if (is_in_the_way(traffic, rival) && !(rival->hazard && passing == rival->id)) {
            lami_race_stay_behind(traffic, plan, rival, rival->id == passing);
        }
    }
}

void lami_race_keep_band(const lam_traffic *traffic, lam_race_plan *plan) {
    const lam_racer *self = &traffic->self;
    const float anywhere = metres(self, 1000);
    float least = -anywhere;
    float most = anywhere;
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        const float side = (float)rival->beside;
        /* The band is fixed to the track, which a rival on a racing line sweeps across. */
        const float sweep = lam_max(-side * rival->sweep, 0) * SWEEP_SECONDS;
        const float room = side * (rival->offset - self->offset) - lane_width(self, rival) - sweep;
        /* It does not crowd a rival that is making room for it. */
        const float reach = room > 0 ? lam_max(room - metres(&traffic->self, ELBOW_ROOM), 0) : room;
        if (side > 0) {
            most = lam_min(most, self->spot.across + reach);
        } else if (side < 0) {
            least = lam_max(least, self->spot.across - reach);
        }
    }
    if (least > most) {
        least = most = (least + most) / 2;
    }
    plan->least = plan->bounded ? lam_clamp(plan->least, least, most) : least;
    plan->most = plan->bounded ? lam_clamp(plan->most, least, most) : most;
    plan->bounded |= traffic->alongside;
}

lam_race_plan lam_racecraft_guard(const lam_traffic *traffic) {
    lam_race_plan plan = {0};
    lami_race_avoid(traffic, &(lam_race_move){0}, &plan);
    return plan;
}
