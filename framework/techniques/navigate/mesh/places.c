/* Which patch holds a point, and the nearest place to one that none holds. */
#include "parts.h"

/* In units of the lattice, but not bound to it. */
typedef struct position {
    double x, y;
} position;

static bool holds(const lam_mesh *mesh, const mesh_patch *patch, spot at) {
    const mesh_side *sides = &mesh->sides[patch->first];
    for (uint32_t i = 0; i < patch->count; i++) {
        if (spot_side(sides[i].from, side_end(mesh, &sides[i]), at) < 0) {
            return false;
        }
    }
    return true;
}

uint32_t lami_mesh_next_holder(const lam_mesh *mesh, spot at, uint32_t *cursor) {
    uint32_t patch;
    do {
        patch = box_tree_next(&mesh->patch_tree, (box){at, at}, cursor);
    } while (patch != NOTHING && !holds(mesh, &mesh->patches[patch], at));
    return patch;
}

static bool place_exactly(const lam_mesh *mesh, lam_vec2 point, uint32_t island,
                          mesh_place *place) {
    if (!lattice_holds(mesh->unit, point)) {
        return false;
    }
    const spot at = lattice_spot(mesh->unit, point);
    for (uint32_t cursor = 0, patch;
         (patch = lami_mesh_next_holder(mesh, at, &cursor)) != NOTHING;) {
        if (island == NOTHING || mesh->patches[patch].island == island) {
            *place = (mesh_place){point, at, patch};
            return true;
        }
    }
    return false;
}

static lam_vec2 point_at(const lam_mesh *mesh, position at) {
    return lam_vec2_make((float)(at.x * mesh->unit), (float)(at.y * mesh->unit));
}

typedef struct rim_search {
    const lam_mesh *mesh;
    position point;
    uint32_t island;
    double squared; /* the distance to beat */
    position nearest;
    uint32_t side;
    bool in_sight; /* a place behind a wall does not count */
} rim_search;

static double gap(double value, double least, double most) {
    return value < least ? least - value : value > most ? value - most : 0;
}

static double squared_to_box(position point, box bounds) {
    const double x = gap(point.x, bounds.least.x, bounds.most.x);
    const double y = gap(point.y, bounds.least.y, bounds.most.y);
    return x * x + y * y;
}

static void try_side(rim_search *search, uint32_t number) {
    const mesh_side *side = &search->mesh->sides[number];
    const spot along = spot_subtract(side_end(search->mesh, side), side->from);
    const position offset = {search->point.x - side->from.x, search->point.y - side->from.y};
    double share = (offset.x * along.x + offset.y * along.y) / (double)spot_dot(along, along);
    share = share < 0 ? 0 : share > 1 ? 1 : share;
    const position miss = {offset.x - along.x * share, offset.y - along.y * share};
    const double squared = miss.x * miss.x + miss.y * miss.y;
    const position nearest = {side->from.x + along.x * share, side->from.y + along.y * share};
    const lam_mesh *mesh = search->mesh;
    if (squared < search->squared &&
        !(search->in_sight &&
          lami_mesh_wall_between(mesh, point_at(mesh, search->point), point_at(mesh, nearest)))) {
        search->squared = squared;
        search->nearest = nearest;
        search->side = number;
    }
}

static void search_node(rim_search *search, uint32_t at) {
    const lam_mesh *mesh = search->mesh;
    const box_node *nodes = mesh->patch_tree.nodes;
    if (nodes[at].item == NOTHING) {
        const uint32_t children[2] = {at + 1, nodes[at + 1].after};
        const double squared[2] = {squared_to_box(search->point, nodes[children[0]].bounds),
                                   squared_to_box(search->point, nodes[children[1]].bounds)};
        const uint32_t nearer = squared[1] < squared[0];
        for (uint32_t i = 0; i < 2 && squared[nearer ^ i] < search->squared; i++) {
            search_node(search, children[nearer ^ i]);
        }
        return;
    }
    const mesh_patch *patch = &mesh->patches[nodes[at].item];
    if (search->island == NOTHING || patch->island == search->island) {
        for (uint32_t side = patch->first; side < patch->first + patch->count; side++) {
            if (mesh->sides[side].twin == NOTHING) {
                try_side(search, side);
            }
        }
    }
}

