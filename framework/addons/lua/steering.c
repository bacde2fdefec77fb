/* The global `steering`: the behaviors of techniques/steer/, for the running agent. */
#include "host.h"

#include <lamina/layers/behavior/steering.h>
#include <lamina/techniques/steer/avoiding.h>
#include <lamina/techniques/steer/forces.h>
#include <lamina/techniques/steer/stations.h>

static const double steps_per_behavior = 20;
static const double steps_per_thing = 10;
static const double steps_per_ray = 50;

enum {
    RAYS_FOR_WALLS = 16,
    RAYS_FOR_COVER = 400,
    MOST_ITEMS = 256, /* in a list of things or points */
};

/* ---- Arguments and results ---- */

static lam_steerer own(lua_State *lua) {
    const lami_call *call = lami_call_of(lua);
    lami_charge(lua, steps_per_behavior);
    return lam_self_steerer(call->self, call->script->handling);
}

static float elapsed(lua_State *lua) {
    return lami_call_of(lua)->self->elapsed;
}

static const lam_walls *walls_for(lua_State *lua, int rays) {
    lami_charge(lua, steps_per_ray * rays);
    return lam_world_walls(lami_call_of(lua)->self->world);
}

static lam_vec2 check_vector(lua_State *lua, int index) {
    const lam_vec2 value = lami_check_vec2(lua, index);
    luaL_argcheck(lua, fabsf(value.x) <= LAM_MAX_LENGTH && fabsf(value.y) <= LAM_MAX_LENGTH, index,
                  "its numbers are too large");
    return value;
}

/* Left out, it is 0, and so the default. */
static float check_length(lua_State *lua, int index) {
    const double length = luaL_optnumber(lua, index, 0);
    luaL_argcheck(lua, length >= 0 && length <= (double)LAM_MAX_LENGTH, index,
                  "it must be finite, and at least 0");
    return (float)length;
}

static lam_steer_body check_body(lua_State *lua, int index) {
    lam_steer_body body = {check_vector(lua, index)};
    lami_read_field(lua, index, "velocity", LAM_VEC2, &body.velocity);
    lami_read_field(lua, index, "radius", LAM_FLOAT, &body.radius);
    return body;
}

static uint32_t check_list(lua_State *lua, int index, int most, const char *items) {
    luaL_checktype(lua, index, LUA_TTABLE);
    const lua_Unsigned count = lua_rawlen(lua, index);
    const bool is_one = count == 0 && lami_to_vec2(lua, index, &(lam_vec2){0});
    if (is_one || count > (lua_Unsigned)most) {
        luaL_argerror(lua, index,
                      lua_pushfstring(lua, "it must be a list of up to %d %s", most, items));
    }
    lami_charge(lua, steps_per_thing * (double)count);
    return (uint32_t)count;
}

typedef struct company {
    lam_steer_body bodies[MOST_ITEMS];
    uint32_t count;
} company;

static void read_company(lua_State *lua, int index, company *others) {
    others->count = check_list(lua, index, MOST_ITEMS, "things, such as facts.NAME.all");
    for (uint32_t i = 0; i < others->count; i++) {
        lua_rawgeti(lua, index, i + 1);
        luaL_argcheck(lua, lami_to_vec2(lua, -1, &(lam_vec2){0}), index, "an item has no position");
        others->bodies[i] = check_body(lua, lua_gettop(lua));
        lua_pop(lua, 1);
    }
}

/* Of floats, none of which may be negative. */
static void read_options(lua_State *lua, int index, const lam_table *table, void *options) {
    if (!lua_isnoneornil(lua, index)) {
        lami_read_record(lua, index, table, options, "options", true);
    }
    for (const lam_field *field = table->fields; field != table->fields + table->field_count;
         field++) {
        if (field->type == LAM_FLOAT &&
            *(const float *)((const uint8_t *)options + field->offset) < 0) {
            luaL_error(lua, "'%s' must be at least 0", field->name);
        }
    }
}

static lam_steer_avoid_def check_caution(lua_State *lua, int index) {
    static const lam_field fields[] = {LAM_FIELD(lam_steer_avoid_def, gap, LAM_FLOAT),
                                       LAM_FIELD(lam_steer_avoid_def, horizon, LAM_FLOAT),
                                       LAM_FIELD(lam_steer_avoid_def, range, LAM_FLOAT)};
    static const lam_table table = LAM_TABLE(lam_steer_avoid_def, fields);
    lam_steer_avoid_def def = {0};
    read_options(lua, index, &table, &def);
    return def;
}

