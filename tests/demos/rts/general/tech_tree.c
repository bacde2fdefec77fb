/* The general's planner, against a search of every set of things that could be built. */
#include "rts/ai/staff/general/tech_tree.h"
#include "rules/scene.h"
#include "support/harness.h"

#include <lamina/base/random.h>

enum {
    KINDS = 6,
    TECHS = 4,
    ITEMS = KINDS + TECHS,
};

static model_rules rules;

static uint32_t item_at(uint32_t index) {
    return index < KINDS ? index : TREE_TECHS + index - KINDS;
}

static tree_items items_of(uint32_t set) {
    return (set & ((1U << KINDS) - 1)) | (tree_items)(set >> KINDS) << TREE_TECHS;
}

static uint32_t some(lam_random *dice, uint32_t among, float chance) {
    uint32_t set = 0;
    for (uint32_t i = 0; i < among; i++) {
        set |= (uint32_t)lam_random_chance(dice, chance) << i;
    }
    return set;
}

/* INFINITY if there is no way. */
static float cheapest(uint32_t owned, uint32_t goal) {
    float costs[1 << ITEMS], least = INFINITY;
    for (uint32_t set = 0; set < LAM_COUNT(costs); set++) {
        costs[set] = set == owned ? 0 : INFINITY;
    }
    for (uint32_t set = 0; set < LAM_COUNT(costs); set++) {
        for (uint32_t i = 0; i < ITEMS && costs[set] < INFINITY; i++) {
            if (tree_is_ready(&rules, item_at(i), items_of(set))) {
                const float cost = costs[set] + tree_price(&rules, item_at(i));
                costs[set | 1U << i] = lam_min(costs[set | 1U << i], cost);
                least = item_at(i) == goal ? lam_min(least, cost) : least;
            }
        }
    }
    return least;
}

/* One tree serves all the rules, as it does over a reload. */
static void its_steps_are_the_cheapest_way_through_any_tree(void) {
    tech_tree *tree = tech_tree_create(&(lam_allocator){0});
    uint32_t deep = 0, impossible = 0;
    REQUIRE(tree);
    for (uint64_t seed = 0; seed < 150; seed++) {
        lam_random dice = lam_random_make(seed, 0);
        rules = (model_rules){.kind_count = KINDS, .tech_count = TECHS};
        for (uint32_t i = 0; i < ITEMS; i++) {
            *(i < KINDS ? &rules.kinds[i].recipe : &rules.techs[i - KINDS].recipe) =
                (model_recipe){{1 + some(&dice, 8, 0.5f)},
                               1,
                               some(&dice, KINDS, 0.4f),
                               some(&dice, KINDS, 0.1f),
                               some(&dice, TECHS, 0.1f)};
        }
        const uint32_t goal = item_at(1 + (uint32_t)seed % (ITEMS - 1));
        tree_items owned = 1;
        uint32_t steps = 0;
        float spent = 0;
        for (uint32_t next = 0; next != goal && next != NO_ITEM; steps++) {
            lam_error error;
            REQUIRE(steps <= ITEMS);
            REQUIRE(tech_tree_next(tree, &rules, goal, owned, 0, &next, &error) == LAM_OK);
            CHECK(next == NO_ITEM || tree_is_ready(&rules, next, owned));
            spent += next == NO_ITEM ? INFINITY : tree_price(&rules, next);
            owned |= (tree_items)1 << next % TREE_ITEMS;
        }
        CHECK(spent == cheapest(1, goal));
        deep += steps > 2;
        impossible += spent == INFINITY;
    }
    CHECK(deep > 10 && impossible > 10);
    tech_tree_destroy(tree);
}

static void it_waits_for_what_is_coming_and_begins_no_second(void) {
    scene *stage = scene_open(&(scene_def){0});
    tech_tree *tree = tech_tree_create(&(lam_allocator){0});
    const uint32_t barracks = scene_kind(stage, "barracks"), siege = scene_kind(stage, "siege");
    const tree_items worker = (tree_items)1 << scene_kind(stage, "worker");
    const tree_items built = (tree_items)1 << barracks;
    lam_error error;
    uint32_t next;
    REQUIRE(tree);
    tech_tree_next(tree, &stage->rules, siege, worker, 0, &next, &error);
    CHECK_INT(next, barracks);
    tech_tree_next(tree, &stage->rules, siege, worker, built, &next, &error);
    CHECK_INT(next, NO_ITEM);
    tech_tree_next(tree, &stage->rules, siege, worker | built, 0, &next, &error);
    CHECK_INT(next, scene_kind(stage, "workshop"));
    tech_tree_destroy(tree);
    scene_close(stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(its_steps_are_the_cheapest_way_through_any_tree),
        TEST(it_waits_for_what_is_coming_and_begins_no_second),
    };
    return test_run(cases, LAM_COUNT(cases));
}
