/* Causes lie in a ring for each lane, so recording one needs no lock and no merging. */
#include "cursor.h"

enum {
    LANE_SHIFT = 56 /* a cause is its lane's number above its own number in that lane */
};

lam_cause lami_cause_add(const lam_world *world, lami_lane *lane, lam_agent agent, int32_t writer,
                         const lam_reason *reason) {
    if (!world->tracing || !reason) {
        return (lam_cause){0};
    }
    lami_trace *trace = &lane->trace;
    lam_cause_info *record = &trace->records[trace->written++ % world->def.trace_length];
    *record = (lam_cause_info){*reason, agent, lami_writer_name(world, writer), world->tick};
    record->reason.verb = reason->verb ? reason->verb : "";
    record->reason.name = reason->name ? reason->name : "";
    return (lam_cause){(uint64_t)(lane - world->lanes) << LANE_SHIFT | trace->written};
}

lam_cause lam_cause_record(lam_world *world, lam_agent agent, const lam_reason *reason) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return (lam_cause){0};
    }
    return lami_cause_add(world, &world->lanes[0], agent, LAMI_BY_GAME, reason);
}

bool lam_cause_inspect(const lam_world *world, lam_cause cause, lam_cause_info *info) {
    const uint64_t lane = cause.id >> LANE_SHIFT;
    const uint64_t number = cause.id & (((uint64_t)1 << LANE_SHIFT) - 1);
    if (!world || !world->tracing || lami_is_updating(world) || lane >= world->lane_count) {
        return false;
    }
    const lami_trace *trace = &world->lanes[lane].trace;
    if (number <= trace->forgotten || number > trace->written ||
        trace->written - number >= world->def.trace_length) {
        return false;
    }
    *info = trace->records[(number - 1) % world->def.trace_length];
    return true;
}

bool lami_causes_open(lam_world *world, lami_archetype *archetype) {
    const uint32_t count = archetype->fact_count + archetype->source_count;
    return lami_column_open(archetype, lami_allocator(world), LAMI_CAUSES,
                            count * (uint32_t)sizeof(lami_stamp));
}

void lami_causes_forget(lam_world *world) {
    for (uint32_t i = 0; i < world->lane_count; i++) {
        world->lanes[i].trace.forgotten = world->lanes[i].trace.written;
    }
}

/* One that is too long for a name is cut. */
static bool copy_text(lam_names *copies, const char **text) {
    if (!*text || !**text) {
        *text = *text ? "" : NULL;
        return true;
    }
    lam_word cut = {""};
    size_t length = strlen(*text) < LAM_NAME_LENGTH ? strlen(*text) : LAM_NAME_LENGTH;
    while (length > 1 && ((unsigned char)(*text)[length] & 0xC0U) == 0x80U) {
        length--;
    }
    memcpy(cut.text, *text, length);
    *text = lam_names_add(copies, cut.text, 0, NULL);
    return *text != NULL;
}

void lami_causes_copy_texts(lam_world *world) {
    lam_names copies = {*lami_allocator(world)};
    for (uint32_t i = 0; world->tracing && i < world->lane_count; i++) {
        lami_trace *trace = &world->lanes[i].trace;
        for (uint64_t number = trace->written;
             number > trace->forgotten && trace->written - number < world->def.trace_length;
             number--) {
            lam_reason *reason = &trace->records[(number - 1) % world->def.trace_length].reason;
            if (!copy_text(&copies, &reason->verb) || !copy_text(&copies, &reason->name) ||
                !copy_text(&copies, &reason->measure)) {
                trace->forgotten = number;
            }
        }
    }
    lam_names_release(&world->cause_texts);
    world->cause_texts = copies;
}

void lami_causes_release(lam_world *world) {
    const lam_allocator *allocator = lami_allocator(world);
    lam_names_release(&world->cause_texts);
    for (uint32_t i = 0; i < world->lane_count; i++) {
        lami_trace *trace = &world->lanes[i].trace;
        lam_release(allocator, trace->records, world->def.trace_length, sizeof *trace->records);
        trace->records = NULL;
    }
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        lami_column_close(&world->archetypes[i]->columns[LAMI_CAUSES], allocator);
    }
    lami_causes_forget(world);
    world->tracing = false;
}

lam_status lam_world_set_tracing(lam_world *world, bool on) {
    const lam_status status = lami_guard_between_ticks(world, __func__);
    if (status != LAM_OK || on == world->tracing) {
        return status;
    }
    bool ready = on;
    for (uint32_t i = 0; ready && i < world->lane_count; i++) {
        lami_trace *trace = &world->lanes[i].trace;
        trace->records =
            lam_allocate(lami_allocator(world), world->def.trace_length, sizeof *trace->records);
        ready = trace->records != NULL;
    }
    for (uint32_t i = 0; ready && i < world->archetype_count; i++) {
        ready = lami_causes_open(world, world->archetypes[i]);
    }
    world->tracing = ready;
    if (!ready) {
        lami_causes_release(world);
    }
    return ready == on ? LAM_OK : lami_out_of_memory(world, "starting to trace");
}

lam_cause lam_self_because(lam_self *self, const lam_reason *reason) {
    const lami_cursor *cursor = lami_cursor_of(self);
    if (cursor && self->tracing) {
        self->cause =
            lami_cause_add(self->world, cursor->lane, self->agent, cursor->stage->layer, reason);
    }
    return self->cause;
}

/* NULL unless tracing, and the slot is a real one. */
static lami_stamp *stamp_of(const lam_self *self, uint32_t slot_id) {
    const lami_cursor *cursor = (const lami_cursor *)self;
    if (!self->tracing || !cursor->turn || slot_id - 1 >= cursor->archetype->fact_count) {
        return NULL;
    }
    return &lami_causes_of(cursor->archetype, cursor->row)[slot_id - 1];
}

void lam_self_explain(lam_self *self, lam_own_slot own) {
    lami_stamp *stamp = stamp_of(self, own.slot.id);
    if (stamp && stamp->cause.id != self->cause.id) {
        *stamp = (lami_stamp){self->cause, self->tick};
    }
}

lam_cause lam_self_fact_cause(const lam_self *self, lam_slot slot) {
    const lami_stamp *stamp = stamp_of(self, slot.id);
    return stamp ? stamp->cause : (lam_cause){0};
}

static uint32_t slot_holding(const lami_archetype *archetype, uint32_t offset) {
    for (uint32_t i = 0; i < archetype->fact_count; i++) {
        const lami_fact *fact = &archetype->facts[i];
        if (offset - fact->slot.offset < lami_fact_size(fact)) {
            return fact->slot.id;
        }
    }
    return 0;
}

lam_cause lam_self_expression_cause(const lam_self *self, const lam_expression *expression) {
    lami_stamp newest = {0};
    uint32_t count = 0;
    const lam_field *inputs =
        self->tracing && expression ? lam_expression_inputs(expression, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        const lami_stamp *stamp =
            stamp_of(self, slot_holding(((const lami_cursor *)self)->archetype, inputs[i].offset));
        if (stamp && stamp->cause.id != 0 && (newest.cause.id == 0 || stamp->tick > newest.tick)) {
            newest = *stamp;
        }
    }
    return newest.cause;
}
