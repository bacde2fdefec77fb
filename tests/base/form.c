#include <support/harness.h>

#include <lamina/addons/data.h>
#include <lamina/base/maths.h>

typedef struct trick {
    const char *name;
    float chance;
} trick;

typedef struct coat {
    uint32_t color;
    bool curly;
} coat;

typedef struct dog {
    const char *name;
    float speed, angle, patience;
    int32_t rank;
    uint32_t legs, likes;
    const char *friends;
    const lam_vec2 *home;
    coat coat;
    const trick *tricks;
    uint32_t trick_count;
} dog;

static const lam_setting trick_settings[] = {
    {LAM_SETTING(trick, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(trick, chance, LAM_SET_NUMBER), .most = 1},
};
static const lam_form trick_form = {LAM_FORM("a trick", trick, trick_settings), "chance", "name"};

static const lam_setting coat_settings[] = {
    {LAM_SETTING(coat, color, LAM_SET_CHOICE), .choices = "black brown white"},
    {LAM_SETTING(coat, curly, LAM_SET_BOOL)},
};
static const lam_form coat_form = {LAM_FORM("a coat", coat, coat_settings)};

static const lam_setting dog_settings[] = {
    {LAM_SETTING(dog, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(dog, speed, LAM_SET_NUMBER), .least = 0.1f, .most = 9.9f},
    {LAM_SETTING(dog, angle, LAM_SET_ANGLE), .most = 360},
    {LAM_SETTING(dog, patience, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(dog, rank, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING(dog, legs, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(dog, likes, LAM_SET_FLAGS), .choices = "bones balls baths"},
    {LAM_SETTING(dog, friends, LAM_SET_NAMES)},
    {LAM_SETTING(dog, home, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
    {LAM_SETTING(dog, coat, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &coat_form},
    {LAM_SETTING_LIST("tricks", dog, tricks, trick_count, LAM_SET_STRUCT), .form = &trick_form},
};
static const lam_form dog_form = {LAM_FORM("a dog", dog, dog_settings)};

static lam_draft draft;
static lam_writer faults;

static dog read_dog(const char *text) {
    lam_draft_release(&draft);
    const lam_value *value = lam_data_parse(&draft, &(lam_file){"dog.yaml", text});
    static dog read;
    read = (dog){0};
    const bool is_sound = value && lam_form_read(&draft, value, &dog_form, &read);
    faults.size = 0;
    lam_draft_write_faults(&draft, &faults);
    CHECK_INT(is_sound, faults.size == 0);
    return read;
}

static void each_kind_of_setting_reaches_its_member(void) {
    const dog rex = read_dog("{name: no, speed: 9.9, angle: 180, rank: -3, legs: 4, curly: Yes,\n"
                             " likes: [baths, bones], friends: [ann, bob], home: [4, -2.5],\n"
                             " color: white}");
    CHECK_TEXT((const char *)faults.bytes, "");
    CHECK_TEXT(rex.name, "no");
    CHECK(rex.speed == 9.9f && rex.angle == LAM_PI);
    CHECK(rex.rank == -3 && rex.legs == 4 && rex.likes == 5);
    CHECK_TEXT(rex.friends, "ann bob");
    CHECK(rex.home && rex.home->x == 4 && rex.home->y == -2.5f);
    CHECK(rex.coat.curly && rex.coat.color == 2);
}

static void named_things_read_alike_as_a_list_or_a_map(void) {
    const char *const texts[] = {
        "{name: a, tricks: [{name: sit, chance: 0.5}, {name: beg}]}",
        "{name: a, tricks: {sit: {chance: 0.5}, beg: {}}}",
        "{name: a, tricks: {sit: 0.5, beg: }}",
    };
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        const dog rex = read_dog(texts[i]);
        REQUIRE(rex.trick_count == 2);
        CHECK_TEXT(rex.tricks[0].name, "sit");
        CHECK_TEXT(rex.tricks[1].name, "beg");
        CHECK(rex.tricks[0].chance == 0.5f && rex.tricks[1].chance == 0);
    }
}

static void a_zero_in_a_file_never_becomes_a_default(void) {
    CHECK_BETWEEN(read_dog("{name: a, patience: 0}").patience, FLT_MIN, FLT_MIN);
    CHECK_NEAR(read_dog("{name: a, patience: }").patience, 0, 0);
    read_dog("{name: a, legs: 0}");
    CHECK_CONTAINS((const char *)faults.bytes, "'legs' cannot be 0");
}

static void each_mistake_gets_one_message_with_its_place_and_fix(void) {
    const char *const cases[][2] = {
        {"name: a\nsped: 1", "2:1: a dog has no key 'sped'; did you mean 'speed'?"},
        {"name: a\ncolr: black", "did you mean 'color'?"},
        {"nmae: a", "did you mean 'name'?"},
        {"name: a\nwings: 2", "it has name, speed"},
        {"speed: 1", "1:1: a dog needs the key 'name'"},
        {"name: a\nspeed: 10", "2:8: 'speed' is 10, but must be from 0.1 to 9.9"},
        {"name: a\nspeed: 1,5", "decimal comma"},
        {"name: a\nspeed: 200ms", "times are in seconds"},
        {"name: a\nspeed: 2 minutes", "times are in seconds"},
        {"name: a\nspeed: gun.speed", "a constant is written '$gun.speed'"},
        {"{name: rock, saucer}", "no key 'saucer'; within { }, put a list in brackets"},
        {"{name: a, speed: 1,5}", "1:18: '1,5' has a decimal comma"},
        {"{name: a, tricks: {sit: 0,5}}", "'0,5' has a decimal comma"},
        {"name: a\nhome: [1,5,2]", "decimal comma"},
        {"name: a\nspeed: 3 m/s", "no unit"},
        {"name: a\nspeed: 50%", "no '%'"},
        {"name: a\npatience: 1e39", "must be at most"},
        {"name: a\npatience: -1", "must be at least 0"},
        {"name: a\nrank: 3000000000", "must be at most 2147483647"},
        {"name: a\nlegs: 3.5", "whole number"},
        {"name: a\ncurly: maybe", "true or false"},
        {"name: a\ncolor: brwn", "black brown white; did you mean 'brown'?"},
        {"name: a\nlikes: [bones, bals]", "2:16: "},
        {"name: a\ntricks: {name: sit, chance: 1}", "2:10: 'sit' must stand in a list"},
        {"name: a\ntricks: {sit: often}", "2:15: 'sit' must be a number"},
        {"name: [a]", "must be a single value, but is a list"},
        {"{name: a, speed:1}", "space after the colon"},
        {"name: a\ntricks: {sit: {name: beg}}", "2:16: 'name' is given twice"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        read_dog(cases[i][0]);
        CHECK_CONTAINS((const char *)faults.bytes, cases[i][1]);
        CHECK_INT(draft.fault_count, 1);
    }
}

static void a_missing_key_hides_what_follows_from_it(void) {
    read_dog("speed: 1");
    lam_draft_fault_at(&draft, (lam_place){"dog.yaml", 1, 1}, LAM_INVALID, "a dog has no name");
    CHECK_INT(draft.fault_count, 1);
    lam_draft_fault_at(&draft, (lam_place){"dog.yaml", 1, 8}, LAM_INVALID, "it is too slow");
    CHECK_INT(draft.fault_count, 2);
}

static void what_was_read_remembers_its_place(void) {
    const dog rex = read_dog("name: a\ntricks:\n  sit:\n    chance: 0.5\n");
    REQUIRE(rex.trick_count == 1);
    CHECK_INT(lam_draft_place(&draft, &rex.tricks[0].chance).line, 4);
    CHECK_INT(lam_draft_place(&draft, &rex.tricks[0].chance).column, 13);
    CHECK_INT(lam_draft_place(&draft, rex.tricks[0].name).line, 3);
    CHECK_INT(lam_draft_place(&draft, &rex.tricks[0]).line, 3);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_kind_of_setting_reaches_its_member),
        TEST(named_things_read_alike_as_a_list_or_a_map),
        TEST(a_zero_in_a_file_never_becomes_a_default),
        TEST(each_mistake_gets_one_message_with_its_place_and_fix),
        TEST(a_missing_key_hides_what_follows_from_it),
        TEST(what_was_read_remembers_its_place),
    };
    const int status = test_run(cases, LAM_COUNT(cases));
    lam_draft_release(&draft);
    lam_writer_release(&faults);
    return status;
}
