/* Facts are what is so: named values that each agent carries. Each has one writer, the game or a
 * layer, and any layer or expression may read it.
 *
 *     lam_fact health = lam_fact_declare(world, "health", LAM_FLOAT);   // before the archetypes
 *     lam_fact_set_float(world, bob, health, 0.8f);
 *     const lam_percept *seen =
 *         lam_fact_get(world, bob, lam_fact_find(world, "intruder"), lam_percept_table());
 *
 * A member reads its group's fact `alarm` under the name `group.alarm`.
 */
#ifndef LAMINA_CORE_FACT_H
#define LAMINA_CORE_FACT_H

#include <lamina/base/field.h>
#include <lamina/base/maths.h>
#include <lamina/core/handles.h>

/* Declares a fact that the game writes. Every archetype made afterwards has it, starting from zero
 * or from a trait of that name. Declaring it again alike gives the same handle. A name is words of
 * letters, digits and underscores, joined by dots. Null on failure. */
LAM_API lam_fact lam_fact_declare(lam_world *world, const char *name, lam_type type);

/* The same for `count` structs. */
LAM_API lam_fact lam_fact_declare_structs(lam_world *world, const char *name,
                                          const lam_table *table, uint32_t count);

/* A fact of any writer, traits included. Null if there is none. */
LAM_API lam_fact lam_fact_find(const lam_world *world, const char *name);

/* Each refuses another writer's fact, another type, NaN and infinity. lam_fact_set() writes the
 * first `count` items. */
LAM_API lam_status lam_fact_set(lam_world *world, lam_agent agent, lam_fact fact,
                                const lam_table *table, const void *values, uint32_t count);
LAM_API lam_status lam_fact_set_float(lam_world *world, lam_agent agent, lam_fact fact,
                                      float value);
LAM_API lam_status lam_fact_set_bool(lam_world *world, lam_agent agent, lam_fact fact, bool value);
LAM_API lam_status lam_fact_set_int(lam_world *world, lam_agent agent, lam_fact fact,
                                    int32_t value);
LAM_API lam_status lam_fact_set_vec2(lam_world *world, lam_agent agent, lam_fact fact,
                                     lam_vec2 value);

/* The value where it lies, until the world next changes; NULL if the agent has no such fact of that
 * table. A layer that asks gets the value as of the last barrier, and must have called
 * lam_builder_watch(). */
LAM_API const void *lam_fact_get(const lam_world *world, lam_agent agent, lam_fact fact,
                                 const lam_table *table);

/* Zero where lam_fact_get() would give NULL. */
LAM_API float lam_fact_get_float(const lam_world *world, lam_agent agent, lam_fact fact);
LAM_API bool lam_fact_get_bool(const lam_world *world, lam_agent agent, lam_fact fact);
LAM_API int32_t lam_fact_get_int(const lam_world *world, lam_agent agent, lam_fact fact);
LAM_API lam_vec2 lam_fact_get_vec2(const lam_world *world, lam_agent agent, lam_fact fact);

/* What a tool needs to show a fact. The table is NULL if the agent does not have it. */
typedef struct lam_fact_info {
    const char *name;
    const char *writer; /* a layer's name, "game" or "group" */
    const lam_table *table;
    uint32_t count;
    lam_cause cause;
} lam_fact_info;

LAM_API lam_fact_info lam_fact_inspect(const lam_world *world, lam_agent agent, lam_fact fact);

#endif
