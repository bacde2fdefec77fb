// DetourCrowd's side. Its mesh is one flat square, so every path is found in the first step and
// costs next to nothing, and only its avoidance is switched on.
#include "crowd.h"

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <cstdio>
#include <memory>

namespace {

constexpr float QUERY_RANGE = 2;
constexpr float MARGIN = 20; // so that no agent has a wall in range
constexpr float HEIGHT = 2;
constexpr float SECONDS_TO_TOP_SPEED = 0.25f; // as a Lamina walker's

struct peer {
    dtNavMesh mesh;
    dtCrowd crowd;
    crowd_scene scene;
    bool has_stepped;
};

bool build_floor(dtNavMesh &mesh, const crowd_scene &scene) {
    const float side = scene.side + 2 * MARGIN;
    const unsigned short corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
    const unsigned short border = 0xFFFF;
    const unsigned short polygon[] = {0, 1, 2, 3, border, border, border, border};
    const unsigned short flags = 1;
    const unsigned char area = 0;
    dtNavMeshCreateParams floor = {};
    floor.verts = corners;
    floor.vertCount = 4;
    floor.polys = polygon;
    floor.polyFlags = &flags;
    floor.polyAreas = &area;
    floor.polyCount = 1;
    floor.nvp = 4;
    floor.bmin[0] = floor.bmin[2] = -MARGIN;
    floor.bmax[0] = floor.bmax[2] = side - MARGIN;
    floor.bmax[1] = floor.walkableHeight = HEIGHT;
    floor.walkableRadius = scene.radius;
    floor.cs = side;
    floor.ch = floor.walkableClimb = 1;
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&floor, &data, &size) &&
           dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

bool populate(dtCrowd &crowd, const crowd_scene &scene) {
    dtObstacleAvoidanceParams sampling = *crowd.getObstacleAvoidanceParams(0);
    sampling.adaptiveDivs = 7;
    sampling.adaptiveRings = 3;
    sampling.adaptiveDepth = 3;
    crowd.setObstacleAvoidanceParams(0, &sampling);

    dtCrowdAgentParams walker = {};
    walker.radius = scene.radius;
    walker.height = HEIGHT;
    walker.maxSpeed = scene.speed;
    walker.maxAcceleration = scene.speed / SECONDS_TO_TOP_SPEED;
    walker.collisionQueryRange = QUERY_RANGE;
    walker.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    for (uint32_t i = 0; i < scene.count; i++) {
        const float start[] = {scene.starts[i].x, 0, scene.starts[i].y};
        const float goal[] = {scene.goals[i].x, 0, scene.goals[i].y};
        const int agent = crowd.addAgent(start, &walker);
        if (agent < 0 ||
            !crowd.requestMoveTarget(agent, crowd.getAgent(agent)->corridor.getFirstPoly(), goal)) {
            return false;
        }
    }
    return true;
}

void *create(const crowd_scene *scene) {
    auto made = std::make_unique<peer>();
    made->scene = *scene;
    if (build_floor(made->mesh, *scene) &&
        made->crowd.init(static_cast<int>(scene->count), scene->radius, &made->mesh) &&
        populate(made->crowd, *scene)) {
        return made.release();
    }
    std::fputs("bench crowd: DetourCrowd refused the scene\n", stderr);
    return nullptr;
}

// An agent that still waited for its path would stand idle, and make the comparison unfair.
bool all_have_paths(dtCrowd &crowd) {
    for (int i = 0; i < crowd.getAgentCount(); i++) {
        if (crowd.getAgent(i)->targetState != DT_CROWDAGENT_TARGET_VALID) {
            std::fprintf(stderr, "bench crowd: DetourCrowd's agent %d has no path\n", i);
            return false;
        }
    }
    return true;
}

bool step(void *user) {
    peer &running = *static_cast<peer *>(user);
    running.crowd.update(running.scene.step_seconds, nullptr);
    const bool is_first = !running.has_stepped;
    running.has_stepped = true;
    return !is_first || all_have_paths(running.crowd);
}

lam_vec2 position(void *user, uint32_t agent) {
    const float *place = static_cast<peer *>(user)->crowd.getAgent(static_cast<int>(agent))->npos;
    return {place[0], place[2]};
}

void destroy(void *user) {
    delete static_cast<peer *>(user);
}

} // namespace

const crowd_library crowd_detour = {"DetourCrowd", "detour", create, step, position, destroy};
