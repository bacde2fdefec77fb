#include <lamina/core/cause.h>
#include <lamina/core/describe.h>

#include "field.h"
#include "support/heap.h"
#include "techniques/navigate/track/shapes.h"

static shape made;

static const lam_road_query_def queries[] = {{"road", "circuit"}, {"pits", .optional = true}};
static const lam_location_def places = {.roads = queries, .road_count = LAM_COUNT(queries)};

typedef struct venue {
    lam_world *world;
    lam_road *road;
    const lam_racetrack *track;
    lam_archetype car;
} venue;

static lam_road *add_road(lam_world *world, lam_road_def def) {
    lam_racetrack *track = shape_track(&made);
    def.track = track;
    lam_road *road = lam_road_add(world, &def);
    lam_racetrack_destroy(track);
    return road;
}

/* On the shape that was made last. */
static venue open_venue(lam_world_def def, bool plain) {
    def.layers.items[0] = lam_location_layer();
    venue at = {lam_world_create(&def, NULL)};
    REQUIRE(at.world != NULL);
    at.road = add_road(at.world, (lam_road_def){"circuit", .plain = plain});
    REQUIRE(at.road != NULL);
    at.track = lam_road_track(at.road);
    at.car = add_kind(at.world, "car", &places);
    return at;
}

static lam_body body_at(const venue *at, float along, float across, float speed) {
    const lam_vec2 way = lam_racetrack_section_at(at->track, along).direction;
    return (lam_body){lam_racetrack_position(at->track, (lam_racetrack_spot){along, across}),
                      lam_vec2_scale(way, speed), lam_vec2_angle(way), .radius = 1};
}

static lam_agent spawn(const venue *at) {
    return lam_agent_spawn(at->world, at->car, &(lam_body){.radius = 1});
}

static lam_road_fix fix_of(const venue *at, lam_agent agent, const char *name) {
    const lam_road_fix *fix =
        lam_fact_get(at->world, agent, lam_fact_find(at->world, name), lam_road_fix_table());
    REQUIRE(fix != NULL);
    return *fix;
}

static lam_road_fix move(const venue *at, lam_agent agent, lam_body body) {
    lam_agent_set_body(at->world, agent, &body);
    run(at->world, 1);
    return fix_of(at, agent, "road");
}

static void a_fix_says_where_it_is_and_what_lies_ahead(void) {
    shape_stadium(&made, 300, 20, 5, 5);
    const venue at = open_venue((lam_world_def){0}, false);
    const lam_agent car = spawn(&at);
    lam_road_fix fix = move(&at, car, (lam_body){{60, 2}, {30, 4}, 0.25f, .radius = 1});
    CHECK(fix.known && fix.on_road && !fix.wrong_way && !fix_of(&at, car, "pits").known);
    CHECK_TEXT(lam_world_name_text(at.world, fix.name), "circuit");
    const float told[] = {fix.along,    fix.across, fix.margin, fix.width,   fix.bearing,
                          fix.progress, fix.grip,   fix.side,   fix.to_patch};
    const float wanted[] = {60, 2, 3, 10, 0.25f, 30, 1, 1, LAM_NEVER};
    for (size_t i = 0; i < LAM_COUNT(told); i++) {
        CHECK_NEAR(told[i], wanted[i], 1e-3);
    }
    CHECK_BETWEEN(fix.along + fix.to_apex, 300, 300 + 20 * LAM_PI);
    CHECK_BETWEEN(fix.to_braking, 50, fix.to_apex - 50);
    /* Grip of 12 on a radius of 8 to 25. */
    CHECK_BETWEEN(fix.apex_speed, 10, 17.5);
    CHECK(fix.speed > fix.apex_speed && fix.line < 0);
    CHECK(move(&at, car, body_at(&at, 295, 0, 0)).to_braking < 0);
    fix = move(&at, car, body_at(&at, lam_racetrack_length(at.track) - 1, 0, 0));
    CHECK_BETWEEN(fix.to_apex, 300, 301 + 20 * LAM_PI);

    fix = move(&at, car, (lam_body){{60, -7}, {-5, 0}, 3, .radius = 1});
    CHECK(!fix.on_road && fix.wrong_way && fix.progress == -5 && fix.grip == 0.5f);
    CHECK_NEAR(fix.margin, -2, 1e-4);
    const lam_raceline *left = lam_road_line_of(at.road, LAM_ROAD_LEFT);
    const lam_raceline *right = lam_road_line_of(at.road, LAM_ROAD_RIGHT);
    CHECK(lam_raceline_at(left, 150).spot.across > lam_raceline_at(right, 150).spot.across + 2);
    lam_world_destroy(at.world);
}

