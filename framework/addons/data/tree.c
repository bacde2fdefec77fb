/* Building a value tree within the limits, with each key once in its map. */
#include "parse.h"

#include <string.h>

enum {
    BYTES_A_VALUE = 32
};

bool lami_draft_starve(lam_draft *draft) {
    draft->out_of_memory = true;
    draft->failures++;
    return false;
}

uint32_t lami_text_weight(const char *text) {
    return text ? (uint32_t)(strlen(text) / BYTES_A_VALUE) : 0;
}

static bool fits(lami_tree *tree, lam_place place, uint32_t weight, uint32_t height) {
    if (tree->depth + height > LAM_VALUE_DEPTH) {
        lam_draft_fault_at(tree->draft, place, LAM_LIMIT,
                           "lists and maps are nested more than %d deep", LAM_VALUE_DEPTH);
        return false;
    }
    tree->weight += weight;
    if (tree->weight > LAM_DATA_MAX_VALUES) {
        lam_draft_fault_at(tree->draft, place, LAM_LIMIT,
                           "the file has more than %d values, counting each alias as all that it "
                           "stands for",
                           LAM_DATA_MAX_VALUES);
        return false;
    }
    return true;
}

bool lami_tree_open(lami_tree *tree, lam_value_kind kind, lam_place place) {
    if (!fits(tree, place, 1, 1)) {
        return false;
    }
    tree->open[tree->depth++] = (lami_branch){{{kind, .place = place}, 1, 1}, tree->waiting_count};
    return true;
}

bool lami_tree_wants_key(const lami_tree *tree) {
    const lami_branch *top = tree->depth > 0 ? &tree->open[tree->depth - 1] : NULL;
    return top && top->node.value.kind == LAM_VALUE_MAP && !top->key;
}

void lami_tree_key(lami_tree *tree, const char *key, lam_place place) {
    lami_branch *top = &tree->open[tree->depth - 1];
    top->key = key;
    top->key_place = place;
    top->node.weight += lami_text_weight(key);
    tree->weight += lami_text_weight(key);
}

bool lami_tree_scalar(lami_tree *tree, const char *text, size_t length, lam_place place,
                      lami_node *node) {
    if (memchr(text, '\0', length)) {
        lam_draft_fault_at(tree->draft, place, LAM_INVALID, "a text cannot hold a zero character");
        return false;
    }
    const char *copy = lam_draft_copy(tree->draft, text, length);
    *node =
        (lami_node){{LAM_VALUE_SCALAR, .text = copy, .place = place}, 1 + lami_text_weight(copy)};
    return copy != NULL;
}

static bool attach(lami_tree *tree, const lami_node *node) {
    if (tree->depth == 0) {
        tree->root = lam_draft_allocate(tree->draft, 1, sizeof *tree->root);
        if (tree->root) {
            *tree->root = node->value;
        }
        return tree->root != NULL;
    }
    if (!lam_reserve(&tree->draft->arena.allocator, &tree->waiting, &tree->waiting_capacity,
                     tree->waiting_count + 1, sizeof *tree->waiting)) {
        return lami_draft_starve(tree->draft);
    }
    lami_branch *top = &tree->open[tree->depth - 1];
    lam_value *item = &tree->waiting[tree->waiting_count++];
    *item = node->value;
    item->key = top->key;
    item->key_place = top->key ? top->key_place : (lam_place){0};
    top->key = NULL;
    top->node.weight += node->weight;
    top->node.height = node->height >= top->node.height ? node->height + 1 : top->node.height;
    return true;
}

bool lami_tree_put(lami_tree *tree, const lami_node *node) {
    return fits(tree, node->value.place, node->weight, node->height) && attach(tree, node);
}

static bool is_merge(const lami_branch *branch, const lam_value *item) {
    return branch->merges && strcmp(item->key, "<<") == 0;
}

/* The maps that a `<<` names: itself, or its items. */
static const lam_value *merged_maps(const lam_value *item, uint32_t *count) {
    *count = item->kind == LAM_VALUE_LIST ? item->count : 1;
    return item->kind == LAM_VALUE_LIST ? item->items : item;
}

static size_t count_merged(lam_draft *draft, const lam_value *item) {
    uint32_t count = 0;
    const lam_value *maps = merged_maps(item, &count);
    size_t keys = 0;
    for (uint32_t i = 0; i < count; i++) {
        keys += maps[i].count;
        if (maps[i].kind != LAM_VALUE_MAP) {
            lam_draft_fault_at(draft, item->key_place, LAM_INVALID,
                               "'<<' takes a map or a list of maps, as in '<<: *name', but has %s",
                               lam_value_kind_text(maps[i].kind));
        }
    }
    return keys;
}

/* The map's own keys are in the index already, so they win; then the earlier maps' do. */
static void add_merged(const lam_value *item, lami_index *keys, lam_value *items, uint32_t *count) {
    uint32_t map_count = 0;
    const lam_value *maps = merged_maps(item, &map_count);
    for (const lam_value *map = maps; map_count-- > 0; map++) {
        for (uint32_t i = 0; map->kind == LAM_VALUE_MAP && i < map->count; i++) {
            if (lami_index_find(keys, map->items[i].key) == UINT32_MAX) {
                lami_index_add(keys, map->items[i].key, UINT32_MAX - 1);
                items[(*count)++] = map->items[i];
            }
        }
    }
}

static bool close_map(lam_draft *draft, lami_branch *branch, const lam_value *given,
                      uint32_t count) {
    size_t most = count;
    for (uint32_t i = 0; i < count; i++) {
        most += is_merge(branch, &given[i]) ? count_merged(draft, &given[i]) : 0;
    }
    lami_index keys;
    lam_value *items = lam_draft_allocate(draft, most, sizeof *items);
    if (!items || !lami_index_start(&keys, draft, most)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = lami_index_add(&keys, given[i].key, i);
        if (first != i && !is_merge(branch, &given[i])) {
            lam_draft_fault_at(draft, given[i].key_place, LAM_INVALID,
                               "duplicate key '%s': it is given on line %u too", given[i].key,
                               (unsigned)given[first].key_place.line);
        }
    }
    lam_value *map = &branch->node.value;
    map->items = items;
    for (uint32_t i = 0; i < count; i++) {
        if (is_merge(branch, &given[i])) {
            add_merged(&given[i], &keys, items, &map->count);
        } else if (lami_index_find(&keys, given[i].key) == i) {
            items[map->count++] = given[i];
        }
    }
    return true;
}

static bool close_list(lam_draft *draft, lam_value *list, const lam_value *given, uint32_t count) {
    lam_value *items = lam_draft_allocate(draft, count, sizeof *items);
    if (items) {
        list->items = memcpy(items, given, count * sizeof *items);
        list->count = count;
    }
    return items != NULL;
}

bool lami_tree_close(lami_tree *tree, lami_node *closed) {
    lami_branch *branch = &tree->open[--tree->depth];
    const uint32_t count = tree->waiting_count - branch->first;
    if (count > 0) {
        const lam_value *given = tree->waiting + branch->first;
        const bool made = branch->node.value.kind == LAM_VALUE_MAP
                              ? close_map(tree->draft, branch, given, count)
                              : close_list(tree->draft, &branch->node.value, given, count);
        if (!made) {
            return false;
        }
    }
    tree->waiting_count = branch->first;
    *closed = branch->node;
    return attach(tree, closed);
}

void lami_tree_release(lami_tree *tree) {
    lam_release(&tree->draft->arena.allocator, tree->waiting, tree->waiting_capacity,
                sizeof *tree->waiting);
}
