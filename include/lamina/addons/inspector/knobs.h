/* A bank of tuning widgets in folding groups, which a game can add to. */
#ifndef LAMINA_ADDONS_INSPECTOR_KNOBS_H
#define LAMINA_ADDONS_INSPECTOR_KNOBS_H

#include <lamina/addons/inspector/words.h>

typedef struct lam_knobs lam_knobs;

/* Runs what a person types, as lam_lua_console() does. Zeroed, there is no console. */
typedef struct lam_console {
    /* Appends the answer, or the fault. `agent` is the chosen one, and may be null. */
    lam_status (*run)(void *user, lam_world *world, lam_agent agent, const char *line,
                      lam_writer *answer);
    void *user;
} lam_console;

#endif
