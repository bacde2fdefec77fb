/* A staged field, 96 tiles by 64, on which side 0's army is under the marshal and side 1 does what
 * the test says. Side 0 has a base at its start, (10, 32); the other start is at (76, 32).
 */
#ifndef TESTS_RTS_FIELD_H
#define TESTS_RTS_FIELD_H

#include "rts/ai/staff/army/army.h"
#include "support/harness.h"
#include "units/fray.h"

typedef struct field_patch {
    char mark; /* as in a scene's picture; 0 ends a list */
    int32_t left, top, right, bottom;
} field_patch;

typedef struct field_def {
    field_patch patches[6];
    const char *general; /* one who leaves the army alone */
    uint64_t seed;
} field_def;

fray *field_open(const field_def *def);

lam_world *field_world(const fray *fight);
void field_set_trait(fray *fight, const char *trait, float value);

/* Lets side 0 see a place for a moment. */
void field_reveal(fray *fight, lam_vec2 place);

bool field_commander_is(const fray *fight, uint32_t soldier, const char *fact, const char *state);

/* Plays until all of the band are gone, and returns whether that took less than so long. */
bool field_play_out(fray *fight, const fray_band *band, float most);

/* Of those that live. With none, the distances are infinite. */
uint32_t field_count_near(const fray *fight, const fray_band *band, lam_vec2 place, float range);
float field_nearest(const fray *fight, const fray_band *band, lam_vec2 place);
float field_health(const fray *fight, const fray_band *band);

static inline lam_vec2 at(float x, float y) {
    return lam_vec2_make(x, y);
}

static inline float apart(lam_vec2 first, lam_vec2 second) {
    return lam_vec2_length(lam_vec2_subtract(first, second));
}

/* Steps through so many seconds. */
#define FIELD_FOR(fight, seconds)                                                                  \
    for (uint32_t tick = 0; tick < (seconds)*MODEL_TICK_RATE; tick++, fray_step(fight))

#endif
