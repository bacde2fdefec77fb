/* Facts that are asked for before they exist. A layer that binds later may still add one as a
 * trait, so the verdict waits until all have bound, and the order of the layers does not matter. */
#include "builder.h"

#include <lamina/base/number.h>

/* These keep a hopeless file cheap. */
enum {
    MOST_REPEATED = 2 * LAM_MAX_FAULTS, /* past so many uses, only each name's first is judged */
    MOST_MISSING = 4 * LAM_MAX_FAULTS,  /* and past so many more, compiling stops */
};

typedef struct awaited_use {
    lami_site site;
    const char *name;
    uint32_t slot_id;       /* of its stand-in; 0 if nothing that comes later could serve */
    const char *expression; /* that it stands in, if no file gives its column */
    uint32_t column;
} awaited_use;

/* Not the member's own: a name that is like one of those is no sign of a misspelling. */
static void offer_group_facts(const lam_builder *builder, lam_hint *hint) {
    const lam_world *world = builder->world;
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const lami_archetype *other = world->archetypes[i];
        const bool is_own = i + 1 == builder->archetype->handle.id;
        for (uint32_t fact = 0; !is_own && fact < other->fact_count; fact++) {
            lam_hint_offer(hint, other->facts[fact].name);
        }
    }
}

const char *lami_builder_explain_missing(const lam_builder *builder, const char *name,
                                         lam_hint *hint, lam_error *error) {
    const bool in_file = builder->def->draft != NULL;
    const char *own = lami_name_in_group(name);
    *hint = (lam_hint){own ? own : name};
    if (own) {
        offer_group_facts(builder, hint);
        lam_error_set(error, LAM_NOT_FOUND,
                      "no group has a fact '%s' (%s the group's archetype first)", own,
                      in_file ? "load" : "create");
        return "";
    }
    const lami_fact *facts = builder->facts.items;
    for (uint32_t i = 0; i < builder->facts.count; i++) {
        if (facts[i].fact.id != 0) {
            lam_hint_offer(hint, facts[i].name);
        }
    }
    lam_error_set(error, LAM_NOT_FOUND, "there is no fact '%s'", name);
    return in_file ? "; add it as a trait or a percept, or have the game declare it"
                   : "; declare it before the archetype, or add it as a trait or a percept";
}

void lam_builder_unknown_fact(lam_builder *builder, const char *name) {
    const char **kept = lami_list_add(builder, &builder->excused, sizeof *kept);
    if (kept) {
        *kept = lam_builder_text(builder, name);
        lami_builder_wire(builder, LAMI_WIRE_WRITES_FACT, *kept);
    }
}

/* Only an archetype that will never run may have such facts. */
static bool is_excused(const lam_builder *builder, const char *name) {
    const char *const *names = builder->excused.items;
    for (uint32_t i = 0; i < builder->excused.count; i++) {
        const size_t length = strlen(name);
        if (strncmp(names[i], name, length) == 0 && strchr(".", names[i][length])) {
            return lami_builder_has_failed(builder) || builder->draft->lenient;
        }
    }
    return false;
}

static void judge(lam_builder *builder, const awaited_use *use) {
    const lami_fact *facts = builder->facts.items;
    if ((use->slot_id != 0 && facts[use->slot_id - 1].fact.id != 0) ||
        is_excused(builder, use->name)) {
        return;
    }
    lam_hint hint;
    lam_error fault;
    const char *advice = lami_builder_explain_missing(builder, use->name, &hint, &fault);
    const char *shifted = lami_name_of_base(use->name);
    const lami_fact *late = lami_builder_find_fact(builder, use->name);
    if (late) {
        lam_error_set(&fault, LAM_INVALID,
                      "fact '%s' cannot be used like this: it is a %s, which '%s' adds only later",
                      use->name, late->table->name, lami_writer_name(builder->world, late->writer));
    } else if (shifted && lami_builder_find_fact(builder, shifted)) {
        lam_error_set(&fault, LAM_NOT_FOUND, "nothing shifts '%s', so it has no base; write '%s'",
                      shifted, shifted);
    } else if (use->expression && !builder->draft->lenient) {
        lam_error_set(&fault, LAM_NOT_FOUND, "%s%s", fault.message,
                      *lam_hint_text(&hint) ? lam_hint_text(&hint) : advice);
    } else {
        lami_builder_unknown(builder, &use->site, &hint, fault.message, advice);
        return;
    }
    if (use->expression) {
        lam_error_set(&fault, fault.status, "column %u: %s (in \"%s\")", use->column, fault.message,
                      use->expression);
    }
    lami_builder_record(builder, &use->site, &fault);
}

