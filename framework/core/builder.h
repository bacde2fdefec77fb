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
    const lam_archetype_def *def;
    lami_archetype *archetype;
    lam_arena scratch;
    lami_stage *stage; /* NULL while the archetype's own settings are read */
    const lam_layer_use *uses[LAM_MAX_LAYERS];
    char part[2 * LAM_NAME_LENGTH]; /* "entry 'flee'" */
    const char *part_name;          /* only its address is used */

    lam_word word; /* the last that was taken from a list */
    const char *word_origin;

    lam_draft *draft; /* the definition's, or else the builder's own */
    uint32_t faults_before;
    uint32_t faults_read; /* of its own */
    lam_error error;      /* the first, if the definition has no draft */
    bool stopped;
    uint32_t trusts; /* uses of names that were taken on trust */

    lami_list awaited;
    lami_list excused; /* const char *: the names of facts whose tables are unknown */
    lami_list trusted; /* const char *: the names of topics and signals that are taken on trust */
    lami_list facts;   /* lami_fact */
    lami_list sources; /* lami_source */
    lami_list blends;  /* lam_signal */
    lami_list memos;   /* lami_memo */
    lami_list subscribers; /* lami_subscriber */
    lami_list offers;
    lami_list terms;
    lami_layout fact_layout;
    lami_layout state_layouts[LAM_MAX_LAYERS];
};

/* ---- builder.c ---- */

/* A zeroed item at the end, or NULL, having failed the builder. */
void *lami_list_add(lam_builder *builder, lami_list *list, size_t size);

/* Returns the part's offset. `name` must last as long as the archetype. */
uint32_t lami_layout_add(lam_builder *builder, lami_layout *layout, const char *name,
                         const lam_table *table, uint32_t count);

void lami_builder_wire(lam_builder *builder, lami_wire_kind kind, const char *text);
lam_tags lami_builder_parse_tags(lam_builder *builder, const char *names);
int32_t lami_builder_writer(const lam_builder *builder);

/* Its bit among a fact's `readers`. The levels of detail have the one after the layers'. */
static inline uint32_t lami_builder_reader(const lam_builder *builder) {
    return 1U << (builder->stage ? builder->stage->layer : LAM_MAX_LAYERS);
}

/* ---- builder_faults.c ---- */

/* Where a fault is. */
typedef struct lami_site {
    const void *about[5]; /* what is at fault, then ever more around it */
    const char *layer;
    const char *part;
} lami_site;

/* Valid until the place changes. */
lami_site lami_builder_site(const lam_builder *builder, const void *about);
void lami_builder_record(lam_builder *builder, const lami_site *site, const lam_error *fault);

/* Whether the name is taken on trust. `advice` ends the message if the hint has nothing to say. */
bool lami_builder_unknown(lam_builder *builder, const lami_site *site, const lam_hint *hint,
                          const char *message, const char *advice);

/* Takes over the failure that a call on the world has just recorded. */
void lami_builder_adopt_error(lam_builder *builder, const void *about);

/* Takes note of what a layer has put in the draft itself. */
void lami_builder_read_draft(lam_builder *builder);
bool lami_builder_has_failed(const lam_builder *builder);

/* ---- builder_missing.c ---- */

/* Notes a use of a fact that does not exist yet. `about` lies in `expression`, if that is given.
 * For a float, returns the stand-in that it will take over, valid until the next fact is added. */
lami_fact *lami_builder_await(lam_builder *builder, const char *name, bool is_float,
                              const char *about, const char *expression);
lami_fact *lami_builder_stand_in(const lam_builder *builder, const char *name);
void lami_builder_judge_awaited(lam_builder *builder);

/* Fills in the hint and the start of the message, and returns the advice for want of a hint. */
const char *lami_builder_explain_missing(const lam_builder *builder, const char *name,
                                         lam_hint *hint, lam_error *error);

/* ---- builder_facts.c ---- */

/* "speed" for "base.speed", and otherwise NULL. */
const char *lami_name_of_base(const char *name);

/* Finds a fact for the layer to read, adding the copy of a group's if need be. */
lami_fact *lami_builder_use_fact(lam_builder *builder, const char *name);

lami_fact *lami_builder_find_fact(const lam_builder *builder, const char *name);

/* Valid until the next is added. NULL on failure. */
lami_fact *lami_builder_add_fact(lam_builder *builder, const char *name, const lam_table *table,
                                 uint32_t count, int32_t writer);

/* ---- terms.c ---- */

void lami_warn_of_terms(lam_builder *builder);

/* ---- assemble.c ---- */

/* Turns what was declared into columns, ports and routes. */
void lami_builder_assemble(lam_builder *builder);

#endif
