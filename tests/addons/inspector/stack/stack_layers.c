/* The rows of each layer and of the signals; and what is drawn in the world. */
#include "reading.h"

#include <support/heap.h>

#include <lamina/techniques/space/heat.h>

#include <math.h>
#include <string.h>

static const lam_vec2 origin = {0, 0};
static const lam_agent nobody = {0};

static const char guard[] =
    "traits: {health: 1, speed: 2}\n"
    "sources: [{name: stick, signals: move, priority: 50}]\n"
    "perception:\n"
    "  prey: {tag: prey, range: 10, angle: 90, remember: 8}\n"
    "tactics: {machine: {states: {duty: {do: {wait: 99}}}}}\n"
    "behavior:\n"
    "  - {name: flee, when: health < 0.25, do: stop}\n"
    "  - {name: chase, do: pursue, target: prey}\n"
    "  - {name: roam, do: stop}\n"
    "motion: walker\n"
    "animation:\n"
    "  clips: {walk: 6, idle: 2}\n"
    "  channels: {legs: {rows: [{clip: walk, speed: {above: 0.2}}, {clip: idle}]}}\n";

/* ---- Drawing ---- */

typedef struct sketch {
    uint32_t lines, rectangles, texts;
    lam_vec2 sought;
    float nearest;      /* of the lines' ends and the circles' centres to that */
    lam_color covering; /* of the rectangle over it */
    lam_vec2 wall[2];   /* a box, and how many lines end within it */
    uint32_t walled;
} sketch;

static bool is_within(lam_vec2 point, lam_vec2 least, lam_vec2 most) {
    return point.x >= least.x && point.x < most.x && point.y >= least.y && point.y < most.y;
}

static void sketch_circle(void *user, lam_vec2 center, float radius, lam_color color) {
    (void)radius;
    (void)color;
    sketch *made = user;
    made->nearest =
        lam_min(made->nearest, lam_vec2_length(lam_vec2_subtract(center, made->sought)));
}

static void sketch_line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    (void)from;
    sketch *made = user;
    made->lines++;
    made->walled += is_within(to, made->wall[0], made->wall[1]);
    sketch_circle(user, to, 0, color);
}

static void sketch_rectangle(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    sketch *made = user;
    made->rectangles++;
    made->covering = is_within(made->sought, least, most) ? color : made->covering;
}

static void sketch_text(void *user, lam_vec2 position, const char *text, lam_color color) {
    (void)position;
    (void)text;
    (void)color;
    ((sketch *)user)->texts++;
}

static lam_draw begin_sketch(sketch *made, lam_vec2 sought) {
    *made = (sketch){.sought = sought, .nearest = INFINITY};
    return (lam_draw){sketch_line, sketch_circle, sketch_rectangle, sketch_text, made};
}

/* ---- Cases ---- */

