/* A road as a resource: its lines, its surface, and what a snapshot keeps of them. */
#include "road.h"

#include "world.h"

static const float DEFAULT_VERGE_GRIP = 0.5f;
static const float LINE_SPACING = 2; /* metres */
static const float ROOM_IN_CARS = 1.5f;
static const float BERTH_IN_CARS = 1.6f; /* the car that lines keep off a patch, errors included */

static const lam_field patch_fields[] = {
    {"along", LAM_FLOAT, offsetof(lam_road_patch, center.along), sizeof(float)},
    {"across", LAM_FLOAT, offsetof(lam_road_patch, center.across), sizeof(float)},
    LAM_FIELD(lam_road_patch, length, LAM_FLOAT),
    LAM_FIELD(lam_road_patch, width, LAM_FLOAT),
    LAM_FIELD(lam_road_patch, grip, LAM_FLOAT),
};
static const lam_table patch_table = LAM_TABLE(lam_road_patch, patch_fields);

/* ---- The surface ---- */

static bool is_grip(float grip) {
    return grip > 0 && grip <= LAM_ROAD_MAX_GRIP;
}

static lam_status check_surface(float grip, const lam_road_patch *patches, uint32_t count,
                                lam_error *error) {
    if (!is_grip(grip)) {
        return lam_error_set(error, LAM_INVALID, "grip is %g, but must be above 0 and at most %d",
                             (double)grip, LAM_ROAD_MAX_GRIP);
    }
    const lam_status status = lam_list_check("patch_count", count > 0 ? patches : NULL, count,
                                             LAM_ROAD_MAX_PATCHES, error);
    for (uint32_t i = 0; status == LAM_OK && i < count; i++) {
        const lam_road_patch *patch = &patches[i];
        if (lam_table_find_non_finite(&patch_table, patch) || patch->length < 0 ||
            patch->width < 0 || !is_grip(patch->grip)) {
            return lam_error_set(error, LAM_INVALID,
                                 "patches[%u] needs a finite centre, sizes of 0 or more, and a "
                                 "grip above 0 and at most %d",
                                 (unsigned)i, LAM_ROAD_MAX_GRIP);
        }
    }
    return status;
}

static void keep_surface(lam_road *road, float grip, const lam_road_patch *patches,
                         uint32_t count) {
    road->grip = grip;
    road->patch_count = count;
    for (uint32_t i = 0; i < count; i++) {
        road->patches[i] = patches[i];
    }
}

lam_status lam_road_set_surface(lam_road *road, float grip, const lam_road_patch *patches,
                                uint32_t patch_count) {
    const lam_status status = lami_guard(road ? road->world : NULL, __func__);
    if (!road || status != LAM_OK) {
        return status;
    }
    lam_error error;
    if (check_surface(grip, patches, patch_count, &error) != LAM_OK) {
        return lam_world_report(road->world, error.status, "the road '%s': %s",
                                lam_world_name_text(road->world, road->name), error.message);
    }
    keep_surface(road, grip, patches, patch_count);
    return LAM_OK;
}

float lam_road_grip(const lam_road *road, lam_racetrack_spot spot) {
    const lam_racetrack_section section = lam_racetrack_section_at(road->track, spot.along);
    const bool is_off = spot.across > section.left || -spot.across > section.right;
    float grip = is_off ? road->grip * road->verge_grip : road->grip;
    for (uint32_t i = 0; i < road->patch_count; i++) {
        const lam_road_patch *patch = &road->patches[i];
        if (2 * fabsf(spot.across - patch->center.across) <= patch->width &&
            2 * fabsf(lam_racetrack_gap(road->track, patch->center.along, spot.along)) <=
                patch->length) {
            grip *= patch->grip;
        }
    }
    return grip;
}

const lam_car *lam_road_car(const lam_road *road) {
    return &road->car;
}

float lam_road_verge_grip(const lam_road *road) {
    return road->verge_grip;
}

float lam_road_least_grip(const lam_road *road, lam_racetrack_spot center, float length,
                          float width) {
    float grip = road->grip;
    for (uint32_t i = 0; i < road->patch_count; i++) {
        const lam_road_patch *patch = &road->patches[i];
        if (patch->grip < 1 &&
            2 * fabsf(center.across - patch->center.across) <= patch->width + width &&
            2 * fabsf(lam_racetrack_gap(road->track, patch->center.along, center.along)) <=
                patch->length + length) {
            grip *= patch->grip;
        }
    }
    return grip;
}

