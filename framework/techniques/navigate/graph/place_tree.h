/* Finds what lies near a place, among boxes that come and go.
 *
 * It is a radix tree on the bits of each box's place, x and y interleaved, and then of its number.
 * So it needs no cell size and no balancing, and its shape follows from what it holds alone: a
 * network that was loaded answers in the same order as the one that was saved. */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_PLACE_TREE_H
#define LAMINA_TECHNIQUES_NAVIGATE_PLACE_TREE_H

#include <lamina/base/memory.h>
#include <lamina/techniques/space/plane.h>

enum {
    PLACE_ITEM_BITS = 32,
    PLACE_TREE_DEPTH = 2 * 64 + PLACE_ITEM_BITS + 1
};

/* A rectangle, by its middle so that a seam does not split it. */
typedef struct centred_box {
    lam_vec2 middle, half;
} centred_box;

typedef struct place_node {
    lam_vec2 least, most;
    lam_vec2 anchor; /* the middle of `item` */
    uint32_t item;   /* the least that it holds */
    uint32_t rank;   /* of the bit that parts its children, from 1; 0 for a leaf */
    uint32_t children[2];
} place_node;

/* Zeroed, it is empty. Node 0 is never used, and stands for none. */
typedef struct place_tree {
    place_node *nodes;
    uint32_t capacity, used;
    uint32_t root;
    uint32_t spare; /* a chain through first children */
    uint32_t count; /* of items */
} place_tree;

/* Makes room for so many items in all, after which adding them cannot fail. */
bool lami_place_tree_reserve(place_tree *tree, const lam_allocator *allocator, uint32_t count);
void lami_place_tree_release(place_tree *tree, const lam_allocator *allocator);

/* An item is removed by the box that it was added with. */
void lami_place_tree_add(place_tree *tree, uint32_t item, centred_box box);
void lami_place_tree_remove(place_tree *tree, uint32_t item, centred_box box);

/* The node of a rank above an item's place, or NULL. Unlike indices, these outlast a save. */
const place_node *lami_place_tree_find(const place_tree *tree, uint32_t item, lam_vec2 middle,
                                       uint32_t rank);

static inline centred_box box_of_node(const place_node *node) {
    return (centred_box){lam_vec2_scale(lam_vec2_add(node->least, node->most), 0.5f),
                         lam_vec2_scale(lam_vec2_subtract(node->most, node->least), 0.5f)};
}

/* The gap between two boxes, made a little less so that rounding hides nothing. */
float lami_box_gap(const lam_plane *plane, centred_box first, centred_box second);

/* What a scan measures from. */
typedef struct place_probe {
    lam_vec2 least, most, wrap;
} place_probe;

/* Steps through the items within `range` of a box, and maybe a few more; near ones tend to come
 * first. The caller may lower `range` on the way, but not change the tree. */
typedef struct place_scan {
    const place_node *nodes;
    place_probe probe;
    float range;
    uint32_t count;
    struct place_prospect {
        uint32_t node;
        float gap_squared;
    } stack[PLACE_TREE_DEPTH];
} place_scan;

void lami_place_scan_begin(place_scan *scan, const place_tree *tree, const lam_plane *plane,
                           centred_box around, float range);
bool lami_place_scan_next(place_scan *scan, uint32_t *item);

#endif
