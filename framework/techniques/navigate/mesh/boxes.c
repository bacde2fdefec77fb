#include "boxes.h"

enum {
    /* Below this depth a node splits by count, so that no layout makes the recursion deep. */
    UNEVEN_DEPTH = 32
};

static spot middle_of(const box_node *leaf) {
    const box *bounds = &leaf->bounds;
    return (spot){(bounds->least.x + bounds->most.x) / 2, (bounds->least.y + bounds->most.y) / 2};
}

/* Brings the leaves on the lesser half of the longer axis to the front, and counts them. */
static uint32_t partition(box_node *leaves, uint32_t count) {
    box middles = {middle_of(leaves), middle_of(leaves)};
    for (uint32_t i = 1; i < count; i++) {
        middles = box_include(middles, middle_of(&leaves[i]));
    }
    const spot size = spot_subtract(middles.most, middles.least);
    const bool by_x = size.x >= size.y;
    const int32_t divide = by_x ? middles.least.x + size.x / 2 : middles.least.y + size.y / 2;
    uint32_t lesser = 0;
    for (uint32_t i = 0; i < count; i++) {
        const box_node leaf = leaves[i];
        if ((by_x ? middle_of(&leaf).x : middle_of(&leaf).y) <= divide) {
            leaves[i] = leaves[lesser];
            leaves[lesser++] = leaf;
        }
    }
    return lesser < count ? lesser : count / 2;
}

static void grow(box_node *nodes, uint32_t at, box_node *leaves, uint32_t count, uint32_t depth) {
    if (count == 1) {
        nodes[at] = (box_node){leaves->bounds, leaves->item, at + 1};
        return;
    }
    const uint32_t lesser = depth < UNEVEN_DEPTH ? partition(leaves, count) : count / 2;
    const uint32_t second = at + 2 * lesser;
    grow(nodes, at + 1, leaves, lesser, depth + 1);
    grow(nodes, second, leaves + lesser, count - lesser, depth + 1);
    const box part = box_include(nodes[at + 1].bounds, nodes[second].bounds.least);
    nodes[at] =
        (box_node){box_include(part, nodes[second].bounds.most), NOTHING, nodes[second].after};
}

bool lami_box_tree_build(box_tree *tree, uint32_t item_count, box_source *box_of, const void *user,
                         const lam_allocator *allocator) {
    if (item_count == 0) {
        return true;
    }
    box_node *leaves = lam_allocate(allocator, item_count, sizeof *leaves);
    tree->nodes = leaves ? lam_allocate(allocator, 2 * item_count - 1, sizeof *leaves) : NULL;
    if (tree->nodes) {
        tree->count = 2 * item_count - 1;
        for (uint32_t i = 0; i < item_count; i++) {
            leaves[i] = (box_node){box_of(user, i), i};
        }
        grow(tree->nodes, 0, leaves, item_count, 0);
    }
    lam_release(allocator, leaves, item_count, sizeof *leaves);
    return tree->nodes != NULL;
}

void lami_box_tree_release(box_tree *tree, const lam_allocator *allocator) {
    lam_release(allocator, tree->nodes, tree->count, sizeof *tree->nodes);
}
