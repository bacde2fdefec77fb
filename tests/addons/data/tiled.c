/* What a game gets from a Tiled map: the same from XML and from JSON. */
#include "support/heap.h"
#include "tiled_maps.h"

#include <lamina/base/number.h>
#include <lamina/base/random.h>

#include <string.h>

static const char *const KEEPS[] = {"maps/keep.tmx", "maps/keep.tmj"};

static void for_both_formats(void (*check)(const lam_tiled_map *map, lam_draft *draft)) {
    shelve_keep();
    for (uint32_t i = 0; i < LAM_COUNT(KEEPS); i++) {
        lam_draft draft = {0};
        check(loaded(KEEPS[i]), &draft);
        CHECK_INT(draft.fault_count, 0);
        lam_draft_release(&draft);
    }
}

static const lam_tiled_object *named(const lam_tiled_map *map, const char *name) {
    const lam_tiled_object *object = lam_tiled_object_named(map, name);
    REQUIRE(object != NULL);
    return object;
}

/* "point 1,2" */
static const char *outline(const lam_tiled_object *object) {
    static char text[256];
    int used = lam_format(text, sizeof text, "%s", lam_tiled_shape_text(object->shape));
    for (uint32_t i = 0; i < object->point_count; i++) {
        used += lam_format(text + used, sizeof text - (size_t)used, " %g,%g",
                           (double)object->points[i].x, (double)object->points[i].y);
    }
    return text;
}

static void check_properties(const lam_tiled_map *map, lam_draft *draft) {
    const lam_tiled_properties own = map->properties;
    CHECK_TEXT(map->class_name, "castle");
    CHECK_INT(map->background, 0xFF102030);
    CHECK_TEXT(lam_tiled_text(draft, own, "title", ""), "Two &\nlines");
    CHECK_INT(lam_tiled_number(draft, own, "lives", 0), -3);
    CHECK_NEAR(lam_tiled_number(draft, own, "drag", 0), 0.25, 0);
    CHECK_INT(lam_tiled_number(draft, own, "absent", 12), 12);
    CHECK(lam_tiled_truth(draft, own, "dark", false));
    CHECK_INT(lam_tiled_find(own, "fog")->number, 0x80FF0000);
    CHECK_TEXT(lam_tiled_file(draft, own, "tune"), "music/keep.ogg");
    CHECK_TEXT(lam_tiled_find(own, "stats")->class_name, "Stats");
    CHECK_INT(lam_tiled_find(own, "stats.health")->type, LAM_TILED_INT);
    CHECK_TEXT(lam_tiled_file(draft, own, "stats.mind"), "maps/king.yaml");
    CHECK(lam_tiled_link(draft, map, own, "stats.post") == named(map, "beat"));
    CHECK(lam_tiled_truth(draft, own, "stats.arms.sharp", false));
    const lam_tiled_properties waves = lam_tiled_find(own, "waves")->members;
    REQUIRE(waves.count == 2);
    CHECK_INT(waves.items[0].number, 4);
    CHECK_TEXT(waves.items[1].text, "boss");
}

static void properties_keep_their_types(void) {
    for_both_formats(check_properties);
}

/* The pond and the log both fill a frame of 8 by 4. */
static void check_outlines(const lam_tiled_map *map, lam_draft *draft) {
    (void)draft;
    lam_vec2 curve[LAM_TILED_CURVE_POINTS];
    uint32_t count = 0;
    const lam_tiled_object *line = named(map, "beat");
    CHECK(lam_tiled_outline(line, curve, &count) == line->points && count == line->point_count);
    for (uint32_t is_log = 0; is_log < 2; is_log++) {
        const lam_vec2 *edge =
            lam_tiled_outline(named(map, is_log ? "log" : "pond"), curve, &count);
        float area = 0;
        for (uint32_t i = 0; i < count; i++) {
            const float x = edge[i].x;
            const float off = is_log ? (x - lam_clamp(x, 2, 6)) / 2 : (x - 4) / 4;
            CHECK_NEAR(lam_vec2_length(lam_vec2_make(off, (edge[i].y - 2) / 2)), 1, 1e-4);
            area += lam_vec2_cross(edge[i], edge[(i + 1) % count]) / 2;
        }
        CHECK_NEAR(area, is_log ? 4 * LAM_PI + 16 : 8 * LAM_PI, 0.25);
    }
}

static void round_objects_have_round_outlines(void) {
    for_both_formats(check_outlines);
}

