/* Wires the general, keeps its state, and draws its plans. */
#include "general.h"

#include "household.h"

#include <lamina/core/fact.h>

static const lam_field attempt_fields[] = {
    LAM_FIELD(town_attempt, position, LAM_VEC2),
    LAM_FIELD(town_attempt, tick, LAM_UINT32),
};
static const lam_table attempt_table = LAM_TABLE(town_attempt, attempt_fields);

static const lam_field account_fields[] = {
    LAM_FIELD(town_account, name, LAM_NAME),
    LAM_FIELD(town_account, credit, LAM_FLOAT),
    LAM_FIELD(town_account, item, LAM_UINT32),
};
static const lam_table account_table = LAM_TABLE(town_account, account_fields);

static const lam_field state_fields[] = {
    LAM_FIELD_STRUCT(household_state, claimed, &game_selection_table),
    LAM_FIELD(household_state, claim_tick, LAM_UINT32),
    LAM_FIELD_STRUCT(household_state, militia, &game_selection_table),
    LAM_FIELD(household_state, scout, LAM_UINT32),
    LAM_FIELD(household_state, scout_site, LAM_UINT32),
    LAM_FIELD(household_state, scout_left, LAM_UINT32),
    LAM_FIELD(household_state, scout_visits, LAM_UINT32),
    LAM_FIELD(household_state, scouted, LAM_UINT32),
    LAM_FIELD(household_state, balanced, LAM_UINT32),
    LAM_FIELD(household_state, alarmed, LAM_UINT32),
    LAM_FIELD(household_state, despaired, LAM_UINT32),
    LAM_FIELD(household_state, wanted, LAM_UINT32),
    LAM_FIELD(household_state, no_room, LAM_UINT32),
    LAM_FIELD_STRUCT(household_state, attempts, &attempt_table),
    LAM_FIELD(household_state, attempt_count, LAM_UINT32),
    LAM_FIELD_STRUCT(household_state, accounts, &account_table),
};
static const lam_table state_table = LAM_TABLE(household_state, state_fields);

static void transfer(void *data, lam_archive *archive) {
    lam_archive_values(archive, &state_table, &((household *)data)->state, 1);
}

static void destroy_tree(void *data) {
    tech_tree_destroy(data);
}

static tech_tree *open_tree(lam_world *world) {
    tech_tree *tree = tech_tree_create(lam_world_allocator(world));
    if (!tree) {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory for the technology tree");
    } else if (lam_resource_add(world, &(lam_resource_def){"rts", "technology tree", tree,
                                                           .destroy = destroy_tree}) != LAM_OK) {
        tech_tree_destroy(tree);
        return NULL;
    }
    return tree;
}

static lam_status wire(staff *office) {
    static const chore *const chores[] = {&buy_chore,   &gather_chore, &mend_chore,   &rally_chore,
                                          &rouse_chore, &scout_chore,  &concede_chore};
    lam_world *world = office->world;
    household *home = staff_keep(world, "household", sizeof *home, transfer);
    if (home) {
        home->office = office;
        home->land = survey_open(office);
        home->tree = home->land ? open_tree(world) : NULL;
        home->plots = home->tree ? layout_open(world) : NULL;
    }
    if (!home || !home->plots) {
        return lam_world_error(world)->status;
    }
    lam_status status = wants_wire(home, world);
    status = status == LAM_OK ? reports_wire(home, world) : status;
    for (uint32_t i = 0; status == LAM_OK && i < LAM_COUNT(chores); i++) {
        status = chore_register(world, chores[i]);
    }
    return status;
}

/* ---- The overlay. Text at a negative x goes to the panel ---- */

static const lam_color ink = {235, 225, 190, 255}, dim = {160, 160, 150, 255};
static const lam_color planned = {120, 220, 255, 255}, alarm = {255, 120, 90, 255};

static void draw_plot(const lam_draw *draw, const model_kind *kind, lam_vec2 centre,
                      const char *label) {
    const lam_vec2 half = {(float)kind->size / 2, (float)kind->size / 2};
    lam_draw_rectangle(draw, lam_vec2_subtract(centre, half), lam_vec2_add(centre, half),
                       (lam_color){planned.red, planned.green, planned.blue, 70});
    lam_draw_text(draw, centre, planned, "%s%s", label, kind->name);
}

