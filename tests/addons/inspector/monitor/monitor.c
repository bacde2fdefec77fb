/* Taps, and what a monitor keeps and stops at. */
#include "shown.h"

static const char *messages_of(const stage *scene, lam_agent agent) {
    const lam_outline rows = page_outline(&shown);
    lam_monitor_messages(scene->monitor, agent, &rows);
    return shown.text;
}

static void add_break(const stage *scene, const char *text) {
    lam_error error = {0};
    lam_monitor_add_break(scene->monitor, text, &error);
    CHECK_TEXT(error.message, "");
}

static uint32_t hits_of(const stage *scene, uint32_t index) {
    lam_monitor_break one = {.hits = UINT32_MAX};
    lam_monitor_get_break(scene->monitor, index, &one);
    return one.hits;
}

/* ---- Taps ---- */

static void note_delivery(void *user, const lam_world *world, const lam_delivery *delivery) {
    lam_write_text(user, "%s:", lam_topic_name(world, delivery->message.topic));
    for (uint32_t i = 0; i < delivery->recipients; i++) {
        lam_write_text(user, "%u,", delivery->agents[i].index);
    }
    lam_write_text(user, "%s%s ", delivery->reached_game ? "game" : "",
                   delivery->has_subscriber ? "" : "!");
}

static void a_tap_sees_who_got_each_message_and_leaves_receipts_alone(void) {
    stage scene = stage_make(1, NULL);
    const lam_agent statue = stage_spawn(&scene, scene.statue, 0);
    stage_spawn(&scene, scene.guard, 2);
    stage_spawn(&scene, scene.guard, 9);
    stage_spawn(&scene, scene.guard, -1);
    lam_writer seen = {0};
    const lam_tap tap = {.message = note_delivery, .user = &seen};
    CHECK_INT(lam_world_add_tap(scene.world, &tap), LAM_OK);
    stage_post(&scene, scene.shout, statue, lam_to_area((lam_vec2){0, 0}, 3), 1);
    stage_post(&scene, scene.shout, statue, lam_to_area((lam_vec2){50, 0}, 3), 1);
    stage_post(&scene, scene.shout, statue, lam_to_agent(statue), 1);
    const shout cry = {.loudness = 1};
    lam_bus_post(scene.world,
                 &(lam_post){scene.whisper, lam_to_all(), LAM_PAYLOAD(cry), .receipt = true});
    stage_run(&scene, 1);
    CHECK_TEXT((const char *)seen.bytes, "shout:1,3, shout: shout:! whisper:! receipt:game! ");
    lam_message answer;
    REQUIRE(lam_bus_next(scene.world, LAM_TOPIC_RECEIPT, &answer));
    CHECK_INT(((const lam_receipt *)answer.payload)->outcome, LAM_RECEIPT_UNHEARD);

    seen.size = 0;
    lam_world_remove_tap(scene.world, &tap);
    stage_post(&scene, scene.shout, statue, lam_to_all(), 1);
    stage_run(&scene, 1);
    CHECK_INT(seen.size, 0);
    const lam_tap many[LAM_MAX_TAPS + 1] = {{0}};
    for (uint32_t i = 0; i <= LAM_MAX_TAPS; i++) {
        CHECK_INT(lam_world_add_tap(scene.world, &many[i]), i < LAM_MAX_TAPS ? LAM_OK : LAM_LIMIT);
    }
    lam_writer_release(&seen);
    stage_release(&scene);
}

/* ---- What it keeps ---- */

