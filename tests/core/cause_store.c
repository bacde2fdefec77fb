/* Which causes are kept, against a store so large that it forgets nothing. */
#include "rig.h"

#include <support/damage.h>
#include <support/heap.h>

#include <lamina/core/resource.h>

#include <string.h>

enum {
    AGENTS = 50, /* enough for three lanes */
    TICKS = 224,
    TIGHT = 6000,
    AMPLE = 1 << 14,
};

typedef struct notebook {
    uint32_t pages;
    lam_cause causes[3];
} notebook;

static const lam_field notebook_fields[] = {
    LAM_FIELD(notebook, pages, LAM_UINT32),
    LAM_FIELD(notebook, causes, LAM_CAUSE),
};
static const lam_table notebook_table = LAM_TABLE(notebook, notebook_fields);

static struct {
    lam_archetype gossip;
    lam_agent agents[AGENTS];
    lam_fact health;
    lam_own_slot mood;
    lam_state_slot notes;
    lam_source source;
    const char *verb;    /* the archetype's own, so a reload frees it */
    notebook shelf, bag; /* a resource, and a holder */
    bool padded;         /* the archetype has more in it, so all slots move */
    float chatter;
} scene;

static void declare_gossip(lam_builder *builder) {
    rig_subscribe(builder);
    if (scene.padded) {
        lam_builder_fact(builder, "padding", lam_type_table(LAM_FLOAT), 1);
        lam_builder_state(builder, "margin", &notebook_table, 1);
    }
    scene.mood = lam_builder_fact(builder, "mood", lam_type_table(LAM_BOOL), 1);
    scene.notes = lam_builder_state(builder, "notes", &notebook_table, 1);
    scene.verb = lam_builder_text(builder, "mused");
}

static void bind_gossip(lam_builder *builder) {
    scene.source = lam_builder_source(builder, LAM_SIGNAL_THROTTLE, "whim", 1);
}

/* Takes a cause from one holder, adds a link, and leaves that with another. */
static void gossip(lam_self *self) {
    notebook *notes = lam_self_state(self, scene.notes);
    lam_random *random = self->random;
    for (lam_message message; lam_self_receive(self, &message);) {
        notes->causes[2] = message.cause;
    }
    if (!lam_random_chance(random, scene.chatter)) {
        return;
    }
    const lam_cause parents[] = {notes->causes[0],
                                 notes->causes[1],
                                 notes->causes[2],
                                 lam_self_fact_cause(self, scene.mood.slot),
                                 {0}};
    const lam_cause parent = parents[lam_random_below(random, LAM_COUNT(parents))];
    const lam_agent other = scene.agents[lam_random_below(random, AGENTS)];
    lam_self_because(self, &(lam_reason){scene.verb, "it", parent, other, "page",
                                         (float)notes->pages++, LAM_REASON_BEGAN, "aloud"});
    const uint32_t outlet = lam_random_below(random, 6);
    const int32_t number = 1;
    const float full = 1;
    if (outlet < 2) {
        notes->causes[outlet] = self->cause;
    } else if (outlet == 2) {
        lam_self_explain(self, scene.mood);
    } else if (outlet == 3) {
        lam_self_write(self, scene.source, &(lam_write){LAM_PAYLOAD(full), .hold = 100});
    } else if (outlet == 4) {
        lam_self_post(self, &(lam_post){rig.numbers, lam_to_agent(other), LAM_PAYLOAD(number),
                                        .delay = (float)lam_random_below(random, 3) * 4});
    }
}

static void transfer_notebook(void *data, lam_archive *archive) {
    lam_archive_values(archive, &notebook_table, data, 1);
}

static void open_empty(lam_world_def def) {
    lam_world *world = rig_open(def);
    rig.first = (rig_layer){declare_gossip, bind_gossip, gossip, .def = rig.first.def};
    scene.shelf = scene.bag = (notebook){0};
    scene.health = lam_fact_declare(world, "health", LAM_FLOAT);
    scene.gossip = rig_archetype("gossip", "1");
    lam_resource_add(world,
                     &(lam_resource_def){"notebook", "shelf", &scene.shelf, transfer_notebook});
    lam_cause_holder_add(world, &(lam_cause_holder){"bag", transfer_notebook, &scene.bag});
}