/* A behavior that must remember something keeps it in the table that is its first argument. */
static void recall(lua_State *lua, const lam_table *table, void *memory) {
    luaL_argexpected(lua, lua_istable(lua, 1) && !lami_to_vec2(lua, 1, &(lam_vec2){0}), 1,
                     "a table for its memory");
    lami_read_record(lua, 1, table, memory, "its memory", false);
}

static void remember(lua_State *lua, const lam_table *table, const void *memory) {
    lami_push_record(lua, table, memory);
    for (uint32_t i = 0; i < table->field_count; i++) {
        lua_getfield(lua, -1, table->fields[i].name);
        lua_setfield(lua, 1, table->fields[i].name);
    }
    lua_pop(lua, 1);
}

static int give(lua_State *lua, lam_vec2 velocity) {
    lami_push_vec2(lua, velocity);
    return 1;
}

static int give_station(lua_State *lua, lam_station station) {
    static const lam_field fields[] = {LAM_FIELD(lam_station, position, LAM_VEC2),
                                       LAM_FIELD(lam_station, velocity, LAM_VEC2),
                                       LAM_FIELD(lam_station, tolerance, LAM_FLOAT)};
    static const lam_table table = LAM_TABLE(lam_station, fields);
    lami_push_record(lua, &table, &station);
    return 1;
}

/* ---- Toward and away ---- */

static int top_speed(lua_State *lua) {
    lua_pushnumber(lua, (double)own(lua).handling.speed);
    return 1;
}

static int seek(lua_State *lua) {
    const lam_steerer self = own(lua);
    return give(
        lua, lam_steer_seek(self.plane, self.position, check_vector(lua, 1), self.handling.speed));
}

static int flee(lua_State *lua) {
    const lam_steerer self = own(lua);
    return give(
        lua, lam_steer_flee(self.plane, self.position, check_vector(lua, 1), self.handling.speed));
}

static int pursue(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_steer_body prey = check_body(lua, 1);
    return give(lua, lam_steer_pursue(self.plane, self.position, prey.position, prey.velocity,
                                      self.handling.speed));
}

static int evade(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_steer_body threat = check_body(lua, 1);
    return give(lua, lam_steer_evade(self.plane, self.position, threat.position, threat.velocity,
                                     self.handling.speed));
}

static int arrive(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_steer_body place = check_body(lua, 1);
    lam_station station = {place.position, place.velocity, lam_steerer_size(&self) / 2};
    lami_read_field(lua, 1, "tolerance", LAM_FLOAT, &station.tolerance);
    station.tolerance = lam_or_default(check_length(lua, 2), fabsf(station.tolerance));
    return give(lua, lam_steer_keep_station(&self, &station));
}

static int orbit(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_steer_body center = check_body(lua, 1);
    return give(lua, lam_steer_orbit(&self, &center, check_length(lua, 2), lua_toboolean(lua, 3)));
}

static int wander(lua_State *lua) {
    static const lam_field fields[] = {LAM_FIELD(lam_wander_def, turn_rate, LAM_FLOAT),
                                       LAM_FIELD(lam_wander_def, period, LAM_FLOAT)};
    static const lam_table options = LAM_TABLE(lam_wander_def, fields);
    const lam_self *agent = lami_call_of(lua)->self;
    lam_wander path = {agent->body->heading};
    lam_wander_def def = {0};
    recall(lua, lam_wander_table(), &path);
    read_options(lua, 2, &options, &def);
    const lam_vec2 wanted =
        lam_steer_wander(&path, &def, agent->random, own(lua).handling.speed, agent->elapsed);
    remember(lua, lam_wander_table(), &path);
    return give(lua, wanted);
}

static int heed(lua_State *lua) {
    lam_wander path = {0};
    recall(lua, lam_wander_table(), &path);
    const lam_vec2 outcome = check_vector(lua, 2);
    lam_wander_heed(&path, outcome, own(lua).handling.speed, elapsed(lua));
    remember(lua, lam_wander_table(), &path);
    return give(lua, outcome);
}

