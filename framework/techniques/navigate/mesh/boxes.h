/* A fixed tree of boxes, to find the polygons or walls about a place. */
#ifndef LAMINA_NAVIGATE_MESH_BOXES_H
#define LAMINA_NAVIGATE_MESH_BOXES_H

#include "lattice.h"

#include <lamina/base/memory.h>

#define NOTHING UINT32_MAX

typedef struct box {
    spot least, most;
} box;

/* A node's first child follows it, and its second follows the first's descendants. */
typedef struct box_node {
    box bounds;
    uint32_t item;  /* NOTHING unless it is a leaf */
    uint32_t after; /* the first node that is no descendant */
} box_node;

typedef struct box_tree {
    box_node *nodes;
    uint32_t count;
} box_tree;

typedef box box_source(const void *user, uint32_t item);

/* False if memory ran out. */
bool lami_box_tree_build(box_tree *tree, uint32_t item_count, box_source *box_of, const void *user,
                         const lam_allocator *allocator);
void lami_box_tree_release(box_tree *tree, const lam_allocator *allocator);

static inline box box_include(box bounds, spot at) {
    return (box){
        {at.x < bounds.least.x ? at.x : bounds.least.x,
         at.y < bounds.least.y ? at.y : bounds.least.y},
        {at.x > bounds.most.x ? at.x : bounds.most.x, at.y > bounds.most.y ? at.y : bounds.most.y}};
}

static inline box box_between(spot first, spot second) {
    return box_include((box){first, first}, second);
}

static inline bool box_touches(box first, box second) {
    return first.least.x <= second.most.x && second.least.x <= first.most.x &&
           first.least.y <= second.most.y && second.least.y <= first.most.y;
}

/* The next item whose box touches `bounds`, or NOTHING. `*cursor` starts at 0. */
static inline uint32_t box_tree_next(const box_tree *tree, box bounds, uint32_t *cursor) {
    while (*cursor < tree->count) {
        const box_node *node = &tree->nodes[*cursor];
        const bool touches = box_touches(node->bounds, bounds);
        *cursor = touches ? *cursor + 1 : node->after;
        if (touches && node->item != NOTHING) {
            return node->item;
        }
    }
    return NOTHING;
}

#endif
