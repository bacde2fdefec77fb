// A C++ program, with no extern "C" of its own: a guard must chase the player whom it sees.
#include <lamina/lamina.h>

#include <cstdio>
#include <memory>

struct wound {
    float depth;
};

// The headers' macros must expand to C++ too.
static const lam_field wound_fields[] = {LAM_FIELD(wound, depth, LAM_FLOAT)};
static const lam_table wound_table = LAM_TABLE(wound, wound_fields);

int main() {
    lam_world_def def = {};
    def.layers = lam_layers_standard();
    def.on_report = lam_report_print;
    const std::unique_ptr<lam_world, void (*)(lam_world *)> world(lam_world_create(&def, nullptr),
                                                                  lam_world_destroy);
    lam_archetype_def player = {};
    player.name = player.tags = "player";

    lam_percept_def intruder = {};
    intruder.name = "intruder";
    intruder.tags = "player";
    const lam_entry_def chase = {"chase", "intruder.known", "pursue", "intruder"};
    const lam_perception_def senses = {&intruder, 1};
    const lam_behavior_def stack = {&chase, 1};
    lam_archetype_def guard = {};
    guard.name = "guard";
    guard.layers[0] = lam_perception_use(&senses);
    guard.layers[1] = lam_behavior_use(&stack);
    guard.layers[2] = lam_motion_use(nullptr);

    lam_body body = {};
    body.radius = 0.4f;
    const lam_agent bob =
        lam_agent_spawn(world.get(), lam_archetype_create(world.get(), &guard), &body);
    body.position = LAM_LITERAL(lam_vec2){5, 0};
    lam_agent_spawn(world.get(), lam_archetype_create(world.get(), &player), &body);
    for (int tick = 0; tick < 30; tick++) {
        lam_world_step(world.get());
    }
    const bool chases = lam_agent_drive(world.get(), bob).velocity.x > 0;
    std::printf("from C++ the guard %s\n", chases ? "gives chase" : "stands still");
    return chases && wound_table.size == sizeof(wound) ? 0 : 1;
}
