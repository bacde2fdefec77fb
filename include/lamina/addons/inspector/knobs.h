/* A bank of tuning widgets in folding groups, which a game can add to. It needs no screen; the
 * inspector shows its own bank on the page Tune. docs/tuning.md is the manual.
 *
 *     lam_knobs *knobs = lam_inspector_knobs(inspector);
 *     lam_knobs_slider(knobs, "ship.thrust", &rules.thrust, 0, 900);
 *     lam_knobs_toggle(knobs, "ship.shield", &rules.shield);
 *     lam_knobs_watch(knobs, "ship.speed", &ship.speed);
 *
 * What stands before a name's first dot is its group. Every value is a double here: a toggle's is 0
 * or 1, and a choice's the index of its word. Use a bank on the game's thread, between ticks.
 */
#ifndef LAMINA_ADDONS_INSPECTOR_KNOBS_H
#define LAMINA_ADDONS_INSPECTOR_KNOBS_H

#include <lamina/addons/inspector/words.h>
#include <lamina/base/form.h>

/* The name under which the page Tune stores an override file. */
#define LAM_KNOBS_FILE "overrides.yaml"

typedef struct lam_knobs lam_knobs;

/* A bank with no inspector. NULL if out of memory. */
LAM_API lam_knobs *lam_knobs_create(const lam_allocator *allocator, lam_error *error);
LAM_API void lam_knobs_destroy(lam_knobs *knobs);

/* ---- Adding ---- */

typedef enum lam_knob_kind {
    LAM_KNOB_SLIDER,
    LAM_KNOB_TOGGLE,
    LAM_KNOB_CHOICE,
    LAM_KNOB_WATCH,
    LAM_KNOB_BUTTON,
} lam_knob_kind;

/* Its texts are copied. Give `value`, or `get` and `set`; a watch needs no `set`, and a button
 * needs only that. No callback may add or remove knobs. */
typedef struct lam_knob_def {
    const char *name; /* any UTF-8, of up to LAM_NAME_LENGTH bytes */
    lam_knob_kind kind;
    /* A toggle's is a bool, and a choice's a uint32_t or an enum. It must outlive the knob. */
    void *value;
    /* Of a slider or a watch: LAM_FLOAT, LAM_DOUBLE, LAM_INT, LAM_UINT32 or LAM_BOOL. */
    lam_type type;
    double least, most;  /* of a slider, inclusive */
    const char *choices; /* words between spaces */
    const char *help;

    double (*get)(void *user, const char *name);
    lam_status (*set)(void *user, const char *name, double value, lam_error *error);
    /* What a reset gives, and an override file leaves out; the value when it was added. */
    double (*usual)(void *user, const char *name);
    /* Why it cannot be changed just now, or NULL. */
    const char *(*fixed)(void *user, const char *name);
    void *user;

    bool costly; /* so a drag changes it only where the pointer rests or lets go */
    bool later;  /* the game reads it only as it starts, which the page says */
} lam_knob_def;

/* A knob of the same name is replaced. A failure adds nothing, and lam_knobs_error() says why. */
LAM_API lam_status lam_knobs_add(lam_knobs *knobs, const lam_knob_def *def);

LAM_API lam_status lam_knobs_slider(lam_knobs *knobs, const char *name, float *value, float least,
                                    float most);
LAM_API lam_status lam_knobs_toggle(lam_knobs *knobs, const char *name, bool *value);
LAM_API lam_status lam_knobs_choice(lam_knobs *knobs, const char *name, uint32_t *index,
                                    const char *choices);
LAM_API lam_status lam_knobs_watch(lam_knobs *knobs, const char *name, float *value);
LAM_API lam_status lam_knobs_button(lam_knobs *knobs, const char *name, void (*press)(void *user),
                                    void *user);

/* Adds each number, angle, truth and choice that the struct holds directly, and those of the
 * structs within it, named by their keys after `group`, which may be NULL. Angles are in degrees,
 * as in a file. After a failure the earlier ones stay. */
LAM_API lam_status lam_knobs_add_form(lam_knobs *knobs, const char *group, const lam_form *form,
                                      void *values);

/* Removes the knob of that name, and all whose names go on from it with a dot. */
LAM_API void lam_knobs_remove(lam_knobs *knobs, const char *name);

/* The latest failure of any function here. */
LAM_API const lam_error *lam_knobs_error(const lam_knobs *knobs);

/* ---- Changing ---- */

typedef struct lam_knob_change {
    const char *name;
    double value;     /* 1 for a button */
    lam_world *world; /* NULL, unless `name` is a trait of `agent` */
    lam_agent agent;
} lam_knob_change;

typedef struct lam_knobs_listener {
    /* Optional. Before each change, which a failure refuses. */
    lam_status (*permit)(void *user, const lam_knob_change *change, lam_error *error);
    /* Optional. After each, for a host to record. lam_knobs_apply() repeats it. */
    lam_status (*hear)(void *user, const lam_knob_change *change, lam_error *error);
    void *user;
} lam_knobs_listener;

/* Replaces the listener. NULL is none. */
LAM_API void lam_knobs_listen(lam_knobs *knobs, const lam_knobs_listener *listener);

/* Each changes nothing if the value is out of range, the knob is fixed, or the game refuses.
 * Setting what it has already is no change. */
LAM_API lam_status lam_knobs_apply(lam_knobs *knobs, const lam_knob_change *change);
LAM_API lam_status lam_knobs_set(lam_knobs *knobs, const char *name, double value);

/* From what a person typed: a word of a choice or toggle, or a number with a point or a comma,
 * whatever the locale. "1,250" is refused, as it can be read two ways. */
LAM_API lam_status lam_knobs_type(lam_knobs *knobs, const char *name, const char *text);

/* With NULL, all that are not fixed; it carries on past a failure. */
LAM_API lam_status lam_knobs_reset(lam_knobs *knobs, const char *name);

/* NaN if there is none. */
LAM_API double lam_knobs_get(const lam_knobs *knobs, const char *name);

/* ---- Override files ---- */

/* Appends YAML with a line `name: value` for each that is not at its usual value. */
LAM_API lam_status lam_knobs_save(lam_knobs *knobs, lam_writer *text);

/* Takes such a file's tree, as from lam_data_parse(); a dotted name may also be written as maps
 * within maps. If the file has faults, they go to the draft with their places, and nothing changes.
 * Returns whether there were none, and the game took every value. */
LAM_API bool lam_knobs_load(lam_knobs *knobs, lam_draft *draft, const lam_value *file);

/* ---- The console ---- */

/* Runs what a person types, as lam_lua_console() does. Zeroed, there is no console. */
typedef struct lam_console {
    /* Appends the answer, or the fault. `agent` is the chosen one, and may be null. */
    lam_status (*run)(void *user, lam_world *world, lam_agent agent, const char *line,
                      lam_writer *answer);
    void *user;
} lam_console;

#endif
