/* The army's part of the plans overlay. */
#include "camp.h"

#include <lamina/core/fact.h>

static const lam_color colors[ARMY_FORCES] = {
    {120, 200, 255, 255}, {255, 110, 90, 255},  {255, 190, 70, 255},  {150, 230, 130, 255},
    {230, 140, 255, 255}, {240, 240, 170, 255}, {140, 235, 220, 255},
};
static const float arrow_length = 6; /* its head grows with it */
static const lam_color plain = {255, 255, 255, 255};

static const void *fact(const lam_world *world, lam_agent agent, const char *name,
                        const lam_table *table) {
    return lam_fact_get(world, agent, lam_fact_find(world, name), table);
}

static const char *word(const lam_world *world, lam_agent agent, const char *name) {
    const lam_name *value = fact(world, agent, name, lam_type_table(LAM_NAME));
    const char *text = value ? lam_world_name_text(world, *value) : NULL;
    return text ? text : "";
}

static void draw_force(const camp *army, uint32_t force, const lam_draw *draw) {
    const lam_world *world = army->office->world;
    const lam_agent commander = army->forces[force].commander;
    const lam_color color = colors[force - 1];
    census_band band;
    census_muster(army, force, &band);
    if (band.count == 0) {
        return;
    }
    lam_draw_circle(draw, band.heart, band.room, color);
    lam_draw_text(draw, lam_vec2_add(band.heart, (lam_vec2){0, -band.room}), color, "%s: %s",
                  word(world, commander, "role"), word(world, commander, "doing"));
    lam_draw_text(draw, (lam_vec2){-1, 0}, color, "  %s, %u strong: %s, %s",
                  word(world, commander, "role"), band.count, word(world, commander, "order.name"),
                  word(world, commander, "doing"));
    const lam_percept *objective = fact(world, commander, "order", lam_percept_table());
    if (objective && objective->known &&
        !camp_is_within(band.heart, objective->position, band.room)) {
        const lam_vec2 back = lam_vec2_subtract(band.heart, objective->position);
        const lam_vec2 neck = lam_vec2_add(objective->position, lam_vec2_limit(back, arrow_length));
        lam_draw_line(draw, band.heart, neck, color);
        lam_draw_arrow(draw, neck, objective->position, color);
        lam_draw_circle(draw, objective->position, 1.5f, color);
        lam_draw_text(draw, objective->position, color, "%s", word(world, commander, "order.name"));
    }
}

void army_draw(const staff *office, assembly_overlay overlay, const lam_draw *draw) {
    const camp *army = camp_of(office->world);
    if (overlay != ASSEMBLY_PLANS || lam_agent_is_null(army->marshal) ||
        camp_seconds_since(army, army->marks.allotted) > 3) {
        return;
    }
    lam_draw_text(draw, (lam_vec2){-1, 0}, plain, "marshal: %s, %s",
                  word(office->world, army->marshal, "campaign"),
                  word(office->world, army->marshal, "home"));
    for (uint32_t force = 1; force <= ARMY_FORCES; force++) {
        draw_force(army, force, draw);
    }
}
