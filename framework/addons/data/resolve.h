/* From a file's name to the one tree that it and its parents stand for. */
#ifndef LAMINA_DATA_RESOLVE_H
#define LAMINA_DATA_RESOLVE_H

#include "parse.h"

#define LAMI_NAMES_DOCUMENT "names"

/* The kinds of code that the layers register. */
#define LAMI_ACTION_CODE "action"
#define LAMI_VEHICLE_CODE "vehicle model"
#define LAMI_COMPUTATION_CODE "computation"

/* The form of a piece of code of one of those kinds, or of a task; or NULL. */
const lam_form *lami_code_form(const char *kind, const void *code);

/* The game's constants. Of two with one name, the later counts. */
typedef struct lami_constants {
    lam_data_constant *items;
    uint32_t count;
    uint32_t capacity;
    /* A value that is just an unknown constant counts as left out, rather than as 1. */
    bool omits_unknown;
} lami_constants;

/* The numbers of lam_data_def.overrides. Of two with one key, the later counts. */
typedef struct lami_override {
    const char *key;
    const char *text;
} lami_override;

typedef struct lami_overrides {
    lami_override *items;
    uint32_t count;
} lami_overrides;

lam_status lami_overrides_read(lami_overrides *overrides, lam_arena *arena, const char *text,
                               lam_error *error);

/* Puts those that name the file `root` into `merged`, which is that file over its parents.
 * `overrides` may be NULL. */
void lami_overrides_apply(lam_draft *draft, const lami_overrides *overrides, const lam_value *root,
                          lam_value *merged);

typedef struct lami_request {
    const lam_world *world;        /* whose layers an archetype may have */
    const lam_document_kind *kind; /* NULL for an archetype */
    const char *difficulty;
    const char *levels; /* all that the game has; unknown */
    const lami_constants *constants;
    const lami_overrides *overrides;
} lami_request;

/* The files that one stands for, each after its parents, and each once. */
typedef struct lami_lineage {
    const lam_value *roots[LAM_DATA_MAX_FILES];
    uint32_t count;
} lami_lineage;

/* Loads and parses them all. False after a fault. */
bool lami_lineage_load(lam_draft *draft, const lam_file *file, lami_lineage *lineage);

/* The value of a key in the last file that has it, or NULL. */
const lam_value *lami_lineage_find(const lami_lineage *lineage, const char *key);

/* Merges the files and their overrides, and puts in the constants. NULL after a fault that leaves
 * nothing worth reading. */
const lam_value *lami_resolve(lam_draft *draft, const lami_lineage *lineage,
                              const lami_request *request);

/* Start from `{draft, request}`. */
typedef struct lami_merger {
    lam_draft *draft;
    const lami_request *request;
    uint32_t work;
    bool stopped;
} lami_merger;

/* Lays a file's map over what came before it, which may be NULL. */
lam_value lami_merge(lami_merger *merger, const lam_value *base, const lam_value *over);

/* Replaces each `$name`. `own` is the files' `constants`, or NULL. NULL after a fault. */
const lam_value *lami_constants_put_in(lam_draft *draft, const lam_value *tree,
                                       const lam_value *own, const lami_constants *given);

/* The shortest decimal that reads back as the number, or with `as_float` as the same float. */
typedef struct lami_decimal {
    char text[32];
} lami_decimal;

lami_decimal lami_decimal_of(double number, bool as_float);

/* Loads a file by a path that no other file named. */
bool lami_load_path(lam_draft *draft, const char *path, lam_file *file);

/* Each reads a whole lineage into the draft's memory. An archetype that has faults may still be
 * compiled, to find more, unless this returns false. `name` may be NULL. */
bool lami_read_archetype(lam_world *world, lam_draft *draft, const lami_lineage *lineage,
                         const lami_request *request, const char *name, lam_archetype_def *def);
void *lami_read_document(lam_draft *draft, const lami_lineage *lineage,
                         const lami_request *request);

#endif
