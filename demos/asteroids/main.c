/* Describes asteroids to the shell, which supplies the command line, the loop and the window. */
#include "evolve.h"
#include "lessons.h"
#include "match.h"
#include "view/view.h"

static const shell_brain brains[] = {
    {"layered", "the full pilot: a stack of reflexes that looks ahead"},
    {"fsm", "a textbook state machine, which minds only the nearest rock"},
    {"fuzzy", "a fuzzy state machine, which blends its urges"},
    {"tree", "a behavior tree, with the full pilot's senses and skills"},
    {"lua", "a Lua script, which picks and leads its own targets"},
    {"steering", "a list of steering forces, combined by priority"},
    {"neural", "a neural network that dodges, taught by layered; or give a FILE.network"},
    {"evolved", "a smaller one, bred in the gauntlet"},
    {"unschooled", "the same as those two, with no network"},
};

static const shell_setting options[] = {
    {"rules", LAM_FIELD(match_settings, rules, LAM_UINT32), .choices = "arcade gauntlet",
     .help = "the full game, or the fixed measure of a pilot, which no tuning changes"},
    {"difficulty", LAM_FIELD(match_settings, difficulty, LAM_UINT32),
     .choices = DOCUMENTS_DIFFICULTIES,
     .help = "of the saucers, as their files and the tuning say"},
};

static const char *const hints[] = {
    "Fly through a power-up to improve the gun. Each 10,000 points bring another ship.",
    "The planet stops shots and hides you from saucers. Hyperspace may land you anywhere.",
    "With the shield assist on, the pilot's evade reflex takes the controls when a hit is near.",
};

int main(int count, char **arguments) {
    if (evolve_is_asked(count, arguments)) {
        return evolve_main(count, arguments);
    }
    view_profile profile = {0};
    const match_settings defaults = {MATCH_ARCADE, .profile = &profile};
    const shell_game asteroids = {
        .name = "asteroids",
        .title = "Asteroids",
        .summary = "Shoot rocks and saucers, or press Tab and watch a layered pilot do it.\n"
                   "--evolve FILE.network breeds a pilot instead; add --help for its options.",
        .tick_rate = MODEL_TICK_RATE,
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
        .lessons = lessons_functions(),
    };
    return shell_main(&asteroids, count, arguments);
}
