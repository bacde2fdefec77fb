/* One scene through all seven layers, which must give the same bits however Lamina is built.
 * Townsfolk crowd through streets on errands and flee from thieves. Guards who see or hear a thief
 * tell their captain, who sends some of them after him.
 *
 *     scene THREADS [SAVE [LOAD]]
 *
 * It plays the first half, and writes a snapshot to SAVE. It plays the second half twice: straight
 * on, and in a new world restored from that snapshot, or from LOAD. The two must agree.
 */
#include "lamina.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 48, /* cells */
    BLOCK = 12,
    STREET = 5,
    FOLK = 120,
    THIEVES = 5,
    GUARDS = 8,
    HALF = 210, /* ticks */
    ERRAND_TICKS = 150,
    SOUND_TICKS = 45,
};

/* What shows that each layer had a hand in the hash. */
typedef struct tally {
    uint32_t crowded, noticed, orders, chasing, arrived, running, whistles;
} tally;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "scene: %s\n", what);
        exit(1);
    }
}

static void fail_on_report(void *user, const lam_error *report) {
    (void)user;
    require(false, report->message);
}

static void count_message(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    (void)message;
    ++*(uint32_t *)user;
}

static float cost_of(void *user, lam_cell cell) {
    (void)user;
    return cell.column % BLOCK >= STREET && cell.row % BLOCK >= STREET ? LAM_TERRAIN_BLOCKED : 1;
}

static bool is_open(lam_world *world, lam_vec2 point) {
    const lam_cell cell = {(int32_t)point.x, (int32_t)point.y};
    return point.x > 0 && point.y > 0 && point.x < SIDE && point.y < SIDE &&
           lam_terrain_cost(lam_navigation_terrain(world, NULL), cell) != LAM_TERRAIN_BLOCKED;
}

/* From a number, so that the game has no state of its own to save. */
static lam_vec2 street_point(lam_world *world, uint32_t number) {
    lam_random random = lam_random_make(number, 1);
    lam_vec2 point;
    do {
        point.x = lam_random_range(&random, 0, SIDE);
        point.y = lam_random_range(&random, 0, SIDE);
    } while (!is_open(world, point));
    return point;
}

static const lam_motion_def legs = {.avoid = {.method = LAM_AVOID_CROWD}};

static const lam_clip_def clips[] = {
    {.name = "stand"}, {.name = "walk", .frame_count = 8}, {.name = "run", .frame_count = 6}};
static const lam_animation_row_def rows[] = {
    {.clip = "run", .speed = {.above = 2.5f}},
    {.clip = "walk", .speed = {.above = 0.25f}, .natural_speed = 1.5f},
    {.clip = "stand"},
};
static const lam_animation_channel_def channel = {
    .name = "legs", .rows = rows, .row_count = LAM_COUNT(rows)};
static const lam_animation_def looks = {
    .clips = clips, .clip_count = LAM_COUNT(clips), .channels = &channel, .channel_count = 1};

static void create_walker(lam_world *world, const char *name, const char *feared) {
    const lam_presence presence = {.map = "crowd", .mark = {.reach = 2}};
    const lam_question crowding = {.name = "crowding", .map = "crowd", .ignores_self = true};
    const lam_location_def places = {.presences = &presence,
                                     .presence_count = 1,
                                     .questions = &crowding,
                                     .question_count = 1,
                                     .interval = 0.1f};
    const lam_percept_def threat = {
        .name = "threat", .tags = feared, .range = 6, .angle = 2.1f, .events = true};
    const lam_perception_def senses = {.percepts = &threat, .percept_count = 1};
    const lam_entry_def entries[] = {
        {.name = "flee", .when = "threat.visible", .action = "evade", .target = "threat"},
        {.name = "errand", .when = "crowding < 1.5", .action = "go", .target = "errand"},
        {.name = "roam", .action = "wander"},
    };
    const lam_behavior_def stack = {.entries = entries, .entry_count = LAM_COUNT(entries)};
    const lam_archetype_def def = {
        .name = name,
        .tags = name,
        .layers = {lam_location_use(&places), lam_perception_use(&senses), lam_behavior_use(&stack),
                   lam_motion_use(&legs), lam_animation_use(&looks)},
    };
    lam_archetype_create(world, &def);
}

