/* The game's own triggers, and saving who is in any. */
#include "plan.h"

#include <lamina/core/tap.h>

#include <string.h>

static const lam_field crossing_fields[] = {
    LAM_FIELD(lam_crossing, name, LAM_NAME),      LAM_FIELD(lam_crossing, agent, LAM_HANDLE),
    LAM_FIELD(lam_crossing, carrier, LAM_HANDLE), LAM_FIELD(lam_crossing, trigger, LAM_UINT32),
    LAM_FIELD(lam_crossing, id, LAM_UINT64),      LAM_FIELD(lam_crossing, agent_id, LAM_UINT64),
    LAM_FIELD(lam_crossing, position, LAM_VEC2),  LAM_FIELD(lam_crossing, entered, LAM_BOOL),
};
static const lam_table crossing_table = LAM_TABLE(lam_crossing, crossing_fields);

lam_status lami_book_attach(trigger_book *book, lam_world *world) {
    const lam_table *event = lam_topic_table(world, LAM_TOPIC_NOTICED);
    book->entered = lam_topic_declare(world, &(lam_topic_def){LAM_ENTERED_TOPIC, event});
    book->left = lam_topic_declare(world, &(lam_topic_def){LAM_LEFT_TOPIC, event});
    book->crossing =
        lam_topic_declare(world, &(lam_topic_def){LAM_CROSSING_TOPIC, &crossing_table});
    lam_topic_mark_notice(world, book->entered);
    lam_topic_mark_notice(world, book->left);
    lam_topic_mark_notice(world, book->crossing);
    return book->entered.id != 0 && book->left.id != 0 && book->crossing.id != 0
               ? LAM_OK
               : lam_world_error(world)->status;
}

static lam_status compile_placed(lam_world *world, const lam_trigger_def *def,
                                 placed_trigger *placed) {
    if (!def || !def->name || def->name[0] == '\0') {
        return lam_world_report(world, LAM_INVALID, "a trigger needs a definition with a name");
    }
    lam_error error;
    const void *about = NULL;
    if (lami_trigger_compile(world, def, false, &placed->plan, &about, &error) != LAM_OK) {
        return lam_world_report(world, error.status, "trigger '%s': %s", def->name, error.message);
    }
    const char *tags = def->tags ? def->tags : "";
    if (strlen(tags) > LAM_NAME_LENGTH) {
        return lam_world_report(world, LAM_LIMIT,
                                "trigger '%s': its tags may take at most %d bytes", def->name,
                                LAM_NAME_LENGTH);
    }
    placed->name = suffixed(def->name, "");
    placed->tags = suffixed(tags, "");
    return lam_world_name(world, def->name).id != 0 &&
                   lami_location_tags(world, tags, &placed->plan.tags)
               ? LAM_OK
               : lam_world_error(world)->status;
}

lam_trigger lam_trigger_add(lam_world *world, const lam_trigger_def *def) {
    location_site *site = NULL;
    placed_trigger placed = {0};
    if (lami_site_to_change(world, __func__, &site) != LAM_OK ||
        compile_placed(world, def, &placed) != LAM_OK) {
        return (lam_trigger){0};
    }
    trigger_book *book = &site->book;
    if (book->last_number == UINT32_MAX) {
        lam_world_report(world, LAM_LIMIT, "the world has run out of numbers for triggers");
        return (lam_trigger){0};
    }
    if (!LIST_RESERVE(&site->allocator, book->placed, (size_t)book->placed.count + 1)) {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory for the trigger '%s'", def->name);
        return (lam_trigger){0};
    }
    placed.number = ++book->last_number;
    book->placed.items[book->placed.count++] = placed;
    return (lam_trigger){placed.number};
}

static uint64_t number_of(const void *placed) {
    return ((const placed_trigger *)placed)->number;
}

