/* The general reads only messages: a staff alone in a world, told what one in a match was told,
 * commands as that one did. */
#include "cases.h"

#include <lamina/lamina.h>

#include <string.h>

enum {
    TICKS = 120 * SECOND,
    TOPICS = 4,
};

typedef struct entry {
    uint32_t tick, topic;
    size_t size; /* of the payload that follows */
} entry;

typedef struct recording {
    lam_writer log;
    uint32_t tick;
    lam_topic topics[TOPICS];
    uint64_t commands[TICKS];
    uint32_t verbs[GAME_VERBS]; /* how many were given of each */
} recording;

static void list_topics(const staff *office, lam_topic *topics) {
    const lam_topic all[TOPICS] = {office->topics.stock, office->topics.own,
                                   office->topics.sighting, office->topics.event};
    memcpy(topics, all, sizeof all);
}

static void overhear(void *user, lam_world *world, const lam_message *message) {
    recording *tape = user;
    entry head = {tape->tick, 0, lam_topic_table(world, message->topic)->size};
    while (tape->topics[head.topic].id != message->topic.id) {
        head.topic++;
    }
    lam_write_bytes(&tape->log, &head, sizeof head);
    lam_write_bytes(&tape->log, message->payload, head.size);
}

static void record(bout *played, recording *tape) {
    lam_world *world = assembly_world(played->match->sides[0].minds);
    list_topics(staff_of(world), tape->topics);
    for (uint32_t i = 0; i < TOPICS; i++) {
        lam_bus_listen(world,
                       &(lam_listener_def){tape->topics[i], overhear, tape, .observes = true});
    }
    for (; tape->tick < TICKS; tape->tick++) {
        play_tick(played);
        const game_commands *given = &played->match->controls.commands[0];
        tape->commands[tape->tick] = hash_commands(given);
        for (uint32_t i = 0; i < given->count; i++) {
            tape->verbs[given->items[i].order.verb]++;
        }
    }
    REQUIRE(!tape->log.failed);
}

/* Returns how many ticks went as recorded. It is not told of the enemy if `withholds`. */
static uint32_t replay(const bout *played, const recording *tape, bool withholds) {
    static staff office;
    const shell_start *start = &played->match->start;
    const staff *original = staff_of(assembly_world(played->match->sides[0].minds));
    lam_error error = {0};
    lam_world *world =
        lam_world_create(&(lam_world_def){.seed = lam_hash_uint64(start->world.seed, 0),
                                          .layers = lam_layers_standard(),
                                          .tick_rate = MODEL_TICK_RATE},
                         &error);
    REQUIRE(world != NULL);
    office = (staff){world, 0, original->start, original->rules, original->map};
    REQUIRE(staff_wire(&office) == LAM_OK);
    lam_data *data = documents_open(
        &(documents_def){{world, start->loader, .levels = MATCH_DIFFICULTIES}, start->folder},
        &error);
    const bool appointed =
        data && staff_appoint(&office, &(assembly_cast){data, start->brain, "hard"}, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(appointed);
    lam_topic topics[TOPICS];
    list_topics(&office, topics);
    uint32_t tick = 0;
    for (size_t at = 0; tick < TICKS; tick++) {
        for (entry head; at < tape->log.size; at += sizeof head + head.size) {
            max_align_t payload[LAM_MAX_PAYLOAD / sizeof(max_align_t) + 1];
            memcpy(&head, tape->log.bytes + at, sizeof head);
            if (head.tick != tick) {
                break;
            }
            memcpy(payload, tape->log.bytes + at + sizeof head, head.size);
            if (!withholds || topics[head.topic].id != office.topics.sighting.id ||
                game_side_of(((const dispatch_sighting *)payload)->thing.id) != 1) {
                lam_bus_post(world, &(lam_post){topics[head.topic], lam_to_agent(office.general),
                                                payload, head.size});
            }
        }
        game_commands given = {0};
        lam_world_step(world);
        desk_give(office.desk, office.general, &given);
        if (hash_commands(&given) != tape->commands[tick]) {
            break;
        }
    }
    lam_data_destroy(data);
    lam_world_destroy(world);
    return tick;
}

void the_dispatches_alone_give_the_same_commands(void) {
    static bout played;
    static recording tape;
    open_bout(&played, &(bout_def){"fox", "rush-light", .side = 1, .seed = 5});
    /* A flying start, so that two minutes hold building, research and battles. */
    game_grant(played.match->game, 0, 3000, 2000, 0);
    put_near(&played, 0, "depot", 4, between_starts(&played, 0.06f));
    put_near(&played, 0, "heavy", 7, between_starts(&played, 0.1f));
    put_near(&played, 0, "ranged", 7, between_starts(&played, 0.1f));
    put_near(&played, 1, "light", 8, between_starts(&played, 0.8f));
    put_near(&played, 1, "tower", 2, between_starts(&played, 0.92f));
    record(&played, &tape);
    CHECK(tape.verbs[GAME_BUILD] > 0 && tape.verbs[GAME_TRAIN] > 0);
    CHECK(tape.verbs[GAME_ATTACK_MOVE] + tape.verbs[GAME_ATTACK] > 0);
    CHECK_INT(replay(&played, &tape, false), TICKS);
    CHECK(replay(&played, &tape, true) < TICKS);
    lam_writer_release(&tape.log);
    bout_close(&played);
}