static void a_guard_is_shown_from_percept_to_clip(void) {
    camp place;
    const lam_agent agent = camp_open_with(&place, guard);
    lam_world_set_tracing(place.world, true);
    camp_run(&place, 2);
    const char *mind = read_mind(place.world, agent);
    CHECK_CONTAINS(mind, " perception: senses nothing\n.  prey: not known\n");
    CHECK_CONTAINS(mind, ".  flee?: needs health < 0.25\n.  chase?: no target\n*  roam?: stop");
    CHECK_CONTAINS(mind, " animation: idle\n*  legs: idle, frame ");
    CHECK_CONTAINS(mind, "   health: 1\n   speed: 2\n");
    const uint32_t count = rows_read();

    const lam_agent prey = camp_spawn_prey(&place, (lam_vec2){8, 0}, origin);
    camp_run(&place, SECOND / 2);
    mind = read_mind(place.world, agent);
    CHECK_CONTAINS(mind, " perception: senses prey\n*  prey: prey 1, hits in 3.1 s, 7.3 away");
    CHECK_CONTAINS(mind, " behavior: chase: pursue\n");
    CHECK_CONTAINS(mind, "*  chase?: pursue prey 1, 0.5 s\n~  roam?: suppressed by chase\n");
    CHECK_CONTAINS(mind, " motion: pursue\n*  goal: pursue, 7.");
    CHECK_CONTAINS(mind, " from prey 1\n   speed: 2.0 (walker) [1.00]\n");
    CHECK_CONTAINS(mind, " animation: walk\n");
    CHECK_INT(rows_read(), count);
    const char *const labels[] = {"prey", "chase", "goal", "move"};
    for (uint32_t i = 0; i < LAM_COUNT(labels); i++) {
        CHECK(lam_agent_equal(row_read(labels[i]).subject, prey));
        CHECK(row_read(labels[i]).cause.id != 0);
    }
    lam_writer summary = {0};
    lam_stack_summary(&(lam_inspected){place.world}, agent, &summary);
    CHECK_TEXT((const char *)summary.bytes, "chase: pursue");
    lam_writer_release(&summary);

    camp_place(&place, prey, (lam_vec2){-90, 0});
    camp_run(&place, 90);
    CHECK_CONTAINS(read_mind(place.world, agent),
                   " perception: remembers prey\n   prey: prey 1, 1.5 s ago");
    sketch made;
    const lam_draw draw = begin_sketch(&made, (lam_vec2){8, 0});
    lam_agent_draw(place.world, agent, "perception", &draw);
    CHECK(made.lines > 2);
    CHECK_NEAR(made.nearest, 0, 1e-3);

    lam_agent_remove(place.world, agent);
    CHECK_TEXT(read_mind(place.world, agent), "");
    camp_close(&place);
}

static void a_signal_shows_its_winner_and_the_suppressed(void) {
    camp place;
    const lam_agent agent = camp_open_with(&place, guard);
    camp_run(&place, 2);
    CHECK_CONTAINS(read_mind(place.world, agent),
                   "*  move: stop, from roam\n.    stick: silent\n*    roam: wins at 1\n");
    const lam_goal goal = {LAM_GOAL_ARRIVE, .position = {3, 4}};
    lam_signal_write(place.world, agent, LAM_SIGNAL_MOVE, "stick", &(lam_write){LAM_PAYLOAD(goal)});
    camp_run(&place, 1);
    CHECK_CONTAINS(read_mind(place.world, agent),
                   "*  move: arrive at (3, 4), from stick\n*    stick: wins at 50\n"
                   "~    roam: suppressed at 1: stop\n");
    lam_signal_inhibit(place.world, agent, LAM_SIGNAL_MOVE, "stick", 1);
    CHECK_CONTAINS(read_mind(place.world, agent), "~    stick: inhibited\n*    roam: wins");
    camp_close(&place);
}

static void an_idle_entry_names_the_first_clause_that_fails(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, "traits: {gold: 5, debt: 1}\n"
                               "behavior:\n"
                               "  - {name: buy, when: gold > 1 and gold > 9, do: wait}\n"
                               "  - {name: lend, when: not debt and gold > 9, do: wait}\n"
                               "  - {name: beg, when: not (gold > 1), do: wait}\n");
    camp_run(&place, 1);
    CHECK_CONTAINS(read_mind(place.world, agent),
                   ".  buy?: needs gold > 9\n.  lend?: needs not debt ...\n"
                   ".  beg?: needs not (gold > 1)\n");
    camp_close(&place);
}

static void a_layer_that_is_off_or_has_failed_says_so(void) {
    camp place;
    camp_open(&place);
    camp_load(&place, "agent",
              "traits: {share: 1}\ntactics: {facts: {each: 0}, set: {each: 1 / share}}\nmotion: "
              "walker\n");
    const lam_agent sound = camp_spawn(&place, "agent", origin, nobody);
    const lam_agent agent = camp_spawn(&place, "agent", origin, nobody);
    camp_set(&place, agent, "share", 0);
    lam_agent_switch_layer(place.world, agent, "motion", false);
    lam_world_step(place.world);
    CHECK_CONTAINS(read_mind(place.world, agent),
                   "!tactics: failed: \"1 / share\" gives infinity\n.motion: switched off\n");
    CHECK(!strstr(read_mind(place.world, sound), "failed"));
    lam_agent_switch_layer(place.world, agent, "tactics", true);
    CHECK_TEXT(lam_agent_layer_fault(place.world, agent, "tactics"), "");
    place.complaints[0] = '\0';
    camp_close(&place);
}

