/* Aseprite's sheets and animation tables: read, played, checked and reloaded. */
#include "shelf.h"
#include "support/heap.h"

#include <lamina/addons/data/aseprite.h>
#include <lamina/base/number.h>

#include <string.h>

#define FRAME(x, milliseconds)                                                                     \
    "{\"frame\": {\"x\": " #x ", \"y\": 0, \"w\": 8, \"h\": 8}, \"duration\": " #milliseconds "}"
#define FOUR_FRAMES                                                                                \
    "\"frames\": [" FRAME(0, 100) "," FRAME(8, 200) "," FRAME(16, 100) "," FRAME(24, 300) "]"
#define TAGGED(tags) "{" FOUR_FRAMES ",\n\"meta\": {\"frameTags\": [" tags "]}}"
#define TAG(name, from, to, more)                                                                  \
    "{\"name\": \"" name "\", \"from\": " #from ", \"to\": " #to more "}"

static const char guard_sheet[] = TAGGED(TAG("idle", 0, 0, "") "," TAG("walk", 1, 3, ""));
static const char guard_moves[] = "clips: {walk: {marks: {step: 1}}}\n"
                                  "channels:\n"
                                  "  body:\n"
                                  "    - {clip: walk, speed: {above: 1}}\n"
                                  "    - idle\n";
static const char guard[] = "name: guard\nanimation: {sheet: art/guard.json, table: moves.yaml}";

static void stock(const char *sheet, const char *table, const char *archetype) {
    shelf_clear();
    shelf_put("art/guard.json", sheet);
    shelf_put("moves.yaml", table);
    shelf_put("guard.yaml", archetype);
}

static const char *faults_of(const char *path) {
    return checked_with(&(lam_data_check_def){path});
}

typedef struct scene {
    lam_world *world;
    lam_data *data;
    lam_agent bob;
} scene;

static scene begin(lam_data_use use, lam_body body) {
    scene made = {standard_world(NULL)};
    made.data = lam_data_create(&(lam_data_def){made.world, shelf_loader()}, NULL);
    use.path = "guard.yaml";
    const lam_archetype archetype = lam_data_add_archetype(made.data, &use, NULL);
    CHECK_TEXT(lam_data_faults(made.data), "");
    REQUIRE(archetype.id != 0);
    body.radius = 1;
    made.bob = lam_agent_spawn(made.world, archetype, &body);
    return made;
}

static scene begin_walking(void) {
    return begin((lam_data_use){0}, (lam_body){.velocity = {2, 0}});
}

static void end(const scene *made) {
    lam_data_destroy(made->data);
    lam_world_destroy(made->world);
}

static lam_pose pose_after(const scene *made, int ticks) {
    while (ticks-- > 0) {
        CHECK_INT(lam_world_step(made->world), LAM_OK);
    }
    return lam_animation_pose(made->world, made->bob, NULL);
}

/* The sheet's frame in the middle of each of twenty tenths of a second. */
static void check_tenths(const char *wanted) {
    const scene made = begin_walking();
    char shown[21] = "";
    for (uint32_t i = 0; i < 20; i++) {
        shown[i] = (char)('0' + pose_after(&made, i == 0 ? 4 : 6).frame);
    }
    CHECK_TEXT(shown, wanted);
    end(&made);
}

