/* Two worlds and their bridges, with the packets carried by hand. */
#include "ends.h"

#include "support/harness.h"
#include "support/heap.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const lam_bridge_def game_def = {.name = "game",
                                        .peer = "far",
                                        .topics_in = "parcel ping",
                                        .topics_out = "parcel ping",
                                        .signals_in = "pace wish"};
static const lam_bridge_def far_def = {.name = "far",
                                       .peer = "game",
                                       .topics_in = "parcel ping",
                                       .topics_out = "parcel ping",
                                       .signals_out = "pace wish"};

/* To as many as two ends, or to none. */
static void carry(end *from, end *to, end *also) {
    lam_writer packet = {0};
    for (; lam_bridge_take_packet(from->bridge, &packet); packet.size = 0) {
        lam_bridge_give_packet(to ? to->bridge : NULL, packet.bytes, packet.size);
        lam_bridge_give_packet(also ? also->bridge : NULL, packet.bytes, packet.size);
    }
    lam_writer_release(&packet);
}

static void run(end *game, end *far, int ticks) {
    for (int i = 0; i < ticks; i++) {
        end_tick(far);
        carry(far, game, NULL);
        end_tick(game);
        carry(game, far, NULL);
    }
}

static void run_alone(end *self, int ticks) {
    for (int i = 0; i < ticks; i++) {
        end_tick(self);
    }
}

static void meet(end *game, const lam_bridge_def *def, end *far, const lam_bridge_def *other) {
    end_open(game, def, NULL);
    end_open(far, other, NULL);
    run(game, far, 3);
    CHECK(lam_bridge_inspect(game->bridge).peer_is_alive);
    CHECK(lam_bridge_inspect(far->bridge).peer_is_alive);
}

static void part_ways(end *game, end *far) {
    end_close(game);
    end_close(far);
}

static void ping(end *self) {
    CHECK(lam_bus_post(self->world, &(lam_post){self->ping, lam_to_all()}).id != 0);
}

static uint64_t any_bits(lam_random *random) {
    const uint64_t high = lam_random_next(random);
    return high << 32 | lam_random_next(random);
}

static float any_float(lam_random *random) {
    static const float edges[] = {0, -0.0f, FLT_MAX, -FLT_MAX, FLT_MIN, 0x1p-149f, 0.1f, 1e20f};
    const uint32_t bits = (uint32_t)any_bits(random);
    float real = 0;
    memcpy(&real, &bits, sizeof real);
    return isfinite(real) && bits % 4 != 0 ? real : edges[bits / 4 % LAM_COUNT(edges)];
}

static parcel any_parcel(end *self, lam_random *random) {
    static const char *const names[] = {"", "plain", "a \"quoted\\\n\" one", "größe 🙂",
                                        "\xff\xfe"};
    const uint64_t bits = any_bits(random);
    parcel made = {
        .real = any_float(random),
        .truth = bits & 1,
        .whole = bits & 2 ? INT32_MIN : (int32_t)(uint32_t)any_bits(random),
        .small = {(uint8_t)bits, 0, bits & 4 ? UINT8_MAX : 0},
        .large = (uint32_t)(bits >> 8),
        .huge = bits & 8 ? UINT64_MAX : any_bits(random),
        .name = bits % 7 < 5 ? lam_world_name(self->world, names[bits % 7]) : (lam_name){77},
        .agent = self->agents[bits % 5],
    };
    memcpy(&made.precise, &bits, sizeof bits);
    made.precise = isfinite(made.precise) ? made.precise : DBL_MAX;
    made.parts[bits >> 9 & 1] = (part){(uint16_t)bits, {{any_float(random), any_float(random)}}};
    return made;
}

static void every_kind_of_value_arrives_with_the_same_bits(void) {
    end game;
    end far;
    meet(&game, &game_def, &far, &far_def);
    lam_random random = lam_random_make(9, 0);
    for (uint32_t i = 1; i <= 300; i++) {
        parcel sent = any_parcel(&far, &random);
        lam_bus_post(far.world, &(lam_post){far.parcel, lam_to_all(), LAM_PAYLOAD(sent)});
        run(&game, &far, 1);
        sent.agent = game.agents[lam_agent_id(far.world, sent.agent)];
        CHECK_INT(game.parcels, i);
        CHECK(lam_table_equal(&parcel_table, &game.last, &sent));
    }
    CHECK_TEXT(lam_world_name_text(game.world, lam_name_of("größe 🙂")), "größe 🙂");
    CHECK_INT(far.parcels, 300); /* none came back */
    CHECK_INT(end_all_dropped(&game) + end_all_dropped(&far), 0);
    part_ways(&game, &far);
}

