/* What an owner knows of its workers, so that it can tell a bad trial from a bad worker. */
#ifndef LAMINA_NATS_QUEUE_ROSTER_H
#define LAMINA_NATS_QUEUE_ROSTER_H

#include "depot.h"

enum {
    LAMI_TRIAL_ROSTER_SIZE =
        1024, /* beyond it, the one that has been silent longest is forgotten */
};

typedef struct lami_trial_player {
    uint64_t serial; /* never 0, and never used again */
    char name[LAMI_TRIAL_MOST_LABEL + 1];
    double heard;
    /* A build that lacks a key can still play a trial that does not set it. So each of these is one
     * more than a count of values, or 0 for none. */
    size_t proven;    /* the most that it has succeeded with */
    size_t doubted;   /* those of its last failure, until it succeeds with as many */
    uint32_t strikes; /* since it was last not doubted: trials that it failed and another played */
    const char *dismissal; /* why it gets no more trials, or NULL */
} lami_trial_player;

typedef struct lami_trial_roster {
    lami_trial_player entries[LAMI_TRIAL_ROSTER_SIZE];
    uint32_t count;
    uint64_t serials;
    uint64_t first_build; /* a hash */
    size_t proven;        /* the most of any worker's */
} lami_trial_roster;

/* Notes that the sender is alive. It is added if it is new. */
lami_trial_player *lami_trial_roster_hear(lami_trial_roster *roster, lami_depot *depot,
                                          const lami_trial_report *report);

/* NULL if it has been forgotten. */
lami_trial_player *lami_trial_roster_find(lami_trial_roster *roster, uint64_t serial);

void lami_trial_roster_strike(lami_trial_player *entry, lami_depot *depot, const char *why);

/* How many that may take trials have been heard from since that time, but for those listed. */
uint32_t lami_trial_roster_count(const lami_trial_roster *roster, double since,
                                 const uint64_t *left_out, uint32_t left_out_count);

#endif
