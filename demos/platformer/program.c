/* Describes the platformer to the shell, which supplies the command line, the loop and the window.
 */
#include "match.h"
#include "view/view.h"

static const shell_brain brains[] = {
    {"layered", "the bot: a jump graph for the way, and a short look ahead for the timing"},
    {"clumsy", "the same mind, late, shortsighted and prone to slips"},
};

static const shell_setting options[] = {
    {"lives", LAM_FIELD(match_settings, lives, LAM_UINT32), 0, GAME_MAX_LIVES,
     "that the hero starts with; 0 leaves it to the tuning"},
};

static const char *const hints[] = {
    "Hold jump to go higher, and run to go further. Land on what has no spikes.",
    "One berry lets Pip break bricks and take a hit. A second lets him throw seeds.",
    "Fail three times at one place, and a ghost will show you the way.",
};

shell_game match_program(void) {
    static const match_settings defaults = {0};
    return (shell_game){
        .name = "platformer",
        .title = "Thistledown",
        .summary = "Run and jump through three levels, or press Tab and watch a layered bot do it.",
        .tick_rate = MODEL_TICK_RATE,
        .level_help = "a Tiled map, or rows of characters, in place of the game's three levels",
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