static void messages_are_told_from_each_end_with_their_payloads(void) {
    stage scene = stage_make(1, NULL);
    const lam_agent crier = stage_spawn(&scene, scene.guard, 0);
    const lam_agent near = stage_spawn(&scene, scene.guard, 2);
    const lam_agent far = stage_spawn(&scene, scene.guard, 20);
    stage_watch(&scene, 0);
    stage_wish(&scene, crier, FIGHT);
    stage_run(&scene, 1);
    for (int i = 0; i < 3; i++) {
        stage_post(&scene, scene.whisper, crier, lam_to_agent(near), 0.25f);
        stage_run(&scene, 1);
    }
    CHECK_CONTAINS(messages_of(&scene, crier), "4 out|whisper to guard 2, unheard (3 times): ");
    CHECK_CONTAINS(shown.text, "1 out|shout to an area, heard by 2: ");
    CHECK_CONTAINS(shown.text, "charge");
    CHECK_CONTAINS(shown.text, "0.25");
    CHECK_INT(shown.headings, 2);
    CHECK_TEXT(messages_of(&scene, far), "");
    const lam_finish finish = {lam_name_of("flee"), LAM_RESULT_TIMED_OUT};
    lam_bus_post(scene.world, &(lam_post){LAM_TOPIC_FINISHED, lam_to_agent(far),
                                          LAM_PAYLOAD(finish), .sender = far});
    stage_run(&scene, 1);
    CHECK_TEXT(messages_of(&scene, far), "5 own|finished: flee timed out\n");
    for (int i = 0; i < LAM_MONITOR_MAX_MESSAGES; i++) {
        stage_post(&scene, scene.whisper, (lam_agent){0}, lam_to_agent(far), (float)i);
        stage_run(&scene, 1);
    }
    CHECK(!strstr(messages_of(&scene, far), "flee timed out"));
    const lam_outline talk = page_outline(&shown);
    lam_monitor_talk(scene.monitor, far, &talk);
    CHECK_TEXT(shown.text, "5 own|finished: flee timed out\n");
    lam_agent_remove(scene.world, crier);
    CHECK_CONTAINS(messages_of(&scene, near), "1 in|shout from guard 1: ");
    CHECK_TEXT(messages_of(&scene, stage_spawn(&scene, scene.guard, 0)), "");
    stage_release(&scene);
}

static void thousands_of_agents_take_no_more_memory_and_keep_their_latest(void) {
    enum {
        CROWD = 3000,
        TICKS = 24,
        MEMORY = 1 << 20
    };
    test_heap heap = {0};
    stage scene = stage_make(1, NULL);
    lam_agent last = {0};
    for (int i = 0; i < CROWD; i++) {
        last = stage_spawn(&scene, scene.guard, (float)i * 2);
    }
    scene.monitor =
        lam_monitor_create(&(lam_monitor_def){MEMORY, test_heap_allocator(&heap)}, NULL);
    REQUIRE(lam_monitor_attach(scene.monitor, &scene.inspected, NULL) == LAM_OK);
    uint64_t warm = 0;
    for (int tick = 1; tick <= TICKS; tick++) {
        for (lam_agent agent = {0}; lam_world_next_agent(scene.world, &agent);) {
            stage_wish(&scene, agent, tick % 2 ? FLEE : FIGHT);
        }
        stage_run(&scene, 1);
        warm = tick == 4 ? heap.requests : warm;
    }
    CHECK_INT(heap.requests, warm);
    CHECK(heap.bytes < MEMORY + (64 << 10));
    lam_monitor_change changes[TICKS];
    const uint32_t count = lam_monitor_changes(scene.monitor, last, changes, TICKS);
    REQUIRE(count >= 2 && count < TICKS);
    for (uint32_t i = 0; i < count; i++) {
        CHECK_INT(changes[i].tick, TICKS + 1 - count + i);
        CHECK_TEXT(changes[i].name, changes[i].tick % 2 ? "flee" : "fight");
    }
    CHECK_CONTAINS(messages_of(&scene, last), "24 out|shout to an area, heard by 2");
    CHECK_CONTAINS(shown.text, "guard 2999");
    stage_release(&scene);
    CHECK_INT(heap.bytes, 0);
}

/* ---- Breakpoints ---- */

