/* Which lines a journal wants. */
#ifndef LAMINA_INSPECTOR_MONITOR_JOURNAL_FILTER_H
#define LAMINA_INSPECTOR_MONITOR_JOURNAL_FILTER_H

#include "whom.h"

/* A list of values, each of some key. An empty one is NULL. */
typedef struct lami_journal_term lami_journal_term;

/* It lives in the arena. */
lam_status lami_journal_filter_read(const char *text, lam_arena *arena,
                                    const lami_journal_term **filter, lam_error *error);

lam_status lami_journal_filter_check(const lami_journal_term *filter, const lam_inspected *worlds,
                                     uint32_t count, lam_error *error);

/* `room` is scratch. */
bool lami_journal_filter_passes(const lami_journal_term *filter, const lam_inspected *inspected,
                                const lami_happening *happening, lam_writer *room);

const char *lami_journal_kind(lami_happening_kind kind);

#endif