static void open_scene(lam_world_def def) {
    scene.padded = false;
    scene.chatter = 0.8f;
    open_empty(def);
    for (uint32_t i = 0; i < AGENTS; i++) {
        scene.agents[i] = rig_spawn(scene.gossip, (float)i, 0);
        lam_agent_set_id(rig.world, scene.agents[i], 100 + i);
    }
    lam_world_set_tracing(rig.world, true);
}

static uint64_t with_text(uint64_t hash, const char *text) {
    return text ? lam_hash_bytes(hash, text, strlen(text) + 1) : lam_hash_uint64(hash, 1);
}

static uint64_t with_link(uint64_t hash, const lam_cause_info *link) {
    const lam_reason *reason = &link->reason;
    const char *const texts[] = {reason->verb,
                                 reason->name,
                                 reason->measure,
                                 reason->detail,
                                 link->writer,
                                 link->agent_was.archetype,
                                 link->subject_was.archetype};
    const uint64_t numbers[] = {link->tick,
                                link->agent.index,
                                reason->subject.index,
                                reason->kind,
                                lam_hash_bytes(0, &reason->value, sizeof reason->value),
                                link->agent_was.id,
                                link->subject_was.id};
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        hash = lam_hash_uint64(with_text(hash, texts[i]), numbers[i]);
    }
    return hash;
}

static uint64_t with_chain(uint64_t hash, lam_cause cause) {
    lam_cause_info link;
    for (uint32_t i = 0; i < LAM_CHAIN_LENGTH && lam_cause_inspect(rig.world, cause, &link); i++) {
        hash = with_link(hash, &link);
        cause = link.reason.parent;
    }
    return lam_hash_uint64(hash, cause.id == 0);
}

/* Every chain that can be seen from outside. Those in state and mail show as they are passed on. */
static uint64_t all_chains(void) {
    uint64_t hash = 0;
    const lam_fact mood = lam_fact_find(rig.world, "mood");
    for (uint32_t i = 0; i < AGENTS; i++) {
        const lam_agent agent = scene.agents[i];
        float throttle;
        hash = with_chain(hash, lam_fact_inspect(rig.world, agent, mood).cause);
        hash = with_chain(hash, lam_fact_inspect(rig.world, agent, scene.health).cause);
        hash = with_chain(
            hash,
            lam_signal_read(rig.world, agent, LAM_SIGNAL_THROTTLE, LAM_PAYLOAD(throttle)).cause);
    }
    for (uint32_t i = 0; i < LAM_COUNT(scene.bag.causes); i++) {
        hash = with_chain(with_chain(hash, scene.bag.causes[i]), scene.shelf.causes[i]);
    }
    return hash;
}

static void meddle(lam_random *random) {
    const uint32_t who = lam_random_below(random, AGENTS);
    const lam_agent agent = scene.agents[who];
    const lam_cause mood =
        lam_fact_inspect(rig.world, agent, lam_fact_find(rig.world, "mood")).cause;
    const lam_cause cause = lam_cause_record(rig.world, agent, &(lam_reason){"poked", "", mood});
    const uint32_t deed = lam_random_below(random, 30);
    if (deed < 2) {
        (deed == 0 ? &scene.bag : &scene.shelf)->causes[who % 3] = cause;
    } else if (deed < 6) {
        lam_agent_remove(rig.world, agent);
        scene.agents[who] = lam_agent_spawn(rig.world, scene.gossip, &(lam_body){.radius = 1});
    } else if (deed < 12) {
        lam_fact_set_float(rig.world, agent, scene.health, (float)deed);
        lam_fact_explain(rig.world, agent, scene.health, cause);
    } else {
        rig_post(lam_to_agent(agent), 2,
                 (lam_post){.delay = (float)(deed % 2) * 9, .cause = cause});
    }
}

static void reload(void) {
    scene.padded = !scene.padded;
    const lam_archetype_def def = {.name = "gossip", .layers = {{"first", &rig.first}}};
    CHECK_INT(lam_archetype_reload(rig.world, &def, 1), LAM_OK);
}

