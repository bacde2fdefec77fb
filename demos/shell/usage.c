/* The text of --help. */
#include "edition.h"
#include "numbers.h"
#include "parse.h"

#include <string.h>

enum {
    HELP_COLUMN = 28,
    HELP_WIDTH = 100,
};

/* Ends a row whose first `width` letters have been printed. */
static void print_help(int width, const char *help) {
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s", HELP_COLUMN - width, "", help ? help : "");
}

static void print_common_options(const shell_game *game) {
    puts("\nOptions:");
    for (uint32_t i = 0; shell_common_option(i); i++) {
        const shell_option *option = shell_common_option(i);
        if (option->help) {
            print_help(printf("  --%s %s", option->name, option->value ? option->value : ""),
                       option->help);
            putchar('\n');
        }
    }
    if (game->match.remember) {
        print_help(printf("  --memory FILE"),
                   "keep what the AI learns, from one match to the next\n");
    }
    if (game->link.help) {
        print_help(printf("  --nats URL"), game->link.help);
        puts("; --pace is then 1");
        print_help(printf("  --channel NAME"), "keeps games on one server apart (main)\n");
    }
    if (game->lessons.create) {
        print_help(printf("  --lessons FILE"),
                   "write CSV of what the seat saw and did, for lamina train\n");
        print_help(printf("  --teacher BRAIN"), "write what that brain would have done instead\n");
        print_help(printf("  --lag S"), "from a sight to its answer; a human's is allowed for\n");
        print_help(printf("  --no-mirror"), "do not add each lesson's mirror image\n");
    }
    if (game->level_help) {
        print_help(printf("  --level FILE"), game->level_help);
        putchar('\n');
    }
}

static void print_own_options(const shell_game *game) {
    for (uint32_t i = 0; i < game->option_count; i++) {
        const shell_setting *option = &game->options[i];
        const lam_word range = shell_setting_range(option);
        const bool is_number = !option->choices && option->field.type != LAM_BOOL;
        const char *value = option->choices ? range.text : is_number ? "N" : "";
        print_help(printf("  --%s %s", option->name, value), option->help);
        printf(" (%s%s%s)\n", shell_setting_value(option, game->default_settings).text,
               is_number ? "; " : "", is_number ? range.text : "");
    }
}

static void print_brains(const shell_game *game) {
    puts("\nBrains:");
    print_help(printf("  human"), "you; the default in a window\n");
    for (uint32_t i = 0; i < game->brain_count; i++) {
        print_help(printf("  %s", game->brains[i].name), game->brains[i].help);
        puts(i == 0 ? "; the default headless" : "");
    }
}

static void print_tuning_keys(const shell_game *game) {
    puts("\nTuning values for --set, with their ranges; tuning.yaml has their defaults and "
         "meanings:");
    for (uint32_t i = 0; i < game->tuning_count; i++) {
        print_help(printf("  %s", game->tuning[i].name),
                   shell_setting_range(&game->tuning[i]).text);
        putchar('\n');
    }
}

/* A row for each archetype. Numbers within a constant's map would swamp the rest. */
static void print_numbers(const shell_game *game) {
    const shell_recipe recipe = {0};
    shell_numbers numbers = {game, &recipe};
    const char *keys = shell_numbers_list(&numbers);
    lam_word previous = {""};
    int width = 0;
    for (lam_word word; lam_word_next(&keys, &word);) {
        const char *key = word.text;
        const int length = (int)strcspn(key, ".") + 1;
        if (strchr(key + length, '.')) {
            continue;
        }
        if (!*previous.text) {
            fputs("\nArchetypes' constants and traits, for --set ARCHETYPE.NAME=NUMBER:", stdout);
        }
        const bool is_new = strncmp(previous.text, key, (size_t)length) != 0;
        if (is_new || width + (int)strlen(key + length) >= HELP_WIDTH) {
            width = printf("\n  %-*.*s", HELP_COLUMN - 3, is_new ? length - 1 : 0, key) - 1;
        }
        width += printf(" %s", key + length);
        previous = word;
    }
    fputs(*previous.text ? "\n" : "", stdout);
    shell_numbers_release(&numbers);
}

static void print_data(const shell_game *game) {
    shell_shelf shelf;
    shell_shelf_open(&shelf, game->name, game->data_folder);
    printf("\nIts data files are in %s\nA window takes up each edit to them as it is saved.\n",
           shelf.location);
}

static void print_tuning(const shell_game *game) {
    if (game->tuning_form) {
        print_tuning_keys(game);
        return;
    }
    if (game->tuning_count > 0) {
        puts("\nTuning values for --set, with their defaults and ranges:");
    }
    for (uint32_t i = 0; i < game->tuning_count; i++) {
        const shell_setting *value = &game->tuning[i];
        print_help(
            printf("  %s=%s", value->name, shell_setting_value(value, game->default_settings).text),
            value->help);
        printf(" (%s)\n", shell_setting_range(value).text);
    }
}

void shell_print_usage(const shell_game *game) {
    printf("usage: lamina-%s [options]\n\n%s\nIn the window, H shows the keys.\n", game->name,
           game->summary);
    print_common_options(game);
    print_own_options(game);
    print_brains(game);
    print_tuning(game);
    if (game->data_folder) {
        print_numbers(game);
        print_data(game);
    }
    puts("\nExit status: 0 if the run completed, 1 for a bad file or a failed run, 2 for bad "
         "usage.");
}
