/* A world with only the perception layer, at 60 ticks a second, with one wall that can be raised.
 */
#ifndef TESTS_PERCEPTION_STAGE_H
#define TESTS_PERCEPTION_STAGE_H

#include "support/harness.h"

#include <lamina/core/fact.h>
#include <lamina/layers/perception.h>

/* A wall at one x, from y = -half_length to half_length. */
typedef struct wall {
    float x;
    float half_length;
    uint32_t *rays; /* counts the casts, unless NULL */
} wall;

bool wall_cast(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit);

typedef struct stage {
    lam_world *world;
    lam_archetype thing; /* no layers; tagged "thing" */
    lam_agent watcher;   /* at the origin, facing +x, on team 1, of radius 0.5 */
    wall wall;
    uint32_t rays;
} stage;

/* The first makes no watcher. The second gives it one percept. */
stage stage_open(lam_world_def def);
stage stage_with(lam_percept_def percept);
void stage_close(stage *scene);

lam_archetype stage_kind(const stage *scene, const char *name, const lam_perception_def *def);
lam_archetype stage_kind_with(const stage *scene, const char *name, lam_percept_def percept);
lam_agent stage_spawn(const stage *scene, lam_archetype kind, float x, float y);

/* A thing of no radius. */
lam_agent stage_put(const stage *scene, float x, float y);
void stage_move(const stage *scene, lam_agent agent, float x, float y);
void stage_raise_wall(stage *scene, float x, float half_length);
void stage_run(const stage *scene, uint32_t ticks);
void stage_set(const stage *scene, lam_agent agent, const char *fact, float value);

/* The percept "it", and its list. */
lam_percept stage_percept_of(const stage *scene, lam_agent agent);
lam_percept stage_percept(const stage *scene);
const lam_track *stage_tracks(const stage *scene, lam_agent agent);
bool stage_lists(const stage *scene, lam_agent subject);

/* Runs until the watcher knows of something, or no longer does, and returns the ticks taken. */
uint32_t stage_run_until_known(const stage *scene, bool known);

/* Keeps a topic's messages, and takes and counts those kept. */
void stage_record(const stage *scene, lam_topic topic);
uint32_t stage_count(const stage *scene, lam_topic topic);

#endif
