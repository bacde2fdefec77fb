/* Random sprites, exported in each of Aseprite's ways, against the sprite itself. */
#include "shelf.h"
#include "support/heap.h"

#include <lamina/addons/data/aseprite.h>
#include <lamina/base/number.h>

#include <string.h>

enum {
    FRAMES = 9,
    TAGS = 4,
    LAYERS = 3,
    MOST_STEPS = 3 * FRAMES,
};

static const char *const tag_names[TAGS] = {"idle", "Walk Left", "attack 2", "hit (hard)"};
static const char *const layer_names[LAYERS] = {"body", "Layer 2", "arm (left) #1"};
static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};

/* A frame's area tells which it is: x is its number, and y its layer. So does the slice's x. */
typedef struct sprite {
    lam_sheet_tag tags[TAGS];
    uint32_t milliseconds[FRAMES];
    uint32_t slice_from;
} sprite;

typedef struct export_def {
    bool as_array, split_layers, split_tags;
    bool names_tags; /* "{title} #{tag} {frame}", though it is not split */
} export_def;

static sprite make_sprite(lam_random *dice) {
    sprite made = {.slice_from = lam_random_below(dice, FRAMES)};
    for (uint32_t i = 0; i < FRAMES; i++) {
        made.milliseconds[i] = 125 * (1 + lam_random_below(dice, 3));
    }
    for (uint32_t i = 0; i < TAGS; i++) {
        const uint32_t from = lam_random_below(dice, FRAMES);
        made.tags[i] = (lam_sheet_tag){
            tag_names[i], from, from + lam_random_below(dice, FRAMES - from),
            (lam_sheet_direction)lam_random_below(dice, 4), lam_random_below(dice, 4)};
    }
    return made;
}

typedef struct text {
    char bytes[1 << 15];
    size_t used;
} text;

static void add(text *out, const char *piece) {
    REQUIRE(out->used + strlen(piece) < sizeof out->bytes);
    memcpy(out->bytes + out->used, piece, strlen(piece) + 1);
    out->used += strlen(piece);
}

static void add_frames(text *out, const sprite *art, export_def how, const lam_sheet_tag *tag,
                       uint32_t layer) {
    const uint32_t from = tag ? tag->from : 0;
    const uint32_t to = tag ? tag->to : FRAMES - 1;
    for (uint32_t frame = from; frame <= to; frame++) {
        const char *named = tag ? tag->name : how.names_tags ? tag_names[frame / 3] : NULL;
        char number[12] = "", name[80], line[300];
        if (to > from) {
            lam_format(number, sizeof number, " %u", (unsigned)(frame - from));
        }
        lam_format(name, sizeof name, "elf 2%s%s%s%s%s%s.aseprite", how.split_layers ? " (" : "",
                   how.split_layers ? layer_names[layer] : "", how.split_layers ? ")" : "",
                   named ? " #" : "", named ? named : "", number);
        lam_format(line, sizeof line,
                   "%s%s\"%s\"%s\"frame\": {\"x\": %u, \"y\": %u, \"w\": 1, \"h\": 1}, "
                   "\"duration\": %u}",
                   out->bytes[out->used - 1] == '}' ? ",\n" : "",
                   how.as_array ? "{\"filename\": " : "", name, how.as_array ? ", " : ": {",
                   (unsigned)frame, (unsigned)layer, (unsigned)art->milliseconds[frame]);
        add(out, line);
    }
}