static position middle_of(const lam_mesh *mesh, const mesh_patch *patch) {
    position sum = {0, 0};
    for (uint32_t i = 0; i < patch->count; i++) {
        sum.x += mesh->sides[patch->first + i].from.x;
        sum.y += mesh->sides[patch->first + i].from.y;
    }
    return (position){sum.x / patch->count, sum.y / patch->count};
}

lam_vec2 lami_mesh_middle(const lam_mesh *mesh, uint32_t patch) {
    return point_at(mesh, middle_of(mesh, &mesh->patches[patch]));
}

/* A place on a slanting side is seldom a float, and the nearest float may be off the mesh. This
 * tries a step inward; then, for a sharp tip, ever further toward the patch's middle; and for a
 * sliver that holds no float nearby, it settles for an end of the side. */
static mesh_place settle(const lam_mesh *mesh, const mesh_side *side, position at) {
    const mesh_patch *patch = &mesh->patches[side->patch];
    const spot to = side_end(mesh, side);
    const double step = LATTICE_ROUNDING / 4.0 / spot_distance(side->from, to);
    const position inward = {at.x - (to.y - side->from.y) * step,
                             at.y + (to.x - side->from.x) * step};
    mesh_place place;
    if (place_exactly(mesh, point_at(mesh, at), patch->island, &place) ||
        place_exactly(mesh, point_at(mesh, inward), patch->island, &place)) {
        return place;
    }
    const double to_start = squared_to_box(at, (box){side->from, side->from});
    const spot end = to_start < squared_to_box(at, (box){to, to}) ? side->from : to;
    const position middle = middle_of(mesh, patch);
    for (int exponent = -LATTICE_BITS; exponent <= 0; exponent++) {
        const position move = {ldexp(middle.x - at.x, exponent), ldexp(middle.y - at.y, exponent)};
        if (move.x * move.x + move.y * move.y >= squared_to_box(at, (box){end, end})) {
            break;
        }
        const lam_vec2 tried = point_at(mesh, (position){at.x + move.x, at.y + move.y});
        if (place_exactly(mesh, tried, patch->island, &place)) {
            return place;
        }
    }
    return (mesh_place){lattice_point(mesh->unit, end), end, side->patch};
}

static bool find_place(const lam_mesh *mesh, lam_vec2 point, double range, uint32_t island,
                       bool in_sight, mesh_place *place) {
    if (!lam_vec2_is_finite(point) || !(range >= 0)) {
        return false;
    }
    if (place_exactly(mesh, point, island, place)) {
        return true;
    }
    const double reach = range / mesh->unit + LATTICE_ROUNDING;
    rim_search search = {mesh,
                         {(double)point.x / mesh->unit, (double)point.y / mesh->unit},
                         island,
                         reach * reach,
                         .side = NOTHING,
                         .in_sight = in_sight};
    search_node(&search, 0);
    if (search.side == NOTHING) {
        return false;
    }
    *place = settle(mesh, &mesh->sides[search.side], search.nearest);
    return true;
}

bool lami_mesh_place(const lam_mesh *mesh, lam_vec2 point, double range, uint32_t island,
                     mesh_place *place) {
    return find_place(mesh, point, range, island, false, place);
}

bool lami_mesh_place_in_sight(const lam_mesh *mesh, lam_vec2 point, double range,
                              mesh_place *place) {
    return find_place(mesh, point, range, NOTHING, true, place);
}

bool lami_mesh_joins(const lam_mesh *mesh, spot first, spot second) {
    for (uint32_t outer = 0, own; (own = lami_mesh_next_holder(mesh, first, &outer)) != NOTHING;) {
        for (uint32_t inner = 0, other;
             (other = lami_mesh_next_holder(mesh, second, &inner)) != NOTHING;) {
            if (mesh->patches[own].island == mesh->patches[other].island) {
                return true;
            }
        }
    }
    return false;
}

