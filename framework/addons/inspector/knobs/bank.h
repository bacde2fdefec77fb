/* A bank of knobs, as its page sees it. */
#ifndef LAMINA_INSPECTOR_KNOBS_BANK_H
#define LAMINA_INSPECTOR_KNOBS_BANK_H

#include <lamina/addons/inspector/knobs.h>
#include <lamina/addons/inspector/rewind.h>

enum {
    LAMI_SAMPLES = 180, /* ticks in a plot */
    LAMI_TRACKS = 96,   /* of one agent */
};

typedef struct lami_samples {
    float values[LAMI_SAMPLES];
    uint32_t count, first;
} lami_samples;

typedef struct lami_knob {
    lam_knob_def def; /* with `type`, `least` and `most` filled in for every kind */
    char *texts;      /* where the definition's lie */
    size_t text_size;
    double first_value;
    bool is_angle;   /* the game has radians */
    bool shuns_zero; /* to the game, zero means a default */
    void (*press)(void *user);
    lami_samples *samples; /* of a watch */
} lami_knob;

struct lam_knobs {
    lam_allocator allocator;
    lami_knob *items; /* each group's stand together */
    uint32_t count, capacity;
    lam_knobs_listener listener;
    const lam_timeline *timeline; /* its inspector's, if that is to be told of changes */
    lam_error error;
};

/* NULL if there is none. `hint`, if given, is then offered every name. */
lami_knob *lami_knob_find(const lam_knobs *knobs, const char *name, lam_hint *hint);

double lami_knob_value(const lami_knob *knob);
double lami_knob_usual(const lami_knob *knob);
bool lami_knob_differs(const lami_knob *knob);
const char *lami_knob_fixed(const lami_knob *knob);

static inline bool lami_knob_is_setting(const lami_knob *knob) {
    return knob->def.kind != LAM_KNOB_WATCH && knob->def.kind != LAM_KNOB_BUTTON;
}

static inline bool lami_knob_is_whole(const lam_knob_def *def) {
    return def->type != LAM_FLOAT && def->type != LAM_DOUBLE;
}

/* The bytes of a name that are its group's; 0 if it has none. */
size_t lami_group_size(const char *name);
bool lami_same_group(const char *first, const char *second);

void lami_samples_add(lami_samples *samples, double value);

/* ---- typing.c ---- */

/* Refuses a value that the knob cannot take. */
lam_status lami_knob_check(const lam_knob_def *def, double value, lam_error *error);

/* Reads and checks what was typed. In a file, a comma is refused. */
lam_status lami_knob_read(const lam_knob_def *def, const char *text, bool takes_comma,
                          double *value, lam_error *error);

/* The shortest text that reads back as the value. */
lam_word lami_knob_write(const lam_knob_def *def, double value);

/* ---- tracks.c: one agent's numbers ---- */

typedef struct lami_track {
    lam_word name;
    lam_fact fact;
    bool is_trait;
    double first_value;
    lami_samples samples;
} lami_track;

typedef struct lami_tracks {
    uint32_t world;
    lam_agent agent;
    uint64_t shape; /* of the agent's facts, which a reload may change */
    lami_track items[LAMI_TRACKS];
    uint32_t count, left_out;
} lami_tracks;

/* Lists them anew if the agent or its facts are others than before. */
void lami_tracks_follow(lami_tracks *tracks, uint32_t index, const lam_world *world,
                        lam_agent agent);

/* NaN for the distance of what is not known. */
double lami_track_value(const lami_track *track, const lam_world *world, lam_agent agent);

#endif