static void add_meta(text *out, const sprite *art) {
    char line[300];
    add(out, ", \"meta\": {\"layers\": [{\"name\": \"body\", \"data\": \"x\", \"cels\": "
             "[{\"frame\": 0, \"data\": \"y\"}]}], \"frameTags\": [");
    for (uint32_t i = 0; i < TAGS; i++) {
        const lam_sheet_tag *tag = &art->tags[i];
        lam_format(line, sizeof line,
                   "%s{\"name\": \"%s\", \"from\": %u, \"to\": %u, \"direction\": \"%s\", "
                   "\"repeat\": \"%u\", \"color\": \"#000000ff\", \"data\": \"z\"}",
                   i > 0 ? "," : "", tag->name, (unsigned)tag->from, (unsigned)tag->to,
                   directions[tag->direction], (unsigned)tag->repeat);
        add(out, line);
    }
    add(out, "], \"slices\": [{\"name\": \"hand\", \"keys\": [");
    for (uint32_t frame = art->slice_from; frame < FRAMES; frame += 2) {
        lam_format(line, sizeof line,
                   "%s{\"frame\": %u, \"bounds\": {\"x\": %u, \"y\": 0, \"w\": 1, \"h\": 1}}",
                   frame > art->slice_from ? "," : "", (unsigned)frame, (unsigned)frame);
        add(out, line);
    }
    add(out, "]}]}}");
}

/* Tag by tag, and within each layer by layer, with the tags' bounds as they are in the sprite. */
static const char *exported(const sprite *art, export_def how) {
    static text out;
    out.used = 0;
    add(&out, how.as_array ? "{\"frames\": [" : "{\"frames\": {");
    for (uint32_t i = 0; i < (how.split_tags ? TAGS : 1); i++) {
        for (uint32_t layer = 0; layer < (how.split_layers ? LAYERS : 1); layer++) {
            add_frames(&out, art, how, how.split_tags ? &art->tags[i] : NULL, layer);
        }
    }
    add(&out, how.as_array ? "]" : "}");
    add_meta(&out, art);
    return out.bytes;
}

static export_def way_numbered(uint32_t number) {
    return (export_def){number & 1, number & 2, number & 4, number & 8};
}

/* Walks a tag as an editor's playhead does: through all its passes, or else through one lap. */
static uint32_t walk_tag(const lam_sheet_tag *tag, uint32_t *steps) {
    const bool bounces = tag->direction >= LAM_SHEET_PINGPONG && tag->to > tag->from;
    bool backward =
        tag->direction == LAM_SHEET_REVERSE || tag->direction == LAM_SHEET_PINGPONG_REVERSE;
    const uint32_t passes = tag->repeat > 0 ? tag->repeat : bounces ? 2 : 1;
    uint32_t count = 0;
    for (uint32_t pass = 0; pass < passes; pass++, backward ^= bounces) {
        for (uint32_t i = bounces && pass > 0; i <= tag->to - tag->from; i++) {
            steps[count++] = backward ? tag->to - i : tag->from + i;
        }
    }
    return count - (bounces && tag->repeat == 0);
}

static void check_tag(const lam_sheet *sheet, const sprite *art, const lam_sheet_tag *wanted) {
    const lam_sheet_tag *tag = lam_sheet_find_tag(sheet, wanted->name);
    uint32_t steps[MOST_STEPS];
    const uint32_t count = walk_tag(wanted, steps);
    REQUIRE(tag && lam_sheet_tag_length(tag) == count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t frame = lam_sheet_tag_frame(tag, i);
        for (uint32_t layer = 0; layer == 0 || layer < sheet->layer_count; layer++) {
            const lam_sheet_area area = sheet->frames[layer * sheet->frame_count + frame].area;
            REQUIRE(area.x == (int32_t)steps[i] && area.y == (int32_t)layer);
        }
        const lam_sheet_key *hand = lam_sheet_find_slice(sheet, "hand", frame);
        const int32_t since = (int32_t)steps[i] - (int32_t)art->slice_from;
        CHECK_INT(hand ? hand->area.x : -1, since < 0 ? -1 : (int32_t)steps[i] - since % 2);
    }
}

static void every_way_of_exporting_shows_the_same_frames_and_slices(void) {
    lam_random dice = lam_random_make(1, 0);
    for (uint32_t trial = 0; trial < 160; trial++) {
        const sprite art = make_sprite(&dice);
        const export_def how = way_numbered(trial);
        lam_draft draft = {0};
        const lam_sheet *sheet =
            lam_aseprite_read(&draft, &(lam_file){"a.json", exported(&art, how)});
        lam_error error = {0};
        lam_draft_error(&draft, &error);
        CHECK_TEXT(error.message, "");
        REQUIRE(sheet && sheet->layer_count == (how.split_layers ? LAYERS : 0));
        for (uint32_t i = 0; i < sheet->layer_count; i++) {
            CHECK_TEXT(sheet->layers[i], layer_names[i]);
        }
        for (uint32_t i = 0; i < TAGS; i++) {
            check_tag(sheet, &art, &art.tags[i]);
        }
        lam_draft_release(&draft);
    }
}

