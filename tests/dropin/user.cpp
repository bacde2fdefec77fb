// The drop-in's header from C++, between headers of the standard library.
#include <vector>

#include "lamina.h"

#include <memory>

int main() {
    lam_world_def def = {};
    def.layers = lam_layers_standard();
    const std::unique_ptr<lam_world, void (*)(lam_world *)> world(lam_world_create(&def, nullptr),
                                                                  lam_world_destroy);
    const std::vector<lam_vec2> points = {lam_vec2_make(3, 4)};
    const bool works = world && lam_world_step(world.get()) == LAM_OK &&
                       lam_world_tick(world.get()) == 1 && lam_vec2_length(points[0]) == 5;
    return works ? 0 : 1;
}