static void check_groups(const lam_tiled_map *map, lam_draft *draft) {
    (void)draft;
    const lam_tiled_layer *ground = lam_tiled_layer_named(map, "ground");
    REQUIRE(map->layer_count == 6 && ground == &map->layers[2]);
    CHECK_TEXT(ground->group->group->name, "outer");
    CHECK(!ground->visible && !named(map, "key")->visible && named(map, "door")->visible);
    CHECK(ground->offset.x == 80 && ground->offset.y == 11);
    CHECK(ground->opacity == 0.25f && ground->parallax.x == 0.5f && ground->parallax.y == 1);
    CHECK_INT(ground->tint, 0xFF808000);
    CHECK_TEXT(outline(named(map, "key")), "point 81,12");
    const lam_tiled_layer *sky = lam_tiled_layer_named(map, "sky");
    CHECK(sky->visible && sky->repeats_x && !sky->repeats_y && sky->offset.x == 100);
    CHECK_TEXT(sky->image.path, "maps/sky.png");
}

static void groups_pass_on_their_offset_and_looks(void) {
    for_both_formats(check_groups);
}

static void check_tiles(const lam_tiled_map *map, lam_draft *draft) {
    const lam_tiled_layer *ground = lam_tiled_layer_named(map, "ground");
    const lam_tiled_tile floor = lam_tiled_tile_of(map, lam_tiled_gid_at(ground, 0, 1));
    REQUIRE(floor.tileset != NULL);
    CHECK(floor.id == 5 && floor.flips == LAM_TILED_FLIP_X && !*floor.detail->class_name);
    CHECK(floor.tileset->tile_count == 6 && floor.tileset->columns == 3);
    const lam_tiled_tile soldier = lam_tiled_tile_of(map, lam_tiled_gid_at(ground, 1, 1));
    CHECK(soldier.id == 4 && soldier.flips == (LAM_TILED_FLIP_Y | LAM_TILED_FLIP_DIAGONAL));
    CHECK_TEXT(soldier.detail->class_name, "soldier");
    CHECK_TEXT(soldier.detail->image.path, "sets/soldier.png");
    CHECK_TEXT(lam_tiled_text(draft, soldier.detail->properties, "team", ""), "red");
    REQUIRE(soldier.detail->frame_count == 2 && soldier.detail->shape_count == 1);
    CHECK(soldier.detail->frames[0].tile == 4 && soldier.detail->frames[0].seconds == 0.25f);
    CHECK_TEXT(outline(soldier.detail->shapes), "rectangle 2,4 22,4 22,32 2,32");
    /* Between the tilesets, in the collection's gap, and past its end. */
    CHECK(!lam_tiled_tile_of(map, 7).tileset && !lam_tiled_tile_of(map, 12).tileset &&
          !lam_tiled_tile_of(map, 16).tileset && !lam_tiled_tile_of(map, 0).tileset);
    CHECK(lam_tiled_gid_at(ground, -1, 1) == 0 && lam_tiled_gid_at(ground, 0, INT32_MAX) == 0);
}

static void a_gid_gives_its_tile_and_flips(void) {
    for_both_formats(check_tiles);
}

static void check_shapes(const lam_tiled_map *map, lam_draft *draft) {
    (void)draft;
    CHECK_TEXT(outline(named(map, "door")), "rectangle 10,20 10,50 -30,50 -30,20");
    CHECK_TEXT(outline(named(map, "pond")), "ellipse 0,0 8,0 8,4 0,4");
    CHECK_TEXT(outline(named(map, "log")), "capsule 0,0 8,0 8,4 0,4");
    CHECK_TEXT(outline(named(map, "yard")), "polygon 5,5 15,5 5,2.5");
    CHECK_TEXT(outline(named(map, "beat")), "polyline 1,1 8,1");
    CHECK_TEXT(named(map, "note")->text, "Hello");
    CHECK_TEXT(outline(named(map, "bare")), "tile 32,32 56,32 56,64 32,64");
    CHECK_INT(named(map, "bare")->tile.flips, LAM_TILED_FLIP_X);
    CHECK_TEXT(outline(named(map, "rug")), "tile 28,62 36,62 36,66 28,66");
    const lam_vec2 feet = lam_tiled_feet(named(map, "door"));
    CHECK(feet.x == -10 && feet.y == 50);

    uint32_t ids = 0;
    for (const lam_tiled_object *each = NULL; lam_tiled_next_object(map, "trigger", &each);) {
        ids = ids * 10 + each->id;
        CHECK(lam_tiled_object_with_id(map, each->id) == each);
    }
    CHECK_INT(ids, 93);
    CHECK(!lam_tiled_object_with_id(map, 2) && !lam_tiled_next_object(NULL, NULL, NULL));
}

