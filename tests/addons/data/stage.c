/* A map's ground and agents in a world, and how those agents then walk and see. */
#include "support/heap.h"
#include "tiled_maps.h"

#include <lamina/addons/data/stage.h>
#include <lamina/base/random.h>
#include <lamina/layers/motion/walk.h>
#include <lamina/layers/perception/cone.h>

#define ROOM "<map width='10' height='10' tilewidth='10' tileheight='10'>\n"
#define MIND "<property name='archetype' type='file' value='bob.yaml'/>"

static lam_draft draft;
static lam_world *world;
static lam_data *data;
static const lam_tiled_map *map;

static void release(void) {
    lam_data_destroy(data);
    lam_world_destroy(world);
    lam_draft_release(&draft);
}

static void open_map(const char *text) {
    release();
    shelf_put("bob.yaml", "name: bob\ntraits: {speed: 60}\n"
                          "sources: [{name: keys, signals: move}]\n"
                          "perception: {foe: {range: 30, angle: 90}, din: {sense: hearing}}\n"
                          "motion: {turn_rate: 90}\n");
    draft = (lam_draft){.loader = shelf_loader()};
    world = standard_world(NULL);
    data = lam_data_create(&(lam_data_def){world, shelf_loader()}, NULL);
    map = lam_tiled_read(&draft, &(lam_file){"m.tmx", text});
    REQUIRE(map != NULL && data != NULL);
}

static const char *first_fault(void) {
    static lam_error error;
    return lam_draft_error(&draft, &error) == LAM_OK ? "" : error.message;
}

static void tiles_objects_and_layers_of_the_class_block_cells(void) {
    open_map(
        "<map width='4' height='3' tilewidth='10' tileheight='10'>\n"
        "<tileset firstgid='1' name='t' tilewidth='10' tileheight='10' tilecount='2'>"
        "<tile id='1' type='wall'/></tileset>\n"
        "<layer width='4' height='3'><data encoding='csv'>2,1,0,0,0,0,0,0,0,0,0,0</data></layer>"
        "<group class='wall'><layer width='4' height='3' offsetx='10'>"
        "<data encoding='csv'>0,0,1,0,0,0,0,0,0,0,0,0</data></layer></group>"
        "<objectgroup><object type='wall' x='-2' y='8'><polygon points='0,3 0,50 24,27'/></object>"
        "<object type='rug' x='20' y='10' width='20' height='20'/>"
        "<object type='wall' x='20' y='10'><polyline points='0,0 30,0 0,30'/></object>"
        "<object type='wall' x='500' y='-90' width='20' height='20'/></objectgroup></map>");
    lam_terrain *terrain = lam_tiled_terrain(&draft, map, "wall");
    REQUIRE(terrain != NULL);
    char picture[13] = "";
    for (int32_t i = 0; i < 12; i++) {
        picture[i] =
            lam_grid_is_solid(lam_terrain_grid(terrain), (lam_cell){i % 4, i / 4}) ? '#' : '.';
    }
    CHECK_TEXT(picture, "#..#"
                        "...."
                        "#...");
    lam_terrain_destroy(terrain);
    CHECK(!lam_tiled_terrain(&draft, NULL, "wall") && !lam_tiled_only(&draft, NULL, "wall"));
    CHECK_TEXT(first_fault(), "");
    open_map("<map orientation='isometric' width='2' height='2' tilewidth='8' tileheight='4'/>");
    CHECK(!lam_tiled_terrain(&draft, map, "wall"));
    CHECK_CONTAINS(first_fault(), "m.tmx:1:1: a terrain needs an orthogonal map");
}

static lam_agent spawn_bob(void) {
    return lam_tiled_spawn(&draft, map, lam_tiled_only(&draft, map, "bob"), data, 4);
}

static void an_object_gives_its_place_route_and_numbers(void) {
    open_map(ROOM
             "<objectgroup><object id='3' x='1' y='2'><polyline points='0,0 5,6'/></object>"
             "<object id='7' type='bob' x='50' y='20' width='20' height='10' "
             "rotation='90'><properties>" MIND
             "<property name='route' type='object' value='3'/><property name='note' value='hi'/>"
             "<property name='speed' type='float' "
             "value='9'/></properties></object></objectgroup></map>");
    const lam_agent bob = spawn_bob();
    CHECK_TEXT(first_fault(), "");
    const lam_body *body = lam_agent_body(world, bob);
    const lam_itinerary *route =
        lam_fact_get(world, bob, lam_fact_find(world, "route"), lam_itinerary_table());
    REQUIRE(body != NULL && route != NULL);
    CHECK_NEAR(body->position.x, 45, 1e-3);
    CHECK_NEAR(body->position.y, 30, 1e-3);
    CHECK_NEAR(body->heading, LAM_PI / 2, 1e-5);
    CHECK_INT(lam_agent_id(world, bob), 7);
    CHECK(route->count == 2 && route->points[1].y == 8);
    CHECK_NEAR(trait_of(world, bob, "speed"), 9, 0);
}

