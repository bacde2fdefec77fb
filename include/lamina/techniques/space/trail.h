/* A trail remembers who passed where, when and which way. It builds with each passage, and fades.
 *
 *     lam_trail *scent = lam_trail_create(&(lam_trail_def){.half_life = 20}, &error);
 *     lam_trail_step(scent, seconds);
 *     lam_trail_lay(scent, &(lam_tread){was, now, .who = fox}, &error);
 *     lam_footprint next = lam_trail_freshest(scent, &(lam_trail_query){hound, .range = 3});
 *
 * Only trodden cells are kept, so it needs no bounds, and time costs nothing. Nothing allocates
 * after creation. Any number of threads may read a trail that none is changing.
 */
#ifndef LAMINA_TECHNIQUES_SPACE_TRAIL_H
#define LAMINA_TECHNIQUES_SPACE_TRAIL_H

#include <lamina/base/archive.h>
#include <lamina/base/draw.h>
#include <lamina/techniques/space/plane.h>

/* The kind of the world resources that are trails. */
#define LAM_TRAIL_KIND "trail"

enum {
    LAM_TRAIL_MAX_CAPACITY = 1 << 24,
    LAM_TRAIL_MAX_TREAD = 1024, /* cells; a longer tread is a jump, and marks only its end */
};

typedef struct lam_trail lam_trail;

typedef struct lam_trail_def {
    float cell_size; /* 1. On an axis that wraps it is stretched to fit */
    float half_life; /* seconds; 10. With INFINITY nothing fades */
    float faintest;  /* a cell that has faded below this strength is forgotten; 1/64 */
    /* Who comes back to a cell within so many seconds adds nothing, so that a body which trembles
     * on a border wears no hole; 0.5. */
    float linger;
    uint32_t capacity; /* cells; 4096. When it is full, the stalest eighth go */
    lam_plane plane;   /* cells count from its origin */
    lam_allocator allocator;
} lam_trail_def;

/* A move in a straight line, the shortest way. Each cell that it enters gains its strength, so
 * speed and tick rate make no difference. The cell that it starts in is only kept fresh. */
typedef struct lam_tread {
    lam_vec2 from, to;
    uint64_t who;   /* the caller's own */
    float strength; /* 1 */
    bool begins;    /* it has just appeared, so its first cell gains too */
} lam_tread;

/* One cell, as its last passer left it. All zero if there is none. */
typedef struct lam_footprint {
    bool found;
    lam_vec2 position; /* within the cell, on the passer's line */
    lam_vec2 way;      /* of length 1; or zero, if it never moved */
    uint64_t who;
    float age;      /* seconds */
    float strength; /* of all passages, as it has faded */
} lam_footprint;

LAM_API const lam_table *lam_footprint_table(void);

LAM_API lam_trail *lam_trail_create(const lam_trail_def *def, lam_error *error);
LAM_API void lam_trail_destroy(lam_trail *trail);

/* Its definition, with the defaults filled in. */
LAM_API const lam_trail_def *lam_trail_definition(const lam_trail *trail);

/* Refuses NaN, a negative or huge strength, and a place over a billion cells from the origin. */
LAM_API lam_status lam_trail_lay(lam_trail *trail, const lam_tread *tread, lam_error *error);

/* Lets time pass. Anything but a finite time above zero is ignored. */
LAM_API void lam_trail_step(lam_trail *trail, float seconds);

LAM_API void lam_trail_clear(lam_trail *trail);

/* ---- Reading it ---- */

LAM_API lam_footprint lam_trail_at(const lam_trail *trail, lam_vec2 point);

/* Steps through the footprints, from a `cursor` of 0, while the trail does not change. */
LAM_API bool lam_trail_next(const lam_trail *trail, uint32_t *cursor, lam_footprint *footprint);

/* One with a NaN or a negative number finds nothing. */
typedef struct lam_trail_query {
    lam_vec2 center;
    float range;   /* to the footprints; may be infinite */
    float least;   /* strength */
    float spacing; /* between the answers of lam_trail_most_trodden() */
    /* Rules footprints out. `offset` is the shortest way to one from the centre. */
    bool (*accept)(const void *user, const lam_footprint *footprint, lam_vec2 offset);
    const void *user;
} lam_trail_query;

/* The last that was laid in range. To go there and ask again leads to the trail's fresh end. */
LAM_API lam_footprint lam_trail_freshest(const lam_trail *trail, const lam_trail_query *query);

/* Stores the strongest in range, then the strongest that is more than `spacing` from it, and so on.
 * Of equals the fresher comes first. Returns how many it stored. */
LAM_API uint32_t lam_trail_most_trodden(const lam_trail *trail, const lam_trail_query *query,
                                        lam_footprint *found, uint32_t capacity);

/* ---- Showing and saving it ---- */

/* A stroke along each footprint's way. A strength of 1 has half of the colour's alpha. */
LAM_API void lam_trail_draw(const lam_trail *trail, const lam_draw *draw, lam_color color);

/* Loading allocates nothing, and refuses other cells, or more of them than there is room for. */
LAM_API void lam_trail_transfer(lam_trail *trail, lam_archive *archive);

#endif