static void addresses_and_senders_go_by_the_games_ids(void) {
    end game;
    end far;
    meet(&game, &game_def, &far, &far_def);
    const lam_address addresses[] = {lam_to_agent(far.agents[2]), lam_to_group(far.agents[3]),
                                     lam_to_area((lam_vec2){1.5f, -2}, 0.1f), lam_to_game(),
                                     lam_to_all()};
    const parcel sent = {0};
    for (size_t i = 0; i < LAM_COUNT(addresses); i++) {
        const lam_address *to = &addresses[i];
        const lam_post post = {far.parcel, *to, LAM_PAYLOAD(sent), .sender = far.agents[1]};
        CHECK_INT(lam_bridge_post(far.bridge, &post, NULL), LAM_OK);
        run(&game, &far, 1);
        const lam_message *got = &game.message;
        CHECK_INT(got->to.audience, to->audience);
        CHECK(lam_agent_equal(got->to.agent, game.agents[lam_agent_id(far.world, to->agent)]));
        CHECK(got->to.center.y == to->center.y && got->to.radius == to->radius);
        CHECK(lam_agent_equal(got->sender, game.agents[1]));
    }
    CHECK_INT(far.parcels, 0);

    lam_error error;
    const parcel bad = {.real = NAN};
    CHECK_INT(lam_bridge_post(far.bridge, &(lam_post){far.parcel, {0}, LAM_PAYLOAD(bad)}, &error),
              LAM_INVALID);
    CHECK_INT(lam_bridge_post(far.bridge, &(lam_post){far.parcel}, &error), LAM_INVALID);
    CHECK_INT(lam_bridge_post(far.bridge, &(lam_post){LAM_TOPIC_ACT}, &error), LAM_NOT_FOUND);
    const lam_agent nameless = lam_agent_spawn(far.world, far.kind, NULL);
    CHECK_INT(lam_bridge_post(far.bridge, &(lam_post){far.ping, lam_to_agent(nameless)}, &error),
              LAM_LIMIT);
    CHECK_CONTAINS(error.message, "its addressee has no id");
    part_ways(&game, &far);
}

static void a_signal_lapses_with_its_peer_and_returns_with_a_restart(void) {
    end game;
    end far;
    meet(&game, &game_def, &far, &far_def);
    float pace = 0;
    end_write_pace(&game, 1, "habit", 1);
    end_write_pace(&far, 1, "habit", 7);
    for (int i = 0; i < 200; i++) {
        run(&game, &far, 1);
        CHECK_TEXT(end_pace(&game, 1, &pace), "bridge");
    }
    CHECK_NEAR(pace, 7, 0);
    CHECK_BETWEEN(lam_bridge_inspect(game.bridge).packets_in, 30, 45);

    end_close(&far);
    run_alone(&game, 50);
    CHECK_TEXT(end_pace(&game, 1, &pace), "bridge");
    run_alone(&game, 12);
    CHECK_TEXT(end_pace(&game, 1, &pace), "habit");
    CHECK(!lam_bridge_inspect(game.bridge).peer_is_alive);

    /* Once after a long silence, and then at once, while the last run still counts as alive. */
    for (uint32_t runs = 2; runs <= 3; runs++) {
        carry(&game, NULL, NULL);
        end_open(&far, &far_def, NULL);
        end_write_pace(&far, 1, "habit", (float)runs);
        run(&game, &far, 2);
        CHECK_TEXT(end_pace(&game, 1, &pace), "bridge");
        CHECK_NEAR(pace, runs, 0);
        CHECK_INT(lam_bridge_inspect(game.bridge).peer_runs, runs);
        end_close(&far);
    }
    end_close(&game);
}

