/* The near future of moving discs and of the shots in flight among them: what each shot will hit
 * and when, which discs are therefore doomed, and what they will break into.
 *
 *     lam_forecast forecast;
 *     lam_forecast_begin(&forecast, &plane, 1.0f / 60);
 *     lam_forecast_add_disc(&forecast, &(lam_disc){rock.position, rock.velocity, rock.radius});
 *     lam_forecast_add_shot(&forecast, &(lam_shot){shot.position, shot.velocity, shot.life});
 *     lam_forecast_settle(&forecast, &(lam_split){crack});
 *     lam_strike danger = lam_forecast_strike(&forecast, &ship, 2);
 *
 * Everything keeps its velocity, and times are seconds from now. A forecast is a plain value with a
 * field table, so one layer can publish it as a fact for the others. gunnery.h aims by it, and
 * dodge.h steers by it.
 */
#ifndef LAMINA_TECHNIQUES_STEER_FORECAST_H
#define LAMINA_TECHNIQUES_STEER_FORECAST_H

#include <lamina/base/field.h>
#include <lamina/techniques/space/plane.h>

enum {
    LAM_FORECAST_DISCS = 256, /* fragments included */
    LAM_FORECAST_SHOTS = 32,
    LAM_MAX_FRAGMENTS = 8, /* of one disc */
};

typedef enum lam_disc_kind {
    LAM_DISC_TARGET,   /* a shot destroys it */
    LAM_DISC_OBSTACLE, /* stops shots, and stays */
    LAM_DISC_HAZARD,   /* shots pass through it */
} lam_disc_kind;

typedef struct lam_disc {
    lam_vec2 position; /* now; a fragment's is traced back along its velocity */
    lam_vec2 velocity;
    float radius;
    float from;     /* when it appears; 0 for what is there now */
    float until;    /* when it is gone; 0 for never. A target that has an end is doomed */
    float worth;    /* seconds that a gunner would give up to hit this one before another */
    uint32_t kind;  /* a lam_disc_kind */
    uint32_t label; /* the caller's own, for its lam_split */
} lam_disc;

/* When something first touches a disc. */
typedef struct lam_strike {
    bool found;
    uint32_t disc; /* its index */
    float time;
} lam_strike;

/* A point that ends on the first target or obstacle on its path. */
typedef struct lam_shot {
    lam_vec2 position, velocity;
    float life;        /* seconds left */
    lam_strike strike; /* filled in by lam_forecast_settle() */
} lam_shot;

typedef struct lam_forecast {
    lam_plane plane;
    float tick;
    uint32_t disc_count, shot_count;
    lam_disc discs[LAM_FORECAST_DISCS];
    lam_shot shots[LAM_FORECAST_SHOTS];
} lam_forecast;

LAM_API const lam_table *lam_forecast_table(void);

/* The game's rule for what a destroyed target leaves. NULL means that nothing leaves any. */
typedef struct lam_split {
    /* `parent` has its position at that moment, and each of the LAM_MAX_FRAGMENTS `fragments`
     * starts as a copy of it. Change those that the game would make, and return how many. */
    uint32_t (*make)(const void *user, const lam_disc *parent, lam_disc *fragments);
    const void *user;
} lam_split;

/* Empties it. `tick` is the length of the game's step, at whose end a hit takes effect; 0 if hits
 * take effect at once. */
LAM_API void lam_forecast_begin(lam_forecast *forecast, const lam_plane *plane, float tick);

/* False, with nothing added, if the forecast is full or a number is NaN, infinite, or a negative
 * length or time. Of shots that land within one tick, the first added lands first. */
LAM_API bool lam_forecast_add_disc(lam_forecast *forecast, const lam_disc *disc);
LAM_API bool lam_forecast_add_shot(lam_forecast *forecast, const lam_shot *shot);

/* Plays the shots out, once, after everything is added. It gives each shot its strike and each
 * doomed target its end, and adds the fragments, which later shots may doom in turn. False if a
 * fragment could not be added. */
LAM_API bool lam_forecast_settle(lam_forecast *forecast, const lam_split *split);

/* When two discs first touch while both exist and before `horizon`, across any seam. Negative if
 * they do not. */
LAM_API float lam_forecast_contact(const lam_forecast *forecast, const lam_disc *probe,
                                   const lam_disc *disc, float horizon);

/* The first disc of any kind that `probe` touches before `horizon`. */
LAM_API lam_strike lam_forecast_strike(const lam_forecast *forecast, const lam_disc *probe,
                                       float horizon);

/* The same for a probe that is a shot, and so passes through hazards. */
LAM_API lam_strike lam_forecast_trace(const lam_forecast *forecast, const lam_disc *probe,
                                      float horizon);

/* What a target would leave if it were hit at `time`. `fragments` has room for LAM_MAX_FRAGMENTS.
 */
LAM_API uint32_t lam_forecast_fragments(const lam_forecast *forecast, const lam_split *split,
                                        const lam_disc *target, float time, lam_disc *fragments);

/* The counts, within their limits even if the forecast came from a damaged save. */
static inline uint32_t lam_forecast_disc_count(const lam_forecast *forecast) {
    return forecast->disc_count < LAM_FORECAST_DISCS ? forecast->disc_count
                                                     : (uint32_t)LAM_FORECAST_DISCS;
}

static inline uint32_t lam_forecast_shot_count(const lam_forecast *forecast) {
    return forecast->shot_count < LAM_FORECAST_SHOTS ? forecast->shot_count
                                                     : (uint32_t)LAM_FORECAST_SHOTS;
}

#endif
