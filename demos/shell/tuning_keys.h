/* The rows of a game's tuning form: keys that its file must give. It needs no SDL, so a game's
 * rules may include it. */
#ifndef DEMOS_SHELL_TUNING_KEYS_H
#define DEMOS_SHELL_TUNING_KEYS_H

#include <lamina/base/form.h>

#define NUMBER(owner, member, low, high)                                                           \
    { LAM_SETTING(owner, member, LAM_SET_NUMBER), .least = (low), .most = (high), .required = true }
#define COUNT(owner, member, low, high)                                                            \
    { LAM_SETTING(owner, member, LAM_SET_COUNT), .least = (low), .most = (high), .required = true }

/* A struct within the game's `game_tuning`. */
#define PART(member, its_form)                                                                     \
    { LAM_SETTING(game_tuning, member, LAM_SET_STRUCT), .required = true, .form = &(its_form) }

#endif
