#include "place_tree.h"

/* Places are told apart down to 1/4096, and as far out as then fits in 64 bits. Those that are not
 * go by their numbers, which is slower and no less right. */
static const float FINENESS = 4096;
static const float FURTHEST = 0x1p50f;

/* Of the coordinates: several of their last bits. */
static const float ROUNDING = 1e-6f;

typedef struct place_key {
    uint64_t axes[2];
    uint32_t item;
} place_key;

static uint64_t whole_number(float coordinate) {
    const int64_t steps = (int64_t)(lam_clamp(coordinate, -FURTHEST, FURTHEST) * FINENESS);
    return (uint64_t)steps ^ (uint64_t)1 << 63;
}

static place_key key_of(uint32_t item, lam_vec2 middle) {
    return (place_key){{whole_number(middle.x), whole_number(middle.y)}, item};
}

static uint32_t bit_length(uint64_t bits) {
    uint32_t length = 0;
    for (uint32_t shift = 32; shift > 0; shift /= 2) {
        if (bits >> shift != 0) {
            bits >>= shift;
            length += shift;
        }
    }
    return length + (uint32_t)bits;
}

/* The rank of the highest bit in which a key differs from those of a node. */
static uint32_t parting_rank(const place_key *key, const place_node *node) {
    const place_key other = key_of(node->item, node->anchor);
    const uint64_t across = key->axes[0] ^ other.axes[0];
    const uint64_t down = key->axes[1] ^ other.axes[1];
    const uint32_t length = bit_length(across | down);
    if (length == 0) {
        return bit_length(key->item ^ other.item);
    }
    return PLACE_ITEM_BITS + 2 * length - 1 + (uint32_t)(down >> (length - 1));
}

static uint32_t side_of(const place_key *key, uint32_t rank) {
    if (rank <= PLACE_ITEM_BITS) {
        return key->item >> (rank - 1) & 1;
    }
    const uint32_t bit = rank - PLACE_ITEM_BITS - 1;
    return (uint32_t)(key->axes[bit % 2] >> bit / 2 & 1);
}

bool lami_place_tree_reserve(place_tree *tree, const lam_allocator *allocator, uint32_t count) {
    return lam_reserve(allocator, &tree->nodes, &tree->capacity, 2 * (size_t)count,
                       sizeof(place_node));
}

void lami_place_tree_release(place_tree *tree, const lam_allocator *allocator) {
    lam_release(allocator, tree->nodes, tree->capacity, sizeof(place_node));
}

static uint32_t take_node(place_tree *tree, place_node node) {
    const uint32_t index = tree->spare != 0 ? tree->spare : ++tree->used;
    tree->spare = tree->spare != 0 ? tree->nodes[index].children[0] : 0;
    tree->nodes[index] = node;
    return index;
}

static void give_back(place_tree *tree, uint32_t index) {
    tree->nodes[index].children[0] = tree->spare;
    tree->spare = index;
}

/* Mends the nodes on a way down from the root, the lowest first. */
static void refit(place_tree *tree, const uint32_t *trail, uint32_t depth) {
    while (depth > 0) {
        place_node *node = &tree->nodes[trail[--depth]];
        const place_node *first = &tree->nodes[node->children[0]];
        const place_node *second = &tree->nodes[node->children[1]];
        node->least = lam_vec2_make(lam_min(first->least.x, second->least.x),
                                    lam_min(first->least.y, second->least.y));
        node->most = lam_vec2_make(lam_max(first->most.x, second->most.x),
                                   lam_max(first->most.y, second->most.y));
        const place_node *eldest = first->item < second->item ? first : second;
        node->item = eldest->item;
        node->anchor = eldest->anchor;
    }
}

void lami_place_tree_add(place_tree *tree, uint32_t item, centred_box box) {
    const uint32_t leaf =
        take_node(tree, (place_node){lam_vec2_subtract(box.middle, box.half),
                                     lam_vec2_add(box.middle, box.half), box.middle, item});
    if (tree->count++ == 0) {
        tree->root = leaf;
        return;
    }
    const place_key key = key_of(item, box.middle);
    const place_node *likest = &tree->nodes[tree->root];
    while (likest->rank > 0) {
        likest = &tree->nodes[likest->children[side_of(&key, likest->rank)]];
    }
    place_node fork = {.rank = parting_rank(&key, likest)};
    uint32_t trail[PLACE_TREE_DEPTH];
    uint32_t depth = 0;
    uint32_t *hook = &tree->root;
    while (tree->nodes[*hook].rank > fork.rank) {
        place_node *node = &tree->nodes[*hook];
        trail[depth++] = *hook;
        hook = &node->children[side_of(&key, node->rank)];
    }
    const uint32_t side = side_of(&key, fork.rank);
    fork.children[side] = leaf;
    fork.children[!side] = *hook;
    *hook = take_node(tree, fork);
    trail[depth++] = *hook;
    refit(tree, trail, depth);
}

