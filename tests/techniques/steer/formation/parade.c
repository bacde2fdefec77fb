#include "parade.h"

#include <stdlib.h>

parade *parade_create(lam_formation_def def, uint32_t count, lam_vec2 middle) {
    parade *scene = calloc(1, sizeof *scene);
    if (!scene) {
        abort();
    }
    scene->grid = lam_grid_create(
        &(lam_grid_def){.columns = 400, .rows = 240, .cell_size = {0.25f, 0.25f}}, NULL);
    scene->walls = lam_grid_walls(scene->grid);
    scene->formation =
        (lam_formation){def,           &scene->state, scene->members,
                        count,         scene->crumbs, LAM_FORMATION_CRUMBS(count + 1),
                        &scene->plane, &scene->walls};
    if (count == LAM_MAX_MARCHERS) {
        scene->formation.crumb_capacity = LAM_COUNT(scene->crumbs);
    }
    const uint32_t side = (uint32_t)ceilf(sqrtf((float)count));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / side;
        const float half = (float)(side - 1) / 2;
        const lam_vec2 offset = {(float)(i % side) - half, (float)row - half};
        scene->members[i] =
            (lam_marcher){lam_vec2_advance(middle, offset, 1.1f), PARADE_RADIUS, PARADE_SPEED};
    }
    return scene;
}

void parade_destroy(parade *scene) {
    lam_grid_destroy(scene->grid);
    free(scene);
}

void parade_wall(parade *scene, float left, float top, float right, float bottom) {
    lam_grid_fill_rectangle(scene->grid, lam_vec2_make(left, top), lam_vec2_make(right, bottom),
                            true);
}

void parade_go(parade *scene, const lam_vec2 *path, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        scene->path[i] = path[i];
    }
    scene->path_count = count;
    scene->next = scene->changes = 0;
    scene->seconds = 0;
    scene->least_clearance = scene->least_apart = 1;
    scene->narrowed = false;
    lam_formation_begin(&scene->formation, NULL);
}

static void walk(const parade *scene, lam_marcher *member) {
    const lam_vec2 offset = lam_plane_offset(&scene->plane, member->position, member->place);
    lam_vec2 step = lam_vec2_limit(offset, member->speed * PARADE_TICK);
    lam_hit hit;
    if (lam_walls_sweep(&scene->walls, &scene->plane, member->position, step, member->radius / 2,
                        &hit)) {
        step = lam_vec2_advance(step, hit.normal, -lam_vec2_dot(step, hit.normal));
    }
    if (!lam_walls_cast(&scene->walls, &scene->plane, member->position, step, NULL)) {
        member->position = lam_plane_wrap(&scene->plane, lam_vec2_add(member->position, step));
    }
}

static bool is_on_the_way(const parade *scene, const lam_marcher *member) {
    return member->placed && member->kept.along >= scene->crumbs[0].along;
}

static void inspect(parade *scene, uint32_t index) {
    const lam_marcher *member = &scene->members[index];
    lam_wall_face face;
    if (lam_walls_near(&scene->walls, &scene->plane, member->kept.spot, 0.5f, &face, 1) > 0) {
        scene->least_clearance = lam_min(scene->least_clearance, face.distance);
    } else if (lam_walls_cast(&scene->walls, &scene->plane, member->kept.spot,
                              lam_vec2_make(0.01f, 0), NULL)) {
        scene->least_clearance = -1;
    }
    for (const lam_marcher *other = scene->members; other != member; other++) {
        if (is_on_the_way(scene, other)) {
            const float apart =
                lam_plane_distance(&scene->plane, member->kept.spot, other->kept.spot);
            scene->least_apart =
                lam_min(scene->least_apart, apart / (member->radius + other->radius));
        }
    }
}

void parade_step(parade *scene) {
    const lam_formation *formation = &scene->formation;
    while (scene->next < scene->path_count &&
           lam_formation_lead(formation, scene->path[scene->next])) {
        scene->next++;
    }
    if (scene->path_count > 0 && scene->next == scene->path_count) {
        lam_formation_finish(formation, scene->facing);
    }
    uint32_t orders[LAM_MAX_MARCHERS] = {0};
    const bool was_marching = scene->state.stage >= LAM_FORMATION_MARCHING;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        orders[i] = scene->members[i].kept.order;
    }
    lam_formation_update(formation, PARADE_TICK, NULL);
    for (uint32_t i = 0; i < formation->member_count; i++) {
        lam_marcher *member = &scene->members[i];
        scene->changes += was_marching && orders[i] != member->kept.order;
        if (member->placed && !member->away && !scene->rooted[i]) {
            walk(scene, member);
        }
        if (scene->state.stage >= LAM_FORMATION_MARCHING && is_on_the_way(scene, member)) {
            inspect(scene, i);
        }
    }
    scene->narrowed = scene->narrowed || scene->state.narrowed;
    scene->seconds += PARADE_TICK;
}

void parade_run(parade *scene, float seconds) {
    for (uint32_t i = 0; (float)i * PARADE_TICK < seconds; i++) {
        parade_step(scene);
    }
}

bool parade_arrives(parade *scene, float seconds) {
    for (uint32_t i = 0; (float)i * PARADE_TICK < seconds; i++) {
        parade_step(scene);
        if (scene->state.arrived) {
            return true;
        }
    }
    return false;
}

lam_vec2 parade_center(const parade *scene) {
    lam_vec2 mean = {0, 0};
    for (uint32_t i = 0; i < scene->formation.member_count; i++) {
        const lam_vec2 offset = lam_plane_offset(&scene->plane, mean, scene->members[i].position);
        mean = lam_vec2_advance(mean, offset, 1 / (float)(i + 1));
    }
    return lam_plane_wrap(&scene->plane, mean);
}

float parade_misfit(const parade *scene, lam_vec2 middle, lam_vec2 facing) {
    const lam_formation *formation = &scene->formation;
    lam_formation_slot slots[LAM_MAX_MARCHERS] = {0};
    lam_formation_arrange(&formation->def, scene->members, formation->member_count, slots, NULL);
    float worst = 0;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        const lam_vec2 offset = slots[scene->members[i].kept.order - 1].offset;
        const lam_vec2 spot = lam_vec2_advance(lam_vec2_advance(middle, facing, offset.x),
                                               lam_vec2_perpendicular(facing), offset.y);
        worst = lam_max(worst, lam_plane_distance(&scene->plane, spot, scene->members[i].position));
    }
    return worst;
}
