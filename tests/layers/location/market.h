/* A market, for the tests of smart objects. */
#ifndef TESTS_LAYERS_LOCATION_MARKET_H
#define TESTS_LAYERS_LOCATION_MARKET_H

#include "../tactics/camp.h"

#include <lamina/base/number.h>

#include <string.h>

static const lam_agent nobody = {0};

/* `want` and `entry` are more keys, each with a comma in front. */
static inline const char *person(const char *want, const char *entry) {
    static char text[1024];
    lam_format(text, sizeof text,
               "traits: {speed: 4, hunger: 1, thirst: 0, alarm: 0}\n"
               "location: {wants: {errand: {needs: {hunger: hunger, thirst: thirst}%s}}}\n"
               "behavior:\n"
               "  - {name: freeze, when: alarm > 0, do: stop}\n"
               "  - {name: errand, do: use, target: errand%s}\n"
               "motion: walker\n",
               want, entry);
    return text;
}

static const char stall[] =
    "traits: {stock: 1}\n"
    "location:\n"
    "  offers:\n"
    "    meal:\n"
    "      gives: {hunger: 1}\n"
    "      when: stock > 0\n"
    "      directions: [go, {do: act, act: sit}, wait, {do: act, act: pay}]\n";

static inline lam_agent put(camp *place, const char *kind, float x, float y) {
    return camp_spawn(place, kind, lam_vec2_make(x, y), nobody);
}

static inline void open_market(camp *place, const char *want, const char *entry) {
    camp_open(place);
    camp_load(place, "person", person(want, entry));
    camp_load(place, "stall", stall);
}

static inline bool holds(const camp *place, lam_agent agent, lam_agent object) {
    return lam_agent_equal(lam_object_holder(place->world, object, 0), agent);
}

/* Returns the tick of the act, or 0 if it does not come within half a minute. */
static inline uint32_t await_act(camp *place, const char *name) {
    for (uint32_t i = 0; i < 30 * SECOND; i++) {
        place->acts[0] = '\0';
        camp_run(place, 1);
        if (strstr(place->acts, name)) {
            return lam_world_tick(place->world);
        }
    }
    return 0;
}

static inline float distance_to(const camp *place, lam_agent agent, float x, float y) {
    return lam_plane_distance(lam_world_plane(place->world), camp_position(place, agent),
                              lam_vec2_make(x, y));
}

#endif
