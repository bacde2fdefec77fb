#include "roster.h"

#include <lamina/base/stream.h>

#include <stdio.h>
#include <string.h>

enum {
    MOST_STRIKES = 3
};

static void check_build(lami_trial_roster *roster, lami_depot *depot, lami_trial_player *entry,
                        const char *build) {
    const uint64_t hash = lam_hash_bytes(0, build, strlen(build));
    if (depot->build[0] && strcmp(build, depot->build) != 0) {
        entry->dismissal = "it wants another build";
        lami_depot_notice(depot, "worker %s is left out: its build is '%s', not '%s'", entry->name,
                          build, depot->build);
    } else if (entry->serial == 1) {
        roster->first_build = hash;
    } else if (!depot->build[0] && hash != roster->first_build) {
        lami_depot_notice(
            depot,
            "warning: worker %s has a build, '%s', unlike the first worker's, so "
            "results may depend on who plays them; name a build to take only that one",
            entry->name, build);
    }
}

lami_trial_player *lami_trial_roster_hear(lami_trial_roster *roster, lami_depot *depot,
                                          const lami_trial_report *report) {
    lami_trial_player *stalest = roster->entries;
    for (lami_trial_player *entry = roster->entries; entry < roster->entries + roster->count;
         entry++) {
        if (strcmp(entry->name, report->worker) == 0) {
            entry->heard = depot->time;
            return entry;
        }
        stalest = entry->heard < stalest->heard ? entry : stalest;
    }
    lami_trial_player *entry =
        roster->count < LAMI_TRIAL_ROSTER_SIZE ? &roster->entries[roster->count++] : stalest;
    *entry = (lami_trial_player){.serial = ++roster->serials, .heard = depot->time};
    snprintf(entry->name, sizeof entry->name, "%s", report->worker);
    check_build(roster, depot, entry, report->build);
    return entry;
}

lami_trial_player *lami_trial_roster_find(lami_trial_roster *roster, uint64_t serial) {
    for (uint32_t i = 0; i < roster->count; i++) {
        if (roster->entries[i].serial == serial) {
            return &roster->entries[i];
        }
    }
    return NULL;
}

void lami_trial_roster_strike(lami_trial_player *entry, lami_depot *depot, const char *why) {
    if (++entry->strikes == MOST_STRIKES && !entry->dismissal) {
        entry->dismissal = "this worker fails trials that others can play";
        lami_depot_notice(depot, "worker %s is left out: it fails trials that others can play: %s",
                          entry->name, why);
    }
}

uint32_t lami_trial_roster_count(const lami_trial_roster *roster, double since,
                                 const uint64_t *left_out, uint32_t left_out_count) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < roster->count; i++) {
        const lami_trial_player *entry = &roster->entries[i];
        bool counts = !entry->dismissal && entry->heard >= since;
        for (uint32_t j = 0; j < left_out_count; j++) {
            counts = counts && entry->serial != left_out[j];
        }
        count += counts;
    }
    return count;
}
