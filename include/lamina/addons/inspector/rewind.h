/* Going back in time, for a game that can save its state and repeat its ticks. docs/rewind.md is
 * the manual.
 *
 *     lam_rewind *rewind = lam_rewind_create(&(lam_rewind_def){save, load, step, game}, &error);
 *     inspector_def.timeline = lam_rewind_timeline(rewind);
 *     ...
 *     if (lam_inspector_may_tick(inspector)) {
 *         lam_rewind_tick(rewind, &buttons, sizeof buttons, &error);     (which calls `step`)
 *         lam_inspector_after_tick(inspector);
 *     }
 *
 * The store keeps each tick's input and, now and then, a checkpoint. A seek loads the checkpoint
 * before its tick and repeats the ticks between. Use it on the game's thread.
 */
#ifndef LAMINA_ADDONS_INSPECTOR_REWIND_H
#define LAMINA_ADDONS_INSPECTOR_REWIND_H

#include <lamina/base/error.h>
#include <lamina/base/stream.h>

typedef struct lam_timeline_span {
    uint32_t first, now, last; /* ticks */
} lam_timeline_span;

/* What the inspector needs in order to rewind. Zeroed, it offers all else. */
typedef struct lam_timeline {
    lam_timeline_span (*span)(void *user);
    /* Takes the game to just after that tick, and keeps what followed. It may replace the worlds,
     * through lam_inspector_attach(). It may stop short, and is then asked again next frame. */
    lam_status (*seek)(void *user, uint32_t tick, lam_error *error);
    /* Forgets what followed, so that the game goes on afresh from here. */
    lam_status (*branch)(void *user, lam_error *error);
    void *user;
    /* Optional. The tick nearest to this one that is quick to reach. A drag keeps to those once a
     * seek has stopped short. */
    uint32_t (*landmark)(void *user, uint32_t tick);
    /* Optional. Told after a knob or a console line has changed the game. */
    void (*changed)(void *user);
} lam_timeline;

typedef struct lam_rewind lam_rewind;

typedef struct lam_rewind_def {
    /* Appends all of the game's state, and changes nothing. Appending nothing passes this
     * checkpoint over, as while a script is under way. */
    lam_status (*save)(void *user, lam_writer *state, lam_error *error);
    lam_status (*load)(void *user, const void *state, size_t size, lam_error *error);
    /* One tick, which must depend on the state and the input alone. The input is aligned for any
     * type. */
    lam_status (*step)(void *user, const void *input, size_t size, lam_error *error);
    void *user;

    /* Optional. A hash of the state, by which a tick that does not repeat is found. */
    uint64_t (*hash)(void *user);
    /* Optional. Asked after each tick of a seek; true stops it there. */
    bool (*interrupts)(void *user);

    uint32_t tick;     /* that the game has just run, as the store is made */
    uint32_t interval; /* checkpoints follow the ticks that are multiples of it; 60 */
    /* The most that it holds between calls; 64 MiB. To stay within that it thins the checkpoints,
     * most where they are furthest from the present tick, and at last forgets the oldest ticks. */
    size_t most_bytes;
    lam_allocator allocator;
} lam_rewind_def;

typedef struct lam_rewind_statistics {
    size_t bytes;
    uint32_t checkpoints;
    uint32_t longest_gap; /* the most ticks that a seek would repeat */
} lam_rewind_statistics;

/* Makes the first checkpoint. */
LAM_API lam_rewind *lam_rewind_create(const lam_rewind_def *def, lam_error *error);
LAM_API void lam_rewind_destroy(lam_rewind *rewind); /* NULL is ignored */

/* Runs one tick. In the past it takes the recorded input in place of this one. If memory runs out,
 * history is forgotten and the game goes on. LAM_SUSPECT means that the tick ran but its hash was
 * not the recorded one; what followed is then forgotten. */
LAM_API lam_status lam_rewind_tick(lam_rewind *rewind, const void *input, size_t size,
                                   lam_error *error);

/* A tick outside the span is LAM_INVALID. LAM_SUSPECT is as above. */
LAM_API lam_status lam_rewind_seek(lam_rewind *rewind, uint32_t tick, lam_error *error);

/* Forgets the ticks after the present one. */
LAM_API void lam_rewind_branch(lam_rewind *rewind);

/* Says that the game has been changed between ticks, and that the change belongs to its history.
 * It branches, and makes a checkpoint that is never thinned and is loaded whenever this tick
 * repeats. If `save` passes that over, the past is forgotten. Within a callback it does nothing. */
LAM_API void lam_rewind_note_change(lam_rewind *rewind);

/* Says that the game has changed in a way that is no part of its history, so that the next seek
 * must load. */
LAM_API void lam_rewind_stray(lam_rewind *rewind);

/* The tick of the nearest checkpoint; the same tick if there is none. */
LAM_API uint32_t lam_rewind_landmark(const lam_rewind *rewind, uint32_t tick);

LAM_API lam_timeline_span lam_rewind_span(const lam_rewind *rewind);
LAM_API lam_rewind_statistics lam_rewind_measure(const lam_rewind *rewind);

/* Valid as long as the store. */
LAM_API lam_timeline lam_rewind_timeline(lam_rewind *rewind);

#endif