static void withdrawals_travel_at_once(void) {
    end game;
    end far;
    meet(&game, &game_def, &far, &far_def);
    float pace = 0;
    for (uint64_t id = 1; id <= 3; id++) {
        end_write_pace(&far, id, "habit", 7);
    }
    run(&game, &far, 1);
    lam_signal_withdraw(far.world, far.agents[1], far.pace, "habit");
    lam_agent_remove(far.world, far.agents[2]);
    /* Id 3 passes to an agent of a lower index, which must not be undone by the withdrawal. */
    lam_agent_remove(far.world, far.agents[4]);
    lam_agent_set_id(far.world, far.agents[3], 0);
    far.agents[3] = lam_agent_spawn(far.world, far.kind, NULL);
    lam_agent_set_id(far.world, far.agents[3], 3);
    end_write_pace(&far, 3, "habit", 8);
    run(&game, &far, 1);
    CHECK_TEXT(end_pace(&game, 1, &pace), "");
    CHECK_TEXT(end_pace(&game, 2, &pace), "");
    CHECK_TEXT(end_pace(&game, 3, &pace), "bridge");
    CHECK_NEAR(pace, 8, 0);

    lam_agent_remove(far.world, far.agents[3]);
    lam_agent_remove(game.world, game.agents[3]);
    run(&game, &far, 1);
    CHECK_INT(end_all_dropped(&game), 0);
    part_ways(&game, &far);
}

static void named_sources_travel_apart(void) {
    end game;
    end far;
    lam_bridge_def in = game_def;
    lam_bridge_def out = far_def;
    in.sources_in = out.sources_out = "bridge second";
    meet(&game, &in, &far, &out);
    end_write_pace(&far, 1, "habit", 1);
    end_write_pace(&far, 1, "second", 2);
    end_write_pace(&far, 1, "bridge", 3);
    run(&game, &far, 1);
    float pace = 0;
    const char *const winners[] = {"bridge", "second", ""};
    for (size_t i = 0; i < LAM_COUNT(winners); i++) {
        CHECK_TEXT(end_pace(&game, 1, &pace), winners[i]);
        lam_signal_withdraw(game.world, game.agents[1], game.pace, winners[i]);
    }
    part_ways(&game, &far);
}

static void what_was_kept_during_an_outage_is_stale(void) {
    end game;
    end far;
    lam_bridge_def def = game_def;
    def.never_stale = "parcel";
    meet(&game, &def, &far, &far_def);
    for (int late = 20; late <= 40; late += 20) {
        ping(&far);
        lam_bus_post(far.world,
                     &(lam_post){far.parcel, lam_to_all(), &(parcel){0}, sizeof(parcel)});
        run_alone(&far, late);
        run_alone(&game, late);
        run(&game, &far, 12);
    }
    CHECK_INT(game.pings, 1);
    CHECK_INT(game.parcels, 2);
    CHECK_INT(end_dropped(&game, LAM_DROP_STALE), 1);
    CHECK_CONTAINS(lam_bridge_inspect(game.bridge).last_drop, "ticks old, and the limit is 30");
    ping(&far);
    run(&game, &far, 1);
    CHECK_INT(game.pings, 2);
    part_ways(&game, &far);
}

static void what_answers_a_future_that_was_rewound_is_stale(void) {
    end game;
    end far;
    meet(&game, &game_def, &far, &far_def);
    lam_writer save = {0};
    lam_world_save(game.world, &save);
    run(&game, &far, 10);
    ping(&far);
    end_tick(&far);
    CHECK_INT(lam_world_restore(game.world, save.bytes, save.size), LAM_OK);
    run_alone(&game, 12); /* by its tick alone, the ping is in time again */
    run(&game, &far, 3);
    CHECK_INT(game.pings, 0);
    CHECK_INT(end_dropped(&game, LAM_DROP_STALE), 1);
    ping(&far);
    run(&game, &far, 1);
    CHECK_INT(game.pings, 1);
    CHECK_INT(lam_bridge_inspect(far.bridge).peer_runs, 2);
    lam_writer_release(&save);
    part_ways(&game, &far);
}