const lam_road_patch *lam_road_patches(const lam_road *road, uint32_t *count) {
    *count = road->patch_count;
    return road->patches;
}

static void transfer(void *data, lam_archive *archive) {
    lam_road *road = data;
    const char *name = lam_world_name_text(road->world, road->name);
    if (lam_archive_number(archive, road->fingerprint) != road->fingerprint) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the snapshot was made with a different road '%s'",
                         name);
    }
    float grip = road->grip;
    lam_archive_values(archive, lam_type_table(LAM_FLOAT), &grip, 1);
    const uint32_t count = lam_archive_count(archive, road->patch_count, LAM_ROAD_MAX_PATCHES);
    if (!lam_archive_is_loading(archive)) {
        lam_archive_values(archive, &patch_table, road->patches, count);
        return;
    }
    lam_road_patch patches[LAM_ROAD_MAX_PATCHES] = {{{0}}};
    lam_archive_values(archive, &patch_table, patches, count);
    lam_error error;
    if (check_surface(grip, patches, count, &error) != LAM_OK) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the road '%s': %s", name, error.message);
    } else if (lam_archive_is_ok(archive)) {
        keep_surface(road, grip, patches, count);
    }
}

/* ---- Making one ---- */

static uint64_t hash_floats(const float *values, size_t count, uint64_t hash) {
    return lam_table_hash(lam_type_table(LAM_FLOAT), values, count, hash);
}

/* Of what the lines were made from rather than of the lines, so that a save outlives a better
 * optimiser. A patch's grip is left out, as a game may tune it while it runs. */
static uint64_t fingerprint_of(const lam_road_def *def) {
    const lam_racetrack_def track = lam_racetrack_definition(def->track);
    const lam_car_limits car = lam_car_complete(&def->car).limits;
    const float settings[] = {car.grip,    car.drive, car.top_speed,   car.power,  car.drag,
                              def->margin, def->room, def->verge_grip, def->plain, track.open};
    uint64_t hash = hash_floats(settings, LAM_COUNT(settings), 0);
    for (uint32_t i = 0; i < track.point_count; i++) {
        const lam_racetrack_point *point = &track.points[i];
        const float values[] = {point->center.x, point->center.y, point->right, point->left};
        hash = hash_floats(values, LAM_COUNT(values), hash);
    }
    for (uint32_t i = 0; i < def->patch_count; i++) {
        const lam_road_patch *patch = &def->patches[i];
        const float values[] = {patch->center.along, patch->center.across, patch->length,
                                patch->width};
        hash = hash_floats(values, LAM_COUNT(values), hash);
    }
    return hash;
}

static void destroy(void *data) {
    lam_road *road = data;
    const lam_allocator allocator = road->allocator;
    for (int line = 0; line < LAM_ROAD_LINES; line++) {
        lam_raceline_destroy(road->lines[line]);
    }
    lam_racetrack_destroy(road->track);
    lam_release(&allocator, road, 1, sizeof *road);
}

typedef struct footprint {
    const lam_road *road;
    float length, width;
} footprint;

static float grip_under(const void *user, lam_racetrack_spot spot) {
    const footprint *car = user;
    return lam_road_least_grip(car->road, spot, car->length, car->width);
}

static bool make_lines(lam_road *road, const lam_road_def *def, lam_error *error) {
    const footprint car = {road, BERTH_IN_CARS * lam_car_complete(&def->car).length,
                           BERTH_IN_CARS * def->car.width};
    lam_racetrack_def copy = lam_racetrack_definition(def->track);
    copy.allocator = road->allocator;
    road->track = lam_racetrack_create(&copy, error);
    bool is_made = road->track != NULL;
    for (int line = def->plain ? LAM_ROAD_MIDDLE : 0; is_made && line < LAM_ROAD_LINES; line++) {
        const lam_raceline_def wanted = {
            .track = road->track,
            .car = def->car.limits,
            .spacing = LINE_SPACING * road->car.metre,
            .aim = line == LAM_ROAD_MIDDLE ? LAM_RACELINE_MIDDLE : LAM_RACELINE_QUICKEST,
            .margin = def->margin,
            .room = line == LAM_ROAD_LEFT    ? def->room
                    : line == LAM_ROAD_RIGHT ? -def->room
                                             : 0,
            /* A side line has too little road for a detour, and would kink. */
            .surface = {line == LAM_ROAD_RACING && road->patch_count > 0 ? grip_under : NULL, &car},
            .allocator = road->allocator,
        };
        road->lines[line] = lam_raceline_create(&wanted, error);
        is_made = road->lines[line] != NULL;
    }
    return is_made;
}

