/* One agent with the behavior layer alone. The test writes its facts: the bools `a`, `b` and `c`,
 * the percept `enemy` and the vector `home`. The game has a source "human" of "request" and
 * "buttons".
 */
#ifndef TESTS_LAYERS_BEHAVIOR_SCENE_H
#define TESTS_LAYERS_BEHAVIOR_SCENE_H

#include "support/harness.h"

#include <lamina/core/fact.h>
#include <lamina/layers/behavior.h>

typedef struct scene {
    lam_world *world;
    lam_archetype archetype;
    lam_agent agent;
    lam_body body;
    char log[1024]; /* "+name " for each start of "probe", "-name:result " for each stop */
} scene;

/* The settings of the action "probe", which takes the channel "move". */
typedef struct probe_def {
    uint32_t updates; /* after which it ends; never */
    lam_result result;
} probe_def;

/* Makes the world, from `def` if there is one; false if that fails. */
bool scene_open(scene *stage, const lam_world_def *def);

/* Makes the archetype and an agent of radius 1 at the origin; false if that fails. */
bool scene_cast(scene *stage, const lam_behavior_def *def);

/* Both, and a failure ends the case. */
#define SCENE_START(stage, entries)                                                                \
    REQUIRE(scene_open(stage, NULL) &&                                                             \
            scene_cast(stage, &(lam_behavior_def){entries, LAM_COUNT(entries)}))

void scene_set(scene *stage, const char *fact, bool value);
void scene_show(scene *stage, lam_percept enemy);
void scene_place(scene *stage, lam_vec2 position, float heading);

/* Returns what the probes logged in these ticks. */
const char *scene_run(scene *stage, uint32_t ticks);

/* The source of the winning goal, or "". `goal` may be NULL. */
const char *scene_mover(const scene *stage, lam_goal *goal);

lam_entry_info scene_entry(const scene *stage, const char *name);

/* Takes what has been posted on LAM_TOPIC_FINISHED, as "name:result ". */
const char *scene_results(scene *stage);

#endif
