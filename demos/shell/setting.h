/* A value that the command line can change: one of a game's own options, or a tuning value. Each
 * is a field of the game's settings struct, with the values that it may take.
 *
 *     static const shell_setting options[] = {
 *         {"rules", LAM_FIELD(settings, rules, LAM_UINT32), .choices = "arcade gauntlet",
 *          .help = "which rules to play by"},
 *     };
 *     static const shell_setting tuning[] = {
 *         {"ship.thrust", LAM_FIELD(settings, game.ship.thrust, LAM_FLOAT), 10, 5000,
 *          "acceleration, in units a second each second"},
 *     };
 */
#ifndef DEMOS_SHELL_SETTING_H
#define DEMOS_SHELL_SETTING_H

#include <lamina/base/field.h>
#include <lamina/base/names.h>

typedef struct shell_setting {
    const char *name;
    /* LAM_FLOAT, LAM_INT, LAM_UINT32 or LAM_BOOL. An option that is a LAM_BOOL needs no value. */
    lam_field field;
    double least, most; /* of a number, inclusive */
    const char *help;
    const char *choices; /* words between spaces; the LAM_UINT32 or enum holds the word's index */
    bool on_title;       /* an option with `choices`, which the title's arrow keys also set */
} shell_setting;

/* The word at an index of such choices. */
lam_word shell_choice(const char *choices, uint32_t index);

#endif
