/* An archetype while it compiles. */
#ifndef LAMINA_CORE_PRIVATE_BUILDER_H
#define LAMINA_CORE_PRIVATE_BUILDER_H

#include "world.h"

/* A growing list in the builder's scratch memory. */
typedef struct lami_list {
    void *items;
    uint32_t count;
    uint32_t capacity;
} lami_list;

/* The parts of a column, as fields of the table that will describe it. */
typedef struct lami_layout {
    lami_list fields;
    uint32_t size;
} lami_layout;

struct lam_builder {
    lam_world *world;
    lami_archetype *archetype;
    lam_arena scratch;
    lam_error error;
    lami_stage *stage; /* NULL while the archetype's own settings are read */
    char place[2 * LAM_NAME_LENGTH];

    lami_list facts;       /* lami_fact */
    lami_list sources;     /* lami_source */
    lami_list subscribers; /* lami_subscriber */
    lami_layout fact_layout;
    lami_layout state_layouts[LAM_MAX_LAYERS];
};

/* ---- builder.c ---- */

/* A zeroed item at the end, or NULL, having failed the builder. */
void *lami_list_add(lam_builder *builder, lami_list *list, size_t size);

/* Takes over the failure that a call on the world has just recorded. */
void lami_builder_adopt_error(lam_builder *builder);

/* Returns the part's offset. `name` must last as long as the archetype. */
uint32_t lami_layout_add(lam_builder *builder, lami_layout *layout, const char *name,
                         const lam_table *table, uint32_t count);

void lami_builder_wire(lam_builder *builder, lami_wire_kind kind, const char *text);
lam_tags lami_builder_parse_tags(lam_builder *builder, const char *names);
int32_t lami_builder_writer(const lam_builder *builder);

/* ---- builder_facts.c ---- */

lami_fact *lami_builder_find_fact(const lam_builder *builder, const char *name);

/* Valid until the next is added. NULL on failure. */
lami_fact *lami_builder_add_fact(lam_builder *builder, const char *name, const lam_table *table,
                                 uint32_t count, int32_t writer);

/* ---- assemble.c ---- */

/* Turns what was declared into columns, ports and routes. */
void lami_builder_assemble(lam_builder *builder);

#endif
