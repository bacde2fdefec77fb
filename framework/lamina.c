#include <lamina/lamina.h>

lam_layers lam_layers_standard(void) {
    return (lam_layers){{
        lam_location_layer(),
        lam_perception_layer(),
        lam_strategy_layer(),
        lam_tactics_layer(),
        lam_behavior_layer(),
        lam_motion_layer(),
        lam_animation_layer(),
    }};
}