static void log_mark(void *user, lam_world *world, const lam_message *message) {
    add(user, lam_world_name_text(world, ((const lam_cue *)message->payload)->name));
}

/* Each step of the tag has a mark of its own letter. Times are exact in floats. */
static void a_tags_marks_come_once_each_in_any_direction_at_any_speed(void) {
    lam_random dice = lam_random_make(2, 0);
    for (uint32_t trial = 0; trial < 60; trial++) {
        const sprite art = make_sprite(&dice);
        const lam_sheet_tag *tag = &art.tags[1];
        uint32_t steps[MOST_STEPS];
        const uint32_t count = walk_tag(tag, steps);
        static text file, heard, wanted;
        file = heard = wanted = (text){""};
        add(&file, "name: elf\ntraits: {haste: 0}\nanimation: {sheet: a.json, time_scale: haste,\n"
                   "channels: {body: [go]}, clips: {go: {tag: Walk Left, marks: {");
        for (uint32_t i = 0; i < count; i++) {
            char mark[20];
            lam_format(mark, sizeof mark, "m%u: %u,", (unsigned)i, (unsigned)i);
            add(&file, mark);
        }
        add(&file, "}}}}");
        shelf_clear();
        shelf_put("a.json", exported(&art, way_numbered(trial)));
        shelf_put("elf.yaml", file.bytes);
        lam_world *world = lam_world_create(
            &(lam_world_def){.tick_rate = 64, .layers = {{lam_animation_layer()}}}, NULL);
        lam_data *data = lam_data_create(&(lam_data_def){world, shelf_loader()}, NULL);
        const lam_archetype elf = lam_data_add_archetype(data, &(lam_data_use){"elf.yaml"}, NULL);
        CHECK_TEXT(lam_data_faults(data), "");
        lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_CUE, log_mark, &heard});
        const lam_agent agent = lam_agent_spawn(world, elf, &(lam_body){.radius = 1});
        uint32_t played = 0; /* ticks' worth, of which a frame has 8 for each 125 ms */
        for (uint32_t tick = 0; tick < 20; tick++) {
            REQUIRE(lam_world_step(world) == LAM_OK);
            const uint32_t haste = tick < 19 ? lam_random_below(&dice, trial % 3 ? 4 : 400) : 0;
            lam_fact_set_float(world, agent, lam_fact_find(world, "haste"), (float)haste);
            played += haste;
        }
        for (uint32_t i = 0, start = 0; start <= played; i = (i + 1) % count) {
            char mark[20];
            lam_format(mark, sizeof mark, "m%u", (unsigned)i);
            add(&wanted, mark);
            start += art.milliseconds[steps[i]] / 125 * 8;
            if (tag->repeat > 0 && i == count - 1) {
                add(&wanted, start <= played ? "end" : "");
                break;
            }
        }
        CHECK_TEXT(heard.bytes, wanted.bytes);
        lam_data_destroy(data);
        lam_world_destroy(world);
    }
}

#define FRAME(name)                                                                                \
    "\n\"" name ".ase\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 8, \"h\": 8}, \"duration\": 9}"
#define THREE(first, second, third) "{\"frames\": {" FRAME(first) "," FRAME(second) "," FRAME(third)
#define TAG(name, from, to) "{\"name\": \"" name "\", \"from\": " #from ", \"to\": " #to "}"
#define TAGGED(tags) "},\n\"meta\": {\"frameTags\": [" tags "]}}"

