/* A world whose archetypes are written in YAML, and whose bodies stay where they are put. */
#ifndef TESTS_INSPECTOR_WORDS_STAGE_H
#define TESTS_INSPECTOR_WORDS_STAGE_H

#include "support/harness.h"

#include <lamina/addons/inspector/why.h>
#include <lamina/lamina.h>

typedef struct stage {
    lam_world *world;
    lam_inspected inspected;
    lam_writer text;
    uint64_t last_id;
} stage;

/* It traces, and has the game's facts `health`, `fuel` and `alarm`, and the topic `bell`. */
stage stage_open(void);
void stage_close(stage *scene);

/* Spawns one of a new archetype, as a group if there is no position. Ids count from 1. */
lam_agent stage_cast(stage *scene, const char *yaml, const lam_vec2 *position);

/* Spawns a body with no layers, whose archetype has its name for a tag. */
lam_agent stage_place(stage *scene, const char *name, lam_body body);

void stage_set(stage *scene, lam_agent agent, const char *fact, float value);
void stage_run(stage *scene, uint32_t ticks);

/* Each checks that asking changes no hash. The text lasts until the next question. */
const char *stage_why(stage *scene, lam_agent agent);
const char *stage_why_not(stage *scene, lam_agent agent, const char *name);

#endif
