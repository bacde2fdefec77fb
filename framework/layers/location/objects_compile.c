/* Compiling offers, slots and wants. */
#include "plan.h"

#include <string.h>

enum {
    DEFAULT_MEMORY = 8
};

static const float default_timeout = 60;
static const float default_distance_cost = 0.5f;
static const float default_loyalty = 0.1f;
static const float default_shun = 10;
static const float default_rest = 1;

static const lam_field booking_fields[] = {
    LAM_FIELD(booking, object, LAM_HANDLE), LAM_FIELD(booking, offer, LAM_NAME),
    LAM_FIELD(booking, slot, LAM_UINT32),   LAM_FIELD(booking, score, LAM_FLOAT),
    LAM_FIELD(booking, take, LAM_UINT32),   LAM_FIELD(booking, claim, LAM_UINT32),
    LAM_FIELD(booking, since, LAM_UINT32),  LAM_FIELD(booking, served, LAM_UINT32),
    LAM_FIELD(booking, granted, LAM_BOOL),  LAM_FIELD(booking, begun, LAM_BOOL),
    LAM_FIELD(booking, waiting, LAM_BOOL),
};
static const lam_table booking_table = LAM_TABLE(booking, booking_fields);

static const lam_field passed_fields[] = {
    LAM_FIELD(passed_object, object, LAM_HANDLE),
    LAM_FIELD(passed_object, until, LAM_UINT32),
};
static const lam_table passed_table = LAM_TABLE(passed_object, passed_fields);

static float read_seconds(lam_builder *builder, const char *setting, const float *value,
                          float fallback) {
    return lam_or_default(lam_builder_setting(builder, setting, value, 0, LOCATION_LONGEST_SECONDS),
                          fallback);
}

static float read_signed(lam_builder *builder, const char *setting, const float *value) {
    return lam_builder_setting(builder, setting, value, -LAM_MAX_LENGTH, LAM_MAX_LENGTH);
}

static lam_vec2 read_point(lam_builder *builder, const lam_vec2 *at) {
    const float x = read_signed(builder, "at", &at->x);
    return lam_vec2_make(x, read_signed(builder, "at", &at->y));
}

/* ---- Objects ---- */