static lam_status find_placed(lam_world *world, const char *call, lam_trigger trigger,
                              location_site **site, uint32_t *at) {
    const lam_status status = lami_site_to_change(world, call, site);
    if (status != LAM_OK) {
        return status;
    }
    const trigger_book *book = &(*site)->book;
    *at = LIST_LOCATE(book->placed, number_of, trigger.id);
    if (*at == book->placed.count || book->placed.items[*at].number != trigger.id) {
        lam_world_report(world, LAM_STALE, "%s: there is no trigger %u", call,
                         (unsigned)trigger.id);
        return LAM_STALE;
    }
    return LAM_OK;
}

lam_status lam_trigger_move(lam_world *world, lam_trigger trigger, lam_vec2 center) {
    location_site *site = NULL;
    uint32_t at = 0;
    const lam_status status = find_placed(world, __func__, trigger, &site, &at);
    if (status != LAM_OK) {
        return status;
    }
    if (!location_is_point(center)) {
        return lam_world_report(world, LAM_INVALID, "%s: the center is out of range or NaN",
                                __func__);
    }
    site->book.placed.items[at].plan.center = center;
    return LAM_OK;
}

lam_status lam_trigger_remove(lam_world *world, lam_trigger trigger) {
    location_site *site = NULL;
    uint32_t at = 0;
    const lam_status status = find_placed(world, __func__, trigger, &site, &at);
    if (status == LAM_OK) {
        placed_trigger *gone = &site->book.placed.items[at];
        memmove(gone, gone + 1, (--site->book.placed.count - at) * sizeof *gone);
    }
    return status;
}

bool lam_trigger_next_crossing(lam_world *world, lam_crossing *crossing) {
    lam_message message;
    if (!crossing || !lam_bus_next(world, lam_topic_find(world, LAM_CROSSING_TOPIC), &message)) {
        return false;
    }
    memcpy(crossing, message.payload, sizeof *crossing);
    return true;
}

bool lam_agent_is_inside(const lam_world *world, lam_agent agent, const char *trigger) {
    const location_site *site = lami_site_of(world);
    return site && lam_agent_exists(world, agent) &&
           lami_book_holds(&site->book, agent, lam_name_of(trigger));
}

void lam_triggers_draw(const lam_world *world, const lam_draw *draw) {
    const location_site *site = lami_site_of(world);
    for (uint32_t i = 0; site && i < site->book.placed.count; i++) {
        const placed_trigger *placed = &site->book.placed.items[i];
        const zone area = lami_zone_of(&placed->plan, NULL);
        lami_zone_draw(&area, placed->name.text, draw);
    }
}

/* ---- Saving ---- */

static const lam_field plan_fields[] = {
    LAM_FIELD(trigger_plan, center, LAM_VEC2),     LAM_FIELD(trigger_plan, radius, LAM_FLOAT),
    LAM_FIELD(trigger_plan, team, LAM_UINT32),     LAM_FIELD(trigger_plan, touch, LAM_BOOL),
    LAM_FIELD(trigger_plan, once, LAM_BOOL),       LAM_FIELD(trigger_plan, each, LAM_BOOL),
    LAM_FIELD(trigger_plan, cooldown, LAM_UINT32), LAM_FIELD(trigger_plan, tells, LAM_UINT32),
    LAM_FIELD(trigger_plan, id, LAM_UINT64),
};
static const lam_table plan_table = LAM_TABLE(trigger_plan, plan_fields);

static const lam_field key_fields[] = {
    LAM_FIELD(trigger_key, carrier, LAM_HANDLE),
    LAM_FIELD(trigger_key, number, LAM_UINT32),
};
static const lam_table key_table = LAM_TABLE(trigger_key, key_fields);

