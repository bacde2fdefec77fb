/* Squads keep the world's promises: repeatability, saves, memory, causes, and plain complaints. */
#include "common.h"

#include "support/heap.h"

static common place, twin;

/* Three squads, so that the rows are shared among threads, make for one gap. */
static void set_scene(common *scene) {
    common_gap(scene, 30, 30, 3);
    for (uint32_t i = 0; i < 3; i++) {
        scene->squad =
            i == 0 ? scene->squad : lam_agent_spawn(scene->world, scene->squad_kind, NULL);
        common_muster(scene, 16, lam_vec2_make(24 - 6 * (float)i, 20 + 10 * (float)i));
        common_go(scene, 45, 20 + 10 * (float)i);
    }
}

static void open_scene(common *scene, lam_world_def def) {
    *scene = (common){def, {LAM_FORMATION_WEDGE}, .member_motion.avoid = {LAM_AVOID_CROWD}};
    common_open(scene);
    set_scene(scene);
}

static void threads_and_tracing_change_no_bit(void) {
    open_scene(&place, (lam_world_def){0});
    open_scene(&twin, (lam_world_def){.threads = 3});
    lam_world_set_tracing(twin.world, true);
    for (uint32_t second = 0; second < 12; second++) {
        if (second == 4) {
            common_kill(&place, 20);
            common_kill(&twin, 20);
        }
        common_run(&place, 1);
        common_run(&twin, 1);
        CHECK(lam_world_hash(place.world) == lam_world_hash(twin.world));
    }
    CHECK(common_center(&place).x > 28);
    common_close(&place);
    common_close(&twin);
}

static void a_restored_world_carries_on_alike(void) {
    open_scene(&place, (lam_world_def){0});
    open_scene(&twin, (lam_world_def){0});
    for (uint32_t round = 0; round < 12; round++) {
        lam_squad_drill(place.world, place.squad,
                        &(lam_drill){round == 5 ? LAM_FORMATION_COLUMN : LAM_FORMATION_DEFAULT});
        lam_writer save = {0};
        REQUIRE(lam_world_save(place.world, &save) == LAM_OK);
        common_run(&twin, 0.1f);
        REQUIRE(lam_world_restore(twin.world, save.bytes, save.size) == LAM_OK);
        lam_writer_release(&save);
        common_run(&place, round < 4 ? 0.05f : 1.2f);
        common_run(&twin, round < 4 ? 0.05f : 1.2f);
        CHECK(lam_world_hash(place.world) == lam_world_hash(twin.world));
    }
    common_close(&place);
    common_close(&twin);
}

static void patrol(common *scene) {
    for (uint32_t leg = 0; leg < 2; leg++) {
        common_go(scene, leg == 0 ? 38 : 24, 34);
        common_arrives(scene, 20);
    }
}

static bool try_patrol(test_heap *heap) {
    place = (common){.world_def.allocator = test_heap_allocator(heap)};
    if (!common_try_open(&place)) {
        return false;
    }
    common_gap(&place, 30, 30, 2);
    common_muster(&place, 3, lam_vec2_make(24, 34));
    patrol(&place);
    return true;
}

static void a_warm_march_allocates_nothing(void) {
    test_heap heap = {0};
    REQUIRE(try_patrol(&heap));
    patrol(&place);
    const uint64_t requests = heap.requests;
    patrol(&place);
    CHECK_INT(place.arrivals, 1);
    CHECK_INT(heap.requests, requests);
    common_close(&place);
}

static void any_allocation_may_fail(void) {
    uint64_t fail_at = 0;
    for (bool failed = true; failed;) {
        test_heap heap = {.fail_at = ++fail_at};
        try_patrol(&heap);
        lam_world_destroy(place.world);
        CHECK_INT(heap.bytes, 0);
        failed = heap.refused > 0;
    }
    CHECK_INT(place.arrivals, 1);
    CHECK(fail_at > 20);
}

static void a_members_drive_leads_back_to_the_squads_goal(void) {
    place = (common){0};
    common_open(&place);
    lam_world_set_tracing(place.world, true);
    common_muster(&place, 3, lam_vec2_make(20, 30));
    common_go(&place, 40, 30);
    common_run(&place, 1);
    lam_vec2 velocity;
    lam_cause cause =
        lam_signal_read(place.world, place.members[0], LAM_SIGNAL_VELOCITY, LAM_PAYLOAD(velocity))
            .cause;
    lam_cause_info root = {{"", ""}};
    while (lam_cause_inspect(place.world, cause, &root) && root.reason.parent.id != 0) {
        cause = root.reason.parent;
    }
    CHECK_TEXT(root.reason.name, "player");
    CHECK(lam_agent_equal(root.agent, place.squad));
    common_close(&place);
}