/* To a new world, whose archetype has been edited. */
static void move_house(lam_world_def def) {
    lam_writer snapshot = {0};
    lam_writer causes = {0};
    CHECK_INT(lam_world_save(rig.world, &snapshot), LAM_OK);
    CHECK_INT(lam_world_save_causes(rig.world, &causes), LAM_OK);
    scene.padded = !scene.padded;
    open_empty(def);
    CHECK_INT(lam_world_restore(rig.world, snapshot.bytes, snapshot.size), LAM_OK);
    CHECK_INT(lam_world_restore_causes(rig.world, causes.bytes, causes.size), LAM_OK);
    lam_writer_release(&snapshot);
    lam_writer_release(&causes);
}

typedef struct story {
    uint64_t chains, order;
    lam_cause_statistics totals;
} story;

static story play(lam_world_def def, bool upheaval) {
    open_scene(def);
    story told = {0};
    lam_random random = lam_random_make(def.seed, 1);
    lam_random fate = lam_random_make(def.seed, 2);
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        if (upheaval && lam_random_chance(&fate, 0.04f)) {
            move_house(def);
        }
        meddle(&random);
        if (upheaval && lam_random_chance(&fate, 0.04f)) {
            reload();
        }
        rig_step(1);
        lam_cause_cursor cursor = {0};
        for (lam_cause_info link; lam_cause_next(rig.world, &cursor, &link);) {
            told.order = with_link(told.order, &link);
        }
        told.chains = tick % 8 == 0 ? lam_hash_uint64(told.chains, all_chains()) : told.chains;
    }
    CHECK_INT(rig.failures, 0);
    told.totals = lam_world_cause_statistics(rig.world);
    return told;
}

static void run_backwards(void *user, lam_job *task, void *context, uint32_t count) {
    (void)user;
    while (count-- > 0) {
        task(context, count);
    }
}

/* Lamina's own threads, in a build that has them. */
static lam_world_def on_three_lanes(lam_world_def def) {
    lam_threads *threads = def.seed % 2 == 1 ? lam_threads_create(3, NULL, NULL) : NULL;
    def.threads = threads ? 3 : 0;
    def.jobs = threads ? (lam_jobs){0} : (lam_jobs){run_backwards, NULL, 3};
    lam_threads_destroy(threads);
    return def;
}

static void held_chains_are_those_of_a_store_that_forgets_nothing(void) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        const story whole = play((lam_world_def){.seed = seed, .trace_length = AMPLE}, false);
        CHECK_INT(whole.totals.kept, whole.totals.recorded);
        const lam_world_def tight = {.seed = seed, .trace_length = TIGHT};
        const story others[] = {play(tight, false), play(on_three_lanes(tight), false),
                                play(tight, true), play(on_three_lanes(tight), true)};
        CHECK(others[0].totals.recorded > TIGHT * 3 / 2);
        for (uint32_t i = 0; i < LAM_COUNT(others); i++) {
            CHECK_INT(others[i].totals.shortened, 0);
            CHECK(others[i].chains == whole.chains);
            CHECK(others[i].order == whole.order);
        }
    }
}

static void a_store_that_is_too_small_loses_the_same_on_any_threads(void) {
    const uint32_t lengths[] = {1, 30, 100, 600};
    for (uint32_t i = 0; i < LAM_COUNT(lengths); i++) {
        const lam_world_def def = {.seed = i, .trace_length = lengths[i]};
        const story one = play(def, false);
        const story three = play(on_three_lanes(def), false);
        CHECK(one.chains == three.chains && one.order == three.order);
        CHECK(one.totals.kept <= lengths[i] && one.totals.shortened > 0);
        CHECK_INT(one.totals.dropped, three.totals.dropped);
        CHECK_INT(one.totals.dropped > 0, i < 3);
    }
}

