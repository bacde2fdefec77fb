/* Finding out that the tyres give less than the driver was told. */
#include "driver.h"

/* If it asks for this share of its grip for so long, and at no time gets that share, it believes
 * the most that it got. Turning in and changing pedals fall short for less time than this. */
static const float FULL_SHARE = 0.975f;
static const float TRIAL_SECONDS = 0.5f;

/* A greater shortfall is a push from another car, or a surface that will pass. */
static const float MOST_DOUBT = 0.08f;
static const float CATCHING_UP = 0.985f; /* it is too fast by then, so it believes a little less */
static const float FORGETTING = 0.001f;  /* a second */
static const float LEAST_SPEED = 10;

void lami_car_weigh_grip(const car_feel *feel, lam_vec2 velocity, float asked,
                         lam_driving_state *state) {
    if (state->straining > 0) {
        const lam_vec2 change =
            lam_vec2_scale(lam_vec2_subtract(velocity, state->velocity), 1 / feel->seconds);
        const lam_vec2 tyres = lam_vec2_advance(change, lam_vec2_normalize(velocity), feel->drag);
        state->best_share = lam_max(state->best_share, lam_vec2_length(tyres) / feel->grip);
    }
    if (state->straining >= TRIAL_SECONDS) {
        const float share = state->best_share;
        if (share > 1 || (share < FULL_SHARE && share > 1 - 2 * MOST_DOUBT)) {
            state->doubt = lam_clamp(1 - (1 - state->doubt) * share * (share < 1 ? CATCHING_UP : 1),
                                     0, MOST_DOUBT);
        }
        state->straining = 0;
    }
    const bool strains = asked >= FULL_SHARE * feel->grip && feel->forward > LEAST_SPEED &&
                         !feel->overruled && !lami_car_is_sliding(feel);
    state->best_share = state->straining > 0 ? state->best_share : 0;
    state->straining = strains ? state->straining + feel->seconds : 0;
    state->doubt = lam_max(state->doubt - FORGETTING * feel->seconds, 0);
    state->velocity = velocity;
}
