/* What the files that tell why share: a row that is being written, and whom it is about. */
#ifndef LAMINA_INSPECTOR_TELLING_H
#define LAMINA_INSPECTOR_TELLING_H

#include <lamina/addons/inspector/why.h>
#include <lamina/core/cause.h>
#include <lamina/core/layer.h>
#include <lamina/techniques/decide/expression.h>

#include <string.h>

/* Start from the first three, and release it with lami_telling_end(). */
typedef struct telling {
    const lam_inspected *inspected;
    lam_agent agent;
    const lam_outline *rows;
    lam_writer line;
    uint32_t told;   /* rows */
    lam_cause above; /* the head of the chain just told, which the next need not repeat */
} telling;

static inline bool is_text(const char *text, const char *wanted) {
    return text && strcmp(text, wanted) == 0;
}

static inline const char *text_in(const lam_writer *writer) {
    return writer->size > 0 && !writer->failed ? (const char *)writer->bytes : "";
}

/* ---- telling.c ---- */

/* Appends to the row. Names may be as they came, since the row is cleaned as it is given. */
#define lami_say(tale, ...) lam_write_text(&(tale)->line, __VA_ARGS__)

/* Gives the row, and starts the next. */
void lami_give_row(telling *tale, const lam_outline_row *row);
void lami_telling_end(telling *tale);

/* What goes before item `index` of `count`: nothing, a comma or "and". */
const char *lami_joint(uint32_t index, uint32_t count);

/* `unit` may be NULL. */
void lami_say_amount(telling *tale, float value, const char *unit);
void lami_say_party(telling *tale, lam_agent agent, const lam_cause_party *was);

/* ---- phrase.c ---- */

/* A link among those that are told. Its neighbours may be NULL. */
typedef struct link_place {
    const lam_cause_info *link, *effect, *cause;
    bool is_named;      /* whose it is must be said */
    bool is_dated;      /* and when */
    bool has_subject;   /* no link further on names its subject */
    const char *beaten; /* other sources that it suppresses, between commas */
} link_place;

bool lami_link_is_entry(const lam_cause_info *link);

/* Gives a row or two of depth 1. */
void lami_tell_link(telling *tale, const link_place *place);

/* ---- chain.c ---- */

bool lami_chain_has(const lam_world *world, lam_cause head, lam_cause cause);

/* Gives the rows of depth 1. `beaten` is for the first link that is a behavior or a source. */
void lami_tell_chain(telling *tale, lam_cause cause, const char *beaten);

/* ---- why_not.c ---- */

/* Appends the clauses that make it false, with their values. */
void lami_say_failure(telling *tale, const lam_expression *condition, const void *facts);

/* Appends that it is off or has failed, and returns true, if so. */
bool lami_say_stopped(telling *tale, const char *layer);

/* Appends what stands in the way of a behavior entry. */
void lami_say_obstacle(telling *tale, uint32_t entry);

/* ---- why_not_parts.c ---- */

/* Each gives rows for every part of the agent's deciders that fits. */
void lami_tell_parts_named(telling *tale, const char *name);
void lami_tell_requesters(telling *tale, const char *entry);
void lami_tell_running_parts(telling *tale);

/* Visits the name of each part that one can ask about. */
void lami_visit_choices(telling *tale, void (*visit)(void *user, const char *name), void *user);

#endif
