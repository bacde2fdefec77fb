#include "evolve.h"

#include "ai/assembly.h"
#include "breeding.h"
#include "documents.h"

#include "shell/edition.h"
#include "shell/options.h"
#include "shell/parse.h"

#include <string.h>

static const char USAGE[] =
    "usage: lamina-asteroids --evolve FILE.network [options]\n\n"
    "Breeds a network that dodges, by playing the gauntlet. Fly it with --brain FILE.network.\n\n"
    "Options:\n"
    "  --seed N                  the same seed and options give the same file (1)\n"
    "  --generations N           0 gives a network that has learned nothing (60)\n"
    "  --population N            candidates in a generation (32)\n"
    "  --seconds N               that each flies in a generation (30)\n"
    "  --data FOLDER             read the data files from a copy of the game's folder\n";

typedef struct evolve_options {
    const char *path, *folder;
    uint64_t seed, generations, population, seconds;
} evolve_options;

static bool is_option(const char *argument, const char *name) {
    const size_t length = strlen(name);
    return strcspn(argument, "=") == length && strncmp(argument, name, length) == 0;
}

static bool has_option(int count, char **arguments, const char *name) {
    for (int i = 1; i < count; i++) {
        if (is_option(arguments[i], name)) {
            return true;
        }
    }
    return false;
}

bool evolve_is_asked(int count, char **arguments) {
    return has_option(count, arguments, "--evolve");
}

static lam_status take(evolve_options *options, const char *argument, const char *value,
                       lam_error *error) {
    const struct {
        const char *name;
        const char **text;
        uint64_t *number;
        uint64_t least, most;
    } known[] = {
        {"--evolve", &options->path},
        {"--data", &options->folder},
        {"--seed", NULL, &options->seed, 0, UINT64_MAX},
        {"--generations", NULL, &options->generations, 0, 1000000},
        {"--population", NULL, &options->population, 4, LAM_MAX_POPULATION},
        {"--seconds", NULL, &options->seconds, 1, 3600},
    };
    lam_hint hint = {argument};
    for (uint32_t i = 0; i < LAM_COUNT(known); i++) {
        lam_hint_offer(&hint, known[i].name);
        if (!is_option(argument, known[i].name)) {
            continue;
        }
        if (!*value) {
            return lam_error_set(error, LAM_INVALID, "%s needs a value", known[i].name);
        }
        if (known[i].text) {
            *known[i].text = value;
            return LAM_OK;
        }
        return shell_parse_whole(known[i].name, value, known[i].least, known[i].most,
                                 known[i].number, error);
    }
    return lam_error_set(error, LAM_INVALID, "--evolve takes no option '%s'%s", argument,
                         lam_hint_text(&hint));
}

static lam_status read_options(evolve_options *options, int count, char **arguments,
                               lam_error *error) {
    for (int i = 1; i < count; i++) {
        const char *argument = arguments[i];
        const char *equals = strchr(argument, '=');
        const char *value = equals ? equals + 1 : "";
        if (!equals && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0) {
            value = arguments[++i];
        }
        if (take(options, argument, value, error) != LAM_OK) {
            return LAM_INVALID;
        }
    }
    return options->path && assembly_is_model(options->path)
               ? LAM_OK
               : lam_error_set(error, LAM_INVALID,
                               "--evolve needs a name that ends in .network, as --brain does");
}

static void print_progress(const lam_genetic_progress *progress) {
    fprintf(stderr, "generation %u: best %.2f, mean %.2f\n", progress->generation, progress->best,
            progress->mean);
}

static lam_status write_model(const lam_neural *network, const char *path, lam_error *error) {
    lam_writer bytes = {0};
    shell_output output = {0};
    const bool written = lam_neural_save(network, &bytes, error) == LAM_OK &&
                         shell_output_open(&output, path, error) == LAM_OK &&
                         shell_output_write(&output, &bytes, error) == LAM_OK &&
                         shell_output_commit(&output, error) == LAM_OK;
    shell_output_discard(&output);
    lam_writer_release(&bytes);
    return written ? LAM_OK : error->status;
}

static lam_status breed(const evolve_options *options, lam_error *error) {
    if (shell_file_check_writable(options->path, error) != LAM_OK) {
        return error->status;
    }
    shell_shelf shelf;
    shell_shelf_open(&shelf, "asteroids", options->folder ? NULL : DOCUMENTS_FOLDER);
    const breeding_def def = {shell_shelf_loader(&shelf),
                              options->folder ? options->folder : DOCUMENTS_FOLDER,
                              options->seed,
                              (uint32_t)options->generations,
                              (uint32_t)options->population,
                              (uint32_t)options->seconds * MODEL_TICK_RATE,
                              print_progress};
    const int hushed = shell_stream_hush(stdout); /* Chipmunk greets whoever makes a space */
    lam_neural *network = breeding_run(&def, error);
    shell_stream_restore(stdout, hushed);
    const lam_status status = network ? write_model(network, options->path, error) : error->status;
    lam_neural_destroy(network);
    return status;
}

int evolve_main(int count, char **arguments) {
    if (has_option(count, arguments, "--help") || has_option(count, arguments, "-h")) {
        fputs(USAGE, stdout);
        return 0;
    }
    evolve_options options = {.seed = 1, .generations = 60, .population = 32, .seconds = 30};
    lam_error error;
    const bool read = read_options(&options, count, arguments, &error) == LAM_OK;
    if (read && breed(&options, &error) == LAM_OK) {
        return 0;
    }
    fprintf(stderr, "lamina-asteroids: %s\n", error.message);
    return read ? SHELL_EXIT_FAILED : SHELL_EXIT_USAGE;
}