static void each_steering_force_has_its_share(void) {
    camp place;
    const lam_agent agent =
        camp_open_with(&place, "traits: {scared: 0, speed: 4}\n"
                               "behavior:\n"
                               "  - name: fly\n"
                               "    do: combine\n"
                               "    forces:\n"
                               "      - {name: east, do: seek, point: [900, 0], weight: 0.6}\n"
                               "      - {name: south, do: seek, point: [0, 900], weight: 0.2}\n"
                               "      - {do: flee, point: [1, 1], when: scared}\n"
                               "motion: walker\n");
    camp_run(&place, 3);
    CHECK_CONTAINS(read_mind(place.world, agent), ", leads [0.75]\n*    south: ");
    CHECK_NEAR(row_read("south").share, 0.25, 0.01);
    CHECK_CONTAINS(read_mind(place.world, agent), ".    flee: needs scared [0.00]\n");
    camp_close(&place);
}

static void check_way_round_a_wall(const char *yaml, const char *words) {
    camp place;
    camp_open(&place);
    const lam_vec2 least = {10, 0}, most = {12, 15};
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){24, 20}, NULL);
    lam_terrain_fill_rectangle(terrain, least, most, LAM_TERRAIN_BLOCKED, NULL);
    REQUIRE(lam_navigation_add(place.world, &(lam_navigation_def){.terrain = terrain}) == LAM_OK);
    camp_load(&place, "agent", yaml);
    const lam_agent agent = camp_spawn(&place, "agent", (lam_vec2){3, 3}, nobody);
    camp_run(&place, 10);
    CHECK_CONTAINS(read_mind(place.world, agent), words);
    sketch made;
    const lam_draw draw = begin_sketch(&made, (lam_vec2){11, 16});
    made.wall[0] = least;
    made.wall[1] = most;
    lam_agent_draw(place.world, agent, "motion", &draw);
    CHECK_BETWEEN(made.nearest, 0, 2.5);
    CHECK_INT(made.walled, 0);
    camp_close(&place);
}

static void a_path_and_a_flow_field_are_told_and_drawn(void) {
    check_way_round_a_wall("behavior: [{name: go, do: go, point: [20, 3]}]\nmotion: walker\n",
                           "*  way: path ");
    check_way_round_a_wall(
        "behavior: [{name: go, do: go, point: [20, 3]}]\nmotion: {navigate: {method: field}}\n",
        "*  way: flow field, cost 3");
}

static void a_car_shows_its_lane_and_draws_its_plan_along_the_road(void) {
    enum {
        POINTS = 24
    };
    const float radius = 60;
    camp place;
    camp_open(&place);
    lam_racetrack_point points[POINTS];
    for (uint32_t i = 0; i < POINTS; i++) {
        points[i] = (lam_racetrack_point){
            lam_vec2_scale(lam_vec2_from_angle(2 * LAM_PI * (float)i / POINTS), radius), 6, 6};
    }
    lam_racetrack *track = lam_racetrack_create(&(lam_racetrack_def){points, POINTS}, NULL);
    REQUIRE(lam_road_add(place.world, &(lam_road_def){"ring", track, .plain = true}) != NULL);
    lam_racetrack_destroy(track);
    camp_load(&place, "car",
              "sources: [{name: crew, signals: move}]\nlocation: {roads: {ring: ring}}\nmotion: "
              "{model: car, road: ring}\n");
    const lam_agent car =
        lam_agent_spawn(place.world, lam_archetype_find(place.world, "car"),
                        &(lam_body){{radius - 2, 0}, {0, 20}, LAM_PI / 2, .radius = 1});
    const lam_goal goal = {LAM_GOAL_LANE};
    lam_signal_write(place.world, car, LAM_SIGNAL_MOVE, "crew", &(lam_write){LAM_PAYLOAD(goal)});
    camp_run(&place, 1);
    const char *mind = read_mind(place.world, car);
    CHECK_CONTAINS(mind, " location: on ring\n");
    CHECK_CONTAINS(mind, " to the left of it\n");
    sketch made;
    const lam_draw draw = begin_sketch(&made, lam_vec2_scale(lam_vec2_from_angle(0.2f), radius));
    lam_agent_draw(place.world, car, "motion", &draw);
    CHECK_BETWEEN(made.nearest, 0, 1.5);
    camp_close(&place);
}

