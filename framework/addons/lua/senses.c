/* The globals `self` and `world`. */
#include "host.h"

#include <lamina/techniques/steer/intercept.h>

#include <string.h>

/* ---- self ---- */

static const lam_table *target_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_target, agent, LAM_HANDLE),  LAM_FIELD(lam_target, position, LAM_VEC2),
        LAM_FIELD(lam_target, velocity, LAM_VEC2), LAM_FIELD(lam_target, radius, LAM_FLOAT),
        LAM_FIELD(lam_target, age, LAM_FLOAT),     LAM_FIELD(lam_target, remembered, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_target, fields);
    return &table;
}

static bool push_of_body(lua_State *lua, const lam_body *body, const char *key) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_body, position, LAM_VEC2), LAM_FIELD(lam_body, velocity, LAM_VEC2),
        LAM_FIELD(lam_body, heading, LAM_FLOAT), LAM_FIELD(lam_body, spin, LAM_FLOAT),
        LAM_FIELD(lam_body, radius, LAM_FLOAT),  LAM_FIELD(lam_body, team, LAM_UINT32),
    };
    for (uint32_t i = 0; i < LAM_COUNT(fields); i++) {
        if (strcmp(fields[i].name, key) == 0) {
            lami_push_record(lua, lam_type_table(fields[i].type),
                             (const uint8_t *)body + fields[i].offset);
            return true;
        }
    }
    return false;
}

static bool push_time(lua_State *lua, const lami_call *call, const char *key) {
    const double tick_seconds = (double)call->self->tick_seconds;
    if (strcmp(key, "tick") == 0) {
        lua_pushinteger(lua, call->self->tick);
    } else if (strcmp(key, "tick_seconds") == 0) {
        lua_pushnumber(lua, tick_seconds);
    } else if (strcmp(key, "time") == 0) {
        lua_pushnumber(lua, call->self->tick * tick_seconds);
    } else if (strcmp(key, "seconds") == 0) {
        lua_pushnumber(lua, call->run->age * tick_seconds);
    } else {
        return false;
    }
    return true;
}

static int read_self(lua_State *lua) {
    const lami_call *call = lami_call_of(lua);
    const lam_self *self = call->self;
    const char *key = lami_push_text(lua, 2, NULL);
    if (push_of_body(lua, self->body, key) || push_time(lua, call, key)) {
        return 1;
    }
    if (strcmp(key, "target") == 0 && call->activity && call->activity->target.known) {
        lami_push_record(lua, target_table(), &call->activity->target);
    } else if (strcmp(key, "target") == 0) {
        lua_pushnil(lua);
    } else if (strcmp(key, "agent") == 0) {
        lami_push_agent(lua, self->agent);
    } else if (strcmp(key, "group") == 0) {
        lami_push_agent(lua, lam_agent_group(self->world, self->agent));
    } else if (strcmp(key, "degree") == 0) {
        lua_pushnumber(lua, call->turn ? (double)call->turn->degree : 1);
    } else if (strcmp(key, "restarted") == 0) {
        lua_pushboolean(lua, call->run->restarted);
    } else {
        return luaL_error(lua, "self has no '%s'; it has: " LAMI_FIELDS_OF_SELF, key);
    }
    return 1;
}

/* ---- world ---- */

static const lam_plane *plane_of(lua_State *lua) {
    return lami_call_of(lua)->self->plane;
}

static lam_vec2 check_offset(lua_State *lua) {
    const lam_vec2 from = lami_check_vec2(lua, 1);
    return lam_plane_offset(plane_of(lua), from, lami_check_vec2(lua, 2));
}

static int offset(lua_State *lua) {
    lami_push_vec2(lua, check_offset(lua));
    return 1;
}

static int distance(lua_State *lua) {
    lua_pushnumber(lua, (double)lam_vec2_length(check_offset(lua)));
    return 1;
}

static int wrap(lua_State *lua) {
    lami_push_vec2(lua, lam_plane_wrap(plane_of(lua), lami_check_vec2(lua, 1)));
    return 1;
}

static int size(lua_State *lua) {
    lami_push_vec2(lua, plane_of(lua)->wrap);
    return 1;
}

