/* A camp with one squad, whose soldiers stand in a row at x = 0, 2, 4 and so on. The squad's index
 * is 0, and theirs count from 1. */
#ifndef TESTS_LAYERS_STRATEGY_SQUAD_H
#define TESTS_LAYERS_STRATEGY_SQUAD_H

#include "../tactics/camp.h"

#include <stdio.h>
#include <string.h>

#define SOLDIER                                                                                    \
    "traits: {nerve: 1, rank: 0, health: 1, speed: 4}\n"                                           \
    "tactics: {morale: nerve, do: obey}\n"                                                         \
    "behavior:\n"                                                                                  \
    "  wave: {do: act, requested: true}\n"                                                         \
    "  sulk: {do: act, when: health > 0.5, requested: true}\n"                                     \
    "  walk: {do: go, requested: true}\n"                                                          \
    "  hold: {do: stop, requested: true}\n"                                                        \
    "  roam: {do: wander, requested: true}\n"                                                      \
    "  idle: stop\n"                                                                               \
    "motion: walker\n"

/* The start of a squad's text: a trait for tests to set, and a view of the prey. */
#define SQUAD                                                                                      \
    "traits: {phase: 0}\n"                                                                         \
    "perception: {prey: {tag: prey, through_walls: true, remember: 0}}\n"

enum {
    MOST_SOLDIERS = 8
};

typedef struct squad {
    camp place;
    lam_agent group;
    lam_agent soldiers[MOST_SOLDIERS];
    uint32_t count;
} squad;

static inline lam_agent squad_enlist(squad *team, const char *archetype) {
    const lam_vec2 position = {2 * (float)team->count, 0};
    return team->soldiers[team->count++] =
               camp_spawn(&team->place, archetype, position, team->group);
}

static inline void squad_open(squad *team, uint32_t count, const char *yaml) {
    camp_open(&team->place);
    camp_load(&team->place, "squad", yaml);
    camp_load(&team->place, "soldier", SOLDIER);
    team->group = camp_spawn_group(&team->place, "squad");
    for (team->count = 0; team->count < count;) {
        squad_enlist(team, "soldier");
    }
}

/* A name fact, or with NULL the entry that moves the soldier. */
static inline const char *squad_read(const squad *team, uint32_t soldier, const char *fact) {
    return fact ? camp_name(&team->place, team->soldiers[soldier], fact)
                : camp_doing(&team->place, team->soldiers[soldier]);
}

/* Runs for some ticks, and lists that of each soldier: "scout - x". A dash is no name, and
 * an x a soldier who is gone. */
static inline const char *squad_after(squad *team, uint32_t ticks, const char *fact) {
    char *text = team->place.text;
    camp_run(&team->place, ticks);
    for (uint32_t i = 0, length = 0; i < team->count; i++) {
        const char *name = lam_agent_exists(team->place.world, team->soldiers[i])
                               ? squad_read(team, i, fact)
                               : "x";
        length += (uint32_t)snprintf(text + length, CAMP_TEXT - length, "%s%s", i > 0 ? " " : "",
                                     *name ? name : "-");
    }
    return text;
}

static inline const char *squad_roles(squad *team, uint32_t ticks) {
    return squad_after(team, ticks, "role");
}

static inline const char *squad_doing(squad *team, uint32_t ticks) {
    return squad_after(team, ticks, NULL);
}

static inline void squad_set(squad *team, uint32_t soldier, const char *trait, float value) {
    camp_set(&team->place, team->soldiers[soldier], trait, value);
}

static inline void squad_set_phase(squad *team, float phase) {
    camp_set(&team->place, team->group, "phase", phase);
}

static inline float squad_number(const squad *team, const char *fact) {
    return camp_number(&team->place, team->group, fact);
}

/* A task that runs another once, and sets `outcome` to 1 if that succeeds or -1 if it fails. */
#define ONCE(task)                                                                                 \
    "  facts: {outcome: 0}\n"                                                                      \
    "  tree:\n"                                                                                    \
    "    - selector: [[" task ", {set: {outcome: 1}}], {set: {outcome: -1}}]\n"                    \
    "    - wait: 999\n"

/* Runs until a ONCE has ended, or for ten seconds. */
static inline int squad_outcome(squad *team) {
    for (uint32_t i = 0; i < 10 * SECOND && squad_number(team, "outcome") == 0; i++) {
        camp_run(&team->place, 1);
    }
    return (int)squad_number(team, "outcome");
}

#endif