bool lam_mesh_locate(const lam_mesh *mesh, lam_vec2 point, uint32_t *polygon) {
    mesh_place place;
    const bool found = lami_mesh_place(mesh, point, 0, NOTHING, &place);
    if (found && polygon) {
        *polygon = mesh->patches[place.patch].polygon;
    }
    return found;
}

bool lam_mesh_nearest(const lam_mesh *mesh, lam_vec2 point, float range, lam_vec2 *found) {
    mesh_place place;
    const bool near = lami_mesh_place(mesh, point, (double)range, NOTHING, &place);
    if (near && found) {
        *found = place.point;
    }
    return near;
}

static bool ask_of_both(const lam_mesh *mesh, lam_vec2 first, lam_vec2 second,
                        bool (*ask)(const lam_mesh *mesh, spot first, spot second)) {
    mesh_place places[2];
    return lami_mesh_place(mesh, first, 0, NOTHING, &places[0]) &&
           lami_mesh_place(mesh, second, 0, NOTHING, &places[1]) &&
           ask(mesh, places[0].at, places[1].at);
}

bool lam_mesh_connects(const lam_mesh *mesh, lam_vec2 first, lam_vec2 second) {
    return ask_of_both(mesh, first, second, lami_mesh_joins);
}

bool lam_mesh_is_clear(const lam_mesh *mesh, lam_vec2 from, lam_vec2 to) {
    return ask_of_both(mesh, from, to, lami_mesh_sees);
}

/* ---- Following a straight line ---- */

/* Whether a heading from the start of a side leads into its patch, or along its edge. */
static bool leads_in(const lam_mesh *mesh, uint32_t number, spot heading) {
    const mesh_side *side = &mesh->sides[number];
    const spot out = spot_subtract(side_end(mesh, side), side->from);
    const spot back = spot_subtract(mesh->sides[side_before(mesh, number)].from, side->from);
    return spot_cross(out, heading) >= 0 && spot_cross(heading, back) >= 0;
}

/* The patch that a heading leads into from the start of a side, going round that point both ways
 * as far as the rim. */
static uint32_t patch_past_point(const lam_mesh *mesh, uint32_t first, spot heading) {
    uint32_t side = first;
    while (side != NOTHING && !leads_in(mesh, side, heading)) {
        side = mesh->sides[side_before(mesh, side)].twin;
    }
    for (uint32_t other = first; side == NOTHING && mesh->sides[other].twin != NOTHING;) {
        other = mesh->sides[mesh->sides[other].twin].next;
        side = leads_in(mesh, other, heading) ? other : NOTHING;
    }
    return side != NOTHING ? mesh->sides[side].patch : NOTHING;
}

/* The patch that a line enters when it leaves this one, across a side or through a point. */
static uint32_t patch_after(const lam_mesh *mesh, const mesh_patch *patch, spot from,
                            spot heading) {
    uint32_t furthest = NOTHING;
    int64_t reach = -1;
    for (uint32_t i = patch->first; i < patch->first + patch->count; i++) {
        const mesh_side *side = &mesh->sides[i];
        const spot start = spot_subtract(side->from, from);
        const int64_t lean = spot_cross(heading, start);
        if (lean < 0 && spot_cross(heading, spot_subtract(side_end(mesh, side), from)) > 0) {
            return side->twin != NOTHING ? mesh->sides[side->twin].patch : NOTHING;
        }
        if (lean == 0 && spot_dot(heading, start) > reach) {
            reach = spot_dot(heading, start);
            furthest = i;
        }
    }
    return furthest != NOTHING ? patch_past_point(mesh, furthest, heading) : NOTHING;
}

bool lami_mesh_sees(const lam_mesh *mesh, spot from, spot to) {
    const spot heading = spot_subtract(to, from);
    for (uint32_t cursor = 0, patch;
         (patch = lami_mesh_next_holder(mesh, from, &cursor)) != NOTHING;) {
        while (patch != NOTHING && !holds(mesh, &mesh->patches[patch], to)) {
            patch = patch_after(mesh, &mesh->patches[patch], from, heading);
        }
        if (patch != NOTHING) {
            return true;
        }
    }
    return false;
}
