/* The options that every small game wants. */
#include <lamina/addons/sdl/launch.h>

#include <lamina/base/names.h>
#include <lamina/base/number.h>

#include <SDL.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const double MOST_SECONDS = 1e7; /* well within a world's ticks */

typedef struct option {
    const char *name;
    bool *flag;
    const char **value; /* in place of `flag` */
} option;

static void find_installed_level(lam_launch *launch) {
    char *folder = launch->installed_level ? SDL_GetBasePath() : NULL;
    if (folder && strlen(folder) + strlen(launch->installed_level) < sizeof launch->found) {
        lam_format(launch->found, sizeof launch->found, "%s%s", folder, launch->installed_level);
        SDL_RWops *file = SDL_RWFromFile(launch->found, "rb");
        if (file) {
            SDL_RWclose(file);
            launch->level = launch->found;
        }
    }
    SDL_free(folder);
}

static const option *find_option(const option *options, const char *argument, lam_error *error) {
    char name[LAM_NAME_LENGTH];
    const int length = (int)SDL_min(strcspn(argument, "="), sizeof name - 1);
    lam_format(name, sizeof name, "%.*s", length, argument);
    lam_hint hint = {name};
    for (; options->name; options++) {
        if (strcmp(options->name, strcmp(argument, "-h") ? name : "--help") == 0) {
            return options;
        }
        lam_hint_offer(&hint, options->name);
    }
    lam_error_set(error, LAM_INVALID, "there is no option '%s'%s", name, lam_hint_text(&hint));
    return NULL;
}

static lam_status read_numbers(lam_launch *launch, const char *seed, const char *seconds,
                               lam_error *error) {
    if (seed) {
        errno = 0;
        launch->seed = strtoull(seed, NULL, 10);
        if (errno != 0 || seed[strspn(seed, "0123456789")] != '\0') {
            return lam_error_set(error, LAM_INVALID,
                                 "--seed takes a whole number below 2^64, not '%s'", seed);
        }
    }
    if (seconds) {
        double number = 0;
        if (lam_number_read(seconds, &number) != strlen(seconds) ||
            !(number <= MOST_SECONDS && number > 0 && (float)number > 0)) {
            return lam_error_set(error, LAM_INVALID,
                                 "--seconds takes a number above 0 and up to %.0f, not '%s'",
                                 MOST_SECONDS, seconds);
        }
        launch->seconds = (float)number;
    }
    return LAM_OK;
}

lam_status lam_launch_read(lam_launch *launch, int count, char *const *arguments,
                           lam_error *error) {
    const char *seed = NULL;
    const char *seconds = NULL;
    const option options[] = {
        {"--headless", &launch->headless},
        {"--help", &launch->help},
        {"--level", .value = &launch->level},
        {"--names", &launch->names},
        {"--screenshot", .value = &launch->screenshot},
        {"--seconds", .value = &seconds},
        {"--seed", .value = &seed},
        {NULL},
    };
    find_installed_level(launch);
    for (int i = 1; i < count; i++) {
        const option *given = find_option(options, arguments[i], error);
        const char *equals = strchr(arguments[i], '=');
        if (!given) {
            return LAM_INVALID;
        }
        if (given->flag && equals) {
            return lam_error_set(error, LAM_INVALID, "%s takes no value", given->name);
        }
        if (given->flag) {
            *given->flag = true;
            continue;
        }
        const char *value = equals ? equals + 1 : (++i < count ? arguments[i] : "");
        if (*value == '\0') {
            return lam_error_set(error, LAM_INVALID, "%s needs a value", given->name);
        }
        *given->value = value;
    }
    launch->headless |= launch->names;
    return read_numbers(launch, seed, seconds, error);
}
