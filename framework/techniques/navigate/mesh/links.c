/* Joins a mesh's patches, and finds its islands and corners. */
#include "parts.h"

static void chain_sides(lam_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->patch_count; i++) {
        const mesh_patch *patch = &mesh->patches[i];
        for (uint32_t j = 0; j < patch->count; j++) {
            mesh_side *side = &mesh->sides[patch->first + j];
            *side =
                (mesh_side){side->from, patch->first + (j + 1) % patch->count, NOTHING, i, NOTHING};
        }
    }
}

static uint64_t key_of(spot at) {
    return (uint64_t)(uint32_t)at.x << 32 | (uint32_t)at.y;
}

/* The same for a side and its twin. */
static uint64_t hash_edge(spot from, spot to) {
    return spot_precedes(from, to) ? lam_hash_uint64(lam_hash_uint64(0, key_of(from)), key_of(to))
                                   : hash_edge(to, from);
}

/* Each side waits in an open hash table, as its number plus one, until its twin comes. */
static bool pair_sides(lam_mesh *mesh) {
    const size_t slot_count = (size_t)mesh->side_count * 2;
    uint32_t *slots = lam_allocate(&mesh->def.allocator, slot_count, sizeof *slots);
    if (!slots) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->side_count; i++) {
        mesh_side *side = &mesh->sides[i];
        const spot to = side_end(mesh, side);
        size_t slot = (size_t)(hash_edge(side->from, to) % slot_count);
        for (; slots[slot] != 0; slot = (slot + 1) % slot_count) {
            mesh_side *other = &mesh->sides[slots[slot] - 1];
            if (spot_equal(other->from, to) && spot_equal(side_end(mesh, other), side->from)) {
                side->twin = slots[slot] - 1;
                other->twin = i;
                mesh->patches[side->patch].neighbour_count++;
                mesh->patches[other->patch].neighbour_count++;
                break;
            }
        }
        slots[slot] = i + 1;
    }
    lam_release(&mesh->def.allocator, slots, slot_count, sizeof *slots);
    return true;
}

static uint32_t find_island(mesh_patch *patches, uint32_t patch) {
    while (patches[patch].island != patch) {
        patches[patch].island = patches[patches[patch].island].island;
        patch = patches[patch].island;
    }
    return patch;
}

/* An island is known by its first patch. */
static void find_islands(lam_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->patch_count; i++) {
        mesh->patches[i].island = i;
    }
    for (uint32_t i = 0; i < mesh->side_count; i++) {
        const mesh_side *side = &mesh->sides[i];
        if (side->twin < i) {
            const uint32_t own = find_island(mesh->patches, side->patch);
            const uint32_t other = find_island(mesh->patches, mesh->sides[side->twin].patch);
            mesh->patches[own > other ? own : other].island = own < other ? own : other;
        }
    }
    for (uint32_t i = 0; i < mesh->patch_count; i++) {
        mesh->patches[i].island = find_island(mesh->patches, i);
    }
}

/* Marks the sides that start where a side of the rim does, patch by patch to the left, and returns
 * the side of the rim at which that ends. Where the mesh is pinched, each part has its own turn. */
static uint32_t mark_fan(lam_mesh *mesh, uint32_t leaving, uint32_t corner) {
    uint32_t arriving = NOTHING;
    for (uint32_t side = leaving; side != NOTHING; side = mesh->sides[arriving].twin) {
        mesh->sides[side].corner = corner;
        arriving = side_before(mesh, side);
    }
    return arriving;
}

static bool find_corners(lam_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->side_count; i++) {
        const mesh_side *side = &mesh->sides[i];
        if (side->twin != NOTHING) {
            continue;
        }
        const uint32_t arriving = mark_fan(mesh, i, NOTHING);
        if (spot_side(mesh->sides[arriving].from, side->from, side_end(mesh, side)) >= 0) {
            continue;
        }
        if (!lam_reserve(&mesh->def.allocator, &mesh->corners, &mesh->corner_capacity,
                         mesh->corner_count + 1, sizeof *mesh->corners)) {
            return false;
        }
        mark_fan(mesh, i, mesh->corner_count);
        mesh->corners[mesh->corner_count++] = (mesh_corner){arriving, i};
    }
    return true;
}

bool lami_mesh_link(lam_mesh *mesh) {
    chain_sides(mesh);
    if (!pair_sides(mesh)) {
        return false;
    }
    find_islands(mesh);
    return find_corners(mesh);
}
