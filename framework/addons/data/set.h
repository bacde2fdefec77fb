/* The inside of a lam_data. */
#ifndef LAMINA_DATA_SET_H
#define LAMINA_DATA_SET_H

#include "resolve.h"
#include "watch.h"

typedef struct lami_document {
    lam_document_kind kind;
    const char *path; /* NULL until one is added */
    const void *value;
    const void *next; /* within an attempt */
} lami_document;

typedef struct lami_entry {
    lam_data_use use;
    const char *name; /* that the world knows it by */
} lami_entry;

/* One attempt's draft, which is kept for as long as the documents in it are. */
typedef struct lami_attempt {
    lam_draft draft;
    struct lami_attempt *earlier;
} lami_attempt;

struct lam_data {
    lam_allocator allocator;
    lam_world *world;
    lam_names texts;
    lam_arena paths;
    const char *difficulty;
    const char *levels;
    const char *folder; /* of lam_data_open_folder(), or NULL */
    lami_constants constants;
    lami_overrides overrides;
    lami_document *documents; /* one for each kind */
    uint32_t document_count;
    lami_entry *entries;
    uint32_t entry_count;
    uint32_t entry_capacity;
    lami_watch watch;
    lami_attempt *kept;

    lam_writer faults;
    size_t standing; /* the bytes of `faults` that are not those of a failed addition */
    bool reload_failed;
    bool addition_failed;
};

/* The documents' constants, then the game's own, in the draft's memory. */
lami_constants lami_gather_constants(const lam_data *data, lam_draft *draft);

/* Releases it and all earlier ones. */
void lami_attempts_release(const lam_data *data, lami_attempt *attempt);

/* Refuses a level that the game has said it lacks. */
lam_status lami_check_difficulty(const lam_data *data, const char *level, lam_error *error);

#endif
