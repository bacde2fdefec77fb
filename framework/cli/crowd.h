/* The parts of `lamina crowd`. */
#ifndef LAMINA_CLI_CROWD_H
#define LAMINA_CLI_CROWD_H

#include "picture.h"

#include <lamina/base/draft.h>
#include <lamina/core/world.h>

#define CROWD_STEP_SECONDS 0.1f

/* ---- The table of agents ---- */

typedef struct crowd_agent {
    lam_vec2 start, goal;
    float radius, speed, priority;
} crowd_agent;

typedef struct crowd_table {
    const crowd_agent *agents; /* in the draft's memory */
    uint32_t count;
} crowd_table;

/* Given a terrain, it also checks where each agent starts and ends. */
bool cli_read_agents(lam_draft *draft, const char *path, const lam_terrain *terrain,
                     crowd_table *table);

/* ---- What became of them. An agent's index in the world is its row in the table ---- */

typedef struct crowd_record {
    const crowd_table *table;
    uint32_t steps;
    float overlap; /* the deepest, as a share of the two radii together */
    uint32_t overlap_step;
    lam_spatial *index;
    lam_arena arena;
    cli_trail *trails; /* NULL unless they are kept */
    float *spacings;   /* between the points of each */
    uint32_t trail_capacity;
} crowd_record;

/* Each is false if memory ran out. */
bool cli_record_begin(crowd_record *record, const crowd_table *table, bool keeps_trails);
bool cli_record_step(crowd_record *record, const lam_world *world);
void cli_record_release(crowd_record *record);

/* Whether no agent is still on its way. */
bool cli_crowd_has_settled(const crowd_table *table, const lam_world *world);

/* "200 agents, 400.0 s: 199 home, ..." */
void cli_record_summarise(const crowd_record *record, const lam_world *world, char *text,
                          size_t size);

/* Whether a table's header names most of an agent's columns. */
bool cli_names_agents(lam_draft *draft, const lam_file *file);

#endif