static lam_status check_def(const lam_world *world, const lam_road_def *def, lam_error *error) {
    if (lam_road_find(world, def->name)) {
        return lam_error_set(error, LAM_INVALID, "the world already has one of that name");
    }
    if (!(def->car.width >= 0 && def->car.width < LAM_MAX_LENGTH && def->room >= 0 &&
          def->room < LAM_MAX_LENGTH)) {
        return lam_error_set(error, LAM_INVALID,
                             "the car's width is %g and room is %g, but each must be 0 or more",
                             (double)def->car.width, (double)def->room);
    }
    if (!(def->car.metre >= 0 && def->car.metre < LAM_MAX_LENGTH)) {
        return lam_error_set(error, LAM_INVALID, "the car's metre is %g, but must be 0 or more",
                             (double)def->car.metre);
    }
    if (def->verge_grip != 0 && !is_grip(def->verge_grip)) {
        return lam_error_set(error, LAM_INVALID,
                             "verge_grip is %g, but must be above 0 and at most %d",
                             (double)def->verge_grip, LAM_ROAD_MAX_GRIP);
    }
    return check_surface(1, def->patches, def->patch_count, error);
}

static lam_road *create(lam_world *world, const lam_road_def *given, lam_error *error) {
    lam_road_def def = *given;
    /* The limits stay as given, so that the lines refuse any that are senseless. */
    const lam_car car = lam_car_complete(&def.car);
    def.car.limits.grip = lam_or_default(def.car.limits.grip, car.limits.grip);
    def.car.limits.drive = lam_or_default(def.car.limits.drive, car.limits.drive);
    def.car.limits.top_speed = lam_or_default(def.car.limits.top_speed, car.limits.top_speed);
    def.car.width = car.width;
    def.margin = lam_or_default(def.margin, def.car.width / 2);
    def.room = lam_or_default(def.room, def.car.width * ROOM_IN_CARS);
    def.verge_grip = lam_or_default(def.verge_grip, DEFAULT_VERGE_GRIP);
    lam_road *road = lam_allocate(lam_world_allocator(world), 1, sizeof *road);
    if (!road) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory");
        return NULL;
    }
    *road = (lam_road){world, *lam_world_allocator(world), .car = car, .verge_grip = def.verge_grip,
                       .fingerprint = fingerprint_of(&def)};
    keep_surface(road, 1, def.patches, def.patch_count);
    if (!make_lines(road, &def, error)) {
        destroy(road);
        return NULL;
    }
    return road;
}

lam_road *lam_road_add(lam_world *world, const lam_road_def *def) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return NULL;
    }
    if (!def || !def->name || def->name[0] == '\0' || !def->track) {
        lam_world_report(world, LAM_INVALID, "a road needs a definition with a name and a track");
        return NULL;
    }
    lam_error error = {0};
    lam_road *road = check_def(world, def, &error) == LAM_OK ? create(world, def, &error) : NULL;
    if (!road) {
        lam_world_report(world, error.status, "the road '%s': %s", def->name, error.message);
        return NULL;
    }
    road->name = lam_world_name(world, def->name);
    const lam_resource_def resource = {LAM_ROAD_KIND, def->name, road, transfer,
                                       .destroy = destroy};
    if (road->name.id == 0 || lam_resource_add(world, &resource) != LAM_OK) {
        destroy(road);
        return NULL;
    }
    return road;
}

lam_road *lam_road_find(const lam_world *world, const char *name) {
    return lam_resource_find(world, LAM_ROAD_KIND, name);
}

lam_name lam_road_name(const lam_road *road) {
    return road->name;
}

const lam_racetrack *lam_road_track(const lam_road *road) {
    return road->track;
}

const lam_raceline *lam_road_line_of(const lam_road *road, lam_road_line line) {
    const bool is_made = (uint32_t)line < LAM_ROAD_LINES && road->lines[line];
    return road->lines[is_made ? line : LAM_ROAD_MIDDLE];
}
