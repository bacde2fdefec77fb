/* The numbers of the rules, and how they are read. data/tuning.yaml gives each its value and
 * meaning, and data/kinds.yaml holds the model_rules. */
#ifndef RTS_GAME_TUNING_H
#define RTS_GAME_TUNING_H

#include "model.h"

#include <lamina/base/form.h>

enum {
    GAME_MOST_PER_MINUTE = 200 /* commands, whatever the tuning */
};

typedef enum game_scenario {
    GAME_SKIRMISH,
    GAME_BATTLE, /* two armies, and no towns */
} game_scenario;

typedef struct game_start_tuning {
    uint32_t workers, ore, timber;
} game_start_tuning;

typedef struct game_command_tuning {
    uint32_t per_minute, burst;
} game_command_tuning;

typedef struct game_building_tuning {
    float foundation, helper, repair_speed, repair_cost;
    uint32_t pocket;
} game_building_tuning;

typedef struct game_combat_tuning {
    float reveal, aim, splash_edge, friendly_fire, knock, drag;
} game_combat_tuning;

typedef struct game_stall_tuning {
    float stride, memory, arrival, rest;
} game_stall_tuning;

typedef struct game_battle_tuning {
    uint32_t units;
} game_battle_tuning;

typedef struct game_tuning {
    uint32_t scenario; /* a game_scenario */
    game_start_tuning start;
    game_command_tuning commands;
    game_building_tuning building;
    game_combat_tuning combat;
    game_stall_tuning stall;
    game_battle_tuning battle;
} game_tuning;

const lam_form *game_tuning_form(void);

/* The document of kinds. Its form fills in the entries, and its check makes the rules of them. */
typedef struct game_kinds {
    model_rules rules;
    struct game_kind_entry *kinds;
    uint32_t kind_count;
    struct game_tech_entry *techs;
    uint32_t tech_count;
} game_kinds;

const lam_form *game_kinds_form(void);
void game_kinds_check(void *user, lam_draft *draft, void *document);

#endif
