/* A layer in another process. A dog stays at home, unless a mind elsewhere sends it after a scent.
 *
 *     nats-server -a 127.0.0.1 &
 *     remote game nats://127.0.0.1:4222 &
 *     remote mind nats://127.0.0.1:4222       or remote.py; end it, and the dog goes home
 */
#define _POSIX_C_SOURCE 200809L
#include <lamina/addons/nats/bridge.h>
#include <lamina/core/builder.h>
#include <lamina/core/self.h>
#include <lamina/lamina.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static const uint64_t dog_id = 7;
static volatile sig_atomic_t is_ending;

static void end_soon(int number) {
    (void)number;
    is_ending = 1;
}

/* Real time, so that the two processes keep about the same pace. */
static void tick(lam_world *world, lam_bridge *bridge) {
    lam_bridge_receive(bridge);
    lam_world_step(world);
    lam_bridge_send(bridge);
    nanosleep(&(struct timespec){.tv_nsec = (long)(lam_world_tick_seconds(world) * 1e9f)}, NULL);
}

/* ---- The mind: an ordinary layer, which knows of no bridge ---- */

static void declare(lam_builder *builder, const void *scent) {
    lam_builder_subscribe(builder, *(const lam_topic *)scent);
    *(lam_source *)lam_builder_plan(builder) =
        lam_builder_source(builder, LAM_SIGNAL_MOVE, "follow", 0);
}

static void update(lam_self *self) {
    while (lam_self_next(self)) {
        for (lam_message scent; lam_self_receive(self, &scent);) {
            const lam_goal goal = {LAM_GOAL_ARRIVE, .position = *(const lam_vec2 *)scent.payload};
            lam_self_write(self, *(const lam_source *)self->plan,
                           &(lam_write){LAM_PAYLOAD(goal), .hold = 2});
        }
    }
}

static const lam_layer_def nose = {
    .name = "nose", .plan_size = sizeof(lam_source), .declare = declare, .update = update};

static bool think(lam_world *world, lam_topic scent, lam_nats *nats, lam_error *error) {
    const lam_archetype_def kind = {
        .name = "dog", .layers = {{"nose", &scent}}, .game_reads = "move"};
    lam_agent_set_id(world, lam_agent_spawn(world, lam_archetype_create(world, &kind), NULL),
                     dog_id);
    const lam_bridge_def def = {
        .nats = nats, .name = "mind", .peer = "game", .topics_in = "scent", .signals_out = "move"};
    lam_bridge *bridge = lam_bridge_create(world, &def, error);
    while (bridge && !is_ending) {
        tick(world, bridge);
    }
    lam_bridge_destroy(bridge);
    return is_ending;
}

/* ---- The game ---- */

static const lam_vec2 home = {0, 0};
static const lam_vec2 bone = {1, 0.5f};

static lam_agent spawn_dog(lam_world *world) {
    const lam_source_def sources[] = {{"habit", "move", 0}, {"bridge", "move", 10}};
    const lam_trait speed = {"speed", 6};
    const lam_archetype_def kind = {.name = "dog",
                                    .traits = &speed,
                                    .trait_count = 1,
                                    .layers = {lam_motion_use(NULL)},
                                    .sources = sources,
                                    .source_count = LAM_COUNT(sources)};
    const lam_agent dog =
        lam_agent_spawn(world, lam_archetype_create(world, &kind), &(lam_body){.radius = 0.3f});
    lam_agent_set_id(world, dog, dog_id);
    const lam_goal stay = {LAM_GOAL_ARRIVE, .position = home};
    lam_signal_write(world, dog, LAM_SIGNAL_MOVE, "habit", &(lam_write){LAM_PAYLOAD(stay)});
    return dog;
}

/* Moves the dog, and returns where it is if it is at its goal. */
static const char *walk(lam_world *world, lam_agent dog, const char *last_place) {
    lam_body body = *lam_agent_body(world, dog);
    body.velocity = lam_agent_drive(world, dog).velocity;
    body.position = lam_vec2_advance(body.position, body.velocity, lam_world_tick_seconds(world));
    lam_agent_set_body(world, dog, &body);
    return lam_vec2_length(lam_vec2_subtract(body.position, bone)) < 0.4f   ? "at the bone"
           : lam_vec2_length(lam_vec2_subtract(body.position, home)) < 0.4f ? "at home"
                                                                            : last_place;
}

static bool play(lam_world *world, lam_topic scent, lam_nats *nats, lam_error *error) {
    const lam_agent dog = spawn_dog(world);
    /* Every number of a goal: a wild one would stop the dog's motion layer for good. */
    const lam_bridge_range ranges[] = {
        {"move", "kind", LAM_GOAL_STOP, LAM_GOAL_ARRIVE},
        {"move", "position.x", -100, 100},
        {"move", "position.y", -100, 100},
        {"move", "velocity.x", -10, 10},
        {"move", "velocity.y", -10, 10},
        {"move", "distance", 0, 100},
        {"move", "pace", 0, 1},
    };
    const lam_bridge_def def = {.nats = nats,
                                .name = "game",
                                .peer = "mind",
                                .topics_out = "scent",
                                .signals_in = "move",
                                .ranges = ranges,
                                .range_count = LAM_COUNT(ranges)};
    lam_bridge *bridge = lam_bridge_create(world, &def, error);
    if (!bridge) {
        return false;
    }
    lam_bus_post(world, &(lam_post){scent, lam_to_agent(dog), LAM_PAYLOAD(bone), .period = 0.1f});
    for (const char *place = ""; !is_ending;) {
        tick(world, bridge);
        const char *now = walk(world, dog, place);
        if (strcmp(now, place) != 0) {
            printf("the dog is %s\n", now);
            fflush(stdout);
        }
        place = now;
    }
    const lam_bridge_info status = lam_bridge_inspect(bridge);
    for (lam_bridge_drop kind = 0; kind < LAM_DROP_KINDS; kind++) {
        if (status.dropped[kind] > 0) {
            printf("dropped as %s: %llu\n", lam_bridge_drop_text(kind),
                   (unsigned long long)status.dropped[kind]);
        }
    }
    lam_bridge_destroy(bridge);
    return true;
}

int main(int count, char **words) {
    const bool is_mind = count == 3 && strcmp(words[1], "mind") == 0;
    if (!is_mind && (count != 3 || strcmp(words[1], "game") != 0)) {
        fprintf(stderr, "usage: remote game|mind URL\n");
        return 2;
    }
    signal(SIGINT, end_soon);
    signal(SIGTERM, end_soon);

    lam_error error;
    lam_nats_def connection = lam_nats_def_from_environment(words[2]);
    connection.timeout = 20;
    lam_nats *nats = lam_nats_connect(&connection, &error);
    const lam_world_def def = {.layers = is_mind ? (lam_layers){{&nose}} : lam_layers_standard(),
                               .on_report = lam_report_print};
    lam_world *world = nats ? lam_world_create(&def, &error) : NULL;
    bool ran = false;
    if (world) {
        const lam_topic scent =
            lam_topic_declare(world, &(lam_topic_def){"scent", lam_type_table(LAM_VEC2)});
        ran = (is_mind ? think : play)(world, scent, nats, &error);
    }
    if (!ran) {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_world_destroy(world);
    lam_nats_close(nats);
    return ran ? 0 : 1;
}
