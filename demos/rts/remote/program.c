/* The command line of `lamina-rts general`. */
#include "../match.h"
#include "headquarters.h"

#include "shell/edition.h"
#include "shell/options.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: lamina-rts general --nats URL [options]\n"
    "\n"
    "Runs a general's strategy for a game that was started with --remote and the same --nats.\n"
    "It waits for a game, and serves one after another until it is stopped.\n"
    "\n"
    "Options:\n"
    "  --nats URL         the server\n"
    "  --channel NAME     the game's (main)\n"
    "  --brain NAME       " MATCH_GENERALS ", or a file; the one that the game has for that side\n"
    "  --level FILE       the game's map, if it was given one\n"
    "  --data FOLDER      read the data files from a copy of the game's folder\n"
    "  --set KEY=VALUE    override a constant or a trait, such as fox.greed=0.7; may be repeated\n"
    "  --describe         print how this half is wired; --describe=mermaid for a graph\n"
    "  --help             print this\n"
    "\n"
    "Exit status: 0 once it is stopped; 1 for a bad file, no server, another map or other rules, "
    "or\n"
    "when another general takes over; 2 for bad usage.\n";

typedef struct general_options {
    const char *nats, *channel, *brain, *level, *data, *set, *describe;
    lam_writer overrides; /* every --set */
} general_options;

static volatile sig_atomic_t is_stopped;

static void stop(int number) {
    (void)number;
    is_stopped = 1;
}

static bool should_stop(void) {
    return is_stopped;
}

static lam_status read_option(general_options *options, char ***next, char **end,
                              lam_error *error) {
    const struct {
        const char *name;
        const char **value;
    } all[] = {{"--nats", &options->nats},        {"--channel", &options->channel},
               {"--brain", &options->brain},      {"--level", &options->level},
               {"--data", &options->data},        {"--set", &options->set},
               {"--describe", &options->describe}};
    const char *argument = *(*next)++;
    const char *equals = strchr(argument, '=');
    lam_word typed;
    snprintf(typed.text, sizeof typed.text, "%.*s", (int)strcspn(argument, "="), argument);
    lam_hint hint = {typed.text};
    for (uint32_t i = 0; i < LAM_COUNT(all); i++) {
        if (strcmp(all[i].name, typed.text) == 0) {
            const bool follows = !equals && *next < end && strncmp(**next, "--", 2) != 0;
            *all[i].value = equals ? equals + 1 : follows ? *(*next)++ : "";
            return **all[i].value || all[i].value == &options->describe
                       ? LAM_OK
                       : lam_error_set(error, LAM_INVALID, "%s needs a value", typed.text);
        }
        lam_hint_offer(&hint, all[i].name);
    }
    /* What is no option may be a URL with a password. */
    return *argument == '-' ? lam_error_set(error, LAM_INVALID, "there is no option '%s'%s",
                                            typed.text, lam_hint_text(&hint))
                            : lam_error_set(error, LAM_INVALID, "a value has no option before it");
}

static lam_status read_options(general_options *options, char **next, char **end,
                               lam_error *error) {
    while (next < end) {
        if (read_option(options, &next, end, error) != LAM_OK) {
            return LAM_INVALID;
        }
        if (options->set) {
            lam_write_text(&options->overrides, "%s ", options->set);
            options->set = NULL;
        }
    }
    const shell_game game = match_program();
    const char *brain = options->brain, *style = options->describe;
    lam_hint hint = {brain};
    if (brain && !shell_brain_is_known(&game, brain, &hint)) {
        return lam_error_set(error, LAM_INVALID, "there is no brain '%s'%s", brain,
                             lam_hint_text(&hint));
    }
    if (brain && staff_is_sparring(brain)) {
        return lam_error_set(error, LAM_INVALID, "'%s' is a sparring partner, not a general",
                             brain);
    }
    if (style && *style && strcmp(style, "text") != 0 && strcmp(style, "mermaid") != 0) {
        return lam_error_set(error, LAM_INVALID, "--describe takes text|mermaid, not '%s'", style);
    }
    return options->nats || style ? LAM_OK
                                  : lam_error_set(error, LAM_INVALID, "--nats URL is needed");
}

static lam_status describe(const headquarters_def *def, const char *style, lam_error *error) {
    lam_writer text = {0};
    lam_status status = headquarters_check(
        def, *style == 'm' ? LAM_DESCRIBE_MERMAID : LAM_DESCRIBE_TEXT, &text, error);
    if (status == LAM_OK &&
        (fwrite(text.bytes, 1, text.size, stdout) != text.size || fflush(stdout) != 0)) {
        status = lam_error_set(error, LAM_FAILED, "cannot write the description");
    }
    lam_writer_release(&text);
    return status;
}

static lam_status run(const general_options *options, lam_error *error) {
    shell_shelf shelf;
    shell_shelf_open(&shelf, "rts", options->data ? NULL : DOCUMENTS_FOLDER);
    headquarters_def def = {{NULL, options->channel},
                            options->brain,
                            options->level,
                            options->data ? options->data : DOCUMENTS_FOLDER,
                            shell_shelf_loader(&shelf),
                            (const char *)options->overrides.bytes,
                            should_stop};
    if (options->overrides.failed) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for the options");
    }
    if (options->describe) {
        return describe(&def, options->describe, error);
    }
    /* A bad file is better found now than when a game has begun. */
    if (headquarters_check(&def, LAM_DESCRIBE_TEXT, NULL, error) != LAM_OK) {
        return LAM_FAILED;
    }
    lam_nats_def server = lam_nats_def_from_environment(options->nats);
    server.name = "rts general";
    def.link.nats = lam_nats_connect(&server, error);
    if (!def.link.nats) {
        return LAM_FAILED;
    }
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    const lam_status status = headquarters_serve(&def, error);
    lam_nats_close(def.link.nats);
    return status;
}

int remote_main(int count, char **arguments) {
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            fputs(usage, stdout);
            return EXIT_SUCCESS;
        }
    }
    general_options options = {0};
    lam_error error;
    const bool is_read = read_options(&options, arguments, arguments + count, &error) == LAM_OK;
    const bool ran = is_read && run(&options, &error) == LAM_OK;
    if (!ran) {
        fprintf(stderr, "lamina-rts general: %s%s\n", error.message,
                is_read ? "" : " (see --help)");
    }
    lam_writer_release(&options.overrides);
    return ran ? EXIT_SUCCESS : is_read ? SHELL_EXIT_FAILED : SHELL_EXIT_USAGE;
}