static void check_direction(lam_builder *builder, const lam_direction_def *def) {
    const lam_direction_kind kind = def->kind;
    const bool is_act = kind == LAM_DIRECTION_ACT;
    const struct {
        const void *member;
        bool is_stray;
        const char *fault;
    } settings[] = {
        {&def->kind, (uint32_t)kind > LAM_DIRECTION_PRESS, "its kind must be a lam_direction_kind"},
        {&def->name, def->name && !is_act && kind != LAM_DIRECTION_PLAY,
         "only 'act' and 'play' take a name"},
        {&def->seconds, def->seconds != 0 && is_act, "'act' takes no time; follow it with 'wait'"},
        {&def->at, (def->at.x != 0 || def->at.y != 0) && kind > LAM_DIRECTION_FACE,
         "only 'go' and 'face' take 'at'"},
        {&def->distance, def->distance != 0 && kind != LAM_DIRECTION_GO,
         "only 'go' takes a distance"},
        {&def->until, def->until && kind != LAM_DIRECTION_PLAY, "only 'play' takes 'until'"},
        {&def->amount, def->amount != 0 && !is_act, "only 'act' takes an amount"},
        {&def->buttons, def->buttons != 0 && kind != LAM_DIRECTION_PRESS,
         "only 'press' takes buttons"},
        {def,
         def->buttons == 0 && kind == LAM_DIRECTION_PRESS &&
             !lam_builder_is_misread(builder, &def->buttons),
         "'press' needs buttons"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(settings) && !lam_builder_is_misread(builder, &def->kind);
         i++) {
        if (settings[i].is_stray) {
            lam_builder_fault(builder, settings[i].member, LAM_INVALID, "%s", settings[i].fault);
        }
    }
}

static lam_direction compile_direction(lam_builder *builder, const lam_direction_def *def,
                                       lam_name offer) {
    check_direction(builder, def);
    const bool is_timed = def->kind == LAM_DIRECTION_WAIT || def->kind == LAM_DIRECTION_FACE ||
                          (def->kind == LAM_DIRECTION_PLAY && !def->until);
    const float tick =
        def->kind == LAM_DIRECTION_PRESS ? lam_world_tick_seconds(lam_builder_world(builder)) : 0;
    lam_direction made = {def->kind, def->name ? lam_builder_name(builder, def->name) : offer,
                          .buttons = def->buttons};
    made.until = def->until ? lam_builder_name(builder, def->until) : (lam_name){0};
    made.at = read_point(builder, &def->at);
    made.distance = lam_builder_setting(builder, "distance", &def->distance, 0, LAM_MAX_LENGTH);
    made.seconds = lam_max(read_seconds(builder, "seconds", &def->seconds, is_timed ? 1 : 0), tick);
    made.amount = read_signed(builder, "amount", &def->amount);
    return made;
}

static void compile_directions(lam_builder *builder, offer_plan *offer, const lam_offer_def *def) {
    static const lam_direction_def usual[] = {{LAM_DIRECTION_GO}, {LAM_DIRECTION_ACT}};
    if (!lam_builder_list(builder, "direction_count", def->directions, def->direction_count,
                          LAM_MAX_OFFER_DIRECTIONS)) {
        return;
    }
    const lam_direction_def *steps = def->direction_count > 0 ? def->directions : usual;
    offer->direction_count = def->direction_count > 0 ? def->direction_count : LAM_COUNT(usual);
    for (uint32_t i = 0; i < offer->direction_count; i++) {
        offer->directions[i] = compile_direction(builder, &steps[i], offer->name);
    }
}

static void compile_benefits(lam_builder *builder, offer_plan *offer, const lam_offer_def *def) {
    if (!lam_builder_list(builder, "give_count", def->gives, def->give_count, LAM_MAX_NEEDS)) {
        return;
    }
    const lam_benefit usual = {def->name};
    const lam_benefit *gives = def->give_count > 0 ? def->gives : &usual;
    const uint32_t count = def->give_count > 0 ? def->give_count : 1;
    offer->gives = lam_builder_allocate(builder, count, sizeof *offer->gives);
    for (uint32_t i = 0; offer->gives && i < count; i++) {
        if (lami_location_is_named(builder, "need", gives, i, sizeof *gives)) {
            const float amount =
                lam_or_default(read_signed(builder, "amount", &gives[i].amount), 1);
            /* A file's 0 comes as the least float, which would still beat nothing. */
            const float worth = amount == FLT_MIN ? 0 : amount;
            offer->gives[offer->give_count++] =
                (benefit_plan){lam_builder_name(builder, gives[i].need), worth};
            lam_builder_define(builder, LAM_TERMS_NEEDS, gives[i].need);
            lam_builder_mention(builder, LAM_TERMS_WANTED, gives[i].need, gives[i].need);
        }
    }
}

static uint32_t find_slots(lam_builder *builder, const lam_location_def *all, const char *names) {
    uint32_t slots = 0;
    for (const char *name; (name = lam_builder_next_word(builder, &names));) {
        lam_hint hint = {name};
        uint32_t found = 0;
        for (uint32_t i = 0; i < all->slot_count; i++) {
            const char *known = all->slots[i].name ? all->slots[i].name : "";
            found |= strcmp(known, name) == 0 ? slot_bit(i) : 0;
            lam_hint_offer(&hint, known);
        }
        if (found == 0) {
            lam_builder_fault(builder, name, LAM_NOT_FOUND, "there is no slot '%s'%s", name,
                              lam_hint_text(&hint));
        }
        slots |= found;
    }
    return slots != 0 ? slots : all->slot_count > 0 ? slot_bit(all->slot_count) - 1 : 1;
}

static void compile_offer(lam_builder *builder, offer_plan *offer, const lam_location_def *all,
                          const lam_offer_def *def) {
    lam_builder_place(builder, "offer", def->name);
    *offer =
        (offer_plan){lam_builder_name(builder, def->name), lam_builder_text(builder, def->name),
                     .side = def->side, .shared = def->shared};
    if ((uint32_t)def->side > LAM_SIDE_OTHER) {
        lam_builder_fault(builder, &def->side, LAM_INVALID, "`side` must be a lam_side");
    }
    offer->tags = def->tags ? lam_builder_tags(builder, def->tags) : 0;
    offer->slots = find_slots(builder, all, def->slots);
    offer->timeout =
        lam_world_ticks_in(lam_builder_world(builder),
                           read_seconds(builder, "timeout", &def->timeout, default_timeout));
    compile_benefits(builder, offer, def);
    compile_directions(builder, offer, def);
    lam_builder_note(builder, "offers %s%s%s", def->name, def->when ? " when " : "",
                     def->when ? def->when : "");
}

void lami_object_declare(lam_builder *builder, object_plan *plan, const lam_location_def *def) {
    if (!lam_builder_list(builder, "offer_count", def->offers, def->offer_count, LAM_MAX_OFFERS) ||
        !lam_builder_list(builder, "slot_count", def->slots, def->slot_count,
                          LAM_MAX_OBJECT_SLOTS)) {
        return;
    }
    if (def->offer_count == 0) {
        if (def->slot_count > 0 && !lam_builder_is_misread(builder, &def->offers)) {
            lam_builder_fault(builder, &def->slots, LAM_INVALID, "it has slots, but no offers");
        }
        return;
    }
    plan->users = lam_builder_fact(builder, "users", lam_type_table(LAM_UINT32), 1);
    plan->offers = lam_builder_allocate(builder, def->offer_count, sizeof *plan->offers);
    plan->slots = lam_builder_allocate(builder, def->slot_count, sizeof *plan->slots);
    if (!plan->offers || !plan->slots) {
        return;
    }
    for (uint32_t i = 0; i < def->slot_count; i++) {
        if (!def->slots[i].name ||
            lami_location_is_named(builder, "slot", def->slots, i, sizeof *def->slots)) {
            plan->slots[i] = read_point(builder, &def->slots[i].at);
        }
    }
    plan->slot_count = def->slot_count;
    plan->offer_count = def->offer_count;
    for (uint32_t i = 0; i < def->offer_count; i++) {
        if (lami_location_is_named(builder, "offer", def->offers, i, sizeof *def->offers)) {
            compile_offer(builder, &plan->offers[i], def, &def->offers[i]);
        }
        lam_builder_place(builder, NULL, NULL);
    }
}

/* ---- Wants ---- */

static void compile_needs(lam_builder *builder, want_plan *want, const lam_want *def) {
    if (!lam_builder_list(builder, "need_count", def->needs, def->need_count, LAM_MAX_NEEDS)) {
        return;
    }
    const lam_need usual = {def->name};
    const lam_need *needs = def->need_count > 0 ? def->needs : &usual;
    const uint32_t count = def->need_count > 0 ? def->need_count : 1;
    want->needs = lam_builder_allocate(builder, count, sizeof *want->needs);
    for (uint32_t i = 0; want->needs && i < count; i++) {
        want->need_count++;
        if (lami_location_is_named(builder, "need", needs, i, sizeof *needs)) {
            want->needs[i].name = lam_builder_name(builder, needs[i].name);
            lam_builder_define(builder, LAM_TERMS_WANTED, needs[i].name);
            lam_builder_mention(builder, LAM_TERMS_NEEDS, needs[i].name, needs[i].name);
            lam_builder_note(builder, "%s: the best offer of %s", def->name, needs[i].name);
        }
    }
}

static uint32_t read_count(lam_builder *builder, const char *setting, const uint32_t *count,
                           uint32_t most) {
    if (*count > most) {
        lam_builder_fault(builder, count, LAM_LIMIT, "%s is %u, but may be at most %u", setting,
                          (unsigned)*count, (unsigned)most);
    }
    return *count > most ? most : *count;
}

static void compile_want(lam_builder *builder, want_plan *want, const lam_want *def) {
    lam_builder_place(builder, "want", def->name);
    lam_want *kept = &want->def;
    *kept = (lam_want){lam_builder_text(builder, def->name), .in_sight = def->in_sight,
                       .reserves = def->reserves, .queues = def->queues, .rank = def->rank};
    kept->range = lam_builder_setting(builder, "range", &def->range, 0, INFINITY);
    kept->distance_cost =
        lam_or_default(lam_builder_setting(builder, "distance_cost", &def->distance_cost, 0, 1),
                       default_distance_cost);
    kept->least = lam_builder_setting(builder, "least", &def->least, 0, LAM_MAX_LENGTH);
    kept->loyalty = lam_or_default(
        lam_builder_setting(builder, "loyalty", &def->loyalty, 0, LAM_INFLUENCE_MAX_STRENGTH),
        default_loyalty);
    kept->shun = read_seconds(builder, "shun", &def->shun, default_shun);
    kept->rest = read_seconds(builder, "rest", &def->rest, default_rest);
    kept->memory = def->memory > 0
                       ? read_count(builder, "memory", &def->memory, LAM_MAX_WANT_PASSED)
                       : DEFAULT_MEMORY;
    kept->list = read_count(builder, "list", &def->list, LAM_MAX_WANT_LISTED);
    compile_needs(builder, want, def);

    want->name = lam_builder_name(builder, def->name);
    want->percept = lam_builder_fact(builder, def->name, lam_percept_table(), 1);
    if (want->percept.slot.id == 0) {
        return;
    }
    want->offer =
        lam_builder_fact(builder, suffixed(def->name, LAM_OFFER_SUFFIX).text, lam_offer_table(), 1);
    if (kept->list > 0) {
        want->all = lam_builder_fact(builder, suffixed(def->name, ".all").text, lam_track_table(),
                                     kept->list);
    }
    want->state =
        lam_builder_state(builder, suffixed(def->name, ".booking").text, &booking_table, 1);
    want->passed = lam_builder_state(builder, suffixed(def->name, ".passed").text, &passed_table,
                                     kept->memory);
}

void lami_wants_declare(lam_builder *builder, location_plan *plan, const lam_location_def *def) {
    if (!lam_builder_list(builder, "want_count", def->wants, def->want_count, LAM_MAX_WANTS) ||
        def->want_count == 0) {
        return;
    }
    lam_builder_subscribe(builder, plan->site->usage);
    plan->period = lam_world_ticks_in(lam_builder_world(builder), lam_builder_interval(builder));
    plan->due_at = lam_builder_state(builder, "wants.due", lam_type_table(LAM_UINT32), 1);
    plan->wants = lam_builder_allocate(builder, def->want_count, sizeof *plan->wants);
    for (uint32_t i = 0; plan->wants && i < def->want_count; i++) {
        plan->want_count++;
        if (lami_location_is_named(builder, "want", def->wants, i, sizeof *def->wants)) {
            compile_want(builder, &plan->wants[i], &def->wants[i]);
        }
        lam_builder_place(builder, NULL, NULL);
    }
}

void lami_location_bind(lam_builder *builder, const void *definition) {
    const lam_location_def *def = definition;
    const location_plan *plan = lam_builder_plan(builder);
    for (uint32_t i = 0; i < plan->object.offer_count; i++) {
        lam_builder_place(builder, "offer", plan->object.offers[i].text ? def->offers[i].name : "");
        plan->object.offers[i].when = lam_builder_expression(builder, def->offers[i].when);
    }
    for (uint32_t i = 0; i < plan->want_count; i++) {
        const lam_want *want = &def->wants[i];
        lam_builder_place(builder, "want", want->name ? want->name : "");
        for (uint32_t need = 0; need < plan->wants[i].need_count && need < want->need_count;
             need++) {
            plan->wants[i].needs[need].weight =
                lam_builder_expression(builder, want->needs[need].weight);
        }
    }
    lami_positions_bind(builder, plan, def);
    lam_builder_place(builder, NULL, NULL);
}
