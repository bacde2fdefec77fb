/* The pilot's computed values: its percepts played forward, and the first thing that will hit it.
 */
#include "pilot.h"

#include <lamina/core/fact.h>
#include <lamina/core/standard.h>
#include <lamina/layers/perception/computation.h>

/* A rock's label is its size, and a saucer's is this plus the hits that it has left. */
enum {
    SAUCER_LABEL = PILOT_LARGEST_SIZE + 1
};

/* In seconds of the gun's time. Finishing small rocks first keeps the field sparse. */
static const float WORTH_OF_SIZE = -0.025f;
static const float WORTH_OF_SAUCER = 0.25f;

static const float THREAT_HORIZON = 2; /* seconds */
static const float THREAT_RADII = 2;   /* a pass this near the ship's centre is a threat */

typedef struct forecast_plan {
    percept_list rocks, shots, saucers, bolts;
    lam_slot planet;
    lam_fact life, hits_left;
} forecast_plan;

typedef struct threat_plan {
    lam_slot forecast, shielded;
    foresight_sources sources;
} threat_plan;

static float rock_worth(uint32_t size) {
    return WORTH_OF_SIZE * (float)(size - 1);
}

uint32_t foresight_split(const void *user, const lam_disc *parent, lam_disc *fragments) {
    (void)user;
    if (parent->label >= SAUCER_LABEL) {
        fragments[0].label--;
        return parent->label > SAUCER_LABEL + 1;
    }
    const uint32_t count = pilot_split_rock(parent, fragments);
    for (uint32_t i = 0; i < count; i++) {
        fragments[i].worth = rock_worth(fragments[i].label);
    }
    return count;
}

static percept_list bind_list(lam_builder *builder, const char *foremost, const char *all) {
    return (percept_list){lam_builder_bind(builder, foremost, lam_percept_table()),
                          lam_builder_bind(builder, all, lam_track_table())};
}

foresight_sources foresight_bind_sources(lam_builder *builder) {
    return (foresight_sources){bind_list(builder, "rocks", "rocks.all"),
                               bind_list(builder, "saucers", "saucers.all"),
                               bind_list(builder, "bolts", "bolts.all")};
}

static void bind_forecast(lam_builder *builder, const void *settings, void *memory) {
    (void)settings;
    forecast_plan *plan = memory;
    plan->rocks = bind_list(builder, "rocks", "rocks.all");
    plan->shots = bind_list(builder, "shots", "shots.all");
    plan->saucers = bind_list(builder, "saucers", "saucers.all");
    plan->bolts = bind_list(builder, "bolts", "bolts.all");
    plan->planet = lam_builder_bind(builder, "planet", lam_percept_table());
    plan->life = lam_builder_watch(builder, "life");
    plan->hits_left = lam_builder_watch(builder, "hits_left");
    lam_builder_note(builder, "forecast: what each shot will hit, and the fragments to come");
}

/* Steps through a percept's tracks, from NULL. */
static bool next_track(const lam_self *self, percept_list list, const lam_track **track) {
    const lam_percept *foremost = lam_self_fact(self, list.foremost);
    const lam_track *first = lam_self_fact(self, list.all);
    *track = *track ? *track + 1 : first;
    const uint32_t index = (uint32_t)(*track - first);
    return index < foremost->count && index < list.all.count;
}