static void draw_town(const household *home, const holdings *count, const lam_draw *draw) {
    const staff *office = home->office;
    for (uint32_t i = 0; i < count->building_count; i++) {
        const holding *building = &count->buildings[i];
        if (building->id == 0) {
            draw_plot(draw, &office->rules.kinds[building->kind], building->position, "");
        }
    }
    const model_site *site = layout_next_site(home, count);
    if (site && count->roles[ROLE_BASE] != NO_ITEM) {
        draw_plot(draw, &office->rules.kinds[count->roles[ROLE_BASE]], site->position, "next ");
    }
    lam_vec2 road = count->seat;
    for (uint32_t i = 0; i < 12; i++) {
        const lam_vec2 next = survey_advance(home->land, road, 2);
        lam_draw_line(draw, road, next, dim);
        road = next;
    }
    lam_draw_circle(draw, layout_muster(home, count), 1.5f, ink);
    lam_draw_text(draw, layout_muster(home, count), ink, "muster");
    const ledger_own *scout = ledger_find_own(office->ledger, home->state.scout);
    if (scout) {
        lam_draw_line(draw, scout->told.thing.position, scout->told.order.position, planned);
        lam_draw_circle(draw, scout->told.order.position, 1, planned);
        lam_draw_text(draw, scout->told.thing.position, planned, "scout");
    }
    for (uint32_t slot = 0; slot < office->ledger->own_count; slot++) {
        if (game_is_selected(&home->state.militia, slot)) {
            lam_draw_circle(draw, office->ledger->own[slot].told.thing.position, 0.6f, alarm);
        }
    }
}

static void draw_account(const household *home, const holdings *count, const town_wants *wants,
                         bool is_heeded, lam_vec2 *line, const lam_draw *draw) {
    const staff *office = home->office;
    const char *name = lam_world_name_text(office->world, wants->account);
    const town_account *book = NULL;
    for (uint32_t i = 0; i < HOUSEHOLD_ACCOUNTS; i++) {
        const town_account *each = &home->state.accounts[i];
        book = lam_name_equal(each->name, wants->account) && each->item < TREE_ITEMS ? each : book;
    }
    line->y++;
    if (!is_heeded) {
        lam_draw_text(draw, *line, dim, "%s: suppressed", name);
    } else if (book) {
        lam_draw_text(draw, *line, ink, "%s %.0f%%: %s, %.0f of %.0f saved", name,
                      (double)wants->weight * 100, tree_name(&office->rules, book->item),
                      (double)book->credit, (double)tree_price(&office->rules, book->item));
    } else {
        lam_draw_text(draw, *line, ink, "%s %.0f%%", name, (double)wants->weight * 100);
    }
    for (uint32_t i = 0; is_heeded && i < wants->need_count && i < WANTS_NEEDS; i++) {
        const town_need *need = &wants->needs[i];
        const char *text = lam_world_name_text(office->world, need->name);
        const lam_color color = need->urgency > 0 ? alarm : dim;
        if (need_goal(&office->rules, count, need) == NO_ITEM) {
            continue;
        }
        line->y++;
        if (need->most < GAME_MAX_SLOTS) {
            lam_draw_text(draw, *line, color, "  %s, up to %.0f", text, (double)floorf(need->most));
        } else {
            lam_draw_text(draw, *line, color, "  %s", text);
        }
    }
}

static void draw_plans(const staff *office, assembly_overlay overlay, const lam_draw *draw) {
    const household *home = lam_resource_find(office->world, "rts", "household");
    if (overlay != ASSEMBLY_PLANS || !office->loaded) {
        return;
    }
    holdings count;
    holdings_take(home, &count);
    draw_town(home, &count, draw);
    lam_vec2 line = {-1, 0};
    lam_source_info source;
    for (uint32_t i = 0;
         lam_signal_inspect(office->world, office->general, home->wants, i, &source); i++) {
        if (source.standing != LAM_STANDING_SILENT) {
            const bool is_heeded = source.priority > 0 || source.standing == LAM_STANDING_WINNING;
            draw_account(home, &count, source.value, is_heeded, &line, draw);
        }
    }
}

const staff_part general_part = {.wire = wire, .draw = draw_plans};