static void a_squad_and_its_marcher_show_the_formation(void) {
    camp place;
    camp_open(&place);
    camp_load(&place, "squad",
              "tactics: {march_to: {point: [90, 0], shape: column}}\nmotion: {formation: line}\n");
    camp_load(&place, "soldier", "motion: {marches: true, avoid: crowd}\n");
    const lam_agent squad = camp_spawn_group(&place, "squad");
    const lam_agent soldier = camp_spawn(&place, "soldier", origin, squad);
    camp_spawn(&place, "soldier", (lam_vec2){0, 30}, squad);
    camp_run(&place, 10);
    CHECK_CONTAINS(read_mind(place.world, squad),
                   "*  formation: column, marching\n     marchers: 2");
    CHECK_CONTAINS(read_mind(place.world, soldier), " from its slot in squad 0\n");
    CHECK_CONTAINS(read_mind(place.world, soldier), "  crowd: nobody in its way\n");
    camp_close(&place);
}

static void a_group_draws_nothing_where_its_body_would_be(void) {
    camp place;
    camp_open(&place);
    camp_load(&place, "council",
              "perception: {prey: {sense: reports}}\ntactics: sit\nbehavior: [{name: sit, "
              "requested: true, do: wait}]\n");
    const lam_agent council = camp_spawn_group(&place, "council");
    camp_run(&place, 2);
    sketch made;
    const lam_draw draw = begin_sketch(&made, origin);
    lam_agent_draw(place.world, council, NULL, &draw);
    CHECK_CONTAINS(read_mind(place.world, council), "*  sit?: ");
    CHECK_INT(made.lines + made.texts, 0);
    camp_close(&place);
}

/* ---- A game's own ---- */

typedef struct belly {
    uint32_t meals;
    lam_vec2 larder;
} belly;

static const lam_field belly_fields[] = {LAM_FIELD(belly, meals, LAM_UINT32),
                                         LAM_FIELD(belly, larder, LAM_VEC2)};
static const lam_table belly_table = LAM_TABLE(belly, belly_fields);

typedef struct hunger_plan {
    lam_own_slot hunger;
    lam_state_slot belly;
} hunger_plan;

static void declare_hunger(lam_builder *builder, const void *def) {
    (void)def;
    hunger_plan *plan = lam_builder_plan(builder);
    plan->hunger = lam_builder_fact(builder, "hunger", lam_type_table(LAM_FLOAT), 1);
    plan->belly = lam_builder_state(builder, "belly", &belly_table, 1);
}

static void update_hunger(lam_self *self) {
    const hunger_plan *plan = self->plan;
    while (lam_self_next(self)) {
        *(float *)lam_self_edit(self, plan->hunger) += 0.5f;
        *(belly *)lam_self_state(self, plan->belly) = (belly){self->tick, {4, 2}};
    }
}

static void outline_hunger(const lam_view *view, const lam_outline *rows) {
    lam_outline_add(rows, &(lam_outline_row){"", .mark = LAM_OUTLINE_TROUBLE}, "starving");
    lam_outline_add(rows, &(lam_outline_row){"blames", .subject = view->agent}, "only");
}

static lam_result nibble(lam_self *self, const lam_activity *activity) {
    (void)self;
    ((belly *)activity->state)->meals++;
    return LAM_RESULT_RUNNING;
}