static void a_bad_object_is_a_fault_at_its_place_and_leaves_no_agent(void) {
    static const char *const cases[][2] = {
        {ROOM "</map>", "m.tmx:1:1: the map needs an object of class 'bob'"},
        {ROOM "<objectgroup>\n<object id='2' type='bob'/></objectgroup></map>",
         "m.tmx:3:1: object 2 needs a property 'archetype'"},
        {ROOM "<objectgroup><object type='bob'><properties>" MIND
              "\n<property name='speed' value='fast'/></properties></object></objectgroup></map>",
         "m.tmx:3:"},
        {ROOM "<objectgroup><object type='bob'><properties>" MIND
              "\n<property name='speed' type='float' "
              "value='1e99'/></properties></object></objectgroup></map>",
         "m.tmx:3:"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        open_map(cases[i][0]);
        CHECK(lam_agent_is_null(spawn_bob()));
        CHECK_CONTAINS(first_fault(), cases[i][1]);
        CHECK(!lam_world_next_agent(world, &(lam_agent){0}));
    }
}

/* Bob stands at (50, 50), and a wall covers x from 70 to 80. */
static lam_agent open_yard(void) {
    open_map(ROOM "<objectgroup><object type='wall' x='70' y='0' width='10' height='100'/>"
                  "<object type='bob' x='50' y='50'><properties>" MIND
                  "</properties><point/></object></objectgroup></map>");
    lam_navigation_add(
        world,
        &(lam_navigation_def){.terrain = lam_tiled_terrain(&draft, map, "wall"), .walls = true});
    return spawn_bob();
}

static void travel(lam_agent bob, lam_vec2 velocity, int ticks) {
    const lam_goal goal = {LAM_GOAL_TRAVEL, .velocity = velocity};
    lam_signal_write(world, bob, LAM_SIGNAL_MOVE, "keys", &(lam_write){LAM_PAYLOAD(goal)});
    for (int i = 0; i < ticks; i++) {
        lam_world_step(world);
        REQUIRE(lam_motion_walk(world, bob) == LAM_OK);
    }
}

static void a_walker_turns_at_its_rate_and_slides_along_walls(void) {
    const lam_agent bob = open_yard();
    const lam_body *body = lam_agent_body(world, bob);
    travel(bob, (lam_vec2){40, 20}, 10);
    CHECK_NEAR(body->heading, lam_radians(15), 1e-3);
    travel(bob, (lam_vec2){40, 20}, 50);
    CHECK_NEAR(body->position.x, 66, 0.01);
    CHECK_NEAR(body->velocity.x, 0, 0.1);
    CHECK_NEAR(body->velocity.y, 20, 0.1);
    lam_random random = lam_random_make(5, 0);
    for (int i = 0; i < 100; i++) {
        const lam_vec2 aim = {90, lam_random_range(&random, 20, 80)};
        travel(bob, lam_vec2_subtract(aim, body->position), 5);
        CHECK_BETWEEN(body->position.x, 60, 66.01);
    }
    lam_agent_remove(world, bob);
    CHECK_INT(lam_motion_walk(world, bob), LAM_STALE);
}

static void a_cone_ends_at_its_range_or_at_a_wall(void) {
    const lam_agent bob = open_yard();
    lam_vec2 cone[10];
    CHECK_INT(lam_perception_cone(world, bob, "foe", cone, 10), 10);
    CHECK(cone[0].x == 50 && cone[0].y == 50);
    for (int i = 1; i < 10; i++) {
        const float angle = lam_radians(-45 + 11.25f * (float)(i - 1));
        CHECK_NEAR(cone[i].x, 70, 1e-3);
        CHECK_NEAR(cone[i].y, 50 + 20 * tanf(angle), 1e-3);
    }
    lam_world_set_walls(world, NULL);
    lam_perception_cone(world, bob, "foe", cone, 10);
    CHECK_NEAR(cone[5].x, 80, 1e-3);
    CHECK_INT(lam_perception_cone(world, bob, "din", cone, 10), 0);
    CHECK_INT(lam_perception_cone(world, bob, "foe", cone, 2), 0);
    lam_perception_shift(world, lam_to_agent(bob),
                         &(lam_shift){.amount = LAM_SHIFT_NUMB, .seconds = 1});
    lam_world_step(world);
    CHECK_INT(lam_perception_cone(world, bob, "foe", cone, 10), 0);
}

static void each_failed_allocation_is_a_fault_and_leaks_nothing(void) {
    open_yard();
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){0};
        const lam_allocator allocator = test_heap_allocator(&heap);
        lam_world *own = standard_world(&allocator);
        lam_data *set = lam_data_create(&(lam_data_def){own, shelf_loader()}, NULL);
        lam_draft faults = {.arena = {allocator}};
        heap.fail_at = heap.requests + request;
        lam_terrain *terrain = lam_tiled_terrain(&faults, map, "wall");
        const lam_agent bob =
            lam_tiled_spawn(&faults, map, lam_tiled_only(&faults, map, "bob"), set, 4);
        CHECK_INT(faults.failures == 0, terrain && lam_agent_exists(own, bob));
        lam_terrain_destroy(terrain);
        lam_draft_release(&faults);
        lam_data_destroy(set);
        lam_world_destroy(own);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(tiles_objects_and_layers_of_the_class_block_cells),
        TEST(an_object_gives_its_place_route_and_numbers),
        TEST(a_bad_object_is_a_fault_at_its_place_and_leaves_no_agent),
        TEST(a_walker_turns_at_its_rate_and_slides_along_walls),
        TEST(a_cone_ends_at_its_range_or_at_a_wall),
        TEST(each_failed_allocation_is_a_fault_and_leaks_nothing),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    release();
    return status;
}
