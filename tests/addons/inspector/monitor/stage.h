/* A world of puppets: the game sets their facts, and a layer of its own does as those say. */
#ifndef TESTS_MONITOR_STAGE_H
#define TESTS_MONITOR_STAGE_H

#include "support/harness.h"
#include "support/heap.h"

#include <lamina/addons/inspector/journal.h>
#include <lamina/addons/inspector/monitor.h>
#include <lamina/core/tap.h>
#include <lamina/lamina.h>

/* The values of the fact `wish`. On a change, the layer "puppet" ends one and begins the next. */
enum {
    IDLE,
    FIGHT,
    FLEE,
    HOSTILE, /* its name is `hostile_name` */
    GIVE_UP, /* the layer fails */
};

extern const char hostile_name[];

typedef struct shout {
    lam_name word;
    float loudness;
    uint64_t serial;
    lam_agent about;
    lam_vec2 places[2];
} shout;

/* A "guard" has the layer, which subscribes to "shout", and shouts to an area of radius 3 as it
 * begins to fight. A "statue" has no layers. Nobody subscribes to "whisper". */
typedef struct stage {
    lam_world *world;
    lam_inspected inspected;
    lam_archetype guard, statue;
    lam_fact wish, health;
    lam_topic shout, whisper;
    lam_monitor *monitor; /* if the test makes one */
} stage;

stage stage_make(uint32_t threads, const lam_allocator *allocator);
void stage_watch(stage *scene, size_t memory);
void stage_release(stage *scene);

/* Its id is one more than its index. */
lam_agent stage_spawn(const stage *scene, lam_archetype archetype, float x);
void stage_wish(const stage *scene, lam_agent agent, int32_t wish);
void stage_post(const stage *scene, lam_topic topic, lam_agent sender, lam_address to,
                float loudness);

/* Gives the guard another trait, ahead of its others. */
void stage_reload(const stage *scene);

/* Runs ticks, and returns what the monitor found in the last, or "". */
const char *stage_run(const stage *scene, uint32_t ticks);

/* Gathers rows as "label|text" lines, indented by depth. */
typedef struct page {
    char text[16384];
    uint32_t headings;
    lam_agent subject; /* of the first */
} page;

lam_outline page_outline(page *rows);

#endif