static void objects_lie_where_the_editor_shows_them(void) {
    for_both_formats(check_shapes);
}

static void check_templates(const lam_tiled_map *map, lam_draft *draft) {
    const lam_tiled_object *guard = named(map, "guard");
    const lam_tiled_object *captain = named(map, "captain");
    CHECK_TEXT(outline(guard), "tile 0,32 12,32 12,48 0,48");
    CHECK_TEXT(outline(captain), "tile 0,32 48,32 48,48 0,48");
    CHECK(guard->tile.tileset == &map->tilesets[1] && guard->tile.id == 4);
    CHECK_TEXT(captain->class_name, "soldier");
    CHECK_INT(lam_tiled_number(draft, guard->properties, "speed", 0), 2);
    CHECK_INT(lam_tiled_number(draft, captain->properties, "speed", 0), 9);
    CHECK_INT(lam_tiled_number(draft, captain->properties, "rank", 0), 2);
    CHECK_TEXT(lam_tiled_text(draft, captain->properties, "team", ""), "red");
    CHECK_INT(captain->properties.count, 5);
    CHECK_TEXT(lam_tiled_file(draft, captain->properties, "archetype"), "maps/kinds/guard.yaml");
    CHECK(lam_tiled_link(draft, map, captain->properties, "route") == named(map, "beat"));
    CHECK(lam_tiled_link(draft, map, guard->properties, "route") == NULL);
}

static void an_object_outranks_its_template_and_that_its_tile(void) {
    for_both_formats(check_templates);
}

static void isometric_objects_lie_on_the_grids_axes(void) {
    shelf_put("m",
              "<map orientation='isometric' width='4' height='4' tilewidth='64' tileheight='32'>"
              "<tileset firstgid='1' tilewidth='64' tileheight='64' tilecount='1'/>"
              "<objectgroup offsetx='32' offsety='16'>"
              "<object name='plot' x='0' y='0' width='32' height='64'/>"
              "<object name='tree' gid='1' x='32' y='64'/></objectgroup></map>");
    const lam_tiled_map *map = loaded("m");
    CHECK_TEXT(outline(named(map, "plot")), "rectangle 32,0 64,0 64,64 32,64");
    CHECK_TEXT(outline(named(map, "tree")), "tile -16,16 16,-16 80,48 48,80");
}

static void a_property_of_no_use_is_a_fault_at_its_place(void) {
    shelve_keep();
    const lam_tiled_map *map = loaded(KEEPS[0]);
    lam_draft draft = {0};
    CHECK_INT(lam_tiled_number(&draft, map->properties, "dark", 5), 5);
    CHECK(lam_tiled_truth(&draft, map->properties, "lives", true));
    CHECK(!lam_tiled_file(&draft, map->properties, "drag"));
    CHECK(!lam_tiled_text(&draft, map->properties, "stats", NULL));
    CHECK(!lam_tiled_link(&draft, map, map->properties, "stats.health.none"));
    CHECK(!lam_tiled_link(&draft, map, named(map, "guard")->properties, "rank"));
    CHECK(!lam_tiled_link(&draft, map, named(map, "guard")->properties, "team"));
    lam_writer text = {0};
    lam_draft_write_faults(&draft, &text);
    CHECK_TEXT((const char *)text.bytes,
               "maps/keep.tmx:7:44: property 'lives' must be true or false, but is the int '-3'\n"
               "maps/keep.tmx:8:45: property 'drag' must be a file, but is the float '0.25'\n"
               "maps/keep.tmx:9:44: property 'dark' must be a number, but is the bool 'true'\n"
               "maps/keep.tmx:12:3: property 'stats' must be a single value, but is a class\n"
               "maps/kinds/guard.tx:4:90: property 'rank' points to object 2, which is not in the "
               "map\n"
               "sets/things.tsx:4:33: no object is named 'red'\n");
    lam_writer_release(&text);
    lam_draft_release(&draft);
}

#define OBJECT(text) MAP_START FOUR_TILES "<objectgroup>\n" text "</objectgroup></map>"
#define JSON_MAP(text)                                                                             \
    "{'width': 2, 'height': 2, 'tilewidth': 8, 'tileheight': 8, 'layers':\n" text "}"