static void each_kind_of_breakpoint_fires_at_its_tick_for_its_agents(void) {
    static const struct {
        const char *text;
        uint32_t ticks; /* a bit for each at which it fires */
        const char *first;
    } cases[] = {
        {"state flee", 1 << 1 | 1 << 3, "guard 1: puppet began flee"},
        {"  behavior  flee  for  player ", 1 << 3, "guard 2: puppet began flee"},
        {"state fight ends", 1 << 3, "guard 2: puppet left fight"},
        {"state flee for statue", 0, ""},
        {"layer puppet for guard 2", 1 << 2 | 1 << 3, "guard 2: puppet left idle"},
        {"layer puppet fails", 1 << 7, "guard 1: puppet gave up: its strings are cut"},
        {"fails for 2", 0, ""},
        {"message shout", 1 << 2, "guard 2 sent shout.charge"},
        {"message shout.charge for Guard_1", 1 << 2, "guard 1 was sent shout.charge by guard 2"},
        {"message shout.flee", 0, ""},
        {"message shout unheard", 0, ""},
        {"message whisper unheard for statue", 1 << 4,
         "statue 3 was sent whisper by the game, unheard"},
        {"when health < 0.5", 1 << 4 | 1 << 7, "guard 1: health is 0.25"},
        {"when doing == 2 and health > 0 for guard 2", 1 << 3, "guard 2: doing is 2, health is 1"},
        {"when health == 1", 1 << 6, "guard 1: health is 1"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        stage scene = stage_make(1, NULL);
        const lam_agent first = stage_spawn(&scene, scene.guard, 0);
        const lam_agent second = scene.inspected.player = stage_spawn(&scene, scene.guard, 1);
        const lam_agent statue = stage_spawn(&scene, scene.statue, 2);
        stage_watch(&scene, 0);
        add_break(&scene, cases[i].text);
        uint32_t ticks = 0;
        for (uint32_t tick = 1; tick <= 8; tick++) {
            stage_wish(&scene, first, tick < 7 ? FLEE : GIVE_UP);
            stage_wish(&scene, second, tick < 2 ? IDLE : tick < 3 ? FIGHT : FLEE);
            lam_fact_set_float(scene.world, first, scene.health, tick < 4 || tick == 6 ? 1 : 0.25f);
            if (tick == 4) {
                stage_post(&scene, scene.whisper, (lam_agent){0}, lam_to_agent(statue), 1);
            }
            const char *found = stage_run(&scene, 1);
            if (*found && ticks == 0) {
                CHECK_TEXT(found, cases[i].first);
            }
            ticks |= (uint32_t)(*found != '\0') << tick;
        }
        CHECK_INT(ticks, cases[i].ticks);
        stage_release(&scene);
    }
}

static void a_mistaken_breakpoint_is_refused_with_the_cause(void) {
    static const char *const cases[][2] = {
        {"", "begins with state, behavior"},
        {"mesage shout", "did you mean 'message'?"},
        {"state", "as in 'state flee'"},
        {"layer pupet", "no layer 'pupet'; did you mean 'puppet'?"},
        {"fails puppet", "write 'layer puppet fails'"},
        {"message shuot", "no topic 'shuot'; did you mean 'shout'?"},
        {"when helth < 1", "did you mean 'health'?"},
        {"when health <", "column"},
        {"when 1 < 2", "reads no fact"},
        {"state flee for", "'for' needs an agent"},
        {"state flee for gaurd", "did you mean 'guard'?"},
        {"layer \x1b[2J\xff", "'\\x1b[2J\\xff'"},
    };
    stage scene = stage_make(1, NULL);
    stage_watch(&scene, 0);
    lam_error error;
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(lam_monitor_add_break(scene.monitor, cases[i][0], &error) != LAM_OK);
        CHECK_CONTAINS(error.message, cases[i][1]);
    }
    lam_monitor_break one;
    CHECK(!lam_monitor_get_break(scene.monitor, 0, &one));
    add_break(&scene, "state somersault");
    REQUIRE(lam_monitor_get_break(scene.monitor, 0, &one));
    CHECK_CONTAINS(one.doubt, "no archetype");
    for (int i = 1; i < LAM_MONITOR_MAX_BREAKS; i++) {
        add_break(&scene, "fails");
    }
    CHECK_INT(lam_monitor_add_break(scene.monitor, "fails", NULL), LAM_LIMIT);
    stage_release(&scene);
}