static void a_chain_that_feeds_on_itself_is_cut_and_says_so(void) {
    open_empty((lam_world_def){.trace_length = 512});
    lam_world_set_tracing(rig.world, true);
    const lam_agent nobody = {0};
    const lam_cause root = lam_cause_record(rig.world, nobody, &(lam_reason){"ordered"});
    scene.bag.causes[0] = lam_cause_record(rig.world, nobody, &(lam_reason){"obeyed", "", root});
    uint32_t least = UINT32_MAX;
    for (uint32_t tick = 0; tick < 3000; tick++) {
        lam_cause *loop = &scene.bag.causes[1];
        *loop = lam_cause_record(rig.world, nobody, &(lam_reason){"again", "", *loop});
        rig_step(1);
        const uint32_t kept = lam_world_cause_statistics(rig.world).kept;
        least = tick > 512 && kept < least ? kept : least;
    }
    CHECK_BETWEEN(least, LAM_CHAIN_LENGTH, 512.0 / 8 + LAM_CHAIN_LENGTH + 2);
    CHECK_INT(lam_world_cause_statistics(rig.world).shortened, 0);
    for (uint32_t i = 0; i < 2; i++) {
        lam_cause_info link = {.reason.parent = scene.bag.causes[i]};
        while (lam_cause_inspect(rig.world, link.reason.parent, &link)) {
        }
        CHECK_TEXT(link.reason.verb, i == 0 ? "ordered" : "again");
        CHECK_INT(link.cut, i == 1);
    }
    lam_cause_holder_remove(rig.world, &scene.bag);
    for (uint32_t tick = 0; tick < 512; tick++) {
        lam_cause_record(rig.world, nobody, &(lam_reason){"idled"});
        rig_step(1);
    }
    CHECK(!lam_cause_inspect(rig.world, root, &(lam_cause_info){0}));
}

static void messages_for_the_game_keep_their_causes_and_their_payloads(void) {
    open_scene((lam_world_def){.trace_length = 2048});
    const lam_topic diary =
        lam_topic_declare(rig.world, &(lam_topic_def){"diary", &notebook_table});
    const char *const verbs[] = {"kept", "posted"};
    for (uint32_t i = 0; i < LAM_COUNT(verbs); i++) {
        rig_step(60 * i);
        const lam_cause cause =
            lam_cause_record(rig.world, scene.agents[0], &(lam_reason){verbs[i]});
        const notebook page = {
            .causes[1] = lam_cause_record(rig.world, scene.agents[0], &(lam_reason){"enclosed"})};
        lam_bus_post(rig.world,
                     &(lam_post){diary, lam_to_game(), LAM_PAYLOAD(page), .cause = cause});
    }
    lam_writer snapshot = {0};
    lam_writer causes = {0};
    lam_world_save(rig.world, &snapshot);
    lam_world_save_causes(rig.world, &causes);
    CHECK_INT(lam_world_restore(rig.world, snapshot.bytes, snapshot.size), LAM_OK);
    CHECK_INT(lam_world_cause_statistics(rig.world).kept, 0);
    CHECK_INT(lam_world_restore_causes(rig.world, causes.bytes, causes.size), LAM_OK);
    lam_writer_release(&snapshot);
    lam_writer_release(&causes);
    rig_step(1);
    for (uint32_t i = 0; i < LAM_COUNT(verbs); i++) {
        lam_message message;
        lam_cause_info link;
        REQUIRE(lam_bus_next(rig.world, diary, &message));
        REQUIRE(lam_cause_inspect(rig.world, message.cause, &link) &&
                lam_cause_inspect(rig.world, link.reason.parent, &link));
        CHECK_TEXT(link.reason.verb, verbs[i]);
        REQUIRE(
            lam_cause_inspect(rig.world, ((const notebook *)message.payload)->causes[1], &link));
        CHECK_TEXT(link.reason.verb, "enclosed");
    }
}

static void a_removed_agent_can_still_be_named(void) {
    open_scene((lam_world_def){.trace_length = TIGHT});
    const lam_reason reason = {"saw", "rock", .subject = scene.agents[7]};
    const lam_cause before = lam_cause_record(rig.world, scene.agents[0], &reason);
    lam_agent_remove(rig.world, scene.agents[7]);
    lam_agent_set_id(rig.world, rig_spawn(rig_archetype("heir", ""), 0, 0), 9);
    const lam_cause causes[] = {before, lam_cause_record(rig.world, scene.agents[0], &reason)};
    for (uint32_t i = 0; i < LAM_COUNT(causes); i++) {
        lam_cause_info link;
        REQUIRE(lam_cause_inspect(rig.world, causes[i], &link) && link.subject_was.archetype);
        CHECK_TEXT(link.subject_was.archetype, "gossip");
        CHECK_INT(link.subject_was.id, 107);
        CHECK_INT(link.agent_was.id, 100);
    }
}

