/* Agents and values in plain words. All of it is UTF-8, and none of it changes a world. */
#ifndef LAMINA_ADDONS_INSPECTOR_WORDS_H
#define LAMINA_ADDONS_INSPECTOR_WORDS_H

#include <lamina/base/field.h>
#include <lamina/base/stream.h>
#include <lamina/core/world.h>

/* A world, and how its game speaks of things. Only `world` is needed. */
typedef struct lam_inspected {
    lam_world *world;
    const char *name;    /* among several worlds: "opponent" */
    lam_agent player;    /* whom "player" names */
    bool y_up;           /* so a rising heading is a turn to the left */
    const char *buttons; /* the names of the drive's bits from the lowest, between spaces */
    /* Optional. Appends the game's own name for an agent, or returns false for the usual one. */
    bool (*name_agent)(void *user, const lam_world *world, lam_agent agent, lam_writer *text);
    void *user;
    const char *length_unit; /* "m", "tiles"; none */
    /* Names between spaces, for why.h: the game's own signals that are things an agent does, and
     * its topics that only carry a cause along, which chains leave out. */
    const char *deeds, *carriers;
} lam_inspected;

/* Appends its archetype's name and the game's id, or its index if it has no id: "rock 212". */
LAM_API void lam_words_agent(const lam_inspected *inspected, lam_agent agent, lam_writer *text);

/* The agent that a person means by "player", a name as above, or an id. Null on failure, with a
 * message that offers some who would do. */
LAM_API lam_agent lam_words_find_agent(const lam_inspected *inspected, const char *name,
                                       lam_error *error);

/* Appends one value on one line, with names and agents spelt out. Of a struct it leaves out the
 * fields that are zero. */
LAM_API void lam_words_value(const lam_inspected *inspected, const lam_table *table,
                             const void *value, lam_writer *text);

/* Appends a number as a person would say it, to about three digits: "0.25", "12.5", "4,031". */
LAM_API void lam_words_number(double value, lam_writer *text);

/* Appends a name from a data file, made safe for one line of a terminal: control characters and
 * bytes that are not UTF-8 become "\x1b" and the like. NULL is "". */
LAM_API void lam_words_clean(const char *name, lam_writer *text);

#endif
