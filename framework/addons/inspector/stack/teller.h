/* What the files that put one agent's mind into rows share. */
#ifndef LAMINA_INSPECTOR_TELLER_H
#define LAMINA_INSPECTOR_TELLER_H

#include <lamina/addons/inspector/stack.h>
#include <lamina/core/inventory.h>
#include <lamina/core/layer.h>
#include <lamina/core/standard.h>

typedef struct lami_teller {
    const lam_inspected *inspected;
    const lam_world *world;
    lam_agent agent;
    const lam_outline *rows;
    lam_writer text; /* of the row in the making */
} lami_teller;

/* ---- values.c. All but the last two add to the text ---- */

/* The joint goes first, if the text has begun. */
void lami_relate_after(lami_teller *teller, const char *joint, const char *format, ...)
    LAM_PRINTF(3, 4);
#define lami_relate(teller, ...) lami_relate_after(teller, "", __VA_ARGS__)

/* The same, after a comma if the text has begun. */
#define lami_relate_also(teller, ...) lami_relate_after(teller, ", ", __VA_ARGS__)

void lami_relate_number(lami_teller *teller, float number);
void lami_relate_point(lami_teller *teller, lam_vec2 point);
void lami_relate_agent(lami_teller *teller, lam_agent agent);

/* The agent, or with none the place. */
void lami_relate_target(lami_teller *teller, lam_agent agent, lam_vec2 place);

/* A plain value; or those fields of a struct that are not zero. */
void lami_relate_value(lami_teller *teller, const lam_table *table, const void *value);

/* "name value" after a comma, unless the field of that struct is zero. */
void lami_relate_field(lami_teller *teller, const lam_field *field, const void *owner);

/* "needs" and the first clause that fails, after a comma; with dots if others fail too. */
void lami_relate_need(lami_teller *teller, const lam_expression *condition, const void *facts);

/* Gives the row with the text so far, and begins the next. */
void lami_relate_row(lami_teller *teller, const lam_outline_row *row);

/* A row for `count` values, and if they are one struct, one below it for each field. */
void lami_relate_values(lami_teller *teller, lam_outline_row row, const lam_table *table,
                        const void *values, uint32_t count);

static inline const lam_table *lami_table_of_field(const lam_field *field) {
    return field->type == LAM_STRUCT ? field->table : lam_type_table(field->type);
}

static inline const char *lami_name_text(const lami_teller *teller, lam_name name) {
    return lam_world_name_text(teller->world, name);
}

/* ---- Each of these gives rows from depth 1, but for those that sum up, which add to the text ----
 */

/* facts.c. `skipped` lists the names of facts to leave out, along with those below them. */
void lami_relate_facts(lami_teller *teller, const char *writer, const char *skipped);
void lami_sum_up_facts(lami_teller *teller, const char *writer);
void lami_sum_up_percepts(lami_teller *teller, const char *writer);

/* deciders.c. Each is false if the layer runs none. */
bool lami_relate_deciders(lami_teller *teller, const char *layer);
bool lami_sum_up_deciders(lami_teller *teller, const char *layer);

/* entries.c */
void lami_relate_entries(lami_teller *teller);
void lami_sum_up_entries(lami_teller *teller, bool skips_asides); /* entries with no channel */

/* ---- Each of these gives a row of depth 0 and those below it, if the agent has any ---- */

void lami_relate_signals(lami_teller *teller);    /* signals.c */
void lami_relate_blackboard(lami_teller *teller); /* facts.c, as is the next */
void lami_relate_traits(lami_teller *teller);
void lami_relate_group(lami_teller *teller); /* group.c */

/* signals.c */
const char *lami_goal_kind_text(uint32_t kind);

#endif
