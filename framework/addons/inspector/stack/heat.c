/* Every influence, control, fog and trail map of a world, as heat. */
#include <lamina/addons/inspector/stack.h>
#include <lamina/core/inventory.h>
#include <lamina/core/team.h>
#include <lamina/layers/location.h>
#include <lamina/techniques/space/heat.h>

#include <string.h>

/* Faint enough that the game shows through. */
static const lam_color own_color = {70, 150, 255, 150};
static const lam_color rival_color = {255, 70, 60, 150};
static const lam_color heat_color = {255, 120, 40, 170};
static const lam_color fog_color = {40, 20, 90, 170};
static const lam_color trail_color = {230, 130, 255, 190};

typedef struct team_map {
    const void *map;
    uint32_t team;
    const lam_world *world;
    const char *name;
} team_map;

static lam_heat_range draw_influence(const team_map *asked, const lam_draw *draw) {
    return lam_influence_draw(asked->map, draw, &(lam_heat_style){0, heat_color, own_color});
}

typedef struct control_view {
    const lam_influence *own; /* NULL for a team that it lacks */
    const lam_influence *rivals[LAM_CONTROL_MAX_TEAMS];
    uint32_t rival_count;
} control_view;

static float read_control(const void *source, lam_cell cell) {
    const control_view *view = source;
    float rival = 0;
    for (uint32_t i = 0; i < view->rival_count; i++) {
        rival = lam_max(rival, lam_influence_value(view->rivals[i], cell));
    }
    return (view->own ? lam_influence_value(view->own, cell) : 0) - rival;
}

static lam_heat_range draw_control(const team_map *asked, const lam_draw *draw) {
    lam_control_map *control = lam_location_control(asked->world, asked->name);
    control_view view = {lam_control_map_influence(control, asked->team)};
    for (uint32_t team = 0; team < lam_control_map_team_count(control); team++) {
        if (team != asked->team) {
            view.rivals[view.rival_count++] = lam_control_map_influence(control, team);
        }
    }
    const lam_heat_source source = {lam_control_map_cells(control), read_control, &view};
    return lam_heat_draw(&source, draw, &(lam_heat_style){0, own_color, rival_color});
}

typedef struct fog_view {
    const uint8_t *states;
    int32_t columns;
} fog_view;

static float read_fog(const void *source, lam_cell cell) {
    const fog_view *view = source;
    const uint8_t state =
        view->states ? view->states[(size_t)cell.row * (size_t)view->columns + (size_t)cell.column]
                     : LAM_FOG_UNEXPLORED;
    return state == LAM_FOG_VISIBLE ? 0 : state == LAM_FOG_UNSEEN ? 0.5f : 1;
}

static lam_heat_range draw_fog(const team_map *asked, const lam_draw *draw) {
    const lam_cells *cells = lam_fog_cells(asked->map);
    const fog_view view = {lam_fog_states(asked->map, asked->team), cells->columns};
    lam_heat_draw(&(lam_heat_source){cells, read_fog, &view}, draw,
                  &(lam_heat_style){1, fog_color});
    return (lam_heat_range){0, 1};
}

/* A trail has no bounds, and keeps only the cells that were trodden. */
static lam_heat_range draw_trail(const team_map *asked, const lam_draw *draw) {
    lam_heat_range range = {0};
    lam_footprint print;
    for (uint32_t cursor = 0; lam_trail_next(asked->map, &cursor, &print);) {
        range.most = lam_max(range.most, print.strength);
    }
    const float half = lam_trail_definition(asked->map)->cell_size / 2;
    for (uint32_t cursor = 0; range.most > 0 && lam_trail_next(asked->map, &cursor, &print);) {
        lam_color color = trail_color;
        color.alpha = (uint8_t)((float)color.alpha * print.strength / range.most);
        const lam_vec2 reach = {half, half};
        lam_draw_rectangle(draw, lam_vec2_subtract(print.position, reach),
                           lam_vec2_add(print.position, reach), color);
    }
    return range;
}

static const struct heat_kind {
    const char *kind;
    lam_heat_range (*draw)(const team_map *asked, const lam_draw *draw);
    const char *meaning;
    const lam_color *positive, *negative;
} kinds[] = {
    {LAM_INFLUENCE_KIND, draw_influence, "influence", &heat_color, &own_color},
    {LAM_CONTROL_KIND, draw_control, "its team's strength, less the strongest rival's", &own_color,
     &rival_color},
    {LAM_FOG_KIND, draw_fog, "0 in sight, 0.5 once seen, 1 unexplored", &fog_color, &fog_color},
    {LAM_TRAIL_KIND, draw_trail, "how well trodden", &trail_color, &trail_color},
};

static const struct heat_kind *find_map(const lam_world *world, uint32_t index, lam_listing *map) {
    for (*map = (lam_listing){LAM_LISTED_RESOURCES}; lam_world_next_listed(world, map);) {
        for (uint32_t i = 0; i < LAM_COUNT(kinds); i++) {
            if (strcmp(map->kind, kinds[i].kind) == 0 && index-- == 0) {
                return &kinds[i];
            }
        }
    }
    return NULL;
}

const char *lam_heat_map_name(const lam_world *world, uint32_t index) {
    lam_listing map;
    return find_map(world, index, &map) ? map.name : NULL;
}

const char *lam_heat_map_meaning(const lam_world *world, uint32_t index) {
    lam_listing map;
    const struct heat_kind *kind = find_map(world, index, &map);
    return kind ? kind->meaning : "";
}

void lam_heat_map_draw(const lam_world *world, uint32_t index, lam_agent agent,
                       const lam_draw *draw, float *least, float *most) {
    lam_listing map;
    const struct heat_kind *kind = find_map(world, index, &map);
    const lam_heat_range range =
        kind
            ? kind->draw(&(team_map){map.data, lam_agent_team(world, agent), world, map.name}, draw)
            : (lam_heat_range){0};
    if (least) {
        *least = range.least;
    }
    if (most) {
        *most = range.most;
    }
}

lam_color lam_heat_map_color(const lam_world *world, uint32_t index, float value, float least,
                             float most) {
    lam_listing map;
    const struct heat_kind *kind = find_map(world, index, &map);
    const float full = lam_max(-least, most);
    if (!kind || !(full > 0) || !isfinite(value / full)) {
        return (lam_color){0};
    }
    lam_color color = value < 0 ? *kind->negative : *kind->positive;
    color.alpha = (uint8_t)((float)color.alpha * lam_min(fabsf(value) / full, 1));
    return color;
}
