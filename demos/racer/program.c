/* Describes the racer to the shell, which supplies the command line, the loop and the window. */
#include "match.h"
#include "view/view.h"

static const shell_brain brains[] = {
    {"layered", "a full driver: the racing line, passes, defence, recovery and pit stops"},
};

static const shell_setting options[] = {
    {"circuit", LAM_FIELD(match_settings, circuit, LAM_UINT32), .choices = MATCH_CIRCUITS,
     .help = "one of the game's own, unless --level gives another", .on_title = true},
    {"rules", LAM_FIELD(match_settings, rules, LAM_UINT32), .choices = "race trial",
     .help = "a race, or laps of the reference car in fixed conditions", .on_title = true},
    {"difficulty", LAM_FIELD(match_settings, difficulty, LAM_UINT32), .choices = MATCH_DIFFICULTIES,
     .help = "the skill of the other drivers", .on_title = true},
    {"weather", LAM_FIELD(match_settings, weather, LAM_UINT32), .choices = "usual dry wet changing",
     .help = "in a race", .on_title = true},
    {"cars", LAM_FIELD(match_settings, cars, LAM_UINT32), 0, GAME_MAX_CARS,
     "yours included; 0 gives 8 in a race and 1 in a trial"},
    {"laps", LAM_FIELD(match_settings, laps, LAM_UINT32), 0, GAME_MAX_LAPS,
     "0 leaves it to the circuit"},
};

static const char *const hints[] = {
    "Brake in a straight line, before the bend. The tyres cannot both stop and turn at full.",
    "Close behind another car you are faster on the straights.",
    "For new tyres, take the pit lane and stop in your team's box.",
};

shell_game match_program(void) {
    static const match_settings defaults = {0};
    return (shell_game){
        .name = "racer",
        .title = "Late Apex",
        .summary = "Race drivers who learn any circuit at sight, or press Tab and ride with one.",
        .tick_rate = MODEL_TICK_RATE,
        .level_help = "a track (.csv) or a circuit file (.yaml), in place of the game's own",
        .brains = brains,
        .brain_count = LAM_COUNT(brains),
        .default_settings = &defaults,
        .settings_size = sizeof defaults,
        .options = options,
        .option_count = LAM_COUNT(options),
        .data_folder = DOCUMENTS_FOLDER,
        .tuning_form = game_tuning_form(),
        .tuning_offset = offsetof(match_settings, tuning),
        .controls = match_controls_table(),
        .bindings = view_bindings(),
        .binding_count = VIEW_ACTIONS,
        .help_lines = hints,
        .help_line_count = LAM_COUNT(hints),
        .match = match_functions(),
        .view = view_functions(),
    };
}