static void each_fault_is_named_with_its_place(void) {
    static const char *const cases[][2] = {
        {MAP_START "<tileset firstgid='1' source='a/gone.tsx'/>\n"
                   "<layer><data encoding='csv'>1,2,3,4</data></layer></map>",
         "m:2:31: tileset 'a/gone.tsx': cannot read"},
        {OBJECT("<object template='gone.tx'/><object template='gone.tx'/>"),
         "m:4:19: template 'gone.tx': cannot read"},
        {OBJECT("<object template='sets/things.tsx'/>"),
         "sets/things.tsx:1:1: expected a Tiled template, but this file holds a tileset"},
        {OBJECT("<object gid='2147483653'/>"), "m:4:14: this object has gid 5, which is in no"},
        {OBJECT("<object x='1,5'/>"), "m:4:12: expected a number for 'x', but found '1,5'"},
        {OBJECT("<object y='1e30'/>"), "m:4:12: 'y' is 1e30, but must be within"},
        {OBJECT("<object><polygon points='0,0 1;1'/></object>"), "m:4:30: expected a point"},
        {OBJECT("<object><elipse/></object>"),
         "m:4:9: <elipse> is not supported in <object>; did you mean 'ellipse'?"},
        {OBJECT(
             "<object><properties><property name='n' type='vec' value=''/></properties></object>"),
         "m:4:46: type 'vec' is not supported"},
        {OBJECT("<object><properties><property name='n' type='int' value='1.5'/></properties>"
                "</object>"),
         "m:4:58: expected a whole number for 'n'"},
        {OBJECT("<object><properties><property name='n' type='object' value='8'/></properties>"
                "</object>"),
         "m:4:61: warning: this points to object 8"},
        {"<map orientation='oblique' width='1' height='1' tilewidth='1' tileheight='1'/>",
         "m:1:19: orientation 'oblique' is not supported"},
        {"<map width='1' height='1' tilewidth='1'/>", "m:1:1: this map lacks its 'tileheight'"},
        {MAP_START FOUR_TILES FOUR_TILES "</map>", "m:3:1: tileset 'four' begins at gid 1 too"},
        {MAP_START "<imagelayer><image><data/></image></imagelayer></map>",
         "m:2:20: an embedded image is not supported"},
        {MAP_START "<group>\n", "m:3:1: the file ends within the <group> of line 2"},
        {MAP_START "<group>\n</map>", "m:3:3: the <group> of line 2 is not closed"},
        {"<svg/>", "m:1:1: expected a Tiled map, but this file holds a svg"},
        {" \n", "m:1:1: this file is empty"},
        {JSON_MAP("[{'type': 'fog'}]"), "m:2:12: type 'fog' is not supported"},
        {JSON_MAP("[{'type': 'group', 'properties': {'a': 1}}]"), "before Tiled 1.2"},
        {JSON_MAP("[7]"), "m:2:2: expected a map in 'layers'"},
    };
    shelve_keep();
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        const char *faults = faults_of(cases[i][0]);
        CHECK_CONTAINS(faults, cases[i][1]);
        CHECK_TEXT(faults + strcspn(faults, "\n"), "\n");
    }
}

static void files_that_would_never_end_are_refused(void) {
    CHECK_CONTAINS(faults_of("<!DOCTYPE map [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><map>&b;</map>"),
                   "a DOCTYPE that defines entities");
    CHECK_TEXT(faults_of("<!DOCTYPE map SYSTEM 'map.dtd'>" MAP_START "</map>"), "");

    shelf_put("a.tx", "<template><tileset firstgid='1' source='a.tsx'/><object/></template>");
    shelf_put("a.tsx", "<tileset tilewidth='1' tileheight='1'><tile id='0'><objectgroup>"
                       "<object template='a.tx'/></objectgroup></tile></tileset>");
    CHECK_TEXT(faults_of(OBJECT("<object template='a.tx'/>")),
               "a.tsx:1:83: template 'a.tx' leads back to itself\n");

    lam_writer deep = {0};
    lam_writer line = {0};
    lam_writer many = {0};
    lam_writer stats = {0};
    lam_write_text(
        &stats, "<template><object><properties><property name='stats' type='class'><properties>");
    lam_write_text(&line, "<template><object><polyline points='");
    lam_write_text(&many, MAP_START "<objectgroup>");
    for (uint32_t i = 0; i < 1100; i++) {
        lam_write_text(&deep, "<group>");
        lam_write_text(&line, "0,0 ");
        lam_write_text(&stats, "<property name='p%u' value=''/>", (unsigned)i);
        lam_write_text(&many, "<object template='line.tx'/>");
    }
    lam_write_text(&line, "'/></object></template>");
    lam_write_text(&many, "</objectgroup></map>");
    shelf_put("line.tx", (const char *)line.bytes);
    CHECK_CONTAINS(faults_of((const char *)deep.bytes), "nested more than 128 deep");
    CHECK_CONTAINS(faults_of((const char *)many.bytes), "1048576 properties and points at most");
    lam_write_text(&stats, "</properties></property></properties></object></template>");
    shelf_put("line.tx", (const char *)stats.bytes);
    CHECK_CONTAINS(faults_of((const char *)many.bytes), "1048576 properties and points at most");
    shelf_clear();
    lam_writer_release(&stats);
    lam_writer_release(&deep);
    lam_writer_release(&line);
    lam_writer_release(&many);
}

