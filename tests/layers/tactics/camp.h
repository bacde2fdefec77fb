/* A world with the standard layers, whose archetypes are written in YAML. After each tick a body
 * with a motion layer moves as its drive says, and any other coasts. */
#ifndef TESTS_LAYERS_TACTICS_CAMP_H
#define TESTS_LAYERS_TACTICS_CAMP_H

#include <support/harness.h>

#include <lamina/addons/data.h>
#include <lamina/lamina.h>

enum {
    SECOND = 60, /* ticks */
    CAMP_TEXT = 2048,
};

/* It must not move while it is open. Texts that would grow too long are cut. */
typedef struct camp {
    lam_world *world;
    lam_data *data;
    char complaints[CAMP_TEXT]; /* failures and warnings, a line each */
    char acts[CAMP_TEXT];       /* "wave@3 ": each act's name and tick */
    char reports[CAMP_TEXT];    /* "done:1 ": each report's name and sender's index */
    lam_act last_act;
    uint32_t orders;      /* messages that gave one, or moved its target */
    uint32_t withdrawals; /* of orders */
    uint32_t role_changes;
    char text[CAMP_TEXT]; /* the last that a function here returned */
} camp;

/* The world has the tag "prey" and the topic "alarm". The first returns whether memory sufficed. */
bool camp_try_open(camp *place, lam_world_def def);
void camp_open(camp *place);

/* Checks that there is no complaint, unless the test has cleared it. */
void camp_close(camp *place);

/* The first gives the fault, or "". The second requires that there is none, nor any warning. */
const char *camp_try_load(camp *place, const char *name, const char *yaml);
void camp_load(camp *place, const char *name, const char *yaml);

/* Reloads, with a new text for an archetype. */
void camp_edit(camp *place, const char *name, const char *yaml);

/* Checks that a new camp refuses the text, with that part in its message. */
void camp_refuses(const char *yaml, const char *part);

/* Bodies have a radius of 0.5. `group` may be null. */
lam_agent camp_spawn(camp *place, const char *name, lam_vec2 position, lam_agent group);
lam_agent camp_spawn_group(camp *place, const char *name);
lam_agent camp_spawn_prey(camp *place, lam_vec2 position, lam_vec2 velocity);

/* Opens the camp, with one agent of that text at the origin. Its archetype is "agent". */
lam_agent camp_open_with(camp *place, const char *yaml);

void camp_run(camp *place, uint32_t ticks);
void camp_place(camp *place, lam_agent agent, lam_vec2 position);
void camp_set(camp *place, lam_agent agent, const char *trait, float value);

/* Each requires that the agent has the fact. A number is a float or a uint32_t. */
float camp_number(const camp *place, lam_agent agent, const char *fact);
const char *camp_name(const camp *place, lam_agent agent, const char *fact);

/* The entry that moves the agent, and the goal that it has set. */
const char *camp_doing(const camp *place, lam_agent agent);
lam_goal camp_goal(const camp *place, lam_agent agent);
lam_vec2 camp_position(const camp *place, lam_agent agent);

/* "began go < requested go < ...": the causes of the agent's goal, newest first. */
const char *camp_why(camp *place, lam_agent agent);

/* The texts that a layer draws, each followed by a semicolon. */
const char *camp_labels(camp *place, lam_agent agent, const char *layer);

#endif