static void count_circle(void *user, lam_vec2 center, float radius, lam_color color) {
    (void)center;
    (void)radius;
    (void)color;
    ++*(uint32_t *)user;
}

static void an_edit_may_shrink_the_squad_as_it_marches(void) {
    place = (common){0};
    common_open(&place);
    common_muster(&place, 9, lam_vec2_make(20, 30));
    common_go(&place, 90, 30);
    common_run(&place, 24);
    const lam_motion_def motion = {.formation =
                                       &(lam_squad_def){LAM_FORMATION_COLUMN, .capacity = 4}};
    const lam_archetype_def edited = {"squad", .layers = {lam_motion_use(&motion)},
                                      .sources = &(lam_source_def){"player", "move"},
                                      .source_count = 1};
    REQUIRE(lam_archetype_reload(place.world, &edited, 1) == LAM_OK);
    CHECK(common_arrives(&place, 20));
    CHECK_CONTAINS(place.complaint.message, "slots for 4 members");
    place.complaint = (lam_error){0};
    uint32_t circles = 0;
    lam_agent_draw(place.world, place.squad, NULL,
                   &(lam_draw){.circle = count_circle, .user = &circles});
    CHECK_INT(circles, 4);
    place.count = 4;
    CHECK_NEAR(common_center(&place).x, 90, 0.3);
    common_close(&place);
}

static void expect(const char *part) {
    CHECK_CONTAINS(place.complaint.message, part);
    place.complaint = (lam_error){0};
}

static void refuse(lam_motion_def motion, const char *part) {
    const lam_archetype_def def = {"wrong", .layers = {lam_motion_use(&motion)}};
    CHECK_INT(lam_archetype_create(place.world, &def).id, 0);
    expect(part);
}

static void mistakes_are_named(void) {
    place = (common){0};
    common_open(&place);
    const lam_squad_def line = {LAM_FORMATION_LINE};
    refuse((lam_motion_def){.formation = &(lam_squad_def){.spacing = NAN}}, "spacing");
    refuse((lam_motion_def){.formation = &(lam_squad_def){.slot_count = 2}}, "needs `slots`");
    refuse((lam_motion_def){.formation = &(lam_squad_def){.capacity = 999}}, "the most is 256");
    refuse((lam_motion_def){.formation = &line, .marches = true}, "give `marches` to its members");
    refuse((lam_motion_def){.formation = &line, .navigate.method = LAM_NAVIGATE_BUMP}, "feel");

    common_muster(&place, 2, lam_vec2_make(20, 30));
    CHECK_INT(lam_squad_drill(place.world, place.members[0], &(lam_drill){0}), LAM_INVALID);
    expect("'member' has no `formation`");
    CHECK_INT(lam_squad_drill(place.world, (lam_agent){0}, &(lam_drill){0}), LAM_STALE);
    CHECK_INT(lam_squad_drill(place.world, place.squad, NULL), LAM_INVALID);
    CHECK_INT(lam_squad_drill(place.world, place.squad, &(lam_drill){.facing = {NAN}}),
              LAM_INVALID);
    CHECK_INT(lam_squad_drill(place.world, place.squad, &(lam_drill){LAM_FORMATION_CUSTOM}),
              LAM_INVALID);
    expect("no `slots`");
    const lam_drill wild = {77};
    lam_bus_post(place.world, &(lam_post){lam_topic_find(place.world, LAM_DRILL_TOPIC),
                                          lam_to_group(place.squad), LAM_PAYLOAD(wild)});
    common_run(&place, 0.1f);
    expect("shape is 77");

    const lam_archetype idler = lam_archetype_create(
        place.world, &(lam_archetype_def){"idler", .layers = {lam_motion_use(NULL)}});
    lam_agent_join(place.world, lam_agent_spawn(place.world, idler, &(lam_body){.radius = 1}),
                   place.squad);
    common_run(&place, 0.1f);
    expect("its member 'idler' gets no slot");
    lam_agent_spawn(place.world, place.squad_kind, &(lam_body){.radius = 1});
    common_run(&place, 0.1f);
    expect("NULL body");
    common_send(&place, (lam_goal){99});
    common_run(&place, 0.2f);
    expect("kind 99");
    CHECK(!lam_squad_place(place.world, place.members[0], NULL));
    common_close(&place);
}

int main(void) {
    const test_case cases[] = {
        TEST(threads_and_tracing_change_no_bit),
        TEST(a_restored_world_carries_on_alike),
        TEST(a_warm_march_allocates_nothing),
        TEST(any_allocation_may_fail),
        TEST(a_members_drive_leads_back_to_the_squads_goal),
        TEST(an_edit_may_shrink_the_squad_as_it_marches),
        TEST(mistakes_are_named),
    };
    return test_run(cases, LAM_COUNT(cases));
}