/* A prediction or a ray does more work for each seam that it crosses. */
static void pay_for_travel(lua_State *lua, lam_vec2 way, float times) {
    const double steps_per_stretch = 10;
    const lam_vec2 period = plane_of(lua)->wrap;
    const float across = period.x > 0 ? fabsf(way.x) / period.x : 0;
    const float down = period.y > 0 ? fabsf(way.y) / period.y : 0;
    const float seams = across + down > 0 ? (across + down) * times : 0;
    lami_charge(lua, steps_per_stretch * (1 + (double)lam_min(seams, LAM_PLANE_MAX_SEAMS)));
}

static int is_blocked(lua_State *lua) {
    const double steps_per_ray = 50;
    const lam_self *self = lami_call_of(lua)->self;
    const lam_vec2 way = check_offset(lua);
    luaL_argcheck(lua, lam_vec2_is_finite(way), 2, "the points must be finite");
    lami_charge(lua, steps_per_ray);
    lua_pushboolean(lua, lam_walls_cast(lam_world_walls(self->world), self->plane,
                                        lami_check_vec2(lua, 1), way, NULL));
    return 1;
}

/* A place, or a thing that may have an agent, a velocity and a radius. */
static lam_track check_thing(lua_State *lua, int index) {
    lam_track thing = {.position = lami_check_vec2(lua, index)};
    lami_read_field(lua, index, "agent", LAM_HANDLE, &thing.agent);
    lami_read_field(lua, index, "velocity", LAM_VEC2, &thing.velocity);
    lami_read_field(lua, index, "radius", LAM_FLOAT, &thing.radius);
    return thing;
}

static int time_to_impact(lua_State *lua) {
    const lam_body *body = lami_call_of(lua)->self->body;
    const lam_track thing = check_thing(lua, 1);
    const float horizon = (float)luaL_checknumber(lua, 2);
    const float reach = body->radius + thing.radius + (float)luaL_optnumber(lua, 3, 0);
    const lam_vec2 closing = lam_vec2_subtract(thing.velocity, body->velocity);
    pay_for_travel(lua, closing, fabsf(horizon));
    const float seconds = lam_plane_time_to_impact(
        plane_of(lua), lam_plane_offset(plane_of(lua), body->position, thing.position), closing,
        reach, horizon);
    if (seconds >= 0) {
        lua_pushnumber(lua, (double)seconds);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static int intercept(lua_State *lua) {
    static const lam_field option_fields[] = {
        {"from", LAM_VEC2, offsetof(lam_intercept_def, position), sizeof(lam_vec2)},
        LAM_FIELD(lam_intercept_def, inherited, LAM_VEC2),
        LAM_FIELD(lam_intercept_def, muzzle, LAM_FLOAT),
        LAM_FIELD(lam_intercept_def, horizon, LAM_FLOAT),
    };
    static const lam_field lead_fields[] = {
        LAM_FIELD(lam_intercept, time, LAM_FLOAT),
        LAM_FIELD(lam_intercept, direction, LAM_VEC2),
        {"position", LAM_VEC2, offsetof(lam_intercept, point), sizeof(lam_vec2)},
    };
    static const lam_table options = LAM_TABLE(lam_intercept_def, option_fields);
    static const lam_table leads = LAM_TABLE(lam_intercept, lead_fields);
    const double steps_per_search = 50;
    const lam_track thing = check_thing(lua, 1);
    lam_intercept_def def = {lami_call_of(lua)->self->body->position, .target = thing.position,
                             thing.velocity, (float)luaL_checknumber(lua, 2)};
    if (!lua_isnoneornil(lua, 3)) {
        lami_read_record(lua, 3, &options, &def, "intercept", true);
    }
    lami_charge(lua, steps_per_search);
    const lam_intercept lead = lam_intercept_find(plane_of(lua), &def);
    if (!lead.found) {
        lua_pushnil(lua);
        return 1;
    }
    lami_push_record(lua, &leads, &lead);
    lua_pushnumber(lua, (double)(def.muzzle + def.speed * lead.time));
    lua_setfield(lua, -2, "distance");
    lami_push_vec2(lua, thing.velocity);
    lua_setfield(lua, -2, "velocity");
    lami_push_agent(lua, thing.agent);
    lua_setfield(lua, -2, "agent");
    return 1;
}

void lami_open_senses(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"offset", offset},       {"distance", distance},
        {"wrap", wrap},           {"size", size},
        {"blocked", is_blocked},  {"impact", time_to_impact},
        {"intercept", intercept}, {NULL, NULL},
    };
    lami_add_window(lua, "self", read_self, NULL);
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    lami_add_library(lua, "world");
}
