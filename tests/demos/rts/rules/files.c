/* Faults in kinds.yaml, and new numbers for a running match. */
#include "cases.h"
#include "puppets.h"

#include <string.h>

typedef struct amendment {
    const char *before, *after, *fault;
} amendment;

static lam_status load_amended(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    const amendment *change = user;
    const lam_loader disk = lam_data_disk();
    if (!strstr(path, "kinds.yaml")) {
        return disk.load(disk.user, path, bytes, error);
    }
    lam_writer whole = {0};
    REQUIRE(disk.load(disk.user, path, &whole, error) == LAM_OK);
    lam_write_bytes(&whole, "", 1);
    const char *text = (const char *)whole.bytes, *found = strstr(text, change->before);
    REQUIRE(found);
    lam_write_bytes(bytes, text, (size_t)(found - text));
    lam_write_text(bytes, "%s%s", change->after, found + strlen(change->before));
    lam_writer_release(&whole);
    return LAM_OK;
}

static lam_data *open_amended(amendment change, lam_error *error) {
    return documents_open(&(documents_def){{.loader = {load_amended, &change}}, DATA_FOLDER},
                          error);
}

void a_fault_in_the_kinds_is_told_with_its_place(void) {
    static const amendment changes[] = {
        {"made_by: barracks", "made_by: baracks", "did you mean 'barracks'"},
        {"made_by: barracks", "made_by: worker", "only by buildings"},
        {"needs: barracks", "needs: blades", "can never be had"},
        {"needs: blades", "needs: drill", "can never be had"},
        {"needs: barracks", "needs: light", "only buildings and technologies"},
        {"{heavy: ", "{hevy: ", "did you mean 'heavy'"},
        {"    size: 4\n", "", "needs a size"},
        {"    radius: 0.3\n", "", "needs a radius"},
        {"radius: 0.5", "radius: 0.9", "radius"},
        {"    stores: true\n", "", "vital building that stores"},
        {"  carts:", "  wall:", "two things are named"},
        {"class: beast,", "class: beast, made_by: base, seconds: 1,", "is wild"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(changes); i++) {
        lam_error error;
        REQUIRE(!open_amended(changes[i], &error));
        CHECK_CONTAINS(error.message, changes[i].fault);
        CHECK_CONTAINS(error.message, "kinds.yaml:");
    }
}

void a_reload_matches_kinds_by_name(void) {
    scene *stage = scene_open(&(scene_def){0});
    const uint32_t heavy = scene_put(stage, 0, "heavy", 10, 10), kind = scene_kind(stage, "heavy");
    game_set_health(stage->game, heavy, scene_numbers(stage, "heavy")->health / 2);
    const amendment change = {
        "\nkinds:\n", "\nkinds:\n  hare: {class: beast, health: 1, radius: 0.2, speed: 5}\n"};
    lam_data *data = open_amended(change, NULL);
    REQUIRE(data);
    model_rules fresh = *documents_rules(data);
    lam_data_destroy(data);
    game_set_rules(stage->game, &stage->tuning, &fresh);
    const model_rules *running = game_observe(stage->game, 0).rules;
    REQUIRE(running->kind_count == stage->rules.kind_count);
    for (uint32_t i = 0; i < running->kind_count; i++) {
        const model_kind *now = &running->kinds[i], *was = &stage->rules.kinds[i];
        CHECK_TEXT(now->name, was->name);
        CHECK(now->recipe.makers == was->recipe.makers &&
              now->recipe.buildings == was->recipe.buildings);
        CHECK_NEAR(now->weapon.bonus[kind], was->weapon.bonus[kind], 0);
    }
    CHECK_INT(running->techs[1].improves, stage->rules.techs[1].improves);
    fresh.kinds[kind + 1].health = 1000;
    fresh.kinds[kind + 1].upkeep = 7;
    game_set_rules(stage->game, &stage->tuning, &fresh);
    CHECK_NEAR(scene_thing(stage, heavy)->health, 500, 0);
    CHECK_INT(stock_of(stage, 0).upkeep, 7);
    scene_close(stage);
}