static void of_two_live_peers_the_newer_holds_until_it_dies(void) {
    end game;
    end fars[2];
    meet(&game, &game_def, &fars[0], &far_def);
    end_open(&fars[1], &far_def, NULL);
    end_write_pace(&fars[0], 1, "habit", 1);
    end_write_pace(&fars[1], 1, "habit", 2);
    float pace = 0;
    for (int tick = 0; tick < 200; tick++) {
        for (int i = 0; i < (tick < 100 ? 2 : 1); i++) {
            end_tick(&fars[i]);
            carry(&fars[i], &game, NULL);
        }
        end_tick(&game);
        carry(&game, &fars[0], &fars[1]);
        end_pace(&game, 1, &pace);
        CHECK(tick < 2 || tick > 150 || pace == 2);
    }
    CHECK_NEAR(pace, 1, 0);
    CHECK_INT(lam_bridge_inspect(game.bridge).peer_runs, 3);
    CHECK(end_dropped(&game, LAM_DROP_STRANGER) > 10);
    end_close(&fars[1]);
    part_ways(&game, &fars[0]);
}

static void a_listener_needs_no_greeting_and_a_muted_end_only_beats(void) {
    end game;
    end far;
    lam_bridge_def listener = far_def;
    listener.stale_after = INFINITY;
    end_open(&game, &game_def, NULL);
    end_open(&far, &listener, NULL);
    for (int muted = 0; muted <= 1; muted++) {
        lam_bridge_set_muted(game.bridge, muted);
        ping(&game);
        run_alone(&game, 60);
        carry(&game, &far, NULL);
        end_tick(&far);
        CHECK_INT(far.pings, 1);
        CHECK_INT(lam_bridge_inspect(far.bridge).silence, 1);
    }
    CHECK_INT(lam_bridge_inspect(game.bridge).silence, UINT32_MAX);
    part_ways(&game, &far);
}

static void a_replay_gives_the_same_hashes_and_causes(void) {
    for (int defers = 0; defers <= 1; defers++) {
        end game;
        end far;
        end replay;
        lam_bridge_def def = game_def;
        def.defers = defers;
        def.topics_out = defers ? NULL : def.topics_out;
        meet(&game, &def, &far, &far_def);
        end_open(&replay, NULL, NULL);
        run_alone(&replay, 3);
        lam_world_set_tracing(game.world, true);
        lam_world_set_tracing(replay.world, true);
        lam_random random = lam_random_make(4, 0);
        for (int tick = 0; tick < 200; tick++) {
            const parcel sent = any_parcel(&far, &random);
            const lam_agent agent = far.agents[1 + sent.large % 3];
            if (sent.truth) {
                lam_bus_post(far.world,
                             &(lam_post){far.parcel, lam_to_agent(agent), LAM_PAYLOAD(sent)});
                lam_signal_write(far.world, agent, far.wish, "habit",
                                 &(lam_write){LAM_PAYLOAD(sent), .hold = 0.05f});
            }
            end_write_pace(&far, 1, "habit", (float)tick);
            end_tick(&far);
            carry(&far, tick % 100 < 70 && tick > 0 ? NULL : &game, NULL);
            ping(&game); /* which goes out, and must leave no mark of that */
            ping(&replay);
            const lam_bridge_record record = lam_bridge_receive(game.bridge);
            lam_error error = {0};
            lam_bridge_replay(game.world, record.bytes, defers ? record.size : 0, &error);
            lam_bridge_replay(replay.world, record.bytes, record.size, &error);
            CHECK_TEXT(error.message, "");
            lam_world_step(game.world);
            lam_bridge_send(game.bridge);
            carry(&game, &far, NULL);
            lam_world_step(replay.world);
            CHECK(lam_world_hash(game.world) == lam_world_hash(replay.world));
        }
        CHECK(replay.parcels > 20);
        CHECK_INT(lam_bridge_inspect(game.bridge).packets_missed, 139);
        float pace = 0;
        lam_cause_info link;
        const lam_winner winner =
            lam_signal_read(replay.world, replay.agents[1], replay.pace, LAM_PAYLOAD(pace));
        REQUIRE(lam_cause_inspect(replay.world, winner.cause, &link));
        CHECK_TEXT(link.reason.verb, "heard over the bridge from");
        REQUIRE(lam_cause_inspect(game.world, game.message.cause, &link));
        REQUIRE(lam_cause_inspect(game.world, link.reason.parent, &link));
        CHECK_TEXT(link.reason.name, "far");
        end_close(&replay);
        part_ways(&game, &far);
    }
}