static void tileds_files_are_told_from_others(void) {
    lam_draft draft = {0};
    CHECK(lam_tiled_recognize(&draft, &(lam_file){"A.TMX", ""}));
    CHECK(lam_tiled_recognize(&draft, &(lam_file){"a.json", "{\"a\": [1], \"tilewidth\" : 1, "}));
    CHECK(lam_tiled_recognize(&draft, &(lam_file){"a.json", "{\"type\": \"template\"}"}));
    CHECK(lam_tiled_recognize(&draft, &(lam_file){"a", "\n<map/>"}));
    CHECK(!lam_tiled_recognize(&draft, &(lam_file){"a.json", "{\"traits\": {\"tilewidth\": 1}}"}));
    CHECK(!lam_tiled_recognize(&draft, &(lam_file){"a.txt", "<>--\n[]XX\n"}));
    CHECK(!lam_tiled_check(&draft, &(lam_file){"a.world", "{}"}));
    CHECK_CONTAINS(draft.faults[0].message, "a Tiled world is not supported");
    lam_draft_release(&draft);
}

static void every_failed_allocation_is_reported_and_leaks_nothing(void) {
    shelve_keep();
    for (uint32_t i = 0; i < LAM_COUNT(KEEPS); i++) {
        for (uint64_t fail_at = 1, refused = 1; refused > 0; fail_at++) {
            test_heap heap = {.fail_at = fail_at / 2 + 1, .stays_short = fail_at % 2};
            lam_draft draft = {{test_heap_allocator(&heap)}, shelf_loader()};
            const bool is_read = lam_tiled_load(&draft, KEEPS[i]) != NULL;
            refused = heap.refused;
            CHECK(is_read == (refused == 0) && draft.out_of_memory == (refused > 0));
            lam_draft_release(&draft);
            CHECK_INT(heap.bytes, 0);
        }
    }
}

static void a_damaged_map_is_read_or_refused_with_a_place(void) {
    static const char slips[] = "0919-.,\"<>[]{}/ x";
    shelve_keep();
    lam_random random = lam_random_make(5, 0);
    uint32_t refused = 0;
    for (uint32_t trial = 0; trial < 600; trial++) {
        lam_draft draft = {.loader = shelf_loader()};
        lam_file file;
        REQUIRE(lam_draft_load(&draft, &(lam_value){LAM_VALUE_SCALAR, .text = KEEPS[trial % 2]},
                               &file));
        char *text = lam_draft_copy(&draft, file.text, file.size);
        const uint32_t at = lam_random_below(&random, (uint32_t)file.size);
        text[at] = slips[lam_random_below(&random, sizeof slips)];
        const bool is_read = lam_tiled_read(&draft, &(lam_file){file.path, text}) != NULL;
        refused += !is_read;
        CHECK(is_read || (draft.fault_count > 0 && draft.faults[0].place.line > 0));
        lam_draft_release(&draft);
    }
    CHECK_BETWEEN(refused, 200, 590);
}

int main(void) {
    const test_case cases[] = {
        TEST(properties_keep_their_types),
        TEST(groups_pass_on_their_offset_and_looks),
        TEST(a_gid_gives_its_tile_and_flips),
        TEST(objects_lie_where_the_editor_shows_them),
        TEST(round_objects_have_round_outlines),
        TEST(an_object_outranks_its_template_and_that_its_tile),
        TEST(isometric_objects_lie_on_the_grids_axes),
        TEST(a_property_of_no_use_is_a_fault_at_its_place),
        TEST(each_fault_is_named_with_its_place),
        TEST(files_that_would_never_end_are_refused),
        TEST(tileds_files_are_told_from_others),
        TEST(every_failed_allocation_is_reported_and_leaks_nothing),
        TEST(a_damaged_map_is_read_or_refused_with_a_place),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    loaded(NULL);
    return status;
}
