/* How the tuning is read, and the range of each number. */
#include "tuning.h"

#include "../../shell/tuning_keys.h"

static const lam_setting start_settings[] = {
    COUNT(game_start_tuning, workers, 0, 50),
    COUNT(game_start_tuning, ore, 0, 1000000),
    COUNT(game_start_tuning, timber, 0, 1000000),
};
static const lam_form start_form = {LAM_FORM("start", game_start_tuning, start_settings)};

static const lam_setting command_settings[] = {
    COUNT(game_command_tuning, per_minute, 30, GAME_MOST_PER_MINUTE),
    COUNT(game_command_tuning, burst, 1, 25),
};
static const lam_form command_form = {LAM_FORM("commands", game_command_tuning, command_settings)};

static const lam_setting building_settings[] = {
    NUMBER(game_building_tuning, foundation, 0.01f, 1),
    NUMBER(game_building_tuning, helper, 0.01f, 1),
    NUMBER(game_building_tuning, repair_speed, 0.01f, 10),
    NUMBER(game_building_tuning, repair_cost, 0, 10),
    COUNT(game_building_tuning, pocket, 1, 1000),
};
static const lam_form building_form = {
    LAM_FORM("building", game_building_tuning, building_settings)};

static const lam_setting combat_settings[] = {
    NUMBER(game_combat_tuning, reveal, 0.1f, 30),    NUMBER(game_combat_tuning, splash_edge, 0, 1),
    NUMBER(game_combat_tuning, friendly_fire, 0, 1), NUMBER(game_combat_tuning, knock, 0, 10),
    NUMBER(game_combat_tuning, drag, 1, 12),         NUMBER(game_combat_tuning, aim, 0, 2),
};
static const lam_form combat_form = {LAM_FORM("combat", game_combat_tuning, combat_settings)};

static const lam_setting stall_settings[] = {
    NUMBER(game_stall_tuning, stride, 0.5f, 8),
    NUMBER(game_stall_tuning, memory, 5, 600),
    NUMBER(game_stall_tuning, arrival, 0, 4),
    NUMBER(game_stall_tuning, rest, 1, 600),
};
static const lam_form stall_form = {LAM_FORM("stall", game_stall_tuning, stall_settings)};

static const lam_setting battle_settings[] = {COUNT(game_battle_tuning, units, 1, 1200)};
static const lam_form battle_form = {LAM_FORM("battle", game_battle_tuning, battle_settings)};

const lam_form *game_tuning_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING(game_tuning, scenario, LAM_SET_CHOICE), .choices = "skirmish battle"},
        PART(start, start_form),
        PART(commands, command_form),
        PART(building, building_form),
        PART(combat, combat_form),
        PART(stall, stall_form),
        PART(battle, battle_form),
    };
    static const lam_form form = {LAM_FORM("the tuning", game_tuning, settings)};
    return &form;
}
