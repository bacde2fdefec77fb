/* The perception layer's computations "lua" and "lua_target". */
#include "host.h"

#include <lamina/base/number.h>
#include <lamina/layers/perception/computation.h>

#include <string.h>

#define OFFER_KIND "lua value"

typedef struct value_plan {
    lami_script *script;
    lam_state_slot standing;
    lam_state_slot prompt; /* the call's */
    const lam_table *table;
} value_plan;

/* A computation is not told its value's name, so it goes by its script, and how many before it have
 * the same. */
static const char *make_label(lam_builder *builder, lami_script *script) {
    lam_word label;
    uint32_t namesakes = 0;
    do {
        lam_format(label.text, sizeof label.text, "lua.%08lx.%u",
                   (unsigned long)script->fingerprint, (unsigned)namesakes++);
    } while (lam_builder_find_offer(builder, OFFER_KIND, label.text));
    const char *kept = lam_builder_text(builder, label.text);
    lam_builder_offer(builder, OFFER_KIND, kept, script);
    script->key = lam_hash_bytes(LAMI_VALUE, kept, strlen(kept));
    return kept;
}

static void bind(lam_builder *builder, const void *settings, value_plan *plan) {
    plan->script = lami_script_load(lami_host_of(lam_builder_world(builder)), builder, LAMI_VALUE,
                                    settings, "", "the value");
    if (plan->script) {
        const char *label = make_label(builder, plan->script);
        plan->standing = lam_builder_state(builder, label, lami_standing_table(), 1);
        lam_word name;
        lam_format(name.text, sizeof name.text, "%s.prompt", label);
        plan->prompt = lam_builder_state(builder, name.text, lam_type_table(LAM_CAUSE), 1);
        lami_bind_facts(plan->script, builder);
    }
}

static void bind_number(lam_builder *builder, const void *settings, void *plan) {
    ((value_plan *)plan)->table = lam_type_table(LAM_FLOAT);
    bind(builder, settings, plan);
}

static void bind_target(lam_builder *builder, const void *settings, void *plan) {
    ((value_plan *)plan)->table = lam_percept_table();
    bind(builder, settings, plan);
}

static lam_percept read_target(lua_State *lua, const lam_self *self) {
    lam_percept seen = {true, true, .strength = 1, .awareness = 1, .impact = LAM_NEVER, .count = 1};
    if (lua_istable(lua, 1)) {
        lami_read_record(lua, 1, lam_percept_table(), &seen, "the result", false);
    }
    lami_read_record(lua, 1, lam_type_table(LAM_VEC2), &seen.position, "the result", false);
    seen.distance = lam_plane_distance(self->plane, self->body->position, seen.position);
    if (!isfinite(seen.distance)) {
        luaL_error(lua, "the result is too far away");
    }
    return seen.known ? seen : (lam_percept){0};
}

void lami_store_value(lua_State *lua, const lami_call *call) {
    if (!lua_toboolean(lua, 1)) {
        memset(call->value, 0, call->value_table->size);
    } else if (lami_is_plain(call->value_table)) {
        lami_read_record(lua, 1, call->value_table, call->value, "the result", false);
    } else {
        *(lam_percept *)call->value = read_target(lua, call->self);
    }
}

static void compute(const lam_self *self, const void *memory, void *user, void *value) {
    (void)user;
    const value_plan *plan = memory;
    lami_call call = {plan->script, .standing = lam_self_state(self, plan->standing),
                      .value_table = plan->table, .value = value};
    /* A value's script can change nothing, but its failure is deferred, which takes the real one.
     */
    memcpy(&call.self, &self, sizeof(lam_self *));
    const bool goes_on = lami_call_begin(&call) && lami_call_resume(&call) == LAM_RESULT_RUNNING;
    *(lam_cause *)lam_self_state(self, plan->prompt) = call.prompt;
    if (goes_on) {
        return;
    }
    if (!call.run) {
        memset(value, 0, plan->table->size);
    }
    lami_call_end(&call, LAM_RESULT_SUCCEEDED);
}

static void explain(lam_self *self, const void *plan, void *user, const void *value,
                    lam_reason *reason) {
    (void)user;
    (void)value;
    reason->parent = *(const lam_cause *)lam_self_state(self, ((const value_plan *)plan)->prompt);
}

lam_status lami_register_values(lami_host *host) {
    lam_computation computation = {compute,
                                   bind_number,
                                   sizeof(value_plan),
                                   .serial = true,
                                   .form = lami_role_form(LAMI_VALUE),
                                   .explain = explain};
    const lam_status status = lam_computation_register(host->world, "lua", &computation);
    computation.bind = bind_target;
    computation.table = lam_percept_table();
    return status == LAM_OK ? lam_computation_register(host->world, "lua_target", &computation)
                            : status;
}