static int follow_lane(lua_State *lua) {
    static const lam_field fields[] = {LAM_FIELD(lam_lane, width, LAM_FLOAT),
                                       LAM_FIELD(lam_lane, closed, LAM_BOOL)};
    static const lam_table options = LAM_TABLE(lam_lane, fields);
    const lam_steerer self = own(lua);
    lam_lane_progress progress = {0};
    recall(lua, lam_lane_progress_table(), &progress);
    lam_vec2 points[MOST_ITEMS];
    lam_lane lane = {points, check_list(lua, 2, MOST_ITEMS, "points")};
    for (uint32_t i = 0; i < lane.point_count; i++) {
        lua_rawgeti(lua, 2, i + 1);
        lami_read_record(lua, -1, lam_type_table(LAM_VEC2), &points[i], "a point", true);
        lua_pop(lua, 1);
    }
    read_options(lua, 3, &options, &lane);
    const lam_vec2 wanted = lam_steer_follow_lane(&self, &lane, &progress);
    remember(lua, lam_lane_progress_table(), &progress);
    return give(lua, wanted);
}

/* ---- In company ---- */

typedef lam_vec2 company_rule(const lam_steerer *self, const lam_steer_body *others, uint32_t count,
                              float length);

static int keep_company(lua_State *lua, company_rule *rule) {
    const lam_steerer self = own(lua);
    company others;
    read_company(lua, 1, &others);
    return give(lua, rule(&self, others.bodies, others.count, check_length(lua, 2)));
}

static int separate(lua_State *lua) {
    return keep_company(lua, lam_steer_separate);
}

static int align(lua_State *lua) {
    return keep_company(lua, lam_steer_align);
}

static int cohere(lua_State *lua) {
    return keep_company(lua, lam_steer_cohere);
}

static int flock(lua_State *lua) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_flock_def, separation, LAM_FLOAT),
        LAM_FIELD(lam_flock_def, alignment, LAM_FLOAT),
        LAM_FIELD(lam_flock_def, cohesion, LAM_FLOAT),
        LAM_FIELD(lam_flock_def, gap, LAM_FLOAT),
        LAM_FIELD(lam_flock_def, range, LAM_FLOAT),
    };
    static const lam_table options = LAM_TABLE(lam_flock_def, fields);
    const lam_steerer self = own(lua);
    const lam_vec2 wanted = check_vector(lua, 1);
    company others;
    read_company(lua, 2, &others);
    lam_flock_def def = {0};
    read_options(lua, 3, &options, &def);
    return give(lua, lam_steer_flock(&self, wanted, others.bodies, others.count, &def));
}

/* ---- Stations ---- */

static int follow(lua_State *lua) {
    const lam_steerer self = own(lua);
    lam_bearing bearing = {0};
    recall(lua, lam_bearing_table(), &bearing);
    const lam_steer_body leader = check_body(lua, 2);
    const lam_station station =
        lua_isnoneornil(lua, 3) || lua_type(lua, 3) == LUA_TNUMBER
            ? lam_station_behind(&self, &leader, check_length(lua, 3), &bearing, elapsed(lua))
            : lam_station_at_offset(&self, &leader, check_vector(lua, 3), &bearing, elapsed(lua));
    remember(lua, lam_bearing_table(), &bearing);
    return give_station(lua, station);
}

static int between(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_steer_body ward = check_body(lua, 1);
    const lam_steer_body threat = check_body(lua, 2);
    return give_station(lua, lam_station_between(&self, &ward, &threat, check_length(lua, 3)));
}

static int cover(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_vec2 threat = check_vector(lua, 1);
    const float length = check_length(lua, 3);
    lam_station station;
    company others;
    bool found;
    if (lua_isnoneornil(lua, 2)) {
        found = lam_station_behind_walls(&self, threat, walls_for(lua, RAYS_FOR_COVER), length,
                                         &station);
    } else {
        read_company(lua, 2, &others);
        lami_charge(lua, (double)others.count * others.count / 2);
        found = lam_station_in_cover(&self, threat, others.bodies, others.count, length, &station);
    }
    if (found) {
        return give_station(lua, station);
    }
    lua_pushnil(lua);
    return 1;
}

/* ---- Guards ---- */

static int avoid_obstacles(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_vec2 wanted = check_vector(lua, 1);
    company others;
    read_company(lua, 2, &others);
    const lam_steer_avoid_def def = check_caution(lua, 3);
    return give(lua, lam_steer_avoid_obstacles(&self, wanted, others.bodies, others.count, &def));
}

