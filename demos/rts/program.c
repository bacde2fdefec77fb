/* Describes the skirmish to the shell, which supplies the command line, the loop and the window. */
#include "match.h"
#include "view/view.h"

static const shell_brain brains[] = {
    {"layered", "the general, with no leanings"},
    {"bull", "a general who attacks early and often"},
    {"fox", "a general who raids, feints and lies in wait"},
    {"owl", "a general who expands, researches and strikes late"},
    {"forgetful", "the layered general without a model of its opponent"},
    {"rush-worker", "a sparring partner: one worker gathers, and all the others attack"},
    {"rush-light", "a sparring partner: one barracks, and a stream of light units"},
    {"rush-heavy", "the same with heavy ones"},
    {"rush-ranged", "the same with ranged ones"},
    {"turtle", "a sparring partner: towers, and then one large army"},
    {"idle", "gives no commands"},
};

static const shell_setting options[] = {
    {"opponent", LAM_FIELD(match_settings, opponent, LAM_UINT32), .choices = MATCH_OPPONENTS,
     .help = "the brain on the other side", .on_title = true},
    {"difficulty", LAM_FIELD(match_settings, difficulty, LAM_UINT32), .choices = MATCH_DIFFICULTIES,
     .help = "an opposing general's reaction, attention and command rate", .on_title = true},
    {"side", LAM_FIELD(match_settings, side, LAM_UINT32), 0, 1, "which start the player has"},
    {"remote", LAM_FIELD(match_settings, remote, LAM_UINT32), .choices = MATCH_REMOTES,
     .help = "whose general thinks in another process: see 'lamina-rts general --help'"},
};

static const char *const hints[] = {
    "Gather ore and timber, build depots for supply, and raze every enemy building to win.",
    "Light beats ranged, ranged beats heavy, and heavy beats light. Siege outranges towers.",
};

shell_game match_program(void) {
    static const match_settings defaults = {.difficulty = MATCH_NORMAL};
    return (shell_game){
        .name = "rts",
        .title = "Tinmarch",
        .summary = "Build a town and an army, and fight a general who sees no more than you do.",
        .tick_rate = MODEL_TICK_RATE,
        .level_help = "a Tiled map or a Moving AI map, in place of the game's own",
        .brains = brains,
        .brain_count = LAM_COUNT(brains),
        .default_settings = &defaults,
        .settings_size = sizeof defaults,
        .options = options,
        .option_count = LAM_COUNT(options),
        .data_folder = DOCUMENTS_FOLDER,
        .tuning_form = game_tuning_form(),
        .tuning_offset = offsetof(match_settings, tuning),
        .controls = &game_commands_table,
        .bindings = controls_bindings(),
        .binding_count = CONTROL_COUNT,
        .help_lines = hints,
        .help_line_count = LAM_COUNT(hints),
        .match = match_functions(),
        .view = view_functions(),
        .link = match_link(),
    };
}