static void a_games_layer_and_action_are_shown_by_their_tables_or_their_hook(void) {
    for (int hooked = 0; hooked < 2; hooked++) {
        const lam_layer_def layer = {"hunger", sizeof(hunger_plan), declare_hunger,
                                     .update = update_hunger,
                                     .outline = hooked ? outline_hunger : NULL};
        lam_world *world =
            lam_world_create(&(lam_world_def){.layers = {{&layer, lam_behavior_layer()}}}, NULL);
        const lam_fact gold = lam_fact_declare(world, "gold", LAM_INT);
        lam_action_register(world, &(lam_action_def){"nibble", LAM_CHANNEL_ACT,
                                                     .state = &belly_table, .update = nibble});
        const lam_entry_def entry = {"eat", .action = "nibble"};
        const lam_archetype kind = lam_archetype_create(
            world,
            &(lam_archetype_def){
                "mouse", .layers = {{"hunger"}, lam_behavior_use(&(lam_behavior_def){&entry, 1})}});
        const lam_agent mouse = lam_agent_spawn(world, kind, &(lam_body){.radius = 1});
        lam_fact_set_int(world, mouse, gold, 7);
        for (int i = 0; i < 3; i++) {
            lam_world_step(world);
        }
        const char *mind = read_mind(world, mouse);
        CHECK_CONTAINS(
            mind, hooked
                      ? "!hunger: starving\n   blames: only mouse 0\n   hunger: 1.5\n behavior"
                      : " hunger: hunger 1.5\n   hunger: 1.5\n   belly: meals 3, larder (4, 2)\n");
        CHECK_CONTAINS(mind, "     state: meals 3\n");
        CHECK_CONTAINS(mind, " blackboard: 1 fact from the game\n   gold: 7\n");
        lam_world_destroy(world);
    }
}

static void looking_survives_a_lack_of_memory_and_keeps_none(void) {
    test_heap heap = {0};
    camp place;
    REQUIRE(camp_try_open(&place, (lam_world_def){.allocator = test_heap_allocator(&heap)}));
    camp_load(&place, "agent", guard);
    camp_load(&place, "band", "strategy: {wait: 9}\n");
    const lam_agent band = camp_spawn_group(&place, "band");
    const lam_agent agents[] = {band, camp_spawn(&place, "agent", origin, band)};
    camp_run(&place, 2);
    const size_t held = heap.bytes;
    for (uint32_t i = 0; i < LAM_COUNT(agents); i++) {
        for (uint64_t refused = heap.refused - 1, request = 1; refused != heap.refused; request++) {
            refused = heap.refused;
            heap.fail_at = heap.requests + request;
            lam_stack_outline(&(lam_inspected){place.world}, agents[i], NULL);
            CHECK_INT(heap.bytes, held);
        }
    }
    heap.fail_at = 0;
    CHECK(heap.refused > 4);
    camp_close(&place);
}

/* ---- Heat ---- */

static lam_color heat_at(const camp *place, uint32_t map, lam_agent agent, lam_vec2 point,
                         lam_heat_range *range) {
    sketch made;
    const lam_draw draw = begin_sketch(&made, point);
    lam_heat_map_draw(place->world, map, agent, &draw, &range->least, &range->most);
    return made.covering;
}