static void breakpoints_are_switched_removed_and_outlast_a_reload(void) {
    stage scene = stage_make(1, NULL);
    const lam_agent guard = stage_spawn(&scene, scene.guard, 0);
    stage_watch(&scene, 0);
    add_break(&scene, "state fight");
    add_break(&scene, "when health < 0.5 for guard");
    add_break(&scene, "state flee for guard 2");
    lam_monitor_switch_break(scene.monitor, 0, false);
    stage_wish(&scene, guard, FIGHT);
    CHECK_TEXT(stage_run(&scene, 1), "");
    lam_monitor_remove_break(scene.monitor, 0);
    stage_reload(&scene);
    CHECK_TEXT(stage_run(&scene, 1), "");
    lam_fact_set_float(scene.world, guard, scene.health, 0.25f);
    CHECK_TEXT(stage_run(&scene, 1), "guard 1: health is 0.25");
    stage_wish(&scene, stage_spawn(&scene, scene.guard, 9), FLEE);
    CHECK_TEXT(stage_run(&scene, 1), "guard 2: puppet began flee");
    stage_release(&scene);
}

/* It flees at tick 3, and is hurt from tick 5. */
static uint32_t play_to(const stage *scene, lam_agent guard, uint32_t last) {
    uint32_t stops = 0;
    for (uint32_t tick = lam_world_tick(scene->world) + 1; tick <= last; tick++) {
        stage_wish(scene, guard, tick < 3 ? IDLE : FLEE);
        lam_fact_set_float(scene->world, guard, scene->health, tick < 5 ? 1 : 0);
        stops += *stage_run(scene, 1) != '\0';
    }
    return stops;
}

static void rewind_to(stage *scene, const lam_writer *snapshot, bool anew) {
    lam_monitor_set_mode(scene->monitor, LAM_MONITOR_SEEKING);
    if (anew) {
        lam_monitor *monitor = scene->monitor;
        lam_monitor_attach(monitor, NULL, NULL);
        lam_world_destroy(scene->world);
        *scene = stage_make(1, NULL);
        scene->monitor = monitor;
    }
    REQUIRE(lam_world_restore(scene->world, snapshot->bytes, snapshot->size) == LAM_OK);
    REQUIRE(lam_monitor_attach(scene->monitor, &scene->inspected, NULL) == LAM_OK);
}

static void a_rewind_keeps_breakpoints_and_marks_and_seeks_in_silence(void) {
    for (int anew = 0; anew < 2; anew++) {
        stage scene = stage_make(1, NULL);
        const lam_agent guard = stage_spawn(&scene, scene.guard, 0);
        stage_watch(&scene, 0);
        add_break(&scene, "state flee");
        add_break(&scene, "when health < 0.5");
        lam_writer snapshot = {0};
        play_to(&scene, guard, 1);
        lam_world_save(scene.world, &snapshot);
        CHECK_INT(play_to(&scene, guard, 8), 2);

        rewind_to(&scene, &snapshot, anew);
        CHECK_INT(play_to(&scene, guard, 6), 0);
        lam_monitor_set_mode(scene.monitor, LAM_MONITOR_REPEATING);
        CHECK_INT(play_to(&scene, guard, 8), 0);
        CHECK_INT(hits_of(&scene, 0) + hits_of(&scene, 1), 2);

        lam_monitor_change changes[4];
        rewind_to(&scene, &snapshot, anew);
        lam_monitor_set_mode(scene.monitor, LAM_MONITOR_REPEATING);
        CHECK_INT(lam_monitor_changes(scene.monitor, guard, changes, 4), 1);
        CHECK_INT(play_to(&scene, guard, 8), 2);
        CHECK_INT(lam_monitor_changes(scene.monitor, guard, changes, 4), 1);

        rewind_to(&scene, &snapshot, anew);
        lam_monitor_set_mode(scene.monitor, LAM_MONITOR_LIVE);
        stage_wish(&scene, guard, FIGHT);
        stage_run(&scene, 7);
        REQUIRE(lam_monitor_changes(scene.monitor, guard, changes, 4) == 1);
        CHECK_TEXT(changes[0].name, "fight");
        lam_writer_release(&snapshot);
        stage_release(&scene);
    }
}

/* ---- All of it at once ---- */

