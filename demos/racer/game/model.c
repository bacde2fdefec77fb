#include "model.h"

/* The share of a tyre's loss that comes evenly over its life. The rest comes mostly at the end. */
#define EVEN_LOSS 0.3f

float model_tyre_grip(const model_rules *rules, game_tyres tyres, float wear, float wetness) {
    const model_compound *compound = &rules->compounds[tyres];
    const float used = lam_clamp(wear, 0, 1);
    const float loss = used * lam_lerp(used, 1, EVEN_LOSS);
    return lam_lerp(compound->dry, compound->wet, lam_clamp(wetness, 0, 1)) *
           lam_lerp(1, compound->worn, loss);
}
