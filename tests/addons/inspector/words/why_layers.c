/* Where causes are missing: before tracing, and in a game's own layer that records none. */
#include "stage.h"

typedef struct needs_plan {
    lam_own_slot hunger, starving;
} needs_plan;

static void declare(lam_builder *builder, const void *def) {
    (void)def;
    needs_plan *plan = lam_builder_plan(builder);
    plan->hunger = lam_builder_fact(builder, "hunger", lam_type_table(LAM_FLOAT), 1);
    plan->starving = lam_builder_fact(builder, "starving", lam_type_table(LAM_BOOL), 1);
}

static void update(lam_self *self) {
    const needs_plan *plan = self->plan;
    while (lam_self_next(self)) {
        *(float *)lam_self_edit(self, plan->hunger) = (float)self->tick;
        *(bool *)lam_self_edit(self, plan->starving) = self->tick > 20;
    }
}

static lam_layer_def needs = {"needs", sizeof(needs_plan), declare, .update = update};

/* The dog is always in sight, the fuel always newest, and the health falls at tick 10. */
static void check_root(const char *condition, const char *root) {
    lam_world_def def = {.layers = lam_layers_standard()};
    lam_layers_put(&def.layers, &needs, "behavior", NULL);
    lam_world *world = lam_world_create(&def, NULL);
    stage scene = {world, {world}};
    lam_world_set_tracing(world, true);
    lam_fact_declare(world, "fuel", LAM_FLOAT);
    lam_fact_declare(world, "health", LAM_FLOAT);
    stage_place(&scene, "dog", (lam_body){{2, 0}});
    const lam_perception_def senses = {&(lam_percept_def){.name = "dog", .tags = "dog"}, 1};
    const lam_behavior_def stack = {&(lam_entry_def){"beg", condition, "seek", "dog"}, 1};
    lam_archetype_create(world,
                         &(lam_archetype_def){"sheep", .layers = {lam_perception_use(&senses),
                                                                  {needs.name},
                                                                  lam_behavior_use(&stack),
                                                                  lam_motion_use(NULL)}});
    const lam_agent sheep = stage_place(&scene, "sheep", (lam_body){{0, 0}});
    for (uint32_t tick = 0; tick < 90; tick++) {
        stage_set(&scene, sheep, "fuel", 100 - (float)tick);
        stage_set(&scene, sheep, "health", tick < 10 ? 1 : 0.24f);
        stage_run(&scene, 1);
    }
    CHECK_CONTAINS(stage_why(&scene, sheep), root);
    stage_close(&scene);
}

static void a_fact_with_no_cause_is_not_put_down_to_a_bystander(void) {
    const char *hunger = "← the needs layer gave no reason for hunger at tick 21\n";
    check_root("hunger > 20", hunger);
    check_root("dog.known and hunger > 20", hunger);
    check_root("fuel > 9 and hunger > 20", hunger);
    check_root("fuel > 9 and starving", "gave no reason for starving at tick 21\n");
}

static void a_layer_is_trusted_by_its_word_and_not_by_its_name(void) {
    needs.explains_facts = true;
    check_root("dog.known and hunger > 20", "← seen at tick 1\n");
    needs.explains_facts = false;
    needs.name = "tactics";
    check_root("dog.known and hunger > 20", "the tactics layer gave no reason for hunger");
    needs.name = "needs";
}

static void nor_does_it_take_the_blame_from_the_true_cause(void) {
    check_root("hunger > 2 and health < 0.25", "← the game set health to 0.24 at tick 10\n");
    check_root("not starving and health < 0.25 or hunger < 0 or health < 0.245",
               "← the game set health to 0.24 at tick 10\n");
}

static void what_began_before_tracing_is_not_dated_by_it(void) {
    stage scene = stage_open();
    lam_world_set_tracing(scene.world, false);
    const lam_agent sheep =
        stage_cast(&scene, "name: sheep\nbehavior: [{name: roam, do: wander}]\nmotion: walker\n",
                   &(lam_vec2){0});
    stage_run(&scene, 9);
    lam_world_set_tracing(scene.world, true);
    stage_run(&scene, 2);
    CHECK_CONTAINS(stage_why(&scene, sheep), "has no condition, since before tick 10\n");
    stage_close(&scene);
}

int main(void) {
    const test_case cases[] = {
        TEST(a_fact_with_no_cause_is_not_put_down_to_a_bystander),
        TEST(nor_does_it_take_the_blame_from_the_true_cause),
        TEST(a_layer_is_trusted_by_its_word_and_not_by_its_name),
        TEST(what_began_before_tracing_is_not_dated_by_it),
    };
    return test_run(cases, LAM_COUNT(cases));
}