static void create_watch(lam_world *world) {
    const lam_percept_def percepts[] = {
        {.name = "thief", .tags = "thief", .range = 14, .share = LAM_SHARE_GROUP},
        {.name = "noise", .sense = LAM_SENSE_HEARING},
    };
    const lam_perception_def senses = {.percepts = percepts, .percept_count = LAM_COUNT(percepts)};
    const lam_tactics_def mind = {.task = lam_obey_use()};
    const lam_entry_def entries[] = {
        {.name = "chase", .action = "go", .requested = true},
        {.name = "look", .when = "noise.known", .action = "go", .target = "noise"},
        {.name = "roam", .action = "wander"},
    };
    const lam_behavior_def stack = {.entries = entries, .entry_count = LAM_COUNT(entries)};
    const lam_archetype_def guard = {
        .name = "guard",
        .tags = "guard",
        .layers = {lam_perception_use(&senses), lam_tactics_use(&mind), lam_behavior_use(&stack),
                   lam_motion_use(&legs), lam_animation_use(&looks)},
    };
    lam_archetype_create(world, &guard);

    const lam_percept_def reported = {.name = "thief", .sense = LAM_SENSE_REPORTS};
    const lam_perception_def reports = {.percepts = &reported, .percept_count = 1};
    const lam_role_def hunters = {.name = "hunter", .most = 3, .near = "thief"};
    const lam_command_def hunt = {
        .order = "chase", .to = "hunter", .target = "thief", .keep = true};
    const lam_strategy_def plan = {.task = lam_command_use(&hunt),
                                   .cast = {.roles = &hunters, .role_count = 1}};
    const lam_archetype_def captain = {
        .name = "captain", .layers = {lam_perception_use(&reports), lam_strategy_use(&plan)}};
    lam_archetype_create(world, &captain);
}

static void count_topic(lam_world *world, lam_topic topic, uint32_t *count) {
    lam_bus_listen(world,
                   &(lam_listener_def){.topic = topic, .hear = count_message, .user = count});
}

/* Definitions alone: all that a snapshot needs. */
static lam_world *create_world(uint32_t threads, tally *seen) {
    lam_error error;
    const lam_world_def def = {.seed = 7,
                               .layers = lam_layers_standard(),
                               .threads = threads,
                               .on_report = fail_on_report};
    lam_world *world = lam_world_create(&def, &error);
    require(world, error.message);
    lam_terrain *streets =
        lam_terrain_create(&(lam_terrain_def){.columns = SIDE, .rows = SIDE}, &error);
    require(streets && lam_terrain_fill(streets, (lam_cell){0, 0}, (lam_cell){SIDE - 1, SIDE - 1},
                                        cost_of, NULL, &error) == LAM_OK,
            error.message);
    /* So small a budget leaves searches unfinished, for the snapshot to hold. */
    lam_navigation_add(world,
                       &(lam_navigation_def){.terrain = streets, .walls = true, .budget = 40});
    lam_location_add_map(
        world,
        &(lam_map_def){.name = "crowd", .influence = {.size = {SIDE, SIDE}, .cell_size = 2}});
    lam_fact_declare(world, "errand", LAM_VEC2);
    count_topic(world, lam_topic_declare(world, &(lam_topic_def){.name = "whistle"}),
                &seen->whistles);
    count_topic(world, LAM_TOPIC_NOTICED, &seen->noticed);
    count_topic(world, LAM_TOPIC_ORDER, &seen->orders);
    count_topic(world, LAM_TOPIC_ARRIVED, &seen->arrived);
    create_walker(world, "folk", "thief");
    create_walker(world, "thief", "guard");
    create_watch(world);
    return world;
}

static void populate(lam_world *world) {
    const lam_agent captain = lam_agent_spawn(world, lam_archetype_find(world, "captain"), NULL);
    for (uint32_t i = 0; i < GUARDS + THIEVES + FOLK; i++) {
        const char *kind = i < GUARDS ? "guard" : i < GUARDS + THIEVES ? "thief" : "folk";
        const lam_body body = {.position = street_point(world, i), .radius = 0.375f};
        const lam_agent agent = lam_agent_spawn(world, lam_archetype_find(world, kind), &body);
        if (i < GUARDS) {
            lam_agent_join(world, agent, captain);
        } else {
            lam_fact_set_vec2(world, agent, lam_fact_find(world, "errand"),
                              street_point(world, ~i));
        }
    }
    const lam_post whistle = {
        .topic = lam_topic_find(world, "whistle"), .to = lam_to_all(), .period = 1.3f};
    lam_bus_post(world, &whistle);
}