static void a_spin_on_a_bridge_keeps_its_level_and_a_teleport_is_found(void) {
    shape_eight(&made, 200);
    const venue at = open_venue((lam_world_def){0}, true);
    const float length = lam_racetrack_length(at.track);
    const lam_agent car = spawn(&at);
    move(&at, car, body_at(&at, 0, 0, 0));
    float worst = 0;
    for (int step = 1; step < 1300; step++) {
        lam_body body = body_at(&at, (float)step, 9 * lam_sin((float)step / 20), 60);
        body.heading = (float)step;
        worst = lam_max(
            worst, fabsf(lam_racetrack_gap(at.track, (float)step, move(&at, car, body).along)));
    }
    CHECK_BETWEEN(worst, 0, 0.01);
    const float shares[] = {0.75f, 0.1f, 0.25f, 0.6f, 0.9f, 0.4f};
    for (size_t i = 0; i < LAM_COUNT(shares); i++) {
        CHECK_NEAR(move(&at, car, body_at(&at, shares[i] * length, 1, 0)).along, shares[i] * length,
                   0.01);
    }
    lam_world_destroy(at.world);
}

static void only_a_long_way_over_the_grass_leads_to_another_stretch(void) {
    shape_stadium(&made, 300, 20, 5, 5);
    const venue at = open_venue((lam_world_def){0}, true);
    const lam_agent car = spawn(&at);
    for (int y = 0; y <= 40; y++) {
        const lam_road_fix fix = move(&at, car, (lam_body){{150, (float)y}, {0, 60}, .radius = 1});
        CHECK_NEAR(fix.along, y <= 25 ? 150 : 450 + 20 * LAM_PI, 0.01);
    }
    lam_world_destroy(at.world);
}

static void an_open_road_ends(void) {
    made = (shape){{{{0, 0}, 3, 3}, {{80, 0}, 3, 3}}, 2, true};
    const venue at = open_venue((lam_world_def){0}, true);
    lam_road_set_surface(at.road, 1, &(lam_road_patch){{30, 0}, 4, 2, 0.5f}, 1);
    const lam_agent car = spawn(&at);
    lam_road_fix fix = move(&at, car, body_at(&at, -10, 0, 0));
    CHECK(!fix.on_road && fix.along == -10 && fix.margin == -10 && fix.to_patch == 38);
    fix = move(&at, car, body_at(&at, 50, 0, 0));
    CHECK(fix.on_road && fix.to_patch == LAM_NEVER && fix.to_apex == LAM_NEVER);
    CHECK(!move(&at, car, body_at(&at, 81, 0, 0)).on_road);
    lam_world_destroy(at.world);
}

static void patches_lie_across_the_seam_and_bad_ones_change_nothing(void) {
    shape_stadium(&made, 100, 30, 5, 5);
    const venue at = open_venue((lam_world_def){0}, true);
    const float length = lam_racetrack_length(at.track);
    lam_road_patch patches[] = {{{1, 2}, 10, 2, 0.25f}, {{200, 0}, 10, 2, 1.5f}};
    CHECK_INT(lam_road_set_surface(at.road, 0.75f, patches, 2), LAM_OK);
    const lam_agent car = spawn(&at);
    CHECK_NEAR(move(&at, car, body_at(&at, 100, 0, 0)).to_patch, length - 104, 1e-2);
    CHECK(move(&at, car, body_at(&at, 3, -4, 0)).to_patch == 0);

    CHECK_INT(lam_road_set_surface(at.road, 0, NULL, 0), LAM_INVALID);
    CHECK(lam_road_set_surface(at.road, 1, patches, LAM_ROAD_MAX_PATCHES + 1) != LAM_OK);
    CHECK(lam_road_set_surface(at.road, 1, NULL, 1) != LAM_OK);
    patches[1].center.along = NAN;
    CHECK_INT(lam_road_set_surface(at.road, 1, patches, 2), LAM_INVALID);
    CHECK_CONTAINS(lam_world_error(at.world)->message, "the road 'circuit': patches[1]");
    CHECK(lam_road_grip(at.road, (lam_racetrack_spot){length - 3, 2.5f}) == 0.1875f);
    CHECK(lam_road_grip(at.road, (lam_racetrack_spot){length - 5, 2.5f}) == 0.75f);
    CHECK(lam_road_grip(at.road, (lam_racetrack_spot){1, 0}) == 0.75f);
    CHECK(lam_road_grip(at.road, (lam_racetrack_spot){1, 6}) == 0.375f);
    lam_world_destroy(at.world);
}

