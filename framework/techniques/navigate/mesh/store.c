/* A saved mesh is its definition. Loading builds it again, so no stored link needs trusting. */
#include "parts.h"

static const lam_archive_format format = {"LMSH", 1, "mesh"};

static const lam_field wall_fields[] = {
    LAM_FIELD(lam_mesh_wall, from, LAM_VEC2),
    LAM_FIELD(lam_mesh_wall, to, LAM_VEC2),
};
static const lam_table wall_table = LAM_TABLE(lam_mesh_wall, wall_fields);

static const lam_field polygon_fields[] = {LAM_FIELD(lam_polygon, point_count, LAM_UINT32)};
static const lam_table polygon_table = LAM_TABLE(lam_polygon, polygon_fields);

typedef struct contents {
    lam_arena arena; /* of the lists, when loading */
    float radius;
    lam_polygon *polygons;
    lam_vec2 *points;
    lam_mesh_wall *walls;
    uint32_t polygon_count, point_count, wall_count;
} contents;

static void *transfer_list(contents *held, lam_archive *archive, const lam_table *table,
                           void *items, uint32_t *count) {
    *count = lam_archive_count(archive, *count, LAM_MESH_MAX_POINTS);
    if (lam_archive_is_loading(archive) && *count > 0) {
        items = lam_arena_allocate(&held->arena, *count, table->size);
        if (!items) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory loading a mesh");
        }
    }
    lam_archive_values(archive, table, items, *count);
    return items;
}

static void transfer_contents(contents *held, lam_archive *archive) {
    lam_archive_values(archive, lam_type_table(LAM_FLOAT), &held->radius, 1);
    held->polygons =
        transfer_list(held, archive, &polygon_table, held->polygons, &held->polygon_count);
    held->points =
        transfer_list(held, archive, lam_type_table(LAM_VEC2), held->points, &held->point_count);
    held->walls = transfer_list(held, archive, &wall_table, held->walls, &held->wall_count);
}

static void write_contents(const lam_mesh *mesh, lam_archive *archive) {
    contents held = {.radius = mesh->def.radius,
                     .polygons = mesh->polygons,
                     .points = mesh->points,
                     .walls = mesh->walls,
                     .polygon_count = mesh->def.polygon_count,
                     .point_count = mesh->point_count,
                     .wall_count = mesh->def.wall_count};
    transfer_contents(&held, archive);
}

uint64_t lami_mesh_fingerprint(const lam_mesh *mesh) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    write_contents(mesh, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

lam_status lam_mesh_save(const lam_mesh *mesh, lam_writer *writer, lam_error *error) {
    if (!mesh) {
        return lam_error_set(error, LAM_INVALID, "mesh: the mesh to save is NULL");
    }
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    write_contents(mesh, &archive);
    return lam_archive_finish(&archive, error);
}

static lam_mesh *rebuild(contents *held, lam_archive *archive) {
    uint64_t used = 0;
    for (uint32_t i = 0; i < held->polygon_count; i++) {
        held->polygons[i].points = used < held->point_count ? &held->points[used] : NULL;
        used += held->polygons[i].point_count;
    }
    if (used != held->point_count) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the saved mesh has %u points, but its polygons need %llu",
                         held->point_count, (unsigned long long)used);
        return NULL;
    }
    const lam_mesh_def def = {held->polygons, held->polygon_count, held->radius,
                              held->walls,    held->wall_count,    held->arena.allocator};
    lam_error fault;
    lam_mesh *mesh = lam_mesh_create(&def, &fault);
    if (!mesh) {
        lam_archive_fail(archive, fault.status == LAM_NO_MEMORY ? LAM_NO_MEMORY : LAM_BAD_DATA,
                         "loading: %s", fault.message);
    }
    return mesh;
}

lam_mesh *lam_mesh_load(const void *bytes, size_t size, const lam_allocator *allocator,
                        lam_error *error) {
    contents held = {.arena.allocator = allocator ? *allocator : (lam_allocator){0}};
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes, size, allocator);
    transfer_contents(&held, &archive);
    lam_mesh *mesh = lam_archive_is_ok(&archive) ? rebuild(&held, &archive) : NULL;
    lam_arena_release(&held.arena);
    if (lam_archive_finish(&archive, error) != LAM_OK) {
        lam_mesh_destroy(mesh);
        return NULL;
    }
    return mesh;
}

void lam_mesh_transfer(const lam_mesh *mesh, lam_archive *archive) {
    if (lam_archive_number(archive, mesh->fingerprint) != mesh->fingerprint) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the save was made with another mesh");
    }
}
