#include "search.h"

bool lami_mesh_search_prepare(mesh_search *search, const lam_mesh *mesh) {
    const lam_allocator *allocator = &mesh->def.allocator;
    *search = (mesh_search){mesh};
    search->records = lam_allocate(allocator, mesh->corner_count, sizeof *search->records);
    search->goal_marks = lam_allocate(allocator, mesh->patch_count, sizeof *search->goal_marks);
    return search->records && search->goal_marks;
}

void lami_mesh_search_release(mesh_search *search) {
    const lam_mesh *mesh = search->mesh;
    const lam_allocator *allocator = &mesh->def.allocator;
    lam_release(allocator, search->records, mesh->corner_count, sizeof *search->records);
    lam_release(allocator, search->goal_marks, mesh->patch_count, sizeof *search->goal_marks);
    lam_release(allocator, search->roots, search->root_capacity, sizeof *search->roots);
    lam_release(allocator, search->heap, search->heap_capacity, sizeof *search->heap);
}

/* ---- The open nodes ---- */

static void heap_add(mesh_search *search, search_node node) {
    if (search->heap_count == search->heap_capacity &&
        !lam_reserve(&search->mesh->def.allocator, &search->heap, &search->heap_capacity,
                     (size_t)search->heap_count + 1, sizeof node)) {
        search->out_of_memory = true;
        return;
    }
    uint32_t at = search->heap_count++;
    for (; at > 0 && node.estimate < search->heap[(at - 1) / 2].estimate; at = (at - 1) / 2) {
        search->heap[at] = search->heap[(at - 1) / 2];
    }
    search->heap[at] = node;
}

