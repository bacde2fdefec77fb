/* Loading into a world, watching, and reloading. The argument is a folder to write in. */
#include "shelf.h"

#include <lamina/base/number.h>

#include <stdio.h>
#include <string.h>

#define MIND(limit)                                                                                \
    "name: guard\nextends: base.yaml\ntactics:\n  facts: {laps: 0}\n  machine:\n    states:\n"     \
    "      calm: {transitions: {after: 0.05, to: alert}}\n"                                        \
    "      alert: {enter: {set: {laps: laps + 1}}, transitions: {after: " limit ", to: calm}}\n"

static const char *folder;

typedef struct scene {
    lam_world *world;
    lam_data *data;
    lam_archetype guard;
    lam_agent bob;
} scene;

static scene begin(lam_data_def def) {
    shelf_clear();
    shelf_put("guard.yaml", MIND("100"));
    shelf_put("base.yaml", "traits: {nerve: 1}\ndifficulty: {hard: {traits: {nerve: 2}}}");
    scene made = {def.world = standard_world(NULL)};
    def.loader = shelf_loader();
    made.data = lam_data_create(&def, NULL);
    made.guard = lam_data_add_archetype(made.data, &(lam_data_use){"guard.yaml"}, NULL);
    CHECK_TEXT(lam_data_faults(made.data), "");
    made.bob = lam_agent_spawn(made.world, made.guard, &(lam_body){.radius = 1});
    return made;
}

static void end(const scene *made) {
    lam_data_destroy(made->data);
    lam_world_destroy(made->world);
}

static float laps_after(const scene *made, int ticks) {
    while (ticks-- > 0) {
        CHECK_INT(lam_world_step(made->world), LAM_OK);
    }
    return trait_of(made->world, made->bob, "laps");
}

static float nerve_of_a_newcomer(const scene *made) {
    return trait_of(made->world, lam_agent_spawn(made->world, made->guard, NULL), "nerve");
}

static lam_data_outcome poll_twice(const scene *made) {
    CHECK_INT(lam_data_poll(made->data), LAM_DATA_UNCHANGED);
    return lam_data_poll(made->data);
}

static void an_edit_reaches_a_running_agent_which_keeps_its_state(void) {
    const scene made = begin((lam_data_def){0});
    CHECK_INT(laps_after(&made, 30), 1);
    CHECK_INT(poll_twice(&made), LAM_DATA_UNCHANGED);
    shelf_put("guard.yaml", MIND("1"));
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    /* Had the machine started again, it would enter `alert` within these ticks. */
    CHECK_INT(laps_after(&made, 20), 1);
    CHECK_INT(laps_after(&made, 30), 2);
    CHECK_INT(poll_twice(&made), LAM_DATA_UNCHANGED);
    end(&made);
}

static void a_file_that_is_added_again_gives_the_same_archetype(void) {
    const scene made = begin((lam_data_def){0});
    const lam_data_use again = {"maps/../guard.yaml"}, hard = {"guard.yaml", NULL, "hard"};
    CHECK_INT(lam_data_add_archetype(made.data, &again, NULL).id, made.guard.id);
    CHECK_TEXT(lam_data_faults(made.data), "");
    CHECK_INT(lam_data_add_archetype(made.data, &hard, NULL).id, 0);
    CHECK_CONTAINS(lam_data_faults(made.data), "exists already");
    shelf_put("base.yaml", "traits: {nerve: 5}");
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    CHECK_INT(nerve_of_a_newcomer(&made), 5);
    end(&made);
}

static void a_broken_file_leaves_the_old_version_running_until_it_is_mended(void) {
    static const char *const broken[][2] = {
        {MIND("0,5"), "guard.yaml:8:68: '0,5' has a decimal comma"},
        {"name: guard\n\ttactics:", "guard.yaml:2:1: there is a tab"},
        {"name: guard\nbehavior: {a: wandr}",
         "guard.yaml:2:15: entry 'a': the world has no action"},
        {"", "guard.yaml:1:1: the file is empty"},
        {NULL, "cannot read 'guard.yaml'"},
    };
    const scene made = begin((lam_data_def){0});
    for (uint32_t i = 0; i < LAM_COUNT(broken); i++) {
        CHECK_INT(laps_after(&made, 10), 1);
        const uint64_t hash = lam_world_hash(made.world);
        shelf_put("guard.yaml", broken[i][0]);
        CHECK_INT(poll_twice(&made), LAM_DATA_REFUSED);
        CHECK_CONTAINS(lam_data_faults(made.data), broken[i][1]);
        CHECK(lam_world_hash(made.world) == hash);
        CHECK_INT(poll_twice(&made), LAM_DATA_UNCHANGED);
        CHECK(lam_data_is_broken(made.data));
    }
    shelf_put("guard.yaml", MIND("0.1"));
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    CHECK_TEXT(lam_data_faults(made.data), "");
    CHECK(!lam_data_is_broken(made.data));
    CHECK(laps_after(&made, 30) > 2);
    end(&made);
}