static void floods_are_split_and_bounded_both_ways(void) {
    end game;
    end far;
    lam_bridge_def def = game_def;
    def.bytes_per_tick = 1;
    def.queue_bytes = 4 * LAM_BRIDGE_PACKET_SIZE;
    meet(&game, &def, &far, &far_def);
    for (uint32_t i = 1; i <= 8000; i++) {
        const parcel sent = {.large = i};
        lam_bridge_post(far.bridge, &(lam_post){far.parcel, lam_to_game(), LAM_PAYLOAD(sent)},
                        NULL);
    }
    const uint64_t sent = lam_bridge_inspect(far.bridge).sent;
    CHECK_BETWEEN(sent, 3000, 6000);
    CHECK(end_dropped(&far, LAM_DROP_UNSENT) >= 8000 - sent);
    run(&game, &far, 1);
    CHECK_BETWEEN(game.parcels, 200, 400); /* one packet */
    run(&game, &far, 6);
    CHECK_INT(game.last.large, sent); /* the newest were kept */
    CHECK_BETWEEN(end_dropped(&game, LAM_DROP_OVERFLOW), 11, 13);
    CHECK_INT(end_all_dropped(&game), end_dropped(&game, LAM_DROP_OVERFLOW));
    part_ways(&game, &far);
}

static void memory_may_run_out_anywhere_and_a_warm_bridge_asks_for_none(void) {
    bool was_refused = true;
    for (uint64_t request = 1; was_refused; request++) {
        test_heap heap = {0};
        const lam_allocator allocator = test_heap_allocator(&heap);
        end game;
        end far;
        end_open(&game, NULL, &allocator);
        end_open(&far, &far_def, NULL);
        lam_bridge_def def = game_def;
        def.signals_in = "wish";
        def.signals_out = "pace";
        def.queue_bytes = 2 * LAM_BRIDGE_PACKET_SIZE;
        heap.fail_at = heap.requests + request;
        lam_error error = {0};
        game.bridge = lam_bridge_create(game.world, &def, &error);
        CHECK(game.bridge || error.status == LAM_NO_MEMORY);
        end_write_pace(&game, 1, "habit", 1);
        lam_signal_write(far.world, far.agents[1], far.wish, "habit",
                         &(lam_write){&(parcel){.huge = 1}, sizeof(parcel)});
        uint64_t when_warm = 0;
        for (int tick = 0; game.bridge && tick < 30; tick++) {
            when_warm = tick == 20 ? heap.requests : when_warm;
            ping(&far);
            end_tick(&far);
            carry(&far, &game, NULL);
            lam_bridge_receive(game.bridge);
            lam_bridge_post(game.bridge, &(lam_post){game.ping}, NULL);
            lam_world_step(game.world);
            lam_bridge_send(game.bridge);
            carry(&game, &far, NULL);
        }
        CHECK(!game.bridge || (heap.requests == when_warm && game.pings > 20 && far.pings > 50));
        was_refused = heap.refused > 0;
        part_ways(&game, &far);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(every_kind_of_value_arrives_with_the_same_bits),
        TEST(addresses_and_senders_go_by_the_games_ids),
        TEST(a_signal_lapses_with_its_peer_and_returns_with_a_restart),
        TEST(withdrawals_travel_at_once),
        TEST(named_sources_travel_apart),
        TEST(what_was_kept_during_an_outage_is_stale),
        TEST(what_answers_a_future_that_was_rewound_is_stale),
        TEST(of_two_live_peers_the_newer_holds_until_it_dies),
        TEST(a_listener_needs_no_greeting_and_a_muted_end_only_beats),
        TEST(a_replay_gives_the_same_hashes_and_causes),
        TEST(floods_are_split_and_bounded_both_ways),
        TEST(memory_may_run_out_anywhere_and_a_warm_bridge_asks_for_none),
    };
    return test_run(cases, LAM_COUNT(cases));
}