/* Returns the world's hash. Without an allocator nobody looks. */
static uint64_t run_everything(const lam_allocator *allocator, test_heap *worlds) {
    const lam_allocator own = test_heap_allocator(worlds);
    stage scene = stage_make(1, &own);
    const lam_agent guard = stage_spawn(&scene, scene.guard, 0);
    lam_journal *journal = NULL;
    if (allocator) {
        scene.monitor = lam_monitor_create(&(lam_monitor_def){1, *allocator}, NULL);
        journal = lam_journal_create(
            &(lam_journal_def){"agent=guard 1 kind=began,message", *allocator}, NULL);
        lam_monitor_attach(scene.monitor, &scene.inspected, NULL);
        lam_journal_attach(journal, &scene.inspected, NULL);
        lam_monitor_set_measuring(scene.monitor, true, NULL);
        lam_monitor_add_break(scene.monitor, "when doing == 1 for guard", NULL);
        lam_monitor_add_break(scene.monitor, "state idle", NULL);
    }
    lam_writer text = {allocator ? *allocator : (lam_allocator){0}};
    for (int tick = 0; tick < 14; tick++) {
        stage_wish(&scene, guard, tick % 2 ? FIGHT : IDLE);
        stage_post(&scene, scene.whisper, guard, lam_to_all(), 1);
        stage_run(&scene, 1);
        text.size = 0;
        const bool taken = lam_journal_take(journal, &text, NULL) == LAM_OK;
        CHECK(!taken || text.size == 0 || text.bytes[text.size - 1] == '\n');
    }
    messages_of(&scene, guard);
    warnings_of(&scene);
    const lam_profile *profile = lam_monitor_profile(scene.monitor);
    lam_profile_write(&profile, 1, &text);
    const uint64_t hash = lam_world_hash(scene.world);
    lam_writer_release(&text);
    lam_journal_destroy(journal);
    stage_release(&scene);
    CHECK_INT(worlds->bytes, 0);
    return hash;
}

static void looking_changes_no_hash_whichever_allocation_fails(void) {
    const uint64_t unwatched = run_everything(NULL, &(test_heap){0});
    for (uint64_t failing = 1, refused = 1; refused > 0; failing++) {
        test_heap heap = {.fail_at = failing, .stays_short = failing % 2};
        const lam_allocator allocator = test_heap_allocator(&heap);
        CHECK(run_everything(&allocator, &(test_heap){0}) == unwatched);
        CHECK_INT(heap.bytes, 0);
        refused = heap.refused;
    }
    CHECK_CONTAINS(shown.text, "flapping|");
}

static void a_tap_short_of_memory_fails_no_tick(void) {
    test_heap heap = {0};
    const lam_allocator allocator = test_heap_allocator(&heap);
    stage scene = stage_make(1, &allocator);
    const lam_agent guard = stage_spawn(&scene, scene.guard, 0);
    stage_watch(&scene, 0);
    lam_monitor_attach(scene.monitor, NULL, NULL);
    for (int i = 0; i < 4; i++) {
        stage_post(&scene, scene.shout, guard, lam_to_all(), 1);
        stage_run(&scene, 1);
    }
    lam_journal *journal = lam_journal_create(NULL, NULL);
    lam_journal_attach(journal, &scene.inspected, NULL);
    lam_monitor_attach(scene.monitor, &scene.inspected, NULL);
    lam_monitor_set_measuring(scene.monitor, true, NULL);
    heap.exhausted = true;
    stage_post(&scene, scene.shout, guard, lam_to_all(), 1);
    CHECK_INT(lam_world_step(scene.world), LAM_OK);
    CHECK(heap.refused > 0);
    CHECK_INT(lam_journal_take(journal, &(lam_writer){0}, NULL), LAM_NO_MEMORY);
    CHECK_CONTAINS(messages_of(&scene, guard), "shout to all, heard by 1");
    lam_journal_destroy(journal);
    stage_release(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_tap_sees_who_got_each_message_and_leaves_receipts_alone),
        TEST(messages_are_told_from_each_end_with_their_payloads),
        TEST(thousands_of_agents_take_no_more_memory_and_keep_their_latest),
        TEST(each_kind_of_breakpoint_fires_at_its_tick_for_its_agents),
        TEST(a_mistaken_breakpoint_is_refused_with_the_cause),
        TEST(breakpoints_are_switched_removed_and_outlast_a_reload),
        TEST(a_rewind_keeps_breakpoints_and_marks_and_seeks_in_silence),
        TEST(looking_changes_no_hash_whichever_allocation_fails),
        TEST(a_tap_short_of_memory_fails_no_tick),
    };
    return test_run(cases, LAM_COUNT(cases));
}
