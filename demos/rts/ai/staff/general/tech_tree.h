/* The rules' recipes as a domain for the library's planner. */
#ifndef RTS_AI_STAFF_GENERAL_TECH_TREE_H
#define RTS_AI_STAFF_GENERAL_TECH_TREE_H

#include "../../../game/model.h"

#include <lamina/base/error.h>
#include <lamina/base/memory.h>

/* An item is a kind's index, or TREE_TECHS more than a technology's. */
enum {
    TREE_TECHS = MODEL_MAX_KINDS,
    TREE_ITEMS = TREE_TECHS + MODEL_MAX_TECHS,
    NO_ITEM = 255,
};

typedef uint64_t tree_items; /* a bit for each */

const model_recipe *tree_recipe(const model_rules *rules, uint32_t item);
const char *tree_name(const model_rules *rules, uint32_t item);
float tree_price(const model_rules *rules, uint32_t item);
bool tree_is_ready(const model_rules *rules, uint32_t item, tree_items finished);

typedef struct tech_tree tech_tree;

tech_tree *tech_tree_create(const lam_allocator *allocator);
void tech_tree_destroy(tech_tree *tree);

/* What to begin now, on the cheapest way to one more of `goal`: perhaps the goal itself. NO_ITEM if
 * there is no way, or if each step waits for something that is `coming`. The domain is made again
 * when the recipes have changed; only that allocates, or fails. */
lam_status tech_tree_next(tech_tree *tree, const model_rules *rules, uint32_t goal,
                          tree_items finished, tree_items coming, uint32_t *next, lam_error *error);

#endif