/* Takes out the best, and puts another node in. */
static search_node heap_exchange(mesh_search *search, search_node node) {
    search_node *heap = search->heap;
    const search_node best = heap[0];
    size_t at = 0;
    for (size_t child = 1; child < search->heap_count; child = 2 * at + 1) {
        child += child + 1 < search->heap_count && heap[child + 1].estimate < heap[child].estimate;
        if (node.estimate <= heap[child].estimate) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = node;
    return best;
}

static void open_node(mesh_search *search, search_node node) {
    if (!search->holding) {
        search->held = node;
        search->holding = true;
    } else if (node.estimate < search->held.estimate) {
        heap_add(search, search->held);
        search->held = node;
    } else {
        heap_add(search, node);
    }
}

static bool can_improve(const mesh_search *search) {
    return (search->holding && search->held.estimate < search->arrival.score) ||
           (search->heap_count > 0 && search->heap[0].estimate < search->arrival.score);
}

static search_node take_best(mesh_search *search) {
    if (!search->holding) {
        return heap_exchange(search, search->heap[--search->heap_count]);
    }
    search->holding = false;
    return search->heap_count > 0 && search->heap[0].estimate < search->held.estimate
               ? heap_exchange(search, search->held)
               : search->held;
}

/* ---- What comes into view ---- */

/* The root that is being looked from. */
typedef struct viewer {
    mesh_search *search;
    spot at;
    double length;
    uint32_t root;
} viewer;

static viewer view_from(mesh_search *search, uint32_t root) {
    return (viewer){search, search->roots[root].at, search->roots[root].length, root};
}

static bool add_root(mesh_search *search, search_root root) {
    if (search->root_count == search->root_capacity &&
        !lam_reserve(&search->mesh->def.allocator, &search->roots, &search->root_capacity,
                     (size_t)search->root_count + 1, sizeof root)) {
        search->out_of_memory = true;
        return false;
    }
    search->roots[search->root_count++] = root;
    return true;
}

/* Which way a path that arrives with a heading can bend round a corner: 1 to the left, -1 to the
 * right, or 0 if it runs into the obstacle. */
static int bend_round(const lam_mesh *mesh, const mesh_corner *corner, spot heading) {
    const mesh_side *leaving = &mesh->sides[corner->leaving];
    const int64_t first =
        spot_cross(heading, spot_subtract(mesh->sides[corner->arriving].from, leaving->from));
    const int64_t second =
        spot_cross(heading, spot_subtract(side_end(mesh, leaving), leaving->from));
    return (first >= 0 && second >= 0) - (first <= 0 && second <= 0);
}

static void see_point(const viewer *view, const mesh_side *side) {
    mesh_search *search = view->search;
    const spot rest = spot_subtract(search->arrival.at, side->from);
    const double squared = (double)spot_dot(rest, rest);
    if (squared < search->nearest.score) {
        search->nearest = (search_end){squared, side->from, view->root};
    }
    if (side->corner == NOTHING || spot_equal(side->from, view->at)) {
        return;
    }
    corner_record *record = &search->records[side->corner];
    const double length = view->length + spot_distance(view->at, side->from);
    const bool bends = bend_round(search->mesh, &search->mesh->corners[side->corner],
                                  spot_subtract(side->from, view->at)) != 0;
    /* A way that cannot go on from the corner still shows that longer ones are no use. */
    const double to_beat = bends ? length : length * SURELY_LONGER;
    if (record->mark == search->serial && record->length <= to_beat) {
        return;
    }
    *record = (corner_record){to_beat, search->serial};
    if (bends && add_root(search, (search_root){length, side->from, side->corner, view->root})) {
        open_node(search, (search_node){length + sqrt(squared), .side = NOTHING,
                                        .root = search->root_count - 1});
    }
}

static void see_goal(const viewer *view) {
    search_end *arrival = &view->search->arrival;
    const double length = view->length + spot_distance(view->at, arrival->at);
    if (length < arrival->score) {
        arrival->score = length;
        arrival->root = view->root;
    }
}

/* The shortest way to the goal by some place where a cone meets the line from `start` along
 * `along`, if nothing else were in the way. All are offsets from the root. */
static double least_way(spot goal, spot start, spot along, spot right, spot left) {
    double x = goal.x;
    double y = goal.y;
    const int64_t short_of = spot_cross(along, spot_subtract(goal, start));
    if (short_of > 0) {
        /* The way must come back from the line, so it is as long as that to the goal's image. */
        const double twice = 2 * (double)short_of / (double)spot_dot(along, along);
        x += twice * along.y;
        y -= twice * along.x;
    }
    const bool past_right = right.x * y < right.y * x;
    if (!past_right && left.x * y <= left.y * x) {
        return sqrt(x * x + y * y);
    }
    const spot bound = past_right ? right : left;
    const double share = (double)spot_cross(start, along) / (double)spot_cross(bound, along);
    x -= share * bound.x;
    y -= share * bound.y;
    return share * sqrt((double)spot_dot(bound, bound)) + sqrt(x * x + y * y);
}

/* Opens a cone that leaves a patch by a side. One of no width is dropped: all that lies on its
 * line is also in a wider cone, from this root or from a corner that it grazes. */
static void see_through(const viewer *view, const mesh_side *side, spot right, spot left) {
    mesh_search *search = view->search;
    const lam_mesh *mesh = search->mesh;
    if (side->twin == NOTHING || spot_cross(right, left) <= 0) {
        return;
    }
    const uint32_t beyond = mesh->sides[side->twin].patch;
    if (mesh->patches[beyond].neighbour_count == 1 &&
        search->goal_marks[beyond] != search->serial) {
        return;
    }
    const double way =
        least_way(spot_subtract(search->arrival.at, view->at), spot_subtract(side->from, view->at),
                  spot_subtract(side_end(mesh, side), side->from), right, left);
    open_node(search, (search_node){view->length + way, right, left, side->twin, view->root});
}

/* ---- The three kinds of step ---- */

/* From the entry, a patch's points go round from the cone's right to its left. Those that are out
 * of the cone on the right come first, and the first that is out on the left ends it. */
static void spread_cone(const viewer *view, const search_node *cone) {
    const mesh_search *search = view->search;
    const mesh_side *sides = search->mesh->sides;
    const mesh_side *entry = &sides[cone->side];
    if (search->goal_marks[entry->patch] == search->serial) {
        const spot goal = spot_subtract(search->arrival.at, view->at);
        if (spot_cross(cone->right, goal) >= 0 && spot_cross(goal, cone->left) >= 0) {
            see_goal(view);
        }
    }
    spot right = cone->right;
    for (const mesh_side *side = &sides[entry->next]; side != entry; side = &sides[side->next]) {
        const mesh_side *next = &sides[side->next];
        const spot end = spot_subtract(next->from, view->at);
        if (spot_cross(cone->right, end) < 0) {
            continue;
        }
        if (spot_cross(end, cone->left) < 0) {
            see_through(view, side, right, cone->left);
            return;
        }
        see_through(view, side, right, end);
        if (next != entry) {
            see_point(view, next);
        }
        right = end;
    }
}

/* Looks across a patch that holds the root, at what lies to one hand of `limit`: its left for a
 * bend of 1, or its right for -1. With no limit and no bend, it looks all round. */
static void look_across(const viewer *view, uint32_t number, spot limit, int bend) {
    const lam_mesh *mesh = view->search->mesh;
    const mesh_patch *patch = &mesh->patches[number];
    if (view->search->goal_marks[number] == view->search->serial) {
        see_goal(view);
    }
    for (uint32_t i = 0; i < patch->count; i++) {
        const mesh_side *side = &mesh->sides[patch->first + i];
        const spot start = spot_subtract(side->from, view->at);
        const spot end = spot_subtract(side_end(mesh, side), view->at);
        const bool start_within = bend * spot_cross(limit, start) >= 0;
        const bool end_within = bend * spot_cross(limit, end) >= 0;
        if (start_within) {
            see_point(view, side);
        }
        if ((start_within || end_within) && spot_cross(start, end) > 0) {
            see_through(view, side, start_within ? start : limit, end_within ? end : limit);
        }
    }
}

/* A heading, turned very slightly away from a bend. */
static spot widen(spot heading, int bend) {
    const int32_t x = heading.x < 0 ? -heading.x : heading.x;
    const int32_t y = heading.y < 0 ? -heading.y : heading.y;
    const int32_t scale = 1 + (LATTICE_REACH / 2) / (x > y ? x : y);
    const spot scaled = {heading.x * scale, heading.y * scale};
    return (spot){scaled.x + bend * (scaled.y / SPARE_ANGLE),
                  scaled.y - bend * (scaled.x / SPARE_ANGLE)};
}

/* Looks into the shadow that a corner casts: patch by patch, from the wall to the straight line. */
static void turn_corner(const viewer *view, const search_root *root) {
    const lam_mesh *mesh = view->search->mesh;
    const mesh_side *sides = mesh->sides;
    const mesh_corner *corner = &mesh->corners[root->corner];
    const spot heading = spot_subtract(view->at, view->search->roots[root->parent].at);
    const int bend = bend_round(mesh, corner, heading);
    const spot wall =
        bend > 0 ? sides[corner->arriving].from : side_end(mesh, &sides[corner->leaving]);
    spot limit = widen(heading, bend);
    if (bend * spot_cross(limit, spot_subtract(wall, view->at)) <= 0) {
        limit = heading; /* round a needle, the shadow is half a turn wide already */
    }
    for (uint32_t side = bend > 0 ? corner->arriving : corner->leaving; side != NOTHING;) {
        look_across(view, sides[side].patch, limit, bend);
        const mesh_side *spoke = &sides[bend > 0 ? sides[side].next : side_before(mesh, side)];
        const spot tip = bend > 0 ? side_end(mesh, spoke) : spoke->from;
        side = bend * spot_cross(limit, spot_subtract(tip, view->at)) > 0 ? spoke->twin : NOTHING;
    }
}

void lami_mesh_search_begin(mesh_search *search, spot start, spot goal) {
    const lam_mesh *mesh = search->mesh;
    const spot rest = spot_subtract(goal, start);
    search->serial++;
    search->root_count = search->heap_count = 0;
    search->holding = search->out_of_memory = false;
    search->arrival = (search_end){(double)INFINITY, goal};
    search->nearest = (search_end){(double)spot_dot(rest, rest), start};
    if (!add_root(search, (search_root){0, start, NOTHING, NOTHING})) {
        return;
    }
    for (uint32_t cursor = 0, patch;
         (patch = lami_mesh_next_holder(mesh, goal, &cursor)) != NOTHING;) {
        search->goal_marks[patch] = search->serial;
    }
    const viewer view = view_from(search, 0);
    for (uint32_t cursor = 0, patch;
         (patch = lami_mesh_next_holder(mesh, start, &cursor)) != NOTHING;) {
        look_across(&view, patch, (spot){0, 0}, 0);
    }
}

bool lami_mesh_search_run(mesh_search *search, uint32_t *budget) {
    while (!search->out_of_memory && can_improve(search)) {
        if (*budget == 0) {
            return false;
        }
        --*budget;
        const search_node node = take_best(search);
        const search_root root = search->roots[node.root];
        if (root.corner != NOTHING && search->records[root.corner].length < root.length) {
            continue;
        }
        const viewer view = view_from(search, node.root);
        if (node.side == NOTHING) {
            turn_corner(&view, &root);
        } else {
            spread_cone(&view, &node);
        }
    }
    return true;
}
