/* One agent that has only the animation layer, with the game writing its signals. */
#ifndef TESTS_ANIMATION_STAGE_H
#define TESTS_ANIMATION_STAGE_H

#include "support/harness.h"

#include <lamina/core/fact.h>
#include <lamina/layers/animation.h>

enum {
    STAGE_LOG_LENGTH = 1 << 14
};

typedef struct animation_stage {
    lam_world_def world_def; /* set before opening */
    lam_world *world;
    lam_agent agent;
    lam_fact health;
    char log[STAGE_LOG_LENGTH]; /* the first letter of each cue so far */
    uint32_t cue_count;
    lam_cue cue; /* the latest */
    lam_cue end; /* the latest of that name */
    lam_cause cue_cause;
} animation_stage;

/* The first three are false if anything is refused. */
bool stage_create_world(animation_stage *stage);
bool stage_spawn(animation_stage *stage, const lam_animation_def *def);
bool stage_reload(animation_stage *stage, const lam_animation_def *def);
void stage_open(animation_stage *stage, const lam_animation_def *def);

/* Opens with one channel, "body". */
void stage_open_table(animation_stage *stage, const lam_clip_def *clips, uint32_t clip_count,
                      const lam_animation_row_def *rows, uint32_t row_count);
void stage_close(animation_stage *stage);

void stage_write(animation_stage *stage, lam_signal signal, const void *value, size_t size);
void stage_gesture(animation_stage *stage, const char *name, uint32_t take, float rate);
void stage_speed(animation_stage *stage, float speed);
void stage_health(animation_stage *stage, float health);

/* Ticks are 1/64 s, so that times add up exactly. Gives the first channel's pose. */
lam_pose stage_run(animation_stage *stage, uint32_t ticks);

/* The same, giving the name of its clip. */
const char *stage_clip_after(animation_stage *stage, uint32_t ticks);

#endif
