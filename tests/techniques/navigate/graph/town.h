/* A seeded waypoint network among round towers, held as plain tables too, so that the rules in
 * waypoints.h can be applied by brute force. The seed decides whether it has walls, a reach and
 * seams, and where it lies. */
#ifndef TESTS_GRAPH_TOWN_H
#define TESTS_GRAPH_TOWN_H

#include "reference.h"

#include <lamina/techniques/navigate/waypoints.h>

enum {
    TOWN_POINTS = 48,
    TOWN_LINKS = 200,
    TOWN_TOWERS = 7,
    TOWN_SIDE = 64
};

typedef struct seeded_town {
    lam_random random;
    lam_waypoints_def def; /* with no points or links */
    lam_vec2 corner;
    bool in_seconds; /* every link costs less than its length */
    lam_vec2 towers[TOWN_TOWERS];
    lam_vec2 points[TOWN_POINTS];
    bool present[TOWN_POINTS];
    lam_waypoint_link links[TOWN_LINKS];
    uint32_t link_count;
    lam_waypoints *network;
    lam_pathfinder *finder;
    test_heap *heap; /* if it is set, each allocation of an edit is first made to fail */
} seeded_town;

/* `heap` may be NULL. */
void town_open(seeded_town *town, uint64_t seed, test_heap *heap);
void town_close(seeded_town *town);

/* Adds, moves or removes a point, or adds, replaces, closes, opens or removes a link. */
void town_edit(seeded_town *town);

/* Each end is at a point or in the open. */
lam_path_query town_query(seeded_town *town);

/* HUGE_VAL if there is no way. `nearest` is how near to the goal the traveller can then come. */
double town_cheapest(const seeded_town *town, const lam_path_query *query, double *nearest);

/* Whether the traveller may take a link of that kind from one place to the other. */
bool town_has_link(const seeded_town *town, const lam_traveller *who, lam_vec2 from,
                   lam_waypoint to);

#endif