void lami_place_tree_remove(place_tree *tree, uint32_t item, centred_box box) {
    if (--tree->count == 0) {
        give_back(tree, tree->root);
        tree->root = 0;
        return;
    }
    const place_key key = key_of(item, box.middle);
    uint32_t trail[PLACE_TREE_DEPTH];
    uint32_t depth = 0;
    for (uint32_t *hook = &tree->root;;) {
        const uint32_t index = *hook;
        place_node *fork = &tree->nodes[index];
        const uint32_t side = side_of(&key, fork->rank);
        if (tree->nodes[fork->children[side]].rank == 0) {
            *hook = fork->children[!side];
            give_back(tree, fork->children[side]);
            give_back(tree, index);
            break;
        }
        trail[depth++] = index;
        hook = &fork->children[side];
    }
    refit(tree, trail, depth);
}

const place_node *lami_place_tree_find(const place_tree *tree, uint32_t item, lam_vec2 middle,
                                       uint32_t rank) {
    const place_key key = key_of(item, middle);
    const place_node *node = tree->root != 0 ? &tree->nodes[tree->root] : NULL;
    while (node && node->rank > rank) {
        node = &tree->nodes[node->children[side_of(&key, node->rank)]];
    }
    return node && node->rank == rank ? node : NULL;
}

/* How far a span of an axis is from another, the short way round; or less, if they are given more
 * than a wrap apart. NaN parts nothing. */
static inline float axis_gap(float least, float most, float other_least, float other_most,
                             float wrap) {
    float gap = lam_max(least - other_most, other_least - most);
    if (wrap > 0) {
        gap = lam_min(gap, wrap - (lam_max(most, other_most) - lam_min(least, other_least)));
    }
    return lam_max(gap, 0);
}

static inline float gap_squared(const place_probe *probe, lam_vec2 least, lam_vec2 most) {
    return lam_vec2_length_squared(
        lam_vec2_make(axis_gap(least.x, most.x, probe->least.x, probe->most.x, probe->wrap.x),
                      axis_gap(least.y, most.y, probe->least.y, probe->most.y, probe->wrap.y)));
}

static place_probe probe_of(const lam_plane *plane, centred_box box) {
    const lam_vec2 half = {
        box.half.x + ROUNDING * (fabsf(box.middle.x) + box.half.x + plane->wrap.x),
        box.half.y + ROUNDING * (fabsf(box.middle.y) + box.half.y + plane->wrap.y)};
    return (place_probe){lam_vec2_subtract(box.middle, half), lam_vec2_add(box.middle, half),
                         plane->wrap};
}

float lami_box_gap(const lam_plane *plane, centred_box first, centred_box second) {
    const lam_vec2 offset = lam_plane_offset(plane, first.middle, second.middle);
    const place_probe probe = probe_of(plane, first);
    const place_probe other =
        probe_of(plane, (centred_box){lam_vec2_add(first.middle, offset), second.half});
    return sqrtf(gap_squared(&probe, other.least, other.most));
}

static inline struct place_prospect prospect_of(const place_scan *scan, uint32_t index) {
    const place_node *node = &scan->nodes[index];
    return (struct place_prospect){index, gap_squared(&scan->probe, node->least, node->most)};
}

void lami_place_scan_begin(place_scan *scan, const place_tree *tree, const lam_plane *plane,
                           centred_box around, float range) {
    scan->nodes = tree->nodes;
    scan->probe = probe_of(plane, around);
    scan->range = range;
    scan->count = 0;
    if (tree->root != 0) {
        scan->stack[scan->count++] = prospect_of(scan, tree->root);
    }
}

bool lami_place_scan_next(place_scan *scan, uint32_t *item) {
    const float limit = scan->range * scan->range * (1 + 4 * ROUNDING);
    uint32_t count = scan->count;
    while (count > 0) {
        struct place_prospect next = scan->stack[--count];
        while (next.gap_squared <= limit) {
            const place_node *node = &scan->nodes[next.node];
            if (node->rank == 0) {
                scan->count = count;
                *item = node->item;
                return true;
            }
            const struct place_prospect both[] = {prospect_of(scan, node->children[0]),
                                                  prospect_of(scan, node->children[1])};
            const bool nearer = both[1].gap_squared < both[0].gap_squared;
            next = both[nearer];
            scan->stack[count] = both[!nearer];
            count += both[!nearer].gap_squared <= limit;
        }
    }
    scan->count = 0;
    return false;
}