static const lam_field stay_fields[] = {
    LAM_FIELD(stay, agent, LAM_HANDLE),    LAM_FIELD_STRUCT(stay, key, &key_table),
    LAM_FIELD(stay, name, LAM_NAME),       LAM_FIELD(stay, id, LAM_UINT64),
    LAM_FIELD(stay, agent_id, LAM_UINT64), LAM_FIELD(stay, position, LAM_VEC2),
    LAM_FIELD(stay, tells, LAM_UINT32),    LAM_FIELD(stay, ready_at, LAM_UINT32),
    LAM_FIELD(stay, inside, LAM_BOOL),     LAM_FIELD(stay, told, LAM_BOOL),
};
static const lam_table stay_table = LAM_TABLE(stay, stay_fields);

static const lam_field rest_fields[] = {
    LAM_FIELD_STRUCT(trigger_rest, key, &key_table),
    LAM_FIELD(trigger_rest, ready_at, LAM_UINT32),
};
static const lam_table rest_table = LAM_TABLE(trigger_rest, rest_fields);

static void transfer_placed(placed_trigger *placed, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    trigger_plan *plan = &placed->plan;
    if (loading) {
        *placed = (placed_trigger){0};
    }
    placed->number = (uint32_t)lam_archive_number(archive, placed->number);
    placed->name = suffixed(lam_archive_text(archive, placed->name.text), "");
    placed->tags = suffixed(lam_archive_text(archive, placed->tags.text), "");
    lam_archive_values(archive, &plan_table, plan, 1);
    plan->corner_count = lam_archive_count(archive, plan->corner_count, LAM_MAX_TRIGGER_CORNERS);
    lam_archive_values(archive, lam_type_table(LAM_VEC2), plan->corners, plan->corner_count);
    if (loading) {
        plan->name = lam_name_of(placed->name.text);
        lami_trigger_bound(plan);
    }
}

static bool is_sound(const trigger_book *book) {
    bool sound = true;
    for (uint32_t i = 0; i < book->placed.count; i++) {
        const placed_trigger *placed = &book->placed.items[i];
        const trigger_plan *plan = &placed->plan;
        sound &= placed->number > (i > 0 ? placed[-1].number : 0) &&
                 placed->number <= book->last_number && location_is_point(plan->center) &&
                 plan->radius >= 0 && plan->radius < LAM_MAX_LENGTH;
        for (uint32_t corner = 0; corner < plan->corner_count; corner++) {
            sound &= location_is_point(plan->corners[corner]);
        }
    }
    for (uint32_t i = 0; i < book->stays.count; i++) {
        const stay *visitor = &book->stays.items[i];
        sound &= location_is_point(visitor->position) &&
                 (i == 0 || visitor[-1].agent.index <= visitor->agent.index);
    }
    return sound;
}

void lami_book_transfer(trigger_book *book, const lam_allocator *allocator, lam_archive *archive) {
    book->last_number = (uint32_t)lam_archive_number(archive, book->last_number);
    LIST_TRANSFER_COUNT(archive, allocator, book->placed);
    for (uint32_t i = 0; i < book->placed.count; i++) {
        transfer_placed(&book->placed.items[i], archive);
    }
    LIST_TRANSFER_COUNT(archive, allocator, book->stays);
    lam_archive_values(archive, &stay_table, book->stays.items, book->stays.count);
    LIST_TRANSFER_COUNT(archive, allocator, book->rests);
    lam_archive_values(archive, &rest_table, book->rests.items, book->rests.count);
    book->lacks_tags |= lam_archive_is_loading(archive);
    if (lam_archive_is_loading(archive) && !is_sound(book)) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "the snapshot is damaged: a trigger makes no sense");
    }
}

bool lami_book_find_tags(trigger_book *book, lam_world *world) {
    for (uint32_t i = 0; book->lacks_tags && i < book->placed.count; i++) {
        placed_trigger *placed = &book->placed.items[i];
        if (!lami_location_tags(world, placed->tags.text, &placed->plan.tags)) {
            return false;
        }
        lam_world_name(world, placed->name.text);
    }
    book->lacks_tags = false;
    return true;
}