/* The game's own sums are of the kind that a compiler would fuse. */
static void move(lam_world *world, lam_agent agent) {
    const float seconds = lam_world_tick_seconds(world);
    const lam_drive drive = lam_agent_drive(world, agent);
    lam_body body = *lam_agent_body(world, agent);
    const lam_vec2 next = {body.position.x + drive.velocity.x * seconds,
                           body.position.y + drive.velocity.y * seconds};
    const bool is_free = is_open(world, next);
    body.position = is_free ? next : body.position;
    body.velocity = is_free ? drive.velocity : (lam_vec2){0, 0};
    body.heading = lam_angle_wrap(body.heading + drive.steer * 2 * LAM_TAU * seconds);
    lam_agent_set_body(world, agent, &body);
}

static void play_agent(lam_world *world, lam_agent agent, uint32_t tick, tally *seen) {
    move(world, agent);
    seen->running +=
        lam_name_equal(lam_animation_pose(world, agent, "legs").clip, lam_name_of("run"));
    if (agent.index <= GUARDS) {
        seen->chasing += lam_name_equal(
            lam_name_of(lam_behavior_winner(world, agent, LAM_CHANNEL_MOVE)), lam_name_of("chase"));
        return;
    }
    seen->crowded += lam_fact_get_float(world, agent, lam_fact_find(world, "crowding")) > 0;
    if ((tick + agent.index) % ERRAND_TICKS == 0) {
        lam_fact_set_vec2(world, agent, lam_fact_find(world, "errand"),
                          street_point(world, tick * 1000 + agent.index));
    }
}

static uint64_t play_half(lam_world *world, tally *seen) {
    for (uint32_t i = 0; i < HALF; i++) {
        lam_world_step(world);
        const uint32_t tick = lam_world_tick(world);
        for (lam_agent agent = {0}; lam_world_next_agent(world, &agent);) {
            if (agent.index > 0) { /* the captain has no body */
                play_agent(world, agent, tick, seen);
            }
        }
        if (tick % SOUND_TICKS == 0) {
            lam_perception_sound(
                world,
                &(lam_sound){.position = street_point(world, tick), .loudness = 1, .range = 20});
        }
    }
    return lam_world_hash(world);
}

static void write_file(const char *path, const lam_writer *snapshot) {
    FILE *file = fopen(path, "wb");
    require(file, "cannot create the snapshot's file");
    const size_t written = fwrite(snapshot->bytes, 1, snapshot->size, file);
    require(fclose(file) == 0 && written == snapshot->size, "cannot write the snapshot");
}

static void read_file(const char *path, lam_writer *snapshot) {
    FILE *file = fopen(path, "rb");
    require(file, "cannot open the snapshot");
    snapshot->size = 0;
    for (int byte; (byte = fgetc(file)) != EOF;) {
        lam_write_uint8(snapshot, (uint8_t)byte);
    }
    fclose(file);
}

int main(int count, char **arguments) {
    const uint32_t threads = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 1;
    tally seen = {0};
    lam_world *world = create_world(threads, &seen);
    populate(world);
    const uint64_t halfway = play_half(world, &seen);
    lam_writer snapshot = {0};
    lam_world_save(world, &snapshot);
    const uint64_t last = play_half(world, &seen);
    lam_world_destroy(world);
    printf("hash %016" PRIx64 " halfway, %016" PRIx64 " at the end\n", halfway, last);
    printf("%u crowded, %u noticed, %u orders, %u chasing, %u arrived, %u running, %u whistles\n",
           seen.crowded, seen.noticed, seen.orders, seen.chasing, seen.arrived, seen.running,
           seen.whistles);
    require(seen.crowded && seen.noticed && seen.orders && seen.chasing && seen.arrived &&
                seen.running && seen.whistles,
            "a layer did nothing");

    if (count > 2) {
        write_file(arguments[2], &snapshot);
    }
    if (count > 3) {
        read_file(arguments[3], &snapshot);
    }
    world = create_world(threads, &seen);
    lam_world_restore(world, snapshot.bytes, snapshot.size);
    lam_writer_release(&snapshot);
    require(lam_world_hash(world) == halfway, "the restored world has another hash");
    require(play_half(world, &seen) == last, "the restored world went another way");
    lam_world_destroy(world);
    return 0;
}
