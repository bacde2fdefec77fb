/* What a script wants and does: signals, acts and posts. */
#include "host.h"

#include <string.h>

static const double steps_per_message = 100;

/* Room for any signal's value or message's payload. */
typedef struct payload {
    uint64_t words[LAM_MAX_PAYLOAD / sizeof(uint64_t)];
} payload;

int lami_refuse_port(lua_State *lua, const lami_port *ports, const char *noun, const char *name) {
    lam_hint hint = {name};
    for (; ports; ports = ports->next) {
        lam_hint_offer(&hint, ports->name);
    }
    return luaL_error(lua, "there is no %s '%s', or the script does not spell out this use of it%s",
                      noun, name, lam_hint_text(&hint));
}

/* ---- Signals ---- */

static const lami_port *find_signal(lua_State *lua, const char *name, bool writes) {
    const lami_port *ports = lami_call_of(lua)->script->signals;
    const lami_port *port = lami_port_find(ports, name);
    if (!port || (writes && port->source.id == 0)) {
        lami_refuse_port(lua, port ? NULL : ports, "signal", name);
    }
    return port;
}

/* A NULL value takes the wish back. */
static int wish(lua_State *lua, const lami_port *port, const void *value) {
    uint8_t *at = lami_call_of(lua)->run->wishes + port->wish;
    at[-1] = value != NULL;
    if (value) {
        memcpy(at, value, port->table->size);
    }
    return 0;
}

static int write_signal(lua_State *lua) {
    lami_call_for(lua, "signals");
    const lami_port *port = find_signal(lua, lami_push_text(lua, 2, NULL), true);
    payload value = {0};
    if (!lua_isnil(lua, 3)) {
        lami_read_record(lua, 3, port->table, &value, port->name, true);
    }
    return wish(lua, port, lua_isnil(lua, 3) ? NULL : &value);
}

static int read_signal(lua_State *lua) {
    const lami_call *call = lami_call_for(lua, "signals");
    const lami_port *port = find_signal(lua, lami_push_text(lua, 2, NULL), false);
    payload value;
    lam_self_read(call->self, (lam_signal){port->id}, &value, port->table->size);
    lami_push_record(lua, port->table, &value);
    return 1;
}

static void read_vector(lua_State *lua, int index, lam_vec2 *value, const char *what) {
    lami_read_record(lua, index, lam_type_table(LAM_VEC2), value, what, true);
}

/* A place, or a thing that may have an agent and a velocity. */
static lam_aim read_mark(lua_State *lua, int index) {
    lam_aim mark = {0};
    read_vector(lua, index, &mark.position, "the target");
    lami_read_field(lua, index, "agent", LAM_HANDLE, &mark.target);
    lami_read_field(lua, index, "velocity", LAM_VEC2, &mark.velocity);
    return mark;
}

static void read_options(lua_State *lua, int index, const lam_table *table, void *value) {
    if (!lua_isnoneornil(lua, index)) {
        lami_read_record(lua, index, table, value, table->name, true);
    }
}

static uint32_t check_goal(lua_State *lua) {
    const char *typed = luaL_checkstring(lua, 1);
    const char *kinds = LAMI_GOALS;
    uint32_t kind = LAM_GOAL_STOP;
    for (lam_word word; lam_word_next(&kinds, &word); kind++) {
        if (strcmp(word.text, typed) == 0) {
            return kind;
        }
    }
    return (uint32_t)luaL_error(lua, "'%s' is none of the ways to move: " LAMI_GOALS, typed);
}

static int move(lua_State *lua) {
    static const lam_field fields[] = {LAM_FIELD(lam_goal, distance, LAM_FLOAT),
                                       LAM_FIELD(lam_goal, pace, LAM_FLOAT)};
    static const lam_table options = {"move", sizeof(lam_goal), fields, LAM_COUNT(fields)};
    const lami_call *call = lami_call_for(lua, "move");
    const lami_port *port = find_signal(lua, "move", true);
    lam_goal goal = {check_goal(lua), .position = call->self->body->position};
    const bool is_aimless = goal.kind == LAM_GOAL_STOP || goal.kind == LAM_GOAL_WANDER;
    lua_settop(lua, 3);
    if (goal.kind == LAM_GOAL_TRAVEL) {
        read_vector(lua, 2, &goal.velocity, "the velocity");
    } else if (!is_aimless && (goal.kind != LAM_GOAL_DODGE || !lua_isnil(lua, 2))) {
        const lam_aim mark = read_mark(lua, 2);
        goal = (lam_goal){goal.kind, mark.target, mark.position, mark.velocity};
    }
    read_options(lua, is_aimless && lua_isnil(lua, 3) ? 2 : 3, &options, &goal);
    if (goal.distance < 0 || goal.pace < 0 || goal.pace > 1) {
        return luaL_error(lua, "'pace' must be from 0 to 1, and 'distance' at least 0");
    }
    return wish(lua, port, &goal);
}

/* Motion turns the short way to a point, so a direction needs a stand-in that is near enough. */
static lam_aim read_line(lua_State *lua, const lam_self *self, lam_vec2 direction) {
    const float usual_radii = 100;
    const float unambiguous_share = 0.45f;
    const lam_body *body = self->body;
    const lam_vec2 wrap = self->plane->wrap;
    lam_aim mark = {.velocity = body->velocity};
    float distance = 0;
    lami_read_field(lua, 1, "agent", LAM_HANDLE, &mark.target);
    lami_read_field(lua, 1, "velocity", LAM_VEC2, &mark.velocity);
    lami_read_field(lua, 1, "distance", LAM_FLOAT, &distance);
    distance = distance > 0 ? distance : usual_radii * lam_or_default(body->radius, 1);
    float length = wrap.x > 0 ? lam_min(distance, wrap.x * unambiguous_share) : distance;
    length = wrap.y > 0 ? lam_min(length, wrap.y * unambiguous_share) : length;
    mark.position = lam_plane_wrap(
        self->plane, lam_vec2_advance(body->position, lam_vec2_normalize(direction), length));
    mark.velocity = lam_vec2_advance(
        body->velocity, lam_vec2_subtract(mark.velocity, body->velocity), length / distance);
    luaL_argcheck(lua, lam_vec2_is_finite(mark.position) && lam_vec2_is_finite(mark.velocity), 1,
                  "its numbers are too large");
    return mark;
}