static void the_racing_line_goes_round_the_first_patches(void) {
    shape_stadium(&made, 100, 30, 6, 6);
    const venue at = open_venue((lam_world_def){0}, false);
    const lam_raceline *clean = lam_road_line_of(at.road, LAM_ROAD_RACING);
    uint32_t count = 0;
    const float apex = lam_raceline_corners(clean, &count)->apex;
    lam_road_patch oil = {lam_raceline_at(clean, apex).spot, 12, 3, 0.4f};
    const lam_road *oily =
        add_road(at.world, (lam_road_def){"oily", .patches = &oil, .patch_count = 1});
    REQUIRE(oily != NULL);
    CHECK(lam_road_grip(oily, oil.center) == 0.4f);
    const lam_raceline *line = lam_road_line_of(oily, LAM_ROAD_RACING);
    CHECK(lam_road_least_grip(oily, lam_raceline_at(line, apex).spot, 4.4f, 1.8f) == 1);
    oil.grip = 0;
    CHECK(!add_road(at.world, (lam_road_def){"bad", .patches = &oil, .patch_count = 1}));
    CHECK_CONTAINS(lam_world_error(at.world)->message, "the road 'bad': patches[0]");
    lam_world_destroy(at.world);
}

static void a_snapshot_keeps_the_surface_and_the_level_and_knows_its_road(void) {
    shape_eight(&made, 100);
    const venue first = open_venue((lam_world_def){0}, true);
    const venue second = open_venue((lam_world_def){0}, true);
    made.points[9].left += 0.01f;
    const venue other = open_venue((lam_world_def){0}, true);
    const lam_agent car = spawn(&first);
    const float bridge = 0.75f * lam_racetrack_length(first.track);
    lam_body body = body_at(&first, bridge, 0, 0);
    move(&first, car, body);
    const uint64_t dry = lam_world_hash(first.world);
    lam_road_set_surface(first.road, 1, &(lam_road_patch){{bridge, 0}, 4, 4, 0.5f}, 1);
    CHECK(lam_world_hash(first.world) != dry);
    lam_writer saved = {0};
    CHECK_INT(lam_world_save(first.world, &saved), LAM_OK);
    lam_road_set_surface(second.road, 0.3f, NULL, 0);
    CHECK_INT(lam_world_restore(second.world, saved.bytes, saved.size), LAM_OK);
    CHECK(lam_world_hash(first.world) == lam_world_hash(second.world));
    body.heading -= LAM_PI / 2;
    const lam_road_fix fix = move(&second, car, body);
    CHECK_NEAR(fix.along, bridge, 0.01);
    CHECK(fix.grip == 0.5f);

    const uint64_t before = lam_world_hash(other.world);
    CHECK_INT(lam_world_restore(other.world, saved.bytes, saved.size), LAM_BAD_DATA);
    CHECK_CONTAINS(lam_world_error(other.world)->message, "a different road 'circuit'");
    CHECK(lam_world_hash(other.world) == before);
    lam_writer_release(&saved);
    lam_world_destroy(first.world);
    lam_world_destroy(second.world);
    lam_world_destroy(other.world);
}

static uint64_t hash_of_traffic(lam_world_def def, bool traces, const test_heap *heap) {
    const venue at = open_venue(def, true);
    lam_world_set_tracing(at.world, traces);
    lam_agent cars[600];
    for (size_t i = 0; i < LAM_COUNT(cars); i++) {
        cars[i] = spawn(&at);
    }
    uint64_t requests = 0;
    for (int tick = 0; tick < 8; tick++) {
        for (size_t i = 0; i < LAM_COUNT(cars); i++) {
            const lam_body body =
                body_at(&at, (float)(2 * i) + (float)tick, (float)(i % 15) - 7, 60);
            lam_agent_set_body(at.world, cars[i], &body);
        }
        run(at.world, 1);
        requests = heap && tick == 2 ? heap->requests : requests;
    }
    CHECK(!heap || heap->requests == requests);
    const uint64_t hash = lam_world_hash(at.world);
    lam_world_destroy(at.world);
    return hash;
}

