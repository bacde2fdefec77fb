/* What comes from other processes. Nothing here opens a connection. */
#include "fuzz.h"

#include "../../framework/addons/nats/queue/wire.h"
#include "../../framework/addons/nats/url.h"
#include "../addons/nats/ends.h"
#include "support/harness.h"

#include <lamina/core/snapshot.h>

#include <string.h>

/* ends.c checks with these, and the harness's own work only within a test's case. */

_Noreturn void test_abandon(const char *text, const char *file, int line) {
    fuzz_fail(text, file, line);
}

bool test_check(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fuzz_fail(text, file, line);
    }
    return true;
}

bool test_check_int(int64_t actual, int64_t expected, const char *text, const char *file,
                    int line) {
    return test_check(actual == expected, text, file, line);
}

bool test_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     int line) {
    return test_check(whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL,
                      actual, file, line);
}

/* A packet need not have heard this end's run, whose name is random. */
static const lam_bridge_def listener = {.name = "near",
                                        .peer = "far",
                                        .topics_in = "parcel ping",
                                        .signals_in = "pace wish",
                                        .sources_in = "bridge second",
                                        .stale_after = INFINITY};

static const char packet[] =
    "{\"lamina\":1,\"from\":\"far\",\"run\":\"a\",\"sequence\":1,\"tick\":3,\"items\":["
    "{\"topic\":\"parcel\",\"to\":{\"area\":[0,1,9]},\"sender\":\"2\",\"key\":7,\"value\":{"
    "\"real\":0.5,\"precise\":-1e9,\"truth\":true,\"whole\":-3,\"small\":[1,2],\"large\":9,"
    "\"huge\":\"77\",\"name\":\"ash\",\"agent\":\"1\",\"parts\":[{\"places\":[[1,2]]}]}},"
    "{\"topic\":\"ping\",\"to\":{\"agent\":\"3\"}},{\"topic\":\"ping\",\"to\":\"game\"},"
    "{\"signal\":\"pace\",\"agent\":\"1\",\"source\":\"second\",\"value\":2},"
    "{\"signal\":\"wish\",\"agent\":\"2\",\"withdraw\":true}]}";

/* The record of whatever is accepted must do the same to another world. */
static void run_packet(lam_writer *input) {
    end near;
    end copy;
    end_open(&near, &listener, NULL);
    end_open(&copy, NULL, NULL);
    lam_bridge_give_packet(near.bridge, input->bytes, input->size);
    const lam_bridge_record record = lam_bridge_receive(near.bridge);
    EXPECT(record.size == 0 ||
           lam_bridge_replay(copy.world, record.bytes, record.size, NULL) == LAM_OK);
    EXPECT(lam_world_step(near.world) == lam_world_step(copy.world));
    EXPECT(lam_world_hash(near.world) == lam_world_hash(copy.world));
    lam_bridge_send(near.bridge);
    end_close(&near);
    end_close(&copy);
}

static void seed_packet(void) {
    fuzz_seed(packet, strlen(packet));
}

static void run_record(lam_writer *input) {
    end near;
    lam_error error = {0};
    end_open(&near, NULL, NULL);
    const uint64_t before = lam_world_hash(near.world);
    const lam_status status = lam_bridge_replay(near.world, input->bytes, input->size, &error);
    fuzz_explained(status == LAM_OK, &error);
    EXPECT(status != LAM_BAD_DATA || lam_world_hash(near.world) == before);
    lam_world_step(near.world);
    end_close(&near);
}

static void seed_record(void) {
    end near;
    end_open(&near, &listener, NULL);
    lam_bridge_give_packet(near.bridge, packet, strlen(packet));
    const lam_bridge_record record = lam_bridge_receive(near.bridge);
    EXPECT(lam_bridge_inspect(near.bridge).accepted == 5);
    fuzz_seed(record.bytes, record.size);
    end_close(&near);
}

static void run_queue(lam_writer *input) {
    static lam_trial_value values[LAMI_TRIAL_MOST_VALUES];
    json_t *tree = json_loadb((const char *)input->bytes, input->size, 0, NULL);
    lami_trial_offer offer;
    lami_trial_report report;
    lami_trial_verdict verdict;
    lam_error errors[3] = {{0}};
    if (fuzz_explained(lami_trial_offer_read(tree, &offer, values, &errors[0]) == LAM_OK,
                       &errors[0])) {
        json_decref(lami_trial_offer_write(&offer));
    }
    if (fuzz_explained(lami_trial_report_read(tree, &report, &errors[1]) == LAM_OK, &errors[1])) {
        json_decref(lami_trial_report_write(&report));
    }
    fuzz_explained(lami_trial_verdict_read(tree, &verdict, &(const char *){NULL}, &errors[2]) ==
                       LAM_OK,
                   &errors[2]);
    json_decref(tree);
}

static void seed_queue(void) {
    const lam_trial_value value = {"ship.thrust", "620"};
    json_t *const trees[] = {
        lami_trial_offer_write(&(lami_trial_offer){"run", {7, 1, &value, 1, 60}, 5}),
        lami_trial_report_write(&(lami_trial_report){
            "worker", "build", LAMI_TRIAL_ENDED, {7, LAM_TRIAL_DONE, "{\"score\":1}", 2}}),
        lami_trial_verdict_write(LAMI_TRIAL_PASS, "another build"),
    };
    for (uint32_t i = 0; i < LAM_COUNT(trees); i++) {
        char text[1024];
        fuzz_seed(text, json_dumpb(trees[i], text, sizeof text, JSON_COMPACT));
        json_decref(trees[i]);
    }
}

static void run_url(lam_writer *input) {
    lami_url url;
    lam_error error = {0};
    fuzz_explained(lami_url_read((const char *)input->bytes, &url, &error) == LAM_OK, &error);
}

static void seed_url(void) {
    const char *const texts[] = {"nats://ann:p%40ss@127.0.0.1:4222", "tls://token@[::1]"};
    fuzz_seed_texts(texts, LAM_COUNT(texts));
}

const fuzz_target fuzz_wires[] = {
    {"packet", run_packet, .encode = seed_packet},
    {"record", run_record, .encode = seed_record},
    {"queue", run_queue, .encode = seed_queue},
    {"url", run_url, .encode = seed_url},
    {0},
};
