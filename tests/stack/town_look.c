/* What the town's camera shows. */
#include "town.h"

#include <stdlib.h>
#include <string.h>

static int compare_places(const void *first, const void *second) {
    const float one = ((const lam_body *)first)->position.x;
    const float other = ((const lam_body *)second)->position.x;
    return (one > other) - (one < other);
}

static uint32_t count_overlaps(lam_body *bodies, uint32_t count) {
    qsort(bodies, count, sizeof *bodies, compare_places);
    uint32_t pairs = 0;
    for (const lam_body *one = bodies, *end = bodies + count; one < end; one++) {
        const float near = 0.9f * 2 * one->radius;
        for (const lam_body *other = one + 1;
             other < end && other->position.x - one->position.x < near; other++) {
            pairs += lam_vec2_length(lam_vec2_subtract(one->position, other->position)) < near;
        }
    }
    return pairs;
}

town_survey town_look(const town *place) {
    const lam_roster roster = lam_world_roster(place->world);
    const lam_viewpoint *camera = &place->camera;
    lam_body *shown = malloc(roster.count * sizeof *shown);
    if (!shown) {
        return (town_survey){.overlaps = UINT32_MAX};
    }
    town_survey found = {0};
    for (uint32_t i = 0; i < roster.count; i++) {
        const lam_body *body = &roster.bodies[i];
        const lam_vec2 offset = lam_vec2_subtract(body->position, camera->position);
        const bool is_near = strcmp(lam_agent_level(place->world, roster.agents[i]), "near") == 0;
        found.near += is_near;
        if (!place->has_levels ||
            (fabsf(offset.x) < camera->size.x / 2 && fabsf(offset.y) < camera->size.y / 2)) {
            shown[found.shown++] = *body;
            found.unready += place->has_levels && !is_near;
        }
    }
    found.overlaps = count_overlaps(shown, found.shown);
    free(shown);
    return found;
}