static void persist(lam_self *self) {
    notebook *notes = lam_self_state(self, scene.notes);
    const lam_reason reason = {scene.verb, self->tick < 5 ? "early" : "late",
                               .value = (float)self->tick};
    notes->causes[0] = lam_self_because_still(self, &reason, notes->causes[0]);
}

static void a_kept_cursor_meets_each_new_story_once(void) {
    open_scene(on_three_lanes((lam_world_def){.seed = 1, .trace_length = TIGHT}));
    rig.first.turn = persist;
    lam_cause_cursor cursor = {0};
    lam_cause_info link;
    CHECK(!lam_cause_next(rig.world, &cursor, &link));
    rig_step(3);
    reload();
    rig_step(5);
    uint32_t met = 0;
    for (; lam_cause_next(rig.world, &cursor, &link); met++) {
        CHECK_INT(link.agent.index, scene.agents[met % AGENTS].index);
        CHECK_INT(link.tick, met < AGENTS ? 1 : 5);
    }
    CHECK_INT(met, 2 * AGENTS);
    CHECK(!lam_cause_next(rig.world, &cursor, &link));
    CHECK(!lam_cause_next(rig.world, &(lam_cause_cursor){0}, &link));
}

static void tracing_changes_no_snapshot_and_a_warm_tick_allocates_nothing(void) {
    lam_writer saves[2] = {0};
    uint64_t requests[2];
    for (uint32_t traced = 0; traced < 2; traced++) {
        test_heap heap = {0};
        open_scene(on_three_lanes(
            (lam_world_def){.allocator = test_heap_allocator(&heap), .trace_length = 1024}));
        lam_world_set_tracing(rig.world, traced);
        requests[traced] = heap.requests;
        rig_step(100);
        requests[traced] = heap.requests - requests[traced];
        lam_world_save(rig.world, &saves[traced]);
        rig_close();
        CHECK_INT(heap.bytes, 0);
    }
    CHECK_INT(requests[1], requests[0]);
    CHECK(saves[0].size == saves[1].size &&
          memcmp(saves[0].bytes, saves[1].bytes, saves[0].size) == 0);
    lam_writer_release(&saves[0]);
    lam_writer_release(&saves[1]);
}

static void damaged_or_mismatched_causes_are_refused_or_harmless(void) {
    open_scene((lam_world_def){.trace_length = 512});
    lam_agent_remove(rig.world, rig_spawn(scene.gossip, 0, 0));
    rig_step(2);
    lam_writer good = {0};
    lam_world_save_causes(rig.world, &good);
    const uint64_t chains = all_chains();
    const uint64_t hash = lam_world_hash(rig.world);
    lam_random random = lam_random_make(1, 0);
    CHECK(lam_world_restore_causes(rig.world, NULL, 0) != LAM_OK);
    CHECK(lam_world_restore_causes(rig.world, good.bytes, good.size - 1) != LAM_OK);
    CHECK(lam_world_save_causes(rig.world, NULL) != LAM_OK);
    uint32_t refused = 0;
    for (uint32_t i = 0; i < 200; i++) {
        lam_writer bad = damaged_copy(&good, &random);
        const bool taken = lam_world_restore_causes(rig.world, bad.bytes, bad.size) == LAM_OK;
        CHECK(all_chains() == chains || taken);
        CHECK(lam_world_hash(rig.world) == hash);
        CHECK_INT(lam_world_restore_causes(rig.world, good.bytes, good.size), LAM_OK);
        refused += !taken;
        lam_writer_release(&bad);
    }
    CHECK(refused > 20 && all_chains() == chains);
    rig_post(lam_to_all(), 1, (lam_post){0});
    CHECK_INT(lam_world_restore_causes(rig.world, good.bytes, good.size), LAM_BAD_DATA);
    CHECK_CONTAINS(rig.report.message, "another snapshot");
    rig_step(1);
    CHECK_INT(lam_world_restore_causes(rig.world, good.bytes, good.size), LAM_BAD_DATA);
    CHECK_CONTAINS(rig.report.message, "of tick 2, but the world is at 3");
    lam_writer_release(&good);
}