static void threads_and_tracing_change_no_bit(void) {
    shape_eight(&made, 100);
    test_heap heap = {0};
    const uint64_t alone =
        hash_of_traffic((lam_world_def){.allocator = test_heap_allocator(&heap)}, false, &heap);
    CHECK(hash_of_traffic((lam_world_def){.threads = 3}, true, NULL) == alone);
}

static void count_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    (void)color;
    *(int *)user += from.y == 5 && to.y == 5 && from.x >= 20;
}

static void it_is_drawn_described_and_explained(void) {
    shape_stadium(&made, 300, 20, 5, 5);
    const venue at = open_venue((lam_world_def){0}, true);
    lam_world_set_tracing(at.world, true);
    const lam_agent car = spawn(&at);
    move(&at, car, body_at(&at, 20, 4, 0));
    move(&at, car, body_at(&at, 20, 6, 0));
    lam_cause_info info;
    REQUIRE(lam_cause_inspect(
        at.world, lam_fact_inspect(at.world, car, lam_fact_find(at.world, "road")).cause, &info));
    CHECK_TEXT(info.reason.verb, "left");
    int left_edges = 0;
    lam_agent_draw(at.world, car, NULL, &(lam_draw){count_line, .user = &left_edges});
    CHECK(left_edges > 10);
    lam_writer text = {0};
    lam_world_describe(at.world, LAM_DESCRIBE_TEXT, &text);
    CHECK_CONTAINS((const char *)text.bytes, "road: where it is on the road circuit");
    lam_writer_release(&text);
    lam_world_destroy(at.world);
}

static void mistakes_are_refused_with_their_causes(void) {
    shape_stadium(&made, 100, 30, 5, 5);
    const venue at = open_venue((lam_world_def){0}, true);
    const struct {
        lam_road_def def;
        const char *reason;
    } cases[] = {
        {{"circuit"}, "already has"},
        {{""}, "a name and a track"},
        {{"a", .verge_grip = -1}, "verge_grip is -1"},
        {{"a", .room = -1}, "room is -1"},
        {{"a", .margin = -1}, "margin"},
        {{"a", .car.limits.grip = NAN}, "grip"},
    };
    for (size_t i = 0; i < LAM_COUNT(cases); i++) {
        CHECK(!add_road(at.world, cases[i].def));
        CHECK_CONTAINS(lam_world_error(at.world)->message, cases[i].reason);
    }
    const lam_location_def slip = {.roads = &(lam_road_query_def){"circiut"}, .road_count = 1};
    CHECK(!lam_archetype_create(at.world,
                                &(lam_archetype_def){"b", .layers = {lam_location_use(&slip)}})
               .id);
    CHECK_CONTAINS(lam_world_error(at.world)->message, "did you mean 'circuit'?");
    const lam_agent group = lam_agent_spawn(at.world, at.car, NULL);
    run(at.world, 1);
    CHECK(!fix_of(&at, group, "road").known);
    lam_world_destroy(at.world);
}

static void running_out_of_memory_leaks_nothing(void) {
    shape_stadium(&made, 10, 10, 5, 5);
    bool is_added = false;
    for (uint64_t fail_at = 1; !is_added; fail_at++) {
        test_heap heap = {0};
        lam_world *world =
            lam_world_create(&(lam_world_def){.allocator = test_heap_allocator(&heap)}, NULL);
        heap.fail_at = heap.requests + fail_at;
        is_added = add_road(world, (lam_road_def){"circuit"}) != NULL;
        CHECK(is_added == !heap.refused && is_added == (lam_road_find(world, "circuit") != NULL));
        CHECK_INT(lam_world_error(world)->status, is_added ? LAM_OK : LAM_NO_MEMORY);
        lam_world_destroy(world);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_fix_says_where_it_is_and_what_lies_ahead),
        TEST(a_spin_on_a_bridge_keeps_its_level_and_a_teleport_is_found),
        TEST(only_a_long_way_over_the_grass_leads_to_another_stretch),
        TEST(an_open_road_ends),
        TEST(patches_lie_across_the_seam_and_bad_ones_change_nothing),
        TEST(the_racing_line_goes_round_the_first_patches),
        TEST(a_snapshot_keeps_the_surface_and_the_level_and_knows_its_road),
        TEST(threads_and_tracing_change_no_bit),
        TEST(it_is_drawn_described_and_explained),
        TEST(mistakes_are_refused_with_their_causes),
        TEST(running_out_of_memory_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