/* A disc appears where the thing that it comes of then is. */
void foresight_explain(lam_self *self, const foresight_sources *sources, const lam_disc *disc,
                       lam_reason *reason) {
    static const char *const names[] = {"rocks", "saucers", "bolts"};
    const percept_list lists[] = {sources->rocks, sources->saucers, sources->bolts};
    const lam_vec2 place = lam_vec2_advance(disc->position, disc->velocity, disc->from);
    lam_reason seen = {"saw", .measure = "distance", .kind = LAM_REASON_SENSED};
    float least = disc->radius + 1;
    for (uint32_t i = 0; i < LAM_COUNT(lists); i++) {
        for (const lam_track *track = NULL; next_track(self, lists[i], &track);) {
            const lam_vec2 then = lam_vec2_advance(track->position, track->velocity, disc->from);
            const float apart = lam_plane_distance(self->plane, lam_plane_wrap(self->plane, place),
                                                   lam_plane_wrap(self->plane, then));
            if (apart < least) {
                least = apart;
                seen.name = names[i];
                seen.subject = track->agent;
                seen.value = lam_plane_distance(self->plane, self->body->position, track->position);
            }
        }
    }
    if (seen.name) {
        const lam_cause outer = self->cause;
        reason->subject = seen.subject;
        reason->parent = lam_self_because(self, &seen);
        self->cause = outer;
    }
}

/* A rock that is about to hit the planet is also a hazard on the course that it will bounce onto.
 */
static void add_rebounds(lam_forecast *forecast, const lam_disc *planet, uint32_t rock_count) {
    for (uint32_t i = 0; i < rock_count; i++) {
        const lam_disc *rock = &forecast->discs[i];
        const float time = lam_forecast_contact(forecast, planet, rock, THREAT_HORIZON);
        if (time <= 0) {
            continue;
        }
        const lam_vec2 place = lam_vec2_advance(rock->position, rock->velocity, time);
        const lam_vec2 normal =
            lam_vec2_normalize(lam_plane_offset(&forecast->plane, planet->position, place));
        const lam_vec2 velocity =
            lam_vec2_advance(rock->velocity, normal, -2 * lam_vec2_dot(rock->velocity, normal));
        lam_forecast_add_disc(forecast,
                              &(lam_disc){lam_vec2_advance(place, velocity, -time), velocity,
                                          rock->radius, .from = time, .kind = LAM_DISC_HAZARD});
    }
}

static void compute_forecast(const lam_self *self, const void *memory, void *user, void *value) {
    (void)user;
    const forecast_plan *plan = memory;
    lam_forecast *forecast = value;
    lam_forecast_begin(forecast, self->plane, self->tick_seconds);
    for (const lam_track *rock = NULL; next_track(self, plan->rocks, &rock);) {
        const uint32_t size = pilot_rock_size(rock->radius);
        lam_forecast_add_disc(forecast, &(lam_disc){rock->position, rock->velocity, rock->radius,
                                                    .worth = rock_worth(size), .label = size});
    }
    const uint32_t rock_count = forecast->disc_count;
    for (const lam_track *saucer = NULL; next_track(self, plan->saucers, &saucer);) {
        const float hits = lam_fact_get_float(self->world, saucer->agent, plan->hits_left);
        lam_forecast_add_disc(
            forecast,
            &(lam_disc){saucer->position, saucer->velocity, saucer->radius,
                        .worth = WORTH_OF_SAUCER,
                        .label = SAUCER_LABEL + (uint32_t)lam_clamp(hits, 1, SAUCER_LABEL)});
    }
    for (const lam_track *bolt = NULL; next_track(self, plan->bolts, &bolt);) {
        const float life = lam_fact_get_float(self->world, bolt->agent, plan->life);
        lam_forecast_add_disc(forecast, &(lam_disc){bolt->position, bolt->velocity, .until = life,
                                                    .kind = LAM_DISC_HAZARD});
    }
    for (const lam_track *shot = NULL; next_track(self, plan->shots, &shot);) {
        const float life = lam_fact_get_float(self->world, shot->agent, plan->life);
        lam_forecast_add_shot(forecast, &(lam_shot){shot->position, shot->velocity, life});
    }
    const lam_percept *seen = lam_self_fact(self, plan->planet);
    if (seen->known) {
        const lam_disc planet = {seen->position, .radius = seen->radius, .kind = LAM_DISC_OBSTACLE};
        lam_forecast_add_disc(forecast, &planet);
        add_rebounds(forecast, &planet, rock_count);
    }
    lam_forecast_settle(forecast, &(lam_split){foresight_split});
}

