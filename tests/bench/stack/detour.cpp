// Its mesh is the smallest that the town allows: one rectangle for each crossing and each street.
// Of its options only avoidance is switched on, with the settings of the crowd benchmark.
#include "detour.h"

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>

#include <cstdio>
#include <memory>
#include <vector>

struct detour_town {
    dtNavMesh mesh;
    dtCrowd crowd;
    detour_town_def def;
};

namespace {

constexpr float QUERY_RANGE = 2;
constexpr float HEIGHT = 2;
constexpr float GRAIN = 0.125f; // of the mesh's coordinates
constexpr float ARRIVAL_IN_RADII = 2;
constexpr unsigned short BORDER = 0xFFFF;

// The lines that bound the rectangles, along either axis, a radius clear of the walls.
std::vector<unsigned short> lines_of(const detour_town_def &def) {
    std::vector<unsigned short> lines;
    const auto add = [&](int32_t cell, float margin) {
        lines.push_back(static_cast<unsigned short>((static_cast<float>(cell) + margin) / GRAIN));
    };
    for (int32_t at = 0; at < def.side; at += def.block) {
        add(at, def.radius);
        add(at + def.street, -def.radius);
    }
    add(def.side, -def.radius);
    return lines;
}

bool build_streets(dtNavMesh &mesh, const detour_town_def &def) {
    const std::vector<unsigned short> lines = lines_of(def);
    const size_t across = lines.size();
    std::vector<unsigned short> corners;
    std::vector<unsigned short> numbers((across + 1) * (across + 1), BORDER);
    const auto number = [&](size_t column, size_t row) -> unsigned short & {
        return numbers[(row + 1) * (across + 1) + column + 1];
    };
    unsigned short count = 0;
    for (size_t row = 0; row < across; row++) {
        for (size_t column = 0; column < across; column++) {
            corners.insert(corners.end(), {lines[column], 0, lines[row]});
            if (row + 1 < across && column + 1 < across && (row % 2 == 0 || column % 2 == 0)) {
                number(column, row) = count++;
            }
        }
    }
    std::vector<unsigned short> polygons;
    for (size_t row = 0; row + 1 < across; row++) {
        for (size_t column = 0; column + 1 < across; column++) {
            if (number(column, row) == BORDER) {
                continue;
            }
            const size_t corner = row * across + column;
            for (const size_t at : {corner, corner + across, corner + across + 1, corner + 1}) {
                polygons.push_back(static_cast<unsigned short>(at));
            }
            polygons.insert(polygons.end(), {number(column - 1, row), number(column, row + 1),
                                             number(column + 1, row), number(column, row - 1)});
        }
    }
    const std::vector<unsigned short> flags(count, 1);
    const std::vector<unsigned char> areas(count, 0);
    dtNavMeshCreateParams streets = {};
    streets.verts = corners.data();
    streets.vertCount = static_cast<int>(across * across);
    streets.polys = polygons.data();
    streets.polyFlags = flags.data();
    streets.polyAreas = areas.data();
    streets.polyCount = count;
    streets.nvp = 4;
    streets.bmax[0] = streets.bmax[2] = static_cast<float>(def.side);
    streets.bmax[1] = streets.walkableHeight = HEIGHT;
    streets.walkableRadius = def.radius;
    streets.cs = streets.ch = GRAIN;
    streets.walkableClimb = 1;
    streets.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&streets, &data, &size) &&
           dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

bool send(detour_town &town, int agent) {
    const float *here = town.crowd.getAgent(agent)->npos;
    const lam_vec2 errand = town.def.errand(town.def.user, {here[0], here[2]});
    const float goal[] = {errand.x, 0, errand.y};
    float nearest[3];
    dtPolyRef polygon = 0;
    town.crowd.getNavMeshQuery()->findNearestPoly(goal, town.crowd.getQueryExtents(),
                                                  town.crowd.getFilter(0), &polygon, nearest);
    return polygon != 0 && town.crowd.requestMoveTarget(agent, polygon, nearest);
}

bool populate(detour_town &town) {
    dtObstacleAvoidanceParams sampling = *town.crowd.getObstacleAvoidanceParams(0);
    sampling.adaptiveDivs = 7;
    sampling.adaptiveRings = 3;
    sampling.adaptiveDepth = 3;
    town.crowd.setObstacleAvoidanceParams(0, &sampling);

    dtCrowdAgentParams walker = {};
    walker.radius = town.def.radius;
    walker.height = HEIGHT;
    walker.maxSpeed = town.def.speed;
    walker.maxAcceleration = town.def.acceleration;
    walker.collisionQueryRange = QUERY_RANGE;
    walker.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    for (uint32_t i = 0; i < town.def.count; i++) {
        const float start[] = {town.def.starts[i].x, 0, town.def.starts[i].y};
        const int agent = town.crowd.addAgent(start, &walker);
        if (agent < 0 || !send(town, agent)) {
            return false;
        }
    }
    return true;
}

} // namespace

detour_town *detour_town_create(const detour_town_def *def) {
    auto town = std::make_unique<detour_town>();
    town->def = *def;
    if (build_streets(town->mesh, *def) &&
        town->crowd.init(static_cast<int>(def->count), def->radius, &town->mesh) &&
        populate(*town)) {
        return town.release();
    }
    std::fputs("bench stack: DetourCrowd refused the town\n", stderr);
    return nullptr;
}

void detour_town_destroy(detour_town *town) {
    delete town;
}

void detour_town_step(detour_town *town, float seconds) {
    town->crowd.update(seconds, nullptr);
}

uint32_t detour_town_send(detour_town *town) {
    uint32_t arrived = 0;
    for (int i = 0; i < town->crowd.getAgentCount(); i++) {
        const dtCrowdAgent *agent = town->crowd.getAgent(i);
        const lam_vec2 gap = {agent->targetPos[0] - agent->npos[0],
                              agent->targetPos[2] - agent->npos[2]};
        if (lam_vec2_length(gap) < ARRIVAL_IN_RADII * town->def.radius) {
            arrived += send(*town, i);
        }
    }
    return arrived;
}
