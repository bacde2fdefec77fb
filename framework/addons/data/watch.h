/* The files that a set has read, as it read them, and noticing when they change. */
#ifndef LAMINA_DATA_WATCH_H
#define LAMINA_DATA_WATCH_H

#include <lamina/addons/data.h>

/* What one reading of a file gave. */
typedef struct lami_reading {
    lam_writer bytes; /* a zero follows them */
    lam_error outcome;
} lami_reading;

typedef struct lami_watched {
    lam_writer path;
    lami_reading used;   /* by the last attempt */
    lami_reading polled; /* by the last poll */
} lami_watched;

typedef struct lami_files {
    lami_watched *items;
    uint32_t count;
    uint32_t capacity;
} lami_files;

/* Start from `{allocator, source}`. */
typedef struct lami_watch {
    lam_allocator allocator;
    lam_loader source;
    lami_files held; /* in memory, in place of the source's */
    lami_files watched;
    lami_files attempt; /* those that the current attempt has asked for */
    bool uses_polled;   /* the attempt takes the bytes that the poll saw settle */
    bool is_stale;      /* what is loaded differs from `watched`, which no poll could tell */
    uint64_t sighting;  /* the hash of the change that the last poll saw; 0 for none */
} lami_watch;

/* For an attempt's draft. Within one attempt, a path always gives the same bytes. */
lam_loader lami_watch_loader(lami_watch *watch);

/* Each ends an attempt: its files replace the watched ones, join them, or are forgotten. Joining
 * cannot fail. */
void lami_watch_replace(lami_watch *watch);
void lami_watch_join(lami_watch *watch);
void lami_watch_forget(lami_watch *watch);

/* Whether there is a change that has settled. */
bool lami_watch_poll(lami_watch *watch);

lam_status lami_watch_hold(lami_watch *watch, const lam_file *file, lam_error *error);
void lami_watch_release(lami_watch *watch);

#endif
