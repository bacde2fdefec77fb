/* A world that has the names in a names file. */
#include "names.h"

#include <lamina/lamina.h>
#include <lamina/layers/location/maps.h>
#include <lamina/layers/motion/jumping.h>

#include <string.h>

/* Passes the world's reason on, as a fault of that part of the file. */
static void require(const lami_game *game, const lam_world *world, bool succeeded,
                    const void *about) {
    if (!succeeded && game->draft->failures < LAM_MAX_FAULTS) {
        const lam_error *error = lam_world_error(world);
        game->draft->out_of_memory |= error->status == LAM_NO_MEMORY;
        lam_draft_fault(game->draft, about, error->status ? error->status : LAM_INVALID, "%s",
                        error->message);
    }
}

static const lam_layer_def *find_layer(const lami_game *game, const char *name, const char *about) {
    const lami_stand_in *own = lami_game_stand_in(game, LAMI_LAYERS, name);
    if (own) {
        return &own->code.layer;
    }
    const lam_layers standard = lam_layers_standard();
    lam_hint hint = {name};
    for (uint32_t i = 0; i < LAM_MAX_LAYERS && standard.items[i]; i++) {
        if (strcmp(standard.items[i]->name, name) == 0) {
            return standard.items[i];
        }
        lam_hint_offer(&hint, standard.items[i]->name);
    }
    lam_draft_fault(game->draft, about, LAM_NOT_FOUND,
                    "'%s' is neither a standard layer nor one of 'own_layers'%s", name,
                    lam_hint_text(&hint));
    return NULL;
}

static lam_layers choose_layers(const lami_game *game) {
    const char *names = game->file.layers;
    lam_layers layers = names ? (lam_layers){0} : lam_layers_standard();
    lam_error error;
    for (lam_word word; lam_word_next(&names, &word);) {
        const lam_layer_def *layer = find_layer(game, word.text, game->file.layers);
        if (layer && lam_layers_put(&layers, layer, NULL, &error) != LAM_OK) {
            lam_draft_fault(game->draft, game->file.layers, error.status, "%s", error.message);
        }
    }
    const lami_code_list own = game->file.code[LAMI_LAYERS];
    for (uint32_t i = 0; !game->file.layers && i < own.count; i++) {
        if (lam_layers_put(&layers, &game->stand_ins[LAMI_LAYERS][i].code.layer, NULL, &error) !=
            LAM_OK) {
            lam_draft_fault(game->draft, &own.items[i], error.status, "%s", error.message);
        }
    }
    return layers;
}

static void declare_group_facts(lam_builder *builder, const void *def) {
    const lami_game *game = def;
    for (uint32_t i = 0; i < game->file.group_facts.count; i++) {
        const lami_typed *fact = &game->file.group_facts.items[i];
        const lam_table *table = lami_game_table(game, fact->type ? fact->type : "float");
        if (table) {
            lam_builder_fact(builder, fact->name, table, fact->count > 0 ? fact->count : 1);
        }
    }
}

/* Members read the facts of any earlier archetype as their group's. A name with a space is one that
 * no file is likely to use. */
static const lam_layer_def group_layer = {"group facts", .declare = declare_group_facts};

static void declare_on_bus(const lami_game *game, lam_world *world) {
    const lami_names_file *file = &game->file;
    for (uint32_t i = 0; i < file->facts.count; i++) {
        const lami_typed *fact = &file->facts.items[i];
        const lam_table *table = lami_game_table(game, fact->type ? fact->type : "float");
        const uint32_t count = fact->count > 0 ? fact->count : 1;
        require(game, world, !table || lam_fact_declare_structs(world, fact->name, table, count).id,
                fact->name);
    }
    for (uint32_t i = 0; i < file->topics.count; i++) {
        const lami_typed *topic = &file->topics.items[i];
        const lam_topic_def def = {topic->name, lami_game_table(game, topic->type)};
        require(game, world, lam_topic_declare(world, &def).id != 0, topic->name);
    }
    for (uint32_t i = 0; i < file->signals.count; i++) {
        const lami_typed *signal = &file->signals.items[i];
        const lam_signal_def def = {signal->name,
                                    lami_game_table(game, signal->type ? signal->type : "float"),
                                    .blend = signal->blend};
        require(game, world, !def.table || lam_signal_declare(world, &def).id != 0, signal->name);
    }
}

/* An archetype compiles alike on any map, so a single cell will do. */
static void add_navigation(const lami_game *game, lam_world *world, const char *name) {
    lam_terrain *terrain = lam_terrain_create(
        &(lam_terrain_def){1, 1, .allocator = *lam_world_allocator(world)}, NULL);
    if (!terrain) {
        lami_draft_starve(game->draft);
    } else if (lam_navigation_add(world, &(lam_navigation_def){name, terrain}) != LAM_OK) {
        lam_terrain_destroy(terrain);
        require(game, world, false, name);
    }
}

/* Likewise on any road. */
static void add_road(const lami_game *game, lam_world *world, const char *name) {
    const lam_racetrack_point ends[] = {{{0, 0}, 5, 5}, {{20, 0}, 5, 5}};
    lam_racetrack *track = lam_racetrack_create(
        &(lam_racetrack_def){ends, LAM_COUNT(ends), true, *lam_world_allocator(world)}, NULL);
    if (track) {
        const lam_road_def road = {name, track, .plain = true};
        require(game, world, lam_road_add(world, &road) != NULL, name);
    } else {
        lami_draft_starve(game->draft);
    }
    lam_racetrack_destroy(track);
}

/* Likewise for any character: this one slides along a line, and its state is how far. */
enum {
    SLIDE_LEFT = 1,
    SLIDE_RIGHT = 2,
};

