/* The constants and traits of a game's archetypes, as --set and --tuning reach them. */
#ifndef DEMOS_SHELL_NUMBERS_H
#define DEMOS_SHELL_NUMBERS_H

#include "options.h"

/* Those of every YAML file in the recipe's data folder, and of its brain's, whether or not the
 * match will use it. A file with faults gives none. Start from `{game, recipe}`; the files are read
 * when first needed. */
typedef struct shell_numbers {
    const shell_game *game;
    const shell_recipe *recipe;
    bool is_read;
    lam_names keys;
    lam_writer list; /* the same, in order, with a space after each */
} shell_numbers;

/* Its keys, for lam_word_next(). */
const char *shell_numbers_list(shell_numbers *numbers);
void shell_numbers_release(shell_numbers *numbers);

/* Every key is offered to `hint`. */
bool shell_numbers_have(shell_numbers *numbers, const char *key, lam_hint *hint);

/* Gives the recipe a value for one, in place of any that it had. */
lam_status shell_recipe_set_number(shell_recipe *recipe, const char *key, const char *text,
                                   lam_error *error);

/* Steps through the recipe's. Start with `*list` at its `numbers`. */
bool shell_recipe_next_number(const char **list, lam_word *key, lam_word *value);

#endif
