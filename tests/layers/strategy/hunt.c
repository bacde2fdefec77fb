#include "hunt.h"

static const float field_size = 40;

#define PACK "perception: {hare: {sense: reports}}\n"

const char *const hunt_pincer = PACK "strategy:\n"
                                     "  interval: 0.1\n"
                                     "  play:\n"
                                     "    name: pincer\n"
                                     "    when: hare.known\n"
                                     "    roles: {chaser: {near: hare}, cutter: 1}\n"
                                     "    tenure: 20\n"
                                     "    steps:\n"
                                     "      flush:\n"
                                     "        orders: {order: chase, target: hare}\n"
                                     "        until: roles.chaser.distance < 6\n"
                                     "      cut_off:\n"
                                     "        orders:\n"
                                     "          chaser: {order: chase, target: hare}\n"
                                     "          cutter: {order: meet, target: hare}\n"
                                     "    abandon: {when: not hare.known, after: 20}\n";

const char *const hunt_pursuit =
    PACK "strategy: {interval: 0.1, order: chase, target: hare, keep: true}\n";

const char *const hunt_interception =
    PACK "strategy: {interval: 0.1, order: meet, target: hare, keep: true}\n";

static const char *const hound = "tags: hound\n"
                                 "traits: {speed: 4, nerve: 1}\n"
                                 "perception: {hare: {tag: hare, range: 30, share: group}}\n"
                                 "tactics: {morale: nerve, do: obey}\n"
                                 "behavior:\n"
                                 "  chase: {do: pursue, requested: true}\n"
                                 "  meet: {do: intercept, requested: true}\n"
                                 "motion: walker\n";

static const char *const hare = "tags: hare\n"
                                "traits: {speed: 4.5}\n"
                                "perception: {hound: {tag: hound, range: 6, remember: 1}}\n"
                                "behavior:\n"
                                "  bolt: {do: flee, target: hound}\n"
                                "  graze: {do: wander, pace: 0.3}\n"
                                "motion: {acceleration: 8}\n";

bool hunt_open(camp *place, lam_world_def def, const char *pack) {
    def.plane.wrap = lam_vec2_make(field_size, field_size);
    return camp_try_open(place, def) && !*camp_try_load(place, "pack", pack) &&
           !*camp_try_load(place, "hound", hound) && !*camp_try_load(place, "hare", hare);
}

hunt hunt_start(camp *place, lam_random *random) {
    const lam_plane *plane = lam_world_plane(place->world);
    hunt made = {camp_spawn_group(place, "pack")};
    lam_vec2 kennel;
    kennel.x = lam_random_range(random, 2, field_size - 2);
    kennel.y = lam_random_range(random, 0, field_size);
    for (uint32_t i = 0; i < 2; i++) {
        made.hounds[i] =
            camp_spawn(place, "hound", lam_vec2_make(kennel.x + 2 * (float)i, kennel.y), made.pack);
    }
    const lam_vec2 way = lam_vec2_from_angle(lam_random_range(random, -LAM_PI, LAM_PI));
    made.hare = camp_spawn(place, "hare", lam_plane_wrap(plane, lam_vec2_advance(kennel, way, 10)),
                           (lam_agent){0});
    return made;
}

bool hunt_is_caught(const camp *place, const hunt *chase) {
    bool is_caught = false;
    for (uint32_t i = 0; i < 2; i++) {
        is_caught |= lam_plane_distance(lam_world_plane(place->world),
                                        camp_position(place, chase->hounds[i]),
                                        camp_position(place, chase->hare)) < 1;
    }
    return is_caught;
}
