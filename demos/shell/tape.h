/* What came from outside in a run of ticks, and what each tick led to. */
#ifndef DEMOS_SHELL_TAPE_H
#define DEMOS_SHELL_TAPE_H

#include <lamina/base/archive.h>

typedef struct shell_moment {
    bool human;
    uint32_t layers_off; /* a bit for each of the world's layers, in tick order */
    void *controls;
    uint64_t hash;  /* of the game after the tick */
    void *arrivals; /* what came from other processes */
    uint32_t arrival_size;
} shell_moment;

/* Start from `{controls_table}`. */
typedef struct shell_tape {
    const lam_table *table;
    uint32_t start; /* the ticks that ran before the first moment */
    shell_moment *moments;
    uint32_t count, capacity;
    lam_arena controls; /* moments in a row share theirs while they do not change */
    lam_arena arrivals;
} shell_tape;

/* Copies the moment, its controls and its arrivals. False if out of memory. */
bool shell_tape_add(shell_tape *tape, const shell_moment *moment);

/* Saves the moments from index `first` on. */
void shell_tape_save(const shell_tape *tape, uint32_t first, lam_archive *archive);

/* Appends what one save holds, which must follow on from the moments before it. */
void shell_tape_load(shell_tape *tape, lam_archive *archive);

/* Empties it, to go on after tick `start`. */
void shell_tape_restart(shell_tape *tape, uint32_t start);
void shell_tape_release(shell_tape *tape);

#endif
