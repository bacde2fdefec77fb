#include <lamina/core/target.h>

static lam_target_slot bind_fact(lam_compiler *compiler, lam_builder *builder, const char *given) {
    const char *name = lam_compiler_resolve(compiler, given);
    const lam_table *vector = lam_type_table(LAM_VEC2);
    const lam_table *table = lam_builder_fact_table(builder, name);
    const bool is_vector = lam_table_same(table, vector);
    if (table && !is_vector && !lam_table_same(table, lam_percept_table())) {
        lam_compiler_fault(compiler, given, LAM_INVALID,
                           "'%s' is a %s, but a target must be a percept or a vector", name,
                           table->name);
        return (lam_target_slot){LAM_TARGET_POINT, .name = ""};
    }
    return (lam_target_slot){
        is_vector ? LAM_TARGET_VECTOR : LAM_TARGET_PERCEPT,
        lam_builder_bind(builder, name, is_vector ? vector : lam_percept_table()),
        .name = lam_compiler_text(compiler, name),
    };
}

lam_target_slot lam_compiler_target(lam_compiler *compiler, const char *name,
                                    const lam_vec2 *point) {
    lam_builder *builder = lam_compiler_builder(compiler);
    lam_target_slot target = {.name = ""};
    if (builder && name && point) {
        lam_compiler_fault(compiler, point, LAM_INVALID, "give a target or a point, not both");
    }
    if (builder && name) {
        target = bind_fact(compiler, builder, name);
    } else if (point) {
        const float most = LAM_MAX_LENGTH;
        target.kind = LAM_TARGET_POINT;
        target.point.x = lam_compiler_number(compiler, "point", &point->x, -most, most);
        target.point.y = lam_compiler_number(compiler, "point", &point->y, -most, most);
    }
    return target;
}

lam_percept lam_self_target(const lam_self *self, const lam_target_slot *target) {
    const void *fact = lam_self_fact(self, target->fact);
    switch (target->kind) {
    case LAM_TARGET_PERCEPT:
        return *(const lam_percept *)fact;
    case LAM_TARGET_VECTOR:
        return (lam_percept){true, true, .position = *(const lam_vec2 *)fact};
    case LAM_TARGET_POINT:
        return (lam_percept){true, true, .position = target->point};
    default:
        return (lam_percept){0};
    }
}

lam_vec2 lam_self_foresee(const lam_self *self, const lam_percept *target, float seconds) {
    const bool is_dated = target->tick != 0 && target->tick <= self->tick;
    const float age =
        is_dated ? (float)(self->tick - target->tick) * self->tick_seconds : target->age;
    return lam_vec2_advance(target->position, target->velocity, age + seconds);
}

lam_cause lam_self_because_of(lam_self *self, const lam_reason *reason, lam_slot target) {
    if (!self->tracing) {
        return (lam_cause){0};
    }
    const lam_cause choice = self->cause;
    lam_reason full = *reason;
    full.parent = full.parent.id != 0 ? full.parent : choice;
    full.parent = full.parent.id != 0 ? full.parent : lam_self_fact_cause(self, target);
    const lam_cause made = lam_self_because(self, &full);
    self->cause = choice;
    return made;
}
