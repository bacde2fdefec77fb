/* Connections, bridges and queues, with a real server that comes, goes and freezes. */
#include "ends.h"

#include "support/harness.h"
#include "support/nats_server.h"

#include <lamina/addons/nats/queue.h>

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static lam_nats *connect_to(const lam_nats_def *def) {
    lam_error error = {0};
    lam_nats *nats = lam_nats_connect(def, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(nats);
    return nats;
}

static void expect_refusal(const lam_nats_def *def, lam_status status, const char *why) {
    lam_error error = {0};
    CHECK(!lam_nats_connect(def, &error));
    CHECK_INT(error.status, status);
    CHECK_CONTAINS(error.message, why);
    CHECK(!strstr(error.message, "hunter"));
}

static void await_state(lam_nats *nats, lam_nats_state state) {
    for (int waits = 0; lam_nats_inspect(nats).state != state && test_keep_waiting(&waits);) {
    }
    CHECK_INT(lam_nats_inspect(nats).state, state);
}

static void bad_urls_and_files_are_refused_without_their_secrets(void) {
    static const char *const urls[][2] = {
        {NULL, "is missing"},
        {"nats://", "names no host"},
        {"nats://me:hunter2@:4222", "names no host"},
        {"http://me:hunter2@127.0.0.1", "neither nats:// nor tls://"},
        {"nats://me:hunter2", "has a port that is not"},
        {"nats://127.0.0.1:65536", "has a port that is not"},
        {"nats://127.0.0.1:1/hunter2", "has more after"},
    };
    for (size_t i = 0; i < LAM_COUNT(urls); i++) {
        expect_refusal(&(lam_nats_def){urls[i][0]}, LAM_INVALID, urls[i][1]);
    }
}

static void an_absent_server_is_an_error_or_is_waited_for(void) {
    test_server server;
    REQUIRE(test_server_start(&server, NULL));
    test_server_stop(&server);
    const char *url = server.url;
    expect_refusal(&(lam_nats_def){url, .password = "hunter2"}, LAM_INVALID, "needs a user");
    expect_refusal(&(lam_nats_def){url, .credentials_file = "hunter2"}, LAM_INVALID,
                   "cannot read the NATS credentials file");
    expect_refusal(&(lam_nats_def){url, .key_file = "a"}, LAM_INVALID, "go together");
    expect_refusal(&(lam_nats_def){url, .timeout = NAN}, LAM_INVALID, "timeout");
    char login[96];
    snprintf(login, sizeof login, "me:hunter2@127.0.0.1:%d", server.port);
    expect_refusal(&(lam_nats_def){login}, LAM_NOT_FOUND, "no NATS server answers at nats://127.");

    lam_nats_close(connect_to(&(lam_nats_def){url, .patient = true}));
    lam_nats *nats = connect_to(&(lam_nats_def){url, .patient = true, .timeout = 30});
    CHECK_CONTAINS(lam_nats_inspect(nats).text, "waiting for a server at nats://127.0.0.1:");
    REQUIRE(test_server_restart(&server));
    await_state(nats, LAM_NATS_CONNECTED);
    CHECK_INT(lam_nats_inspect(nats).connections, 1);
    lam_nats_close(nats);

    test_server_freeze(&server);
    expect_refusal(&(lam_nats_def){url, .timeout = 0.05f}, LAM_NOT_FOUND, "no NATS server answers");
    test_server_end(&server);
}

static void logins_pass_through_and_are_never_shown(void) {
    test_server server;
    REQUIRE(
        test_server_start(&server, (const char *[]){"--user", "me", "--pass", "hunter@2", NULL}));
    lam_nats_def def = {server.url, "me", "hunter3", .timeout = 30, .patient = true};
    expect_refusal(&def, LAM_UNSUPPORTED, "refused the login");
    def.password = "hunter@2";
    lam_nats_close(connect_to(&def));
    char url[96];
    snprintf(url, sizeof url, "nats://me:hunter%%402@127.0.0.1:%d/", server.port);
    lam_nats *nats = connect_to(&(lam_nats_def){url, .timeout = 30});
    CHECK_TEXT(lam_nats_address(nats), server.url);
    end game;
    const lam_bridge_def link = {nats, NULL, "game", "far"};
    end_open(&game, &link, NULL);

    server.options = (const char *[]){"--auth", "hunter4", NULL};
    REQUIRE(test_server_restart(&server));
    await_state(nats, LAM_NATS_REFUSED);
    CHECK_CONTAINS(lam_nats_inspect(nats).text, "turned away by");
    CHECK(!strstr(lam_nats_inspect(nats).text, "hunter"));
    end_tick(&game);
    CHECK(!lam_bridge_create(game.world, &link, NULL));
    end_close(&game);
    lam_nats_close(nats);
    lam_nats_close(connect_to(&(lam_nats_def){server.url, .token = "hunter4", .timeout = 30}));
    snprintf(url, sizeof url, "hunter4@127.0.0.1:%d", server.port);
    lam_nats_close(connect_to(&(lam_nats_def){url, .timeout = 30}));
    test_server_end(&server);
}

typedef struct pair {
    test_server server;
    lam_nats *game_nats, *far_nats;
    end game, far;
} pair;

static void await_source(pair *self, const char *source) {
    float pace = 0;
    for (int waits = 0;
         strcmp(end_pace(&self->game, 1, &pace), source) != 0 && test_keep_waiting(&waits);) {
        end_tick(&self->far);
        end_tick(&self->game);
    }
    CHECK_TEXT(end_pace(&self->game, 1, &pace), source);
}

static void open_pair(pair *self, bool server_is_late) {
    REQUIRE(test_server_start(&self->server, NULL));
    if (server_is_late) {
        test_server_stop(&self->server);
    }
    /* So long that a tick which waited for the socket would outlast the test. */
    const lam_nats_def def = {self->server.url, .timeout = 3600, .patient = server_is_late};
    self->game_nats = connect_to(&def);
    self->far_nats = connect_to(&def);
    end_open(&self->game,
             &(lam_bridge_def){self->game_nats, "test", "game", "far", .topics_out = "parcel",
                               .signals_in = "pace"},
             NULL);
    end_open(&self->far,
             &(lam_bridge_def){self->far_nats, "test", "far", "game", .signals_out = "pace"}, NULL);
    end_write_pace(&self->game, 1, "habit", 1);
    end_write_pace(&self->far, 1, "habit", 2);
    REQUIRE(!server_is_late || test_server_restart(&self->server));
    await_source(self, "bridge");
}

static void close_pair(pair *self) {
    end_close(&self->game);
    end_close(&self->far);
    lam_nats_close(self->game_nats);
    lam_nats_close(self->far_nats);
    test_server_end(&self->server);
}

static void a_bridge_may_precede_and_outlive_its_server(void) {
    pair self;
    open_pair(&self, true);
    test_server_stop(&self.server);
    await_state(self.game_nats, LAM_NATS_RETRYING);
    await_source(&self, "habit");
    for (int waits = 0;
         end_dropped(&self.game, LAM_DROP_UNSENT) == 0 && test_keep_waiting(&waits);) {
        end_tick(&self.game);
    }
    CHECK(end_dropped(&self.game, LAM_DROP_UNSENT) > 0);
    CHECK_CONTAINS(lam_nats_inspect(self.game_nats).text, "reconnecting to");
    REQUIRE(test_server_restart(&self.server));
    await_source(&self, "bridge");
    CHECK(lam_bridge_inspect(self.game.bridge).peer_is_alive);
    CHECK_INT(lam_nats_inspect(self.game_nats).connections, 2);
    test_server_stop(&self.server);
    close_pair(&self);
}

static void ticks_go_on_while_the_server_is_frozen(void) {
    pair self;
    open_pair(&self, false);
    test_server_freeze(&self.server);
    char longest[LAM_NAME_LENGTH + 1] = "";
    memset(longest, 'x', LAM_NAME_LENGTH);
    const parcel sent = {.name = lam_world_name(self.game.world, longest)};
    /* Until the socket's buffers are full, and then the bridge's own queue. */
    for (int waits = 0;
         end_dropped(&self.game, LAM_DROP_UNSENT) < 100 && test_keep_waiting(&waits);) {
        for (int i = 0; i < 500; i++) {
            lam_bus_post(self.game.world,
                         &(lam_post){self.game.parcel, lam_to_game(), LAM_PAYLOAD(sent)});
        }
        end_tick(&self.game);
        CHECK_INT(lam_nats_inspect(self.game_nats).state, LAM_NATS_CONNECTED);
    }
    CHECK_CONTAINS(lam_bridge_inspect(self.game.bridge).last_drop, "the queue is full");
    await_source(&self, "habit");
    test_server_thaw(&self.server);
    await_source(&self, "bridge");
    close_pair(&self);
}

static void a_wait_ends_with_a_packet_and_the_last_are_sent(void) {
    test_server server;
    REQUIRE(test_server_start(&server, NULL));
    lam_nats *nats = connect_to(&(lam_nats_def){server.url, .timeout = 30});
    end game;
    end far;
    end elsewhere;
    lam_bridge_def def = {nats, NULL, "game", "far", .topics_in = "ping", .stale_after = INFINITY};
    end_open(&game, &def, NULL);
    def.channel = "other";
    end_open(&elsewhere, &def, NULL);
    CHECK(!lam_bridge_wait(game.bridge, 0.001));
    end_open(&far, &(lam_bridge_def){nats, NULL, "far", "game", .topics_out = "ping"}, NULL);
    lam_bridge_post(far.bridge, &(lam_post){far.ping}, NULL);
    lam_bridge_send(far.bridge);
    end_close(&far);
    CHECK(lam_bridge_wait(game.bridge, 60));
    end_tick(&game);
    CHECK_INT(game.pings, 1);
    CHECK(!lam_bridge_wait(elsewhere.bridge, 0));
    end_close(&game);
    end_close(&elsewhere);
    lam_nats_close(nats);
    test_server_end(&server);
}

/* ---- A queue of trials, as its header has it used ---- */

static void count_wake(void *user) {
    ++*(atomic_uint *)user;
}

/* Plays nothing but the game whose result is its seed and its one value. */
static void work(lam_trial_worker *worker) {
    CHECK_INT(lam_trial_worker_update(worker, NULL), LAM_OK);
    lam_trial given;
    for (lam_trial_duty duty; (duty = lam_trial_worker_next(worker, &given)) != LAM_TRIAL_REST;) {
        if (duty == LAM_TRIAL_PLAY) {
            REQUIRE(given.value_count == 1);
            char result[64];
            snprintf(result, sizeof result, "{\"%s\": %u}", given.values[0].text, given.seed);
            lam_trial_outcome outcome = {given.id, LAM_TRIAL_DONE, "[]"};
            CHECK_INT(lam_trial_worker_report(worker, &outcome, NULL), LAM_BAD_DATA);
            outcome.text = result;
            CHECK_INT(lam_trial_worker_report(worker, &outcome, NULL), LAM_OK);
            CHECK_INT(lam_trial_worker_report(worker, &outcome, NULL), LAM_STALE);
        }
    }
}

static void each_trial_has_one_outcome_through_a_restart(void) {
    enum {
        TRIALS = 12
    };
    test_server server;
    REQUIRE(test_server_start(&server, NULL));
    atomic_uint wakes = 0;
    const lam_trial_def def = {connect_to(&(lam_nats_def){server.url, .timeout = 20}),
                               .on_wake = count_wake, .user = &wakes, .lease = 2, .jobs = 3};
    lam_trial_queue *queue = lam_trial_queue_create(&def, 0, NULL);
    lam_trial_worker *worker = lam_trial_worker_create(&def, NULL);
    REQUIRE(queue && worker);
    CHECK(!lam_trial_queue_create(NULL, 0, NULL) && !lam_trial_worker_create(NULL, NULL));
    const lam_trial option = {.values = &(lam_trial_value){"--out", "a"}, .value_count = 1};
    CHECK_INT(lam_trial_queue_submit(queue, &option, NULL), LAM_INVALID);
    for (uint32_t i = 0; i < TRIALS; i++) {
        const lam_trial given = {UINT64_MAX - i, i, &(lam_trial_value){"name", "seed"}, 1};
        CHECK_INT(lam_trial_queue_submit(queue, &given, NULL), LAM_OK);
    }

    uint32_t seen = 0;
    for (int waits = 0, count = 0; count < TRIALS && test_keep_waiting(&waits);) {
        work(worker);
        CHECK_INT(lam_trial_queue_update(queue, NULL), LAM_OK);
        for (lam_trial_outcome got; lam_trial_queue_next(queue, &got);) {
            const uint64_t seed = UINT64_MAX - got.id;
            REQUIRE(seed < TRIALS && !(seen >> seed & 1));
            seen |= 1u << seed;
            char result[64];
            snprintf(result, sizeof result, "{\"seed\": %u}", (unsigned)seed);
            CHECK_TEXT(got.text, result);
            if (++count == TRIALS / 3) {
                REQUIRE(test_server_restart(&server));
            }
        }
    }
    CHECK_INT(seen, (1u << TRIALS) - 1);
    CHECK(wakes >= TRIALS);
    CHECK_INT(lam_trial_queue_counts(queue).workers, 1);
    lam_trial_worker_destroy(worker);
    lam_trial_queue_destroy(queue);
    lam_nats_close(def.nats);
    test_server_end(&server);
}

int main(void) {
    const test_case cases[] = {
        TEST(bad_urls_and_files_are_refused_without_their_secrets),
        TEST(an_absent_server_is_an_error_or_is_waited_for),
        TEST(logins_pass_through_and_are_never_shown),
        TEST(a_bridge_may_precede_and_outlive_its_server),
        TEST(ticks_go_on_while_the_server_is_frozen),
        TEST(a_wait_ends_with_a_packet_and_the_last_are_sent),
        TEST(each_trial_has_one_outcome_through_a_restart),
    };
    return test_run(cases, LAM_COUNT(cases));
}
