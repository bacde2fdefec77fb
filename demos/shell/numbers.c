#include "numbers.h"

#include "edition.h"

#include <lamina/base/number.h>

#include <dirent.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST_FOLDER = 3
};

static void note(void *user, const char *key, const char *value) {
    shell_numbers *numbers = user;
    (void)value;
    if (!lam_names_find(&numbers->keys, key, NULL) && lam_names_add(&numbers->keys, key, 0, NULL)) {
        lam_write_text(&numbers->list, "%s ", key);
    }
}

static void read_file(shell_numbers *numbers, const char *path) {
    lam_draft draft = {.loader = lam_data_disk()};
    lam_data_list_numbers(&draft, path, note, numbers);
    lam_draft_release(&draft);
}

static void read_folder(shell_numbers *numbers, const char *folder, uint32_t depth) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *dot = strrchr(name, '.');
        char path[SHELL_PATH_LENGTH];
        if (*name != '.' && strcmp(name, LAM_DATA_NAMES_FILE) != 0 &&
            snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path) {
            if (dot && strcmp(dot, ".yaml") == 0) {
                read_file(numbers, path);
            } else if (depth < DEEPEST_FOLDER) {
                read_folder(numbers, path, depth + 1);
            }
        }
        free(entries[i]);
    }
    free(entries);
}

static const lam_names *read_keys(shell_numbers *numbers) {
    const shell_game *game = numbers->game;
    const shell_recipe *recipe = numbers->recipe;
    if (!numbers->is_read && game->data_folder) {
        shell_shelf shelf;
        shell_shelf_open(&shelf, game->name, game->data_folder);
        read_folder(numbers, *recipe->folder ? recipe->folder : shelf.location, 0);
        if (strpbrk(recipe->brain, "./")) {
            read_file(numbers, recipe->brain);
        }
    }
    numbers->is_read = true;
    return &numbers->keys;
}

const char *shell_numbers_list(shell_numbers *numbers) {
    read_keys(numbers);
    return numbers->list.failed ? NULL : (const char *)numbers->list.bytes;
}

void shell_numbers_release(shell_numbers *numbers) {
    lam_writer_release(&numbers->list);
    lam_names_release(&numbers->keys);
}

bool shell_numbers_have(shell_numbers *numbers, const char *key, lam_hint *hint) {
    const lam_names *keys = read_keys(numbers);
    if (lam_names_find(keys, key, NULL)) {
        return true;
    }
    lam_hint_offer_all(hint, keys);
    return false;
}

bool shell_recipe_next_number(const char **list, lam_word *key, lam_word *value) {
    const char *line = *list;
    const size_t length = strcspn(line, "\n");
    const size_t equals = strcspn(line, "=");
    if (equals >= length) {
        return false;
    }
    snprintf(key->text, sizeof key->text, "%.*s", (int)equals, line);
    snprintf(value->text, sizeof value->text, "%.*s", (int)(length - equals - 1),
             line + equals + 1);
    *list = line + length + (line[length] != '\0');
    return true;
}

lam_status shell_recipe_set_number(shell_recipe *recipe, const char *key, const char *text,
                                   lam_error *error) {
    double number = 0;
    if (!*text || text[lam_number_read(text, &number)] != '\0' || fabs(number) > (double)FLT_MAX) {
        return lam_error_set(error, LAM_INVALID, "%s takes a number, such as 0.5, not '%.60s'", key,
                             text);
    }
    lam_writer lines = {0};
    lam_word other;
    lam_word value;
    for (const char *list = recipe->numbers; shell_recipe_next_number(&list, &other, &value);) {
        if (strcmp(other.text, key) != 0) {
            lam_write_text(&lines, "%s=%s\n", other.text, value.text);
        }
    }
    lam_write_text(&lines, "%s=%s\n", key, text);
    const bool fits =
        !lines.failed && lines.size < sizeof recipe->numbers && strlen(text) < LAM_NAME_LENGTH;
    if (fits) {
        memcpy(recipe->numbers, lines.bytes, lines.size + 1);
    }
    lam_writer_release(&lines);
    return fits ? LAM_OK
                : lam_error_set(error, LAM_INVALID,
                                "there is no room for '%s' among the archetypes' numbers", key);
}