static void a_file_that_is_half_written_or_moved_aside_is_waited_for(void) {
    const scene made = begin((lam_data_def){0});
    const char *const stages[] = {NULL, "", "name: gu", MIND("100"), MIND("100")};
    for (uint32_t i = 0; i < LAM_COUNT(stages); i++) {
        shelf_put("guard.yaml", stages[i]);
        CHECK_INT(lam_data_poll(made.data), LAM_DATA_UNCHANGED);
    }
    end(&made);
}

static void parents_are_watched_even_before_they_exist(void) {
    const scene made = begin((lam_data_def){0});
    shelf_put("base.yaml", "extends: new.yaml");
    CHECK_INT(poll_twice(&made), LAM_DATA_REFUSED);
    lam_file file;
    REQUIRE(lam_data_file_at(made.data, 2, &file));
    CHECK_TEXT(file.path, "new.yaml");
    CHECK(!file.text && !lam_data_file_at(made.data, 3, &file));
    shelf_put("new.yaml", "traits: {nerve: 7}");
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    CHECK_INT(nerve_of_a_newcomer(&made), 7);
    end(&made);
}

static void one_broken_file_holds_back_the_others(void) {
    const scene made = begin((lam_data_def){0});
    shelf_put("dog.yaml", "name: dog");
    CHECK(lam_data_add_archetype(made.data, &(lam_data_use){"dog.yaml"}, NULL).id != 0);
    shelf_put("dog.yaml", "name: dog\nmotion: wlaker");
    shelf_put("base.yaml", "traits: {nerve: 5}");
    CHECK_INT(poll_twice(&made), LAM_DATA_REFUSED);
    CHECK_INT(nerve_of_a_newcomer(&made), 1);
    shelf_put("dog.yaml", "name: hound");
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    CHECK_CONTAINS(lam_data_faults(made.data), "dog.yaml:1:7: warning: this archetype stays 'dog'");
    CHECK_INT(nerve_of_a_newcomer(&made), 5);
    end(&made);
}

static void the_game_changes_the_difficulty_and_constants(void) {
    const scene made = begin((lam_data_def){.levels = "easy hard"});
    lam_error error;
    CHECK_INT(lam_data_set_difficulty(made.data, "hrad", &error), LAM_NOT_FOUND);
    CHECK_CONTAINS(error.message, "did you mean 'hard'?");
    CHECK_INT(lam_data_set_difficulty(made.data, "hard", NULL), LAM_OK);
    CHECK_INT(lam_data_poll(made.data), LAM_DATA_RELOADED);
    CHECK_INT(nerve_of_a_newcomer(&made), 2);

    const lam_data_use tame = {"guard.yaml", "recruit", "easy"};
    const lam_archetype recruit = lam_data_add_archetype(made.data, &tame, NULL);
    CHECK_TEXT(lam_archetype_name(made.world, recruit), "recruit");
    CHECK_INT(trait_of(made.world, lam_agent_spawn(made.world, recruit, NULL), "nerve"), 1);

    CHECK_INT(lam_data_set_constant(made.data, "nerve", 4, NULL), LAM_OK);
    CHECK_INT(lam_data_set_constant(made.data, "$nerve", 4, NULL), LAM_INVALID);
    const lam_file held = {"./base.yaml", "traits: {nerve: $nerve + 1}"};
    CHECK_INT(lam_data_hold(made.data, &held, NULL), LAM_OK);
    CHECK_INT(lam_data_reload(made.data, NULL), LAM_OK);
    CHECK_INT(nerve_of_a_newcomer(&made), 5);
    CHECK_INT(lam_data_hold(made.data, &(lam_file){"base.yaml"}, NULL), LAM_OK);
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    CHECK_INT(nerve_of_a_newcomer(&made), 2);
    end(&made);
}

typedef struct tuning {
    float nerve;
    float turn;
} tuning;

static void a_document_gives_constants_and_reloads_with_the_archetypes(void) {
    static const lam_setting settings[] = {{LAM_SETTING(tuning, nerve, LAM_SET_NUMBER), .most = 9},
                                           {LAM_SETTING(tuning, turn, LAM_SET_ANGLE)}};
    static const lam_form form = {LAM_FORM("the tuning", tuning, settings)};
    const lam_document_kind kind = {"tuning", &form, &(tuning){3}, .gives_constants = true};
    const scene made = begin((lam_data_def){.kinds = &kind, .kind_count = 1});
    shelf_put("tuning.yaml", "document: tuning\nturn: 90");
    shelf_put("base.yaml", "traits: {nerve: $nerve + $turn}");
    CHECK_INT(lam_data_add_document(made.data, "tuning", "tuning.yaml", NULL), LAM_OK);
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    CHECK_INT(nerve_of_a_newcomer(&made), 93);

    shelf_put("tuning.yaml", "document: tuning\nnerve: 10");
    CHECK_INT(poll_twice(&made), LAM_DATA_REFUSED);
    CHECK_NEAR(((const tuning *)lam_data_document(made.data, "tuning"))->turn, LAM_PI / 2, 1e-6);
    shelf_put("tuning.yaml", "document: tuning\nnerve: 4");
    CHECK_INT(poll_twice(&made), LAM_DATA_RELOADED);
    CHECK_INT(nerve_of_a_newcomer(&made), 4);

    lam_error error;
    CHECK(lam_data_add_archetype(made.data, &(lam_data_use){"tuning.yaml"}, &error).id == 0);
    CHECK_CONTAINS(error.message, "is loaded as an archetype");
    end(&made);
}