static void a_refused_snapshot_leaves_the_causes(void) {
    lam_writer foreign = {0};
    open_scene((lam_world_def){.trace_length = 512});
    rig_spawn(rig_archetype("stranger", ""), 0, 0);
    lam_world_save(rig.world, &foreign);
    open_scene((lam_world_def){.trace_length = 512});
    rig_step(5);
    const uint64_t chains = all_chains();
    CHECK_INT(lam_world_restore(rig.world, foreign.bytes, foreign.size), LAM_BAD_DATA);
    CHECK_CONTAINS(lam_world_error(rig.world)->message, "stranger");
    CHECK(all_chains() == chains);
    lam_writer_release(&foreign);
}

static void any_allocation_may_fail(void) {
    bool failed = true;
    for (uint64_t nth = 1; failed; nth++) {
        test_heap heap = {0};
        open_scene(on_three_lanes(
            (lam_world_def){.allocator = test_heap_allocator(&heap), .trace_length = 512}));
        rig_step(3);
        const uint64_t chains = all_chains();
        lam_writer save = {test_heap_allocator(&heap)};
        heap.fail_at = heap.requests + nth;
        lam_status status = lam_world_save_causes(rig.world, &save);
        CHECK(all_chains() == chains);
        if (status == LAM_OK) {
            lam_world_set_tracing(rig.world, false);
            status = lam_world_restore_causes(rig.world, save.bytes, save.size);
            CHECK_INT(lam_world_is_tracing(rig.world), status == LAM_OK);
        }
        failed = heap.refused > 0;
        CHECK_INT(status, failed ? LAM_NO_MEMORY : LAM_OK);
        CHECK(failed || all_chains() == chains);
        lam_writer_release(&save);
        rig_close();
        CHECK_INT(heap.bytes, 0);
    }
}

static void only_the_games_own_facts_can_be_explained(void) {
    open_scene((lam_world_def){.trace_length = 16});
    const lam_agent agent = scene.agents[0];
    const lam_cause cause = lam_cause_record(rig.world, agent, &(lam_reason){"was hit"});
    CHECK_INT(lam_fact_explain(rig.world, agent, scene.health, cause), LAM_OK);
    lam_fact_set_float(rig.world, agent, scene.health, 0);
    CHECK(lam_fact_inspect(rig.world, agent, scene.health).cause.id == cause.id);
    lam_fact_set_float(rig.world, agent, scene.health, 1);
    CHECK(lam_fact_inspect(rig.world, agent, scene.health).cause.id != cause.id);
    CHECK_INT(lam_fact_explain(rig.world, agent, lam_fact_find(rig.world, "mood"), cause),
              LAM_INVALID);
    CHECK_INT(lam_fact_explain(rig.world, agent, (lam_fact){0}, cause), LAM_NOT_FOUND);
    CHECK_INT(
        lam_cause_holder_add(rig.world, &(lam_cause_holder){"bag", transfer_notebook, &scene}),
        LAM_INVALID);
}

int main(void) {
    const test_case cases[] = {
        TEST(held_chains_are_those_of_a_store_that_forgets_nothing),
        TEST(a_store_that_is_too_small_loses_the_same_on_any_threads),
        TEST(a_chain_that_feeds_on_itself_is_cut_and_says_so),
        TEST(messages_for_the_game_keep_their_causes_and_their_payloads),
        TEST(a_removed_agent_can_still_be_named),
        TEST(a_kept_cursor_meets_each_new_story_once),
        TEST(tracing_changes_no_snapshot_and_a_warm_tick_allocates_nothing),
        TEST(damaged_or_mismatched_causes_are_refused_or_harmless),
        TEST(a_refused_snapshot_leaves_the_causes),
        TEST(any_allocation_may_fail),
        TEST(only_the_games_own_facts_can_be_explained),
    };
    return rig_run(cases, LAM_COUNT(cases));
}
