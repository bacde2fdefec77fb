/* One layer alone. A game that has its own loop, walls and AI borrows only sight, for a lookout
 * who watches a smuggler pass behind a hut. */
#include <lamina/lamina.h>

#include <stdio.h>

typedef struct entity {
    float x, y, speed;
    lam_agent agent; /* all that the game adds */
} entity;

/* The game's own geometry: the hut's front, from (5, -1) to (5, 1). */
static bool cast_ray(void *user, lam_vec2 from, lam_vec2 to, lam_hit *hit) {
    (void)user;
    if ((from.x < 5) == (to.x < 5)) {
        return false;
    }
    const float share = (5 - from.x) / (to.x - from.x);
    const float y = from.y + share * (to.y - from.y);
    *hit = (lam_hit){share, {from.x < 5 ? -1.0f : 1.0f, 0}};
    return y > -1 && y < 1;
}

static lam_body body_of(const entity *thing) {
    return (lam_body){{thing->x, thing->y}, {0, thing->speed}, .radius = 0.4f};
}

static void add(lam_world *world, entity *thing, const lam_archetype_def *kind) {
    const lam_body body = body_of(thing);
    thing->agent = lam_agent_spawn(world, lam_archetype_create(world, kind), &body);
}

int main(void) {
    const lam_world_def def = {.layers = {{lam_perception_layer()}},
                               .walls = {.cast = cast_ray},
                               .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    if (!world) {
        return 1;
    }
    const lam_percept_def sight = {.name = "stranger", .tags = "smuggler", .range = 20};
    const lam_perception_def senses = {.percepts = &sight, .percept_count = 1};
    entity lookout = {0};
    entity smuggler = {.x = 10, .y = -6, .speed = 3};
    add(world, &lookout,
        &(lam_archetype_def){.name = "lookout", .layers = {lam_perception_use(&senses)}});
    add(world, &smuggler, &(lam_archetype_def){.name = "smuggler", .tags = "smuggler"});

    const float frame_seconds = 1.0f / 50;
    bool was_visible = false;
    int changes = 0;
    for (int frame = 0; frame < 200; frame++) {
        smuggler.y += smuggler.speed * frame_seconds;

        const lam_body body = body_of(&smuggler);
        lam_agent_set_body(world, smuggler.agent, &body);
        lam_world_advance(world, (double)frame_seconds);
        const lam_percept stranger = lam_perception_percept(world, lookout.agent, "stranger");

        if (stranger.visible != was_visible) {
            printf("%s at y = %.1f\n", stranger.visible ? "seen" : "hidden",
                   (double)stranger.position.y);
            was_visible = stranger.visible;
            changes++;
        }
    }
    lam_world_destroy(world);
    return changes == 3 ? 0 : 1;
}
