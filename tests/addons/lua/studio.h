/* A world with Lua and files in memory, which keeps what is printed and reported. */
#ifndef TESTS_LUA_STUDIO_H
#define TESTS_LUA_STUDIO_H

#include <support/harness.h>

#include <lamina/addons/data.h>
#include <lamina/addons/lua.h>
#include <lamina/lamina.h>

/* Start from zeros, or from any of the first two. It must not move. The game's fact is `health`,
 * and its topics are `alarm`, with no payload, and `hurt`, with a float. A tick is 0.1 s. */
typedef struct studio {
    lam_world_def def;
    lam_lua_def lua;

    lam_world *world;
    lam_data *data;
    lam_archetype archetype; /* the last that was loaded */
    lam_agent agent;         /* the last that was spawned */
    lam_writer printed;      /* with a semicolon after each line */
    lam_writer reported;
    uint32_t reports;
    lam_place printed_at;
} studio;

void studio_open(studio *set);
void studio_close(studio *set);
void studio_write(studio *set, const char *path, const char *text);

/* Loads the text as "mind.yaml". Returns its faults. */
const char *studio_load(studio *set, const char *yaml);
lam_agent studio_spawn(studio *set, lam_vec2 position);

/* Opens the studio unless it is open, holds any script as "mind.lua", loads, and spawns an agent.
 */
void studio_begin(studio *set, const char *yaml, const char *script);

/* Spawns a body with the tag "rock". */
lam_agent studio_rock(studio *set, lam_vec2 position, lam_vec2 velocity);

/* Returns what was printed since the last call, until the next. */
const char *studio_step(studio *set, uint32_t ticks);
const char *studio_reported(const studio *set);

float studio_fact(const studio *set, const char *name);
void studio_set_health(studio *set, float health);
const char *studio_winner(const studio *set, lam_signal signal);
lam_goal studio_goal(const studio *set);

#define ONE_SCRIPT "behavior: [{name: think, do: lua, file: mind.lua, once: true}]"

/* What a script does in a world of its own: its faults, or else what it prints and then what is
 * reported in its first tick. Valid until the next call. */
const char *outcome_of(const char *script);

#endif