static int avoid_walls(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_vec2 wanted = check_vector(lua, 1);
    const lam_steer_avoid_def def = check_caution(lua, 2);
    return give(lua, lam_steer_avoid_walls(&self, wanted, walls_for(lua, RAYS_FOR_WALLS), &def));
}

static int contain(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_vec2 wanted = check_vector(lua, 1);
    lam_steer_area area = {check_vector(lua, 2)};
    if (lua_type(lua, 3) == LUA_TNUMBER) {
        area.radius = check_length(lua, 3);
    } else {
        area.size = check_vector(lua, 3);
    }
    const lam_steer_avoid_def def = check_caution(lua, 4);
    return give(lua, lam_steer_contain(&self, wanted, &area, &def));
}

static int queue(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_vec2 wanted = check_vector(lua, 1);
    const lam_vec2 goal = check_vector(lua, 2);
    company others;
    read_company(lua, 3, &others);
    return give(lua, lam_steer_queue(&self, wanted, goal, others.bodies, others.count,
                                     check_length(lua, 4)));
}

static int match_speed(lua_State *lua) {
    const lam_steerer self = own(lua);
    const lam_vec2 wanted = check_vector(lua, 1);
    return give(lua, lam_steer_match_speed(&self, wanted, check_body(lua, 2).velocity));
}

/* ---- Combining ---- */

static uint32_t read_forces(lua_State *lua, lam_force *forces) {
    const int count = lua_gettop(lua);
    luaL_argcheck(lua, count <= LAM_MAX_FORCES, LAM_MAX_FORCES + 1, "there are too many forces");
    for (int i = 0; i < count; i++) {
        forces[i] =
            (lam_force){lua_toboolean(lua, i + 1) ? check_vector(lua, i + 1) : lam_vec2_make(0, 0)};
    }
    return (uint32_t)count;
}

static int sum(lua_State *lua) {
    lam_force forces[LAM_MAX_FORCES];
    const uint32_t count = read_forces(lua, forces);
    return give(lua, lam_forces_sum(forces, count, own(lua).handling.speed));
}

static int prioritize(lua_State *lua) {
    lam_force forces[LAM_MAX_FORCES];
    const uint32_t count = read_forces(lua, forces);
    return give(lua, lam_forces_prioritize(forces, count, own(lua).handling.speed));
}

static int dither(lua_State *lua) {
    lam_force forces[LAM_MAX_FORCES];
    const uint32_t count = read_forces(lua, forces);
    return give(lua, lam_forces_dither(forces, count, own(lua).handling.speed,
                                       lami_call_of(lua)->self->random));
}

static int ease(lua_State *lua) {
    const lam_vec2 eased = check_vector(lua, 1);
    const lam_vec2 wanted = check_vector(lua, 2);
    return give(lua, lam_steer_ease(eased, wanted, check_length(lua, 3), elapsed(lua)));
}

static int settle(lua_State *lua) {
    static const lam_field fields[] = {{"moving", LAM_BOOL, 0, sizeof(bool)}};
    static const lam_table table = LAM_TABLE(bool, fields);
    const lam_steerer self = own(lua);
    bool moving = false;
    recall(lua, &table, &moving);
    const lam_vec2 wanted = lam_steer_settle(&self, check_vector(lua, 2), &moving);
    remember(lua, &table, &moving);
    return give(lua, wanted);
}

/* survey.h has these names too. */
void lami_open_steering(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"align", align},
        {"arrive", arrive},
        {"avoid_obstacles", avoid_obstacles},
        {"avoid_walls", avoid_walls},
        {"between", between},
        {"cohere", cohere},
        {"contain", contain},
        {"cover", cover},
        {"dither", dither},
        {"ease", ease},
        {"evade", evade},
        {"flee", flee},
        {"flock", flock},
        {"follow", follow},
        {"follow_lane", follow_lane},
        {"heed", heed},
        {"match_speed", match_speed},
        {"orbit", orbit},
        {"prioritize", prioritize},
        {"pursue", pursue},
        {"queue", queue},
        {"seek", seek},
        {"separate", separate},
        {"settle", settle},
        {"sum", sum},
        {"top_speed", top_speed},
        {"wander", wander},
        {NULL, NULL},
    };
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    lami_add_library(lua, "steering");
}