static void every_kind_of_map_is_drawn_as_the_agents_team_knows_it(void) {
    camp place;
    camp_open(&place);
    lam_world *world = place.world;
    const lam_influence_def area = {.size = {16, 16}, .cell_size = 1};
    const lam_vec2 spot = {4.5f, 4.5f}, elsewhere = {12.5f, 12.5f};
    lam_influence *danger = lam_location_add_map(world, &(lam_map_def){"danger", area});
    lam_control_map *ground =
        lam_location_add_control(world, &(lam_named_control_def){"ground", {area, 3}});
    lam_fog *fog =
        lam_location_add_fog(world, &(lam_named_fog_def){"fog", {16, 16, .team_count = 3}});
    lam_trail *scent = lam_location_add_trail(world, &(lam_named_trail_def){"scent"});
    REQUIRE(danger && ground && fog && scent);
    lam_influence_stamp(danger, &(lam_stamp){spot, .radius = 1, .strength = 3}, NULL);
    lam_influence_stamp(lam_control_map_influence(ground, 1),
                        &(lam_stamp){spot, .radius = 2, .strength = 2}, NULL);
    lam_fog_look(fog, &(lam_viewer){spot, 2, 1}, 1, 1);
    lam_trail_lay(scent, &(lam_tread){spot, spot, .begins = true}, NULL);
    const lam_archetype kind = lam_archetype_find(world, "prey");
    const lam_agent ours = lam_agent_spawn(world, kind, &(lam_body){.team = 1});
    const lam_agent theirs = lam_agent_spawn(world, kind, &(lam_body){.team = 2});

    const char *const names[] = {"danger", "ground", "fog", "scent"};
    const float peaks[] = {3, 2, 1, 1};
    lam_heat_range range;
    for (uint32_t map = 0; map < LAM_COUNT(names); map++) {
        const bool is_fog = map == 2;
        CHECK_TEXT(lam_heat_map_name(world, map), names[map]);
        CHECK_INT(heat_at(&place, map, ours, is_fog ? spot : elsewhere, &range).alpha, 0);
        const lam_color drawn = heat_at(&place, map, ours, is_fog ? elsewhere : spot, &range);
        const lam_color legend =
            lam_heat_map_color(world, map, range.most, range.least, range.most);
        CHECK_NEAR(range.most, peaks[map], 0.01);
        CHECK(drawn.alpha > 0 && memcmp(&drawn, &legend, sizeof drawn) == 0);
    }
    CHECK(heat_at(&place, 2, theirs, spot, &range).alpha > 0);
    const lam_color hostile = heat_at(&place, 1, theirs, spot, &range);
    CHECK(hostile.red > hostile.blue);
    CHECK_NEAR(range.least, -2, 0.01);
    CHECK(!lam_heat_map_name(world, LAM_COUNT(names)));
    CHECK_INT(heat_at(&place, LAM_COUNT(names), ours, spot, &range).alpha, 0);
    camp_close(&place);
}

static float read_noise(const void *peak, lam_cell cell) {
    return lam_cell_equal(cell, *(const lam_cell *)peak)
               ? -9
               : (float)((cell.column / 5 + cell.row) % 7);
}

static void a_large_map_takes_few_rectangles_and_loses_no_peak(void) {
    const lam_cells cells = {.cell_size = {1, 1}, .columns = 515, .rows = 509};
    const lam_heat_style style = {0, {255, 0, 0, 200}, {0, 0, 255, 200}};
    const lam_cell peaks[] = {{0, 0}, {514, 508}, {257, 33}};
    for (uint32_t i = 0; i < LAM_COUNT(peaks); i++) {
        sketch made;
        const lam_draw draw = begin_sketch(&made, lam_cells_center(&cells, peaks[i]));
        const lam_heat_range range =
            lam_heat_draw(&(lam_heat_source){&cells, read_noise, &peaks[i]}, &draw, &style);
        CHECK(range.least == -9 && range.most == 6);
        CHECK_BETWEEN(made.rectangles, 1, LAM_HEAT_BLOCKS * LAM_HEAT_BLOCKS);
        CHECK(made.covering.blue == 255 && made.covering.alpha == 200);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(a_guard_is_shown_from_percept_to_clip),
        TEST(a_signal_shows_its_winner_and_the_suppressed),
        TEST(an_idle_entry_names_the_first_clause_that_fails),
        TEST(a_layer_that_is_off_or_has_failed_says_so),
        TEST(each_steering_force_has_its_share),
        TEST(a_path_and_a_flow_field_are_told_and_drawn),
        TEST(a_car_shows_its_lane_and_draws_its_plan_along_the_road),
        TEST(a_squad_and_its_marcher_show_the_formation),
        TEST(a_group_draws_nothing_where_its_body_would_be),
        TEST(a_games_layer_and_action_are_shown_by_their_tables_or_their_hook),
        TEST(looking_survives_a_lack_of_memory_and_keeps_none),
        TEST(every_kind_of_map_is_drawn_as_the_agents_team_knows_it),
        TEST(a_large_map_takes_few_rectangles_and_loses_no_peak),
    };
    return test_run(cases, LAM_COUNT(cases));
}