static int aim(lua_State *lua) {
    const lami_call *call = lami_call_for(lua, "aim");
    lua_settop(lua, 2);
    lam_vec2 direction;
    const bool is_line =
        lua_istable(lua, 1) && lami_read_field(lua, 1, "direction", LAM_VEC2, &direction);
    lam_aim mark = is_line ? read_line(lua, call->self, direction) : read_mark(lua, 1);
    if (!lua_isnil(lua, 2)) {
        read_vector(lua, 2, &mark.velocity, "the velocity");
    }
    return wish(lua, find_signal(lua, "aim", true), &mark);
}

static lam_name check_name(lua_State *lua) {
    lam_name name;
    luaL_checktype(lua, 1, LUA_TSTRING);
    lami_read_record(lua, 1, lam_type_table(LAM_NAME), &name, "the name", true);
    return name;
}

static int animate(lua_State *lua) {
    static const lam_field fields[] = {LAM_FIELD(lam_gesture, take, LAM_UINT32),
                                       LAM_FIELD(lam_gesture, rate, LAM_FLOAT)};
    static const lam_table options = {"animate", sizeof(lam_gesture), fields, LAM_COUNT(fields)};
    lami_call_for(lua, "animate");
    lam_gesture gesture = {check_name(lua)};
    read_options(lua, 2, &options, &gesture);
    return wish(lua, find_signal(lua, "animate", true), &gesture);
}

/* ---- Messages ---- */

static int act(lua_State *lua) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_act, target, LAM_HANDLE),
        LAM_FIELD(lam_act, position, LAM_VEC2),
        LAM_FIELD(lam_act, direction, LAM_VEC2),
        LAM_FIELD(lam_act, amount, LAM_FLOAT),
    };
    static const lam_table options = {"act", sizeof(lam_act), fields, LAM_COUNT(fields)};
    const lami_call *call = lami_call_for(lua, "act");
    const lam_body *body = call->self->body;
    lam_act deed = {check_name(lua), call->self->agent, .position = body->position,
                    lam_vec2_from_angle(body->heading)};
    read_options(lua, 2, &options, &deed);
    deed.direction = lam_vec2_normalize(deed.direction);
    if (!lam_vec2_is_finite(deed.direction)) {
        return luaL_error(lua, "'direction' is too short to point anywhere");
    }
    lami_charge(lua, steps_per_message);
    const lam_post post = {LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(deed)};
    lua_pushboolean(lua, call->activity ? lam_activity_act(call->self, call->activity, &deed)
                                        : lam_self_post(call->self, &post).id != 0);
    return 1;
}

/* False if there is nobody at that address. */
static bool read_address(lua_State *lua, const lam_self *self, lam_address *to) {
    static const char *const words[] = {"self", "group", "nearby", "all", "game", NULL};
    lam_agent agent = self->agent;
    if (lua_type(lua, 3) != LUA_TSTRING && !lua_isnil(lua, 3)) {
        lami_read_record(lua, 3, lam_type_table(LAM_HANDLE), &agent, "the audience", true);
        *to = lam_to_agent(agent);
        return lam_agent_exists(self->world, agent);
    }
    const int audience = luaL_checkoption(lua, 3, "self", words);
    const double range = audience == LAM_POST_TO_NEARBY ? luaL_checknumber(lua, 4) : 1;
    luaL_argcheck(lua, range > 0 && range < (double)LAM_MAX_LENGTH, 4, "the range must be above 0");
    if (audience == LAM_POST_TO_GROUP && lam_agent_body(self->world, agent)) {
        agent = lam_agent_group(self->world, agent);
    }
    const lam_address addresses[] = {lam_to_agent(agent), lam_to_group(agent),
                                     lam_to_area(self->body->position, (float)range), lam_to_all(),
                                     lam_to_game()};
    *to = addresses[audience];
    return !lam_agent_is_null(agent);
}

static int post(lua_State *lua) {
    const lami_call *call = lami_call_for(lua, "post");
    const char *name = luaL_checkstring(lua, 1);
    const lami_port *port = lami_port_find(call->script->posts, name);
    if (!port) {
        return lami_refuse_port(lua, call->script->posts, "topic", name);
    }
    lua_settop(lua, 4);
    payload value = {0};
    lam_post message = {
        {port->id}, .payload = port->table ? &value : NULL, port->table ? port->table->size : 0};
    if (!lua_isnil(lua, 2)) {
        luaL_argcheck(lua, port->table != NULL, 2, "this topic has no payload, so give nil");
        lami_read_record(lua, 2, port->table, &value, name, true);
    }
    lami_charge(lua, steps_per_message);
    const bool is_there = read_address(lua, call->self, &message.to);
    lua_pushboolean(lua, is_there && lam_self_post(call->self, &message).id != 0);
    return 1;
}

void lami_open_deeds(lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"move", move}, {"aim", aim},   {"animate", animate},
        {"act", act},   {"post", post}, {NULL, NULL},
    };
    luaL_setfuncs(lua, functions, 0);
    lami_add_window(lua, "signals", read_signal, write_signal);
}
