/* The lurker's two places by the planet: one that the ship cannot see, and one to shoot from. */
#include "minds.h"

#include <lamina/core/standard.h>
#include <lamina/layers/perception/computation.h>

/* From the planet's surface to the saucer's centre, in its own radii. */
static const float ALTITUDE = 1.8f;

/* The furthest round the planet that it heads in one go, in radians. */
static const float LONGEST_ARC = 0.7f;

/* It counts as hidden within this angle of the far side. */
static const float HIDDEN_ARC = 0.3f;

typedef struct cover_plan {
    lam_slot ship, planet;
} cover_plan;

static void bind(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    *(cover_plan *)plan = (cover_plan){lam_builder_bind(builder, "ship", lam_percept_table()),
                                       lam_builder_bind(builder, "planet", lam_percept_table())};
}

/* The way to the point in orbit that is `aside` radians from the far side, on the saucer's own
 * side. It is `visible` once the saucer is there. */
static lam_percept place_in_orbit(const lam_self *self, const cover_plan *plan, float aside) {
    const lam_percept *ship = lam_self_fact(self, plan->ship);
    const lam_percept *planet = lam_self_fact(self, plan->planet);
    if (!planet->known) {
        return (lam_percept){0};
    }
    const lam_vec2 here = lam_plane_offset(self->plane, planet->position, self->body->position);
    const float bearing = lam_vec2_angle(here);
    const float far_side =
        ship->known
            ? lam_vec2_angle(lam_plane_offset(self->plane, ship->position, planet->position))
            : bearing;
    const float off = lam_angle_wrap(bearing - far_side);
    const float to_go = (off < 0 ? -aside : aside) - off;
    const float orbit = planet->radius + ALTITUDE * self->body->radius;
    const float arc = lam_clamp(to_go, -LONGEST_ARC, LONGEST_ARC);
    const lam_vec2 way = lam_vec2_from_angle(bearing + arc);
    /* Chasing a point ahead on the orbit itself would spiral inward; one on its tangent does not.
     */
    const float height = orbit / lam_cos(arc);
    const lam_vec2 position =
        lam_plane_wrap(self->plane, lam_vec2_advance(planet->position, way, height));
    return (lam_percept){
        .visible = fabsf(to_go) < HIDDEN_ARC && lam_vec2_length(here) < orbit + self->body->radius,
        .known = true,
        .position = position,
        .distance = lam_plane_distance(self->plane, self->body->position, position),
        .impact = LAM_NEVER,
        .count = 1,
    };
}

static void compute_cover(const lam_self *self, const void *plan, void *user, void *value) {
    (void)user;
    *(lam_percept *)value = place_in_orbit(self, plan, 0);
}

static void compute_vantage(const lam_self *self, const void *plan, void *user, void *value) {
    (void)user;
    *(lam_percept *)value = place_in_orbit(self, plan, LAM_PI / 2);
}

static void explain(lam_self *self, const void *memory, void *user, const void *value,
                    lam_reason *reason) {
    (void)user;
    const cover_plan *plan = memory;
    const lam_percept *place = value;
    const lam_percept *ship = lam_self_fact(self, plan->ship);
    reason->verb = !place->known    ? "has no {name} without a planet"
                   : place->visible ? "is at its {name} by the planet"
                                    : "found its {name} by the planet";
    reason->parent =
        lam_self_fact_cause(self, place->known && ship->known ? plan->ship : plan->planet);
}

lam_status cover_register(lam_world *world) {
    lam_computation place = {compute_cover, bind, sizeof(cover_plan), lam_percept_table(),
                             .explain = explain};
    const lam_status status = lam_computation_register(world, "cover", &place);
    place.compute = compute_vantage;
    return status == LAM_OK ? lam_computation_register(world, "vantage", &place) : status;
}