static void an_export_whose_tags_would_mislead_is_refused(void) {
    static const char *const cases[][2] = {
        {THREE("a 0", "a 2", "a 3") TAGGED(TAG("go", 1, 2)), "a.json:3:2: frame 1 was left out"},
        {THREE("a 0", "a 1", "b 0") TAGGED(TAG("go", 0, 0)), "a.json:4:2: this sheet has the sp"},
        {THREE("a (x) 0", "a (x) 1", "a (y) 1") TAGGED(TAG("go", 0, 1)), "4:2: layer 'y' does not"},
        {THREE("a (x) 0", "a (y) 1", "a (z) 0") TAGGED(TAG("go", 0, 0)), "3:2: layer 'y' does not"},
        {THREE("a #go 0", "a #go 1", "a #go 3") TAGGED(TAG("go", 0, 3)), "has 4 frames, but 3 are"},
        {THREE("a (x) 0", "a (y) 0", "a (z) 0") TAGGED(TAG("go", 0, 1)), "frames run from 0 to 0"},
        {THREE("a 0", "a 1", "a 2") TAGGED(TAG("go", 0, 1) "," TAG("go", 2, 2)),
         "a.json:5:59: clip 'go': the sheet has two tags called 'go'"},
        {THREE("a #on 0", "a #on 1", "a #on 2") TAGGED(TAG("go", 0, 1) "," TAG("on", 2, 4)),
         "the sheet has no tag 'go'"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        shelf_clear();
        shelf_put("a.json", cases[i][0]);
        shelf_put("a.yaml", "name: a\nanimation: {sheet: a.json, clips: {go: {once: true}}}");
        const char *faults = checked_with(&(lam_data_check_def){"a.yaml"});
        CHECK_CONTAINS(faults, cases[i][1]);
        CHECK(strchr(faults, '\n') == strrchr(faults, '\n'));
    }
}

static void frames_that_no_tag_depends_on_are_taken_as_they_are(void) {
    static const char *const cases[] = {
        THREE("a 0", "a 2", "a 3") "}}",
        THREE("a 0", "a 1", "b 0") "}}",
        THREE("a (x) 0", "a (x) 1", "a (y) 1") "}}",
        THREE("a 0", "a 1", "a 7") TAGGED(TAG("go", 0, 1)),
        THREE("a 1", "a 2", "a 3") TAGGED(TAG("go", 0, 2)),
        THREE("a (1) 0", "a (1) 1", "a (1) 2") TAGGED(TAG("go", 0, 2)),
        THREE("a #2 0", "a #2 1", "a #2 2") TAGGED(TAG("go", 0, 2)),
        THREE("go 0", "go 1", "on 0") TAGGED(TAG("go", 0, 1) "," TAG("on", 2, 2)),
        THREE("a_0", "a_1", "a_2") TAGGED(TAG("go", 0, 2)),
        THREE("0", "1", "2") TAGGED(TAG("go", 0, 2)),
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_draft draft = {0};
        const lam_sheet *sheet = lam_aseprite_read(&draft, &(lam_file){"a.json", cases[i]});
        CHECK(sheet && sheet->frame_count == 3 && sheet->layer_count == 0);
        lam_draft_release(&draft);
    }
}

static void each_failed_allocation_is_an_error_and_leaks_nothing(void) {
    lam_random dice = lam_random_make(3, 0);
    const sprite art = make_sprite(&dice);
    const lam_file file = {"a.json", exported(&art, (export_def){true, true, true})};
    test_heap heap = {.refused = 1};
    for (uint64_t request = 1; heap.refused > 0; request++) {
        heap = (test_heap){.fail_at = request};
        lam_draft draft = {.arena = {test_heap_allocator(&heap)}};
        const lam_sheet *sheet = lam_aseprite_read(&draft, &file);
        CHECK(sheet ? sheet->layer_count == LAYERS : draft.out_of_memory);
        lam_draft_release(&draft);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(every_way_of_exporting_shows_the_same_frames_and_slices),
        TEST(a_tags_marks_come_once_each_in_any_direction_at_any_speed),
        TEST(an_export_whose_tags_would_mislead_is_refused),
        TEST(frames_that_no_tag_depends_on_are_taken_as_they_are),
        TEST(each_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
