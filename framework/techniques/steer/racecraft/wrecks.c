/* The way past cars that are stopped, spun or far off the pace. They follow no line, so this works
 * across the track.
 */
#include "parts.h"

/* Wrecks within this distance of the first must be passed by one gap. */
#define CLUSTER_LENGTH 25.0f
/* Between flanks: what is wanted, and what will do at a crawl. */
#define WIDE_BERTH 1.5f
#define TIGHT_BERTH 0.3f
/* How much quicker than a wreck it passes, with a wide berth. */
#define PASSING_SPEED 22.0f
/* It edges round a wreck at this speed. */
#define CREEP 3.0f
/* The longest that a wreck is taken to go on across the road. */
#define SLIDE_SECONDS 1.5f
/* Seconds of warning, beyond what it takes to stop. */
#define WARNING_SECONDS 1.5f

typedef struct span {
    float from, to;
} span;

static const lam_racer *first_wreck(const lam_traffic *traffic) {
    const float speed = lam_max(traffic->self.speed, 2 * metres(&traffic->self, CRAWL));
    const float reach = speed * (speed / (1.4f * braking_of(traffic)) + WARNING_SECONDS);
    const lam_racer *first = NULL;
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        if (rival->hazard && rival->gap < reach && (!first || rival->gap < first->gap)) {
            first = rival;
        }
    }
    return first;
}

/* Where the car's centre may not be. */
static span shadow_of(const lam_racer *self, const lam_racer *wreck) {
    const float half = wreck->half_width + lam_min(self->half_width, self->half_length / 2);
    const float reached =
        clear_length(self, wreck) / lam_max(self->speed - wreck->speed, metres(self, 1));
    const float slide = wreck->sweep * lam_clamp(reached, DRIFT_SECONDS, SLIDE_SECONDS);
    return (span){wreck->spot.across + lam_min(slide, 0) - half - metres(self, TIGHT_BERTH),
                  wreck->spot.across + lam_max(slide, 0) + half + metres(self, TIGHT_BERTH)};
}

static bool is_in_cluster(const lam_racer *first, const lam_racer *rival) {
    return rival->hazard && rival->gap < first->gap + metres(first, CLUSTER_LENGTH);
}

/* The free span that begins at `from`; empty if a wreck covers that. */
static span span_from(const lam_traffic *traffic, const lam_racer *first, float from, float edge) {
    span free = {from, edge};
    for (uint32_t i = 0; i < traffic->count; i++) {
        const span shadow = shadow_of(&traffic->self, &traffic->rivals[i]);
        if (is_in_cluster(first, &traffic->rivals[i]) && shadow.to > from) {
            free.to = lam_min(free.to, shadow.from);
        }
    }
    return free;
}

way_past lami_race_way_past(const lam_traffic *traffic, float side) {
    way_past way = {first_wreck(traffic)};
    if (!way.wreck) {
        return way;
    }
    const lam_racer *self = &traffic->self;
    const float line = way.wreck->spot.across - way.wreck->offset;
    const float half = lam_min(self->half_width, self->half_length / 2);
    const span whole = {way.wreck->spot.across - way.wreck->right_room + half,
                        way.wreck->spot.across + way.wreck->left_room - half};
    /* From afar it will arrive on the racing line. */
    const float arrival =
        lam_lerp(self->spot.across, line, lam_clamp(seconds_for(self, way.wreck->gap) - 2, 0, 1));
    float least_cost = 0;
    for (uint32_t i = 0; i <= traffic->count; i++) {
        if (i < traffic->count && !is_in_cluster(way.wreck, &traffic->rivals[i])) {
            continue;
        }
        const float from =
            i < traffic->count ? shadow_of(self, &traffic->rivals[i]).to : whole.from;
        const span free = span_from(traffic, way.wreck, lam_max(from, whole.from), whole.to);
        if (free.to < free.from) {
            continue;
        }
        const float berth =
            lam_min(metres(&traffic->self, WIDE_BERTH) - metres(&traffic->self, TIGHT_BERTH),
                    (free.to - free.from) / 2);
        const bool chosen = side * ((free.from + free.to) / 2 - way.wreck->spot.across) > 0;
        const float cost = fabsf(lam_clamp(arrival, free.from, free.to) - arrival) - 2 * berth -
                           (chosen ? metres(&traffic->self, WIDE_BERTH) : 0);
        if (!way.open || cost < least_cost) {
            least_cost = cost;
            way.open = true;
            way.least = free.from + (free.from > whole.from ? berth : 0);
            way.most = free.to - (free.to < whole.to ? berth : 0);
        }
    }
    return way;
}

static void pass_wreck(const lam_traffic *traffic, const lam_racer *wreck, lam_race_plan *plan) {
    const lam_racer *self = &traffic->self;
    const span shadow = shadow_of(self, wreck);
    const float berth = lam_max(shadow.from - self->spot.across, self->spot.across - shadow.to);
    const float side = sign_of(self->spot.across - wreck->spot.across);
    const bool crosses = side * ((plan->least + plan->most) / 2 - wreck->spot.across) < 0;
    const float length = clear_length(self, wreck);
    const float speed = lam_max(speed_soon(traffic, wreck), 0);
    if (berth > 0 && !crosses) {
        const float share =
            lam_min(berth / (metres(self, WIDE_BERTH) - metres(self, TIGHT_BERTH)), 1);
        lami_race_limit(traffic, plan, wreck->id,
                        speed + lam_lerp(metres(self, CRAWL), metres(self, PASSING_SPEED), share),
                        length);
    } else {
        lami_race_limit(traffic, plan, wreck->id,
                        lam_max(speed - metres(self, 1), length > metres(self, 0.5f)
                                                             ? metres(self, CREEP)
                                                             : metres(self, CREEP) / 3),
                        length - 4 * self->half_length - 0.2f * self->speed);
    }
}

void lami_race_avoid(const lam_traffic *traffic, lam_race_move *move, lam_race_plan *plan) {
    const way_past way = lami_race_way_past(traffic, move->side);
    lam_traffic others = *traffic;
    if (way.wreck) {
        plan->rival = move->rival = way.wreck->id;
    }
    if (way.wreck && way.open) {
        move->side = sign_of((way.least + way.most) / 2 - way.wreck->spot.across);
        plan->bounded = true;
        plan->least = way.least;
        plan->most = way.most;
        others.count = 0;
        for (uint32_t i = 0; i < traffic->count; i++) {
            const lam_racer *rival = &traffic->rivals[i];
            if (is_in_cluster(way.wreck, rival)) {
                pass_wreck(traffic, rival, plan);
            } else {
                others.rivals[others.count++] = *rival;
            }
        }
    }
    lami_race_keep_band(&others, plan);
    lami_race_keep_clear(&others, plan, 0);
    /* The field goes by in file. */
    for (uint32_t i = 0; way.wreck && i < others.count; i++) {
        const lam_racer *rival = &others.rivals[i];
        if (rival->gap > 0 && (!way.open || rival->gap < way.wreck->gap)) {
            lami_race_stay_behind(traffic, plan, rival, false);
        }
    }
}