static void slide(const void *user, const void *map, void *state, uint32_t buttons) {
    (void)user;
    (void)map;
    *(float *)state += buttons == SLIDE_RIGHT ? 1.0f : buttons == SLIDE_LEFT ? -1.0f : 0.0f;
}

static lam_jump_pose slider_pose(const void *user, const void *state) {
    (void)user;
    return (lam_jump_pose){{*(const float *)state, 0}, {1, 0}, .grounded = true};
}

static bool stand_slider(const void *user, const void *map, lam_jump_cell cell, void *state) {
    (void)user;
    (void)map;
    *(float *)state = (float)cell.column;
    return true;
}

static bool recall_nobody(const void *user, const lam_world *world, lam_agent agent, void *state) {
    (void)user;
    (void)world;
    (void)agent;
    (void)state;
    return false;
}

static void add_jump_graph(const lami_game *game, lam_world *world, const char *name) {
    const lam_jumper slider = {
        sizeof(float), slide, slider_pose, stand_slider, .left = SLIDE_LEFT, .right = SLIDE_RIGHT};
    const lam_jumping_def def = {name, {slider, .width = 1, .height = 1}, recall_nobody};
    require(game, world, lam_jumping_add(world, &def) == LAM_OK, name);
}

static lam_vec2 no_direction(const void *user, lam_vec2 point) {
    (void)user;
    (void)point;
    return lam_vec2_make(0, 0);
}

static float read_nothing(const void *source, const lam_probe *probe) {
    (void)source;
    (void)probe;
    return 0;
}

static uint32_t count_none(const void *source) {
    (void)source;
    return 0;
}

static bool place_none(const void *source, uint32_t team, uint32_t index, lam_vec2 *point) {
    (void)source;
    (void)team;
    (void)index;
    (void)point;
    return false;
}

static void add_gauges(const lami_game *game, lam_world *world) {
    const lami_names_file *file = &game->file;
    for (uint32_t i = 0; i < file->fog_count; i++) {
        const lam_named_fog_def fog = {file->fogs[i], {1, 1}};
        require(game, world, lam_location_add_fog(world, &fog) != NULL, fog.name);
    }
    for (uint32_t i = 0; i < file->gauge_count; i++) {
        const lam_gauge gauge = {file->gauges[i], read_nothing};
        require(game, world, lam_gauge_register(world, &gauge) == LAM_OK, gauge.name);
    }
    for (uint32_t i = 0; i < file->place_count; i++) {
        const lam_places places = {file->places[i], count_none, place_none};
        require(game, world, lam_places_register(world, &places) == LAM_OK, places.name);
    }
}

static void furnish(const lami_game *game, lam_world *world) {
    const lami_names_file *file = &game->file;
    if (file->group_facts.count > 0) {
        const lam_archetype_def group = {group_layer.name, .layers = {{group_layer.name, game}}};
        require(game, world, lam_archetype_create(world, &group).id != 0, &file->group_facts);
    }
    declare_on_bus(game, world);
    const char *tags = file->tags;
    for (lam_word word; lam_word_next(&tags, &word);) {
        require(game, world, lam_world_tags(world, word.text) != 0, file->tags);
    }
    for (uint32_t i = 0; i < file->map_count; i++) {
        const lam_map_def map = {file->maps[i].name, file->maps[i].influence};
        require(game, world, lam_location_add_map(world, &map) != NULL, map.name);
    }
    for (uint32_t i = 0; i < file->trail_count; i++) {
        const lam_named_trail_def trail = {file->trails[i], {.capacity = 1}};
        require(game, world, lam_location_add_trail(world, &trail) != NULL, trail.name);
    }
    add_gauges(game, world);
    for (uint32_t i = 0; i < file->navigation_count; i++) {
        add_navigation(game, world, file->navigations[i]);
    }
    for (uint32_t i = 0; i < file->jump_graph_count; i++) {
        add_jump_graph(game, world, file->jump_graphs[i]);
    }
    for (uint32_t i = 0; i < file->road_count; i++) {
        add_road(game, world, file->roads[i]);
    }
    for (uint32_t i = 0; i < file->field_count; i++) {
        const lam_direction_field field = {no_direction};
        const char *name = file->fields[i];
        require(game, world, lam_direction_field_register(world, name, &field) == LAM_OK, name);
    }
    for (lami_sort sort = 0; sort < LAMI_SORTS; sort++) {
        for (uint32_t i = 0; i < file->code[sort].count; i++) {
            const lami_stand_in *code = &game->stand_ins[sort][i];
            const char *name = code->named->name;
            require(game, world, lami_code_put(world, sort, name, &code->code) == LAM_OK, name);
        }
    }
}

lam_world *lami_game_world(const lami_game *game) {
    lam_draft *draft = game->draft;
    const uint32_t failures = draft->failures;
    lam_world_def def = {.layers = choose_layers(game),
                         .tick_rate = game->file.tick_rate,
                         .allocator = draft->arena.allocator};
    lam_error error = {0};
    lam_world *world = NULL;
    if (game->file.group_facts.count == 0 ||
        lam_layers_put(&def.layers, &group_layer, NULL, &error) == LAM_OK) {
        world = lam_world_create(&def, &error);
    }
    if (world) {
        furnish(game, world);
    } else {
        draft->out_of_memory |= error.status == LAM_NO_MEMORY;
        lam_draft_fault(draft, &game->file.tick_rate, error.status, "%s", error.message);
    }
    if (draft->failures != failures) {
        lam_world_destroy(world);
        return NULL;
    }
    return world;
}