/* A swerve keeps clear of all of it at once, so no one thing is to blame. */
static void explain_forecast(lam_self *self, const void *plan, void *user, const void *value,
                             lam_reason *reason) {
    (void)self;
    (void)plan;
    (void)user;
    reason->verb = "foresees the courses of what is in the field ({value})";
    reason->measure = "things";
    reason->value = (float)lam_forecast_disc_count(value);
}

static void bind_threat(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    *(threat_plan *)plan =
        (threat_plan){lam_builder_bind(builder, "forecast", lam_forecast_table()),
                      lam_builder_trait(builder, "shielded", 0), foresight_bind_sources(builder)};
}

float foresight_impact(const lam_forecast *forecast, const lam_disc *ship, const lam_disc *disc) {
    lam_disc wary = *ship;
    wary.radius *= THREAT_RADII;
    return disc->kind == LAM_DISC_OBSTACLE
               ? -1
               : lam_forecast_contact(forecast, &wary, disc, THREAT_HORIZON);
}

static lam_disc ship_of(const lam_self *self, const threat_plan *plan) {
    return (lam_disc){self->body->position, self->body->velocity, self->body->radius,
                      .from = lam_self_float(self, plan->shielded)};
}

static void compute_threat(const lam_self *self, const void *memory, void *user, void *value) {
    (void)user;
    const threat_plan *plan = memory;
    const lam_forecast *forecast = lam_self_fact(self, plan->forecast);
    const lam_disc ship = ship_of(self, plan);
    lam_percept threat = {.impact = LAM_NEVER};
    for (uint32_t i = 0; i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *disc = &forecast->discs[i];
        const float impact = foresight_impact(forecast, &ship, disc);
        if (impact < 0) {
            continue;
        }
        threat.count++;
        if (impact < threat.impact) {
            threat.known = true;
            threat.visible = disc->from == 0;
            threat.position = lam_plane_wrap(self->plane, disc->position);
            threat.velocity = disc->velocity;
            threat.radius = disc->radius;
            threat.distance = lam_plane_distance(self->plane, ship.position, disc->position);
            threat.impact = impact;
        }
    }
    *(lam_percept *)value = threat;
}

static void explain_threat(lam_self *self, const void *memory, void *user, const void *value,
                           lam_reason *reason) {
    (void)user;
    const threat_plan *plan = memory;
    const lam_percept *threat = value;
    const lam_forecast *forecast = lam_self_fact(self, plan->forecast);
    const lam_disc ship = ship_of(self, plan);
    reason->verb = "foresees no {name}";
    for (uint32_t i = 0; threat->known && i < lam_forecast_disc_count(forecast); i++) {
        const lam_disc *disc = &forecast->discs[i];
        if (foresight_impact(forecast, &ship, disc) != threat->impact) {
            continue;
        }
        foresight_explain(self, &plan->sources, disc, reason);
        reason->verb = reason->parent.id == 0 ? "a fragment to come will hit in {value} s"
                       : disc->from == 0      ? "{subject} will hit in {value} s"
                       : disc->kind == LAM_DISC_HAZARD
                           ? "{subject} will bounce off the planet and hit in {value} s"
                           : "what a shot leaves of {subject} will hit in {value} s";
        reason->measure = "impact, s";
        reason->value = threat->impact;
        return;
    }
}

lam_status foresight_register(lam_world *world) {
    const lam_computation forecast = {compute_forecast, bind_forecast, sizeof(forecast_plan),
                                      lam_forecast_table(), .explain = explain_forecast};
    const lam_computation threat = {compute_threat, bind_threat, sizeof(threat_plan),
                                    lam_percept_table(), .explain = explain_threat};
    const lam_status status = lam_computation_register(world, "forecast", &forecast);
    return status == LAM_OK ? lam_computation_register(world, "threat", &threat) : status;
}
