/* Reads numbers and settings from text, strictly, and alike in every locale. */
#ifndef DEMOS_SHELL_PARSE_H
#define DEMOS_SHELL_PARSE_H

#include "setting.h"

#include <lamina/base/names.h>

/* `what` names the value in the error, as in "--seed". */
lam_status shell_parse_whole(const char *what, const char *text, uint64_t least, uint64_t most,
                             uint64_t *value, lam_error *error);
lam_status shell_parse_number(const char *what, const char *text, double least, double most,
                              double *value, lam_error *error);

/* NULL if none has that name. Every name is offered to `hint`, which may be NULL. */
const shell_setting *shell_setting_find(const shell_setting *list, uint32_t count, const char *name,
                                        lam_hint *hint);

/* A failure leaves the settings alone. */
lam_status shell_setting_parse(const shell_setting *setting, const char *what, const char *text,
                               void *settings, lam_error *error);

/* Moves one with `choices` to its next word or the one before, round the ends. */
void shell_setting_turn(const shell_setting *setting, void *settings, bool forward);

/* The value, in the shortest text that parses back to it exactly. */
lam_word shell_setting_value(const shell_setting *setting, const void *settings);

/* What it takes: "arcade|gauntlet", "on|off" or "1 to 9". */
lam_word shell_setting_range(const shell_setting *setting);

#endif
