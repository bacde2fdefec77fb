/* Finding out that the tyres give less than the driver was told. */
#include "driver.h"

/* If it asks for this share of its grip for so long, and at no time gets enough of what it asks, it
 * believes the most that it got. Turning in and changing pedals fall short for less time. */
static const float STRAIN = 0.93f;
static const float TRIAL_SECONDS = 0.5f;
static const float ENOUGH = 0.98f;

static const float CATCHING_UP = 0.99f; /* it is too fast by then, so it believes a little less */

/* A greater shortfall is a push from another car, or a surface that will pass. */
static const float MOST_DOUBT = 0.08f;
static const float FORGETTING = 0.001f; /* a second */
static const float LEAST_SPEED = 10;

void lami_car_weigh_grip(const car_feel *feel, lam_vec2 velocity, float asked,
                         lam_driving_state *state) {
    if (state->asked > 0) {
        const lam_vec2 change =
            lam_vec2_scale(lam_vec2_subtract(velocity, state->velocity), 1 / feel->seconds);
        const lam_vec2 tyres = lam_vec2_advance(change, lam_vec2_normalize(velocity), feel->drag);
        state->best_share = lam_max(state->best_share, lam_vec2_length(tyres) / state->asked);
        state->straining += feel->seconds;
    }
    const bool ended = state->straining >= TRIAL_SECONDS;
    if (ended && state->best_share < ENOUGH && state->best_share > 1 - 2 * MOST_DOUBT) {
        state->doubt =
            lam_min(1 - (1 - state->doubt) * state->best_share * CATCHING_UP, MOST_DOUBT);
    }
    const bool strains = asked >= STRAIN * feel->grip &&
                         feel->forward > car_metres(feel, LEAST_SPEED) && !feel->overruled &&
                         !lami_car_is_sliding(feel);
    if (ended || !strains) {
        state->straining = state->best_share = 0;
    }
    state->asked = strains ? lam_min(asked, feel->grip) : 0;
    state->doubt = lam_max(state->doubt - FORGETTING * feel->seconds, 0);
    state->velocity = velocity;
}
