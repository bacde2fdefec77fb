/* What `lamina tune` keeps on the disk. Each call that fails says why. */
#ifndef LAMINA_CLI_STORE_H
#define LAMINA_CLI_STORE_H

#include "../trials/trials.h"

#include <lamina/base/draft.h>

/* The games run in the study's folder, so a file is known by the folder that it was named from. */
typedef struct study_path {
    int folder;
    const char *name;
} study_path;

/* Asking first spares a long run whose results could not be kept. */
bool study_can_write(study_path path);

/* Gives the file a second name, NAME.old or the next that is free, and says so. */
bool study_keep_old(study_path path);

/* Atomically, keeping an old file that differs. */
bool study_write(study_path path, const lam_writer *text);

/* A hash of a regular file's bytes, folded into `hash`; or `hash`, for anything else. */
uint64_t study_hash_file(uint64_t hash, const char *path);

/* ---- The journal: a line for each finished trial ---- */

enum {
    STUDY_INDEX_BITS = 24, /* a trial's id is its index in the run, under a hash of what it plays */
};

static inline uint32_t study_index_of(uint64_t id) {
    return (uint32_t)(id & ((1u << STUDY_INDEX_BITS) - 1));
}

typedef struct study_journal_def {
    study_path path;
    uint64_t study;   /* a hash of the study */
    uint64_t program; /* of the program's words and files; 0 if workers have the program */
    bool is_fresh;    /* sets aside what it holds */
    bool is_trusting; /* resumes although the program differs */
} study_journal_def;

typedef struct study_journal study_journal;

/* Locks it until it is closed. NULL on failure. */
study_journal *study_journal_open(const study_journal_def *def);

/* Removes it if it holds no trial. NULL is ignored. */
void study_journal_close(study_journal *journal);

/* Tells this run from any other, even of the same study. */
uint64_t study_journal_run(const study_journal *journal);

uint32_t study_journal_count(const study_journal *journal);

/* What it held for that index when it was opened, or NULL. */
const trial_outcome *study_journal_find(const study_journal *journal, uint32_t index);

bool study_journal_add(study_journal *journal, const trial_outcome *outcome);

/* Drops the trials from that index on. Add none after this. */
void study_journal_forget(study_journal *journal, uint32_t index);

/* Whether a run that resumes from it may take up the outcomes that a queue still has. */
bool study_journal_awaits(const study_journal *journal);

/* For `lamina check`. It takes no lock. */
void study_journal_check(lam_draft *draft, const char *path);

#endif