static void write_file(char *path, size_t size, const char *name, const char *text) {
    lam_format(path, size, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    fputs(text, file);
    CHECK_INT(fclose(file), 0);
}

static void an_archetype_loads_from_the_disk_or_from_memory(void) {
    char parent[1024];
    char path[1024];
    write_file(parent, sizeof parent, "b\xC3\xA4se one.json", "{\"traits\": {\"bold\": true}}");
    write_file(path, sizeof path, "disk.yaml",
               "name: disk\r\nextends: b\xC3\xA4se one.json\r\ntraits: {a: Yes, b: off, c: -.5}");
    lam_world *world = standard_world(NULL);
    lam_error error = {0};
    const lam_agent first =
        lam_agent_spawn(world, lam_data_load_archetype(world, path, &error), NULL);
    CHECK_TEXT(error.message, "");
    CHECK(trait_of(world, first, "bold") == 1 && trait_of(world, first, "a") == 1);
    CHECK(trait_of(world, first, "b") == 0 && trait_of(world, first, "c") == -0.5f);

    const lam_file memory = {path, "name: memory\nextends: b\xC3\xA4se one.json\nnot this", 37};
    const lam_archetype second = lam_data_read_archetype(world, &memory, &error);
    CHECK_TEXT(error.message, "");
    CHECK_INT(trait_of(world, lam_agent_spawn(world, second, NULL), "bold"), 1);

    CHECK(lam_data_read_archetype(world, &(lam_file){"m.yaml", "name: m\ntags: {}\nx: 1"}, &error)
              .id == 0);
    CHECK_CONTAINS(error.message, "m.yaml:2:7: ");
    CHECK_CONTAINS(error.message, "(and 1 more fault)");
    CHECK(lam_data_load_archetype(world, folder, &error).id == 0);
    CHECK_CONTAINS(error.message, "it is a folder");
    CHECK_INT(remove(parent) + remove(path), 0);
    CHECK(lam_data_load_archetype(world, path, &error).id == 0);
    CHECK_INT(error.status, LAM_NOT_FOUND);
    lam_world_destroy(world);
}

static void a_name_is_found_on_its_shelf_in_the_sets_folder(void) {
    shelf_clear();
    shelf_put("game/foes/rat.yaml", "name: rat");
    shelf_put("foes/rat.yaml", "name: stray");
    shelf_put("rat.yaml", "name: mine");
    lam_world *world = standard_world(NULL);
    const lam_document_kind level = {"level", lam_variable_form(), .on_demand = true};
    const lam_data_def def = {world, shelf_loader(), .kinds = &level, .kind_count = 1};
    lam_error error = {0};
    lam_data *sets[] = {lam_data_open_folder(&def, "game", NULL, &error),
                        lam_data_create(&def, &error)};
    const struct {
        uint32_t set;
        const char *path, *name;
    } uses[] = {{0, "rat", "rat"},
                {0, "game/foes/rat.yaml", "rat"},
                {0, "rat.yaml", "mine"},
                {1, "rat", "stray"}};
    for (uint32_t i = 0; i < LAM_COUNT(uses); i++) {
        const lam_data_use use = {uses[i].path, .shelf = "foes"};
        const lam_archetype added = lam_data_add_archetype(sets[uses[i].set], &use, &error);
        CHECK_TEXT(error.message, "");
        CHECK_INT(added.id, lam_archetype_find(world, uses[i].name).id);
    }
    CHECK(lam_data_add_archetype(sets[0], &(lam_data_use){"bat", .shelf = "foes"}, &error).id == 0);
    CHECK_CONTAINS(error.message, "game/foes/bat.yaml");
    lam_data_destroy(sets[0]);
    lam_data_destroy(sets[1]);
    lam_world_destroy(world);
}

int main(int count, char **arguments) {
    folder = count > 1 ? arguments[1] : ".";
    const test_case cases[] = {
        TEST(an_edit_reaches_a_running_agent_which_keeps_its_state),
        TEST(a_file_that_is_added_again_gives_the_same_archetype),
        TEST(a_broken_file_leaves_the_old_version_running_until_it_is_mended),
        TEST(a_file_that_is_half_written_or_moved_aside_is_waited_for),
        TEST(parents_are_watched_even_before_they_exist),
        TEST(one_broken_file_holds_back_the_others),
        TEST(the_game_changes_the_difficulty_and_constants),
        TEST(a_document_gives_constants_and_reloads_with_the_archetypes),
        TEST(an_archetype_loads_from_the_disk_or_from_memory),
        TEST(a_name_is_found_on_its_shelf_in_the_sets_folder),
    };
    return test_run(cases, LAM_COUNT(cases));
}