void lami_builder_judge_awaited(lam_builder *builder) {
    const awaited_use *uses = builder->awaited.items;
    for (uint32_t i = 0; i < builder->awaited.count && lam_builder_is_ok(builder); i++) {
        judge(builder, &uses[i]);
    }
}

lami_fact *lami_builder_stand_in(const lam_builder *builder, const char *name) {
    lami_fact *facts = builder->facts.items;
    for (uint32_t i = 0; name && i < builder->facts.count; i++) {
        if (facts[i].fact.id == 0 && strcmp(facts[i].name, name) == 0) {
            return &facts[i];
        }
    }
    return NULL;
}

static lami_fact *add_stand_in(lam_builder *builder, const char *name) {
    const lam_table *number = lam_type_table(LAM_FLOAT);
    const char *copy = lam_builder_text(builder, name);
    const uint32_t offset = lami_layout_add(builder, &builder->fact_layout, copy, number, 1);
    lami_fact *fact = lami_list_add(builder, &builder->facts, sizeof *fact);
    if (fact) {
        *fact = (lami_fact){copy, {0}, number, {builder->facts.count, offset, 1}, LAMI_BY_GAME};
    }
    return fact;
}

static const char *keep_text(lam_builder *builder, const char *text) {
    const char *copy = lam_arena_copy_text(&builder->scratch, text);
    if (!copy) {
        lam_builder_fail(builder, LAM_NO_MEMORY, "out of memory");
    }
    return copy ? copy : "";
}

static bool is_awaited(const lam_builder *builder, const char *name, bool is_float) {
    const awaited_use *uses = builder->awaited.items;
    for (uint32_t i = 0; i < builder->awaited.count; i++) {
        if ((uses[i].slot_id != 0) == is_float && strcmp(uses[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void keep_use(lam_builder *builder, awaited_use use, const char *about,
                     const char *expression) {
    if (expression && lam_draft_place(builder->draft, about).line == 0) {
        use.expression = keep_text(builder, expression);
        use.column = lam_expression_column(expression, about);
    }
    use.name = keep_text(builder, use.name);
    use.site.part = keep_text(builder, use.site.part);
    awaited_use *kept = lami_list_add(builder, &builder->awaited, sizeof *kept);
    if (kept) {
        *kept = use;
    }
}

lami_fact *lami_builder_await(lam_builder *builder, const char *name, bool is_float,
                              const char *about, const char *expression) {
    name = name ? name : "";
    const bool is_kept =
        builder->awaited.count < MOST_REPEATED || !is_awaited(builder, name, is_float);
    if (is_kept && builder->awaited.count == MOST_REPEATED + MOST_MISSING) {
        lami_builder_judge_awaited(builder);
        lam_builder_fail(builder, LAM_LIMIT,
                         "more than %d facts are unknown, which is too many to take on trust",
                         MOST_MISSING);
    }
    if (!lam_builder_is_ok(builder)) {
        return NULL;
    }
    lami_builder_wire(builder, LAMI_WIRE_READS_FACT, name);
    lami_fact *fact = is_float ? lami_builder_stand_in(builder, name) : NULL;
    fact = fact || !is_float ? fact : add_stand_in(builder, name);
    if (fact) {
        fact->readers |= lami_builder_reader(builder);
    }
    if (is_kept) {
        const awaited_use use = {lami_builder_site(builder, about), name, fact ? fact->slot.id : 0};
        keep_use(builder, use, about, expression);
    }
    return lam_builder_is_ok(builder) ? fact : NULL;
}