static void tags_play_in_their_directions_for_their_durations_and_repeats(void) {
#define WAY(direction) ", \"direction\": \"" direction "\""
#define TIMES(count) ", \"repeat\": \"" #count "\""
    static const char *const cases[][2] = {
        {TAGGED(TAG("walk", 0, 3, "")), "01123330112333011233"},
        {TAGGED(TAG("walk", 0, 2, WAY("reverse"))), "21102110211021102110"},
        {TAGGED(TAG("walk", 0, 3, WAY("pingpong"))), "01123332110112333211"},
        {TAGGED(TAG("walk", 0, 2, WAY("pingpong_reverse"))), "21101121101121101121"},
        {TAGGED(TAG("walk", 2, 2, WAY("pingpong"))), "22222222222222222222"},
        {TAGGED(TAG("walk", 0, 1, WAY("pingpong"))), "01101101101101101101"},
        {TAGGED(TAG("walk", 0, 2, TIMES(2))), "01120112222222222222"},
        {TAGGED(TAG("walk", 0, 2, WAY("pingpong") TIMES(1))), "01122222222222222222"},
        {TAGGED(TAG("walk", 0, 2, WAY("pingpong") TIMES(2))), "01121100000000000000"},
        {TAGGED(TAG("walk", 0, 2, WAY("pingpong_reverse") TIMES(3))), "21101121100000000000"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        stock(cases[i][0], "channels: {body: [walk]}", guard);
        check_tenths(cases[i][1]);
    }
}

static void a_clip_may_take_a_tag_a_run_or_an_order_of_the_sheet(void) {
    static const char *const cases[][2] = {
        {"{tag: walk, once: true}", "11233333333333333333"},
        {"{tag: walk, frame_seconds: 0.1}", "12312312312312312312"},
        {"{tag: walk, durations: [0.1, 0.2, 0.1]}", "12231223122312231223"},
        {"{first_frame: 2, frames: 2}", "23332333233323332333"},
        {"{frames: 2}", "01101101101101101101"},
        {"{order: [3, 0, 0, 1]}", "33300113330011333001"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        char table[200];
        lam_format(table, sizeof table, "clips: {go: %s}\nchannels: {body: [go]}", cases[i][0]);
        stock(guard_sheet, table, guard);
        check_tenths(cases[i][1]);
    }
    stock("{" FOUR_FRAMES "}", "channels: {body: [all]}", guard);
    check_tenths("01123330112333011233");
}

static const char packed[] = "{\"frames\": {\"b 10\": " FRAME(16, 50) ", \"a 2\": " FRAME(
    0, 70) ", \"c\":\n"
           "  {\"frame\": {\"x\": 1, \"y\": 2, \"w\": 3, \"h\": 4}, \"rotated\": false, "
           "\"trimmed\": true,\n"
           "   \"spriteSourceSize\": {\"x\": 5, \"y\": 6, \"w\": 3, \"h\": 4},\n"
           "   \"sourceSize\": {\"w\": 16, \"h\": 12}, \"duration\": 1000}},\n"
           " \"meta\": {\"image\": \"a.png\", \"size\": {\"w\": 24, \"h\": 8}, \"layers\": [], "
           "\"slices\": [\n"
           "  {\"name\": \"hand\", \"keys\": [{\"frame\": 1, \"pivot\": {\"x\": 1, \"y\": -1},\n"
           "    \"bounds\": {\"x\": -2, \"y\": 3, \"w\": 4, \"h\": 5}}]}]}}";

static void a_map_of_frames_keeps_the_files_order_with_trims_and_slices(void) {
    lam_draft draft = {0};
    const lam_sheet *sheet = lam_aseprite_read(&draft, &(lam_file){"a.json", packed});
    REQUIRE(sheet && sheet->frame_count == 3);
    CHECK_TEXT(sheet->image, "a.png");
    CHECK(sheet->frames[0].area.x == 16 && sheet->frames[0].width == 8 && sheet->tag_count == 0);
    CHECK_NEAR(sheet->frames[1].seconds, 0.07f, 0);
    const lam_sheet_frame trimmed = sheet->frames[2];
    CHECK(memcmp(&trimmed.area, &(lam_sheet_area){1, 2, 3, 4}, sizeof trimmed.area) == 0);
    CHECK(trimmed.width == 16 && trimmed.height == 12 && trimmed.left == 5 && trimmed.top == 6);
    const lam_sheet_key *hand = lam_sheet_find_slice(sheet, "hand", 2);
    REQUIRE(hand);
    CHECK(hand->area.x == -2 && hand->area.height == 5 && hand->pivot_y == -1);
    CHECK(!lam_sheet_find_slice(sheet, "hand", 0) && !lam_sheet_find_slice(sheet, "foot", 2));
    lam_draft_release(&draft);
}

static void a_sheets_fault_is_named_with_its_place_alone_and_through_an_archetype(void) {
    static const char *const cases[][2] = {
        {TAGGED(TAG("walk", 1, 4, "")), "2:58: 'to' is 4, but the frames run from 0 to 3"},
        {TAGGED(TAG("walk", 2, 1, "")), "2:24: tag 'walk' runs from 2 back to 1"},
        {TAGGED(TAG("walk", -1, 1, "")), "2:49: 'from' is -1, but must be from 0 to"},
        {TAGGED(TAG("walk", 0, 1, WAY("revers"))), "did you mean 'reverse'"},
        {TAGGED("{\"from\": 0, \"to\": 0}"), "2:24: 'name' is missing"},
        {TAGGED("3"), "2:24: each of 'frameTags' must be a map"},
        {"{\"frames\": [" FRAME(0, 0) "]}", "1:69: 'duration' is 0"},
        {"{\"frames\": [" FRAME(0.5, 1) "]}", "1:29: 'x' is 0.5, but must be a whole number"},
        {"{\"frames\": [{\"duration\": 1}]}", "1:13: 'frame' is missing"},
        {"{\"frames\": []}", "1:12: 'frames' must be a list or a map of 1 to"},
        {"{\"meta\": {}}", "1:1: this is not one of Aseprite's sheets"},
        {"{" FOUR_FRAMES ", \"meta\": {\"size\": {\"w\": 31, \"h\": 8}}}", "picture is 31 by 8"},
        {"{\"frames\": [{\"rotated\": true, \"duration\": 1, \"frame\": "
         "{\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}}]}",
         "1:25: rotated frames are not supported"},
        {"{" FOUR_FRAMES, "is it cut short?"},
    };
    for (uint32_t i = 0; i < 2 * LAM_COUNT(cases); i++) {
        stock(cases[i / 2][0], guard_moves, guard);
        const char *faults = faults_of(i % 2 ? "guard.yaml" : "art/guard.json");
        CHECK_CONTAINS(faults, cases[i / 2][1]);
        CHECK(strncmp(faults, "art/guard.json:", strlen("art/guard.json:")) == 0);
        CHECK(strchr(faults, '\n') == strrchr(faults, '\n'));
    }
}

static void a_tables_fault_is_named_with_its_place(void) {
    static const char *const cases[][2] = {
        {"channels: {body: [wlak]}", "moves.yaml:1:19: row 0 of channel 'body': there is no clip "
                                     "'wlak'; did you mean 'walk'?"},
        {"clips: {wakl: {once: true}}", "moves.yaml:1:9: clip 'wakl': the sheet has no tag"},
        {"clips: {walk: {marks: {step: 3}}}", "moves.yaml:1:30: clip 'walk': mark 'step' is on"},
        {"clips: {walk: {durations: [1, 1]}}", "has 2 frames, but the tag 'walk' shows 3"},
        {"clips: {go: {order: [0, 4]}}", "moves.yaml:1:25: clip 'go': it shows frame 4"},
        {"channels: {body: [{clips: [idle], chanse: 1}]}", "1:35: a row has no key 'chanse'"},
        {"channels:\n  body: {rows: idle, transitions: {to: [idle, wlk]}}", "moves.yaml:2:47:"},
        {"table: other.yaml", "moves.yaml:1:1: one table builds on another with 'extends'"},
        {NULL, "guard.yaml:2:43: cannot read 'moves.yaml'"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        stock(guard_sheet, cases[i][0], guard);
        const char *faults = faults_of("guard.yaml");
        CHECK_CONTAINS(faults, cases[i][1]);
        CHECK(strchr(faults, '\n') == strrchr(faults, '\n'));
    }
}

static void check_knows_a_sheet_and_a_table_on_their_own(void) {
    stock(guard_sheet, guard_moves, guard);
    CHECK_TEXT(faults_of("guard.yaml"), "");
    CHECK_TEXT(faults_of("art/guard.json"), "");
    CHECK_TEXT(faults_of("moves.yaml"), "");
    shelf_put("moves.yaml", "channels: {body: [{clip: walk, sped: 1}]}");
    CHECK_CONTAINS(faults_of("moves.yaml"), "did you mean 'speed'");
    shelf_put("moves.yaml",
              "sheet: art/guard.json\n"
              "channels: {body: [{clip: walk, when: its_own, behavior: flee}, idel]}");
    CHECK_TEXT(faults_of("moves.yaml"),
               "moves.yaml:2:64: row 1 of channel 'body': there is no clip "
               "'idel'; did you mean 'idle'?\n");
}

static void check_follows_a_behavior_to_its_clips_and_windows(void) {
#define SWINGER(entry)                                                                             \
    "name: guard\nanimation: {sheet: art/guard.json, table: moves.yaml}\nbehavior: [" entry "]"
    stock(guard_sheet,
          "clips: {walk: {windows: {interrupt: 2}}}\n"
          "channels: {body: [{clip: walk, gesture: swing}, {clip: idle, behavior: swing}]}",
          SWINGER("{name: swing, do: play, until: interrupt, commit: animation.committed}"));
    CHECK_TEXT(faults_of("guard.yaml"), "");
    shelf_put("guard.yaml", SWINGER("{name: swing, do: play, until: interupt}"));
    CHECK_CONTAINS(faults_of("guard.yaml"), "did you mean 'interrupt'");
    shelf_put("guard.yaml", SWINGER("{name: swings, do: play, gesture: swing}"));
    CHECK_CONTAINS(faults_of("guard.yaml"), "did you mean 'swings'");
    shelf_put("guard.yaml", SWINGER("{name: swing, do: play, commit: animation.committed}"));
    shelf_put("moves.yaml", "clips: [");
    CHECK(strstr(faults_of("guard.yaml"), "guard.yaml") == NULL);
}

static void degrees_and_zeros_in_a_file_mean_what_they_say(void) {
    stock(guard_sheet,
          "channels: {body: [{clip: walk, chance: 0}, {clips: {clip: walk, weight: 0}},\n"
          "  {clip: walk, course: {toward: 90, within: 10}}, {clip: idle, direction: 0}]}",
          guard);
    const lam_vec2 velocities[] = {{1, 0.9f}, {0.1f, 1}, {0.3f, 1}};
    const char *const clips[] = {"idle", "walk", ""};
    for (uint32_t i = 0; i < LAM_COUNT(clips); i++) {
        const scene made = begin((lam_data_use){0}, (lam_body){.velocity = velocities[i]});
        CHECK_TEXT(lam_world_name_text(made.world, pose_after(&made, 1).clip), clips[i]);
        end(&made);
    }
}

static void an_archetype_lays_its_own_settings_over_a_table_and_its_parents(void) {
    stock(guard_sheet,
          "extends: art/base.yaml\nclips: {walk: {frame_seconds: $pace}}\n"
          "constants: {pace: 0.2}",
          "name: guard\nanimation: {table: moves.yaml, clips: {walk: {once: true}}}");
    shelf_put("art/base.yaml", "sheet: guard.json\nchannels: {body: [walk]}");
    check_tenths("11223333333333333333");
    shelf_put("art/base.yaml", "sheet: guard.json\nchannels: {body: [walk]}\ninterval: 10");
    const scene made = begin_walking();
    CHECK(pose_after(&made, 60).frame <= 1);
    end(&made);
}

static void dress(void *user, lam_archetype_def *def) {
    (void)user;
    lam_data_add_animation(def, "moves.yaml");
}

static lam_data_outcome poll_twice(const scene *made) {
    lam_data_poll(made->data);
    return lam_data_poll(made->data);
}

static void an_edit_to_the_sheet_or_the_table_reaches_a_playing_clip(void) {
    for (uint32_t by_adjust = 0; by_adjust < 2; by_adjust++) {
        stock(guard_sheet, "sheet: art/guard.json\nchannels: {body: [walk]}",
              by_adjust ? "name: guard" : "name: guard\nanimation: {table: moves.yaml}");
        const scene made = begin((lam_data_use){.adjust = dress}, (lam_body){0});
        CHECK_INT(pose_after(&made, 16).frame, 2);
        shelf_put("art/guard.json", TAGGED(TAG("walk", 0, 2, "")));
        CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
        CHECK_INT(pose_after(&made, 1).frame, 1);
        shelf_put("art/guard.json", TAGGED(TAG("run", 0, 2, "")));
        CHECK_INT(poll_twice(&made), LAM_DATA_REFUSED);
        CHECK_INT(pose_after(&made, 4).frame, 2);
        shelf_put("moves.yaml", "sheet: art/guard.json\nchannels: {body: [run]}");
        CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
        CHECK_TEXT(lam_world_name_text(made.world, pose_after(&made, 1).clip), "run");
        end(&made);
    }
}

static void each_failed_allocation_is_an_error_and_leaks_nothing(void) {
    stock(packed, "clips: {go: {order: [2, 1]}}\nchannels: {body: [{clips: [go, all]}]}", guard);
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){0};
        const lam_allocator allocator = test_heap_allocator(&heap);
        lam_world *world = standard_world(&allocator);
        lam_data *data = lam_data_create(&(lam_data_def){world, shelf_loader()}, NULL);
        heap.fail_at = heap.requests + request;
        lam_error error = {0};
        if (lam_data_add_archetype(data, &(lam_data_use){"guard.yaml"}, &error).id == 0) {
            CHECK(heap.refused > 0);
            CHECK_INT(error.status, LAM_NO_MEMORY);
        }
        lam_data_destroy(data);
        lam_world_destroy(world);
        CHECK_INT(heap.bytes, 0);
    }
}

static void a_sheet_with_any_byte_changed_is_read_or_refused_with_a_place(void) {
    lam_random dice = lam_random_make(8, 0);
    for (uint32_t trial = 0; trial < 2 * sizeof packed; trial++) {
        char text[sizeof packed];
        memcpy(text, packed, sizeof text);
        text[trial / 2 % (sizeof text - 1)] = "09-e\"[]{},x"[lam_random_below(&dice, 11)];
        lam_draft draft = {0};
        const lam_sheet *sheet = lam_aseprite_read(&draft, &(lam_file){"a.json", text});
        CHECK(sheet ? sheet->frame_count > 0
                    : draft.fault_count > 0 && draft.faults[0].place.line > 0);
        lam_draft_release(&draft);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(tags_play_in_their_directions_for_their_durations_and_repeats),
        TEST(a_clip_may_take_a_tag_a_run_or_an_order_of_the_sheet),
        TEST(a_map_of_frames_keeps_the_files_order_with_trims_and_slices),
        TEST(a_sheets_fault_is_named_with_its_place_alone_and_through_an_archetype),
        TEST(a_tables_fault_is_named_with_its_place),
        TEST(check_knows_a_sheet_and_a_table_on_their_own),
        TEST(check_follows_a_behavior_to_its_clips_and_windows),
        TEST(degrees_and_zeros_in_a_file_mean_what_they_say),
        TEST(an_archetype_lays_its_own_settings_over_a_table_and_its_parents),
        TEST(an_edit_to_the_sheet_or_the_table_reaches_a_playing_clip),
        TEST(each_failed_allocation_is_an_error_and_leaks_nothing),
        TEST(a_sheet_with_any_byte_changed_is_read_or_refused_with_a_place),
    };
    return test_run(cases, LAM_COUNT(cases));
}
