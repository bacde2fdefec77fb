/* Seats the bot and the ghost. This is the only file of theirs that sees the assembly, and it
 * passes on nothing but the player's sight, his own hero, the breeds and the graph of the seen map.
 */
#include "bot.h"
#include "legs.h"
#include "minds.h"

#include <lamina/core/resource.h>

#include <string.h>

#define BOT_KIND "bot"

enum {
    DESKS = 2
};

/* None of it is state: all follows from the seen map and its graph. */
typedef struct bot_seat {
    assembly *minds;
    lam_allocator allocator;
    bot_player player;
    bot_desk desks[DESKS];
    uint8_t *tiles; /* as the survey has them */
    uint32_t tile_capacity;
    int32_t width, height;
    uint32_t graph_revision;
} bot_seat;

static bot_seat *seat_of(const assembly *minds) {
    return lam_resource_find(minds->world, BOT_KIND, BOT_KIND);
}

static void drop_searches(bot_seat *seat) {
    for (uint32_t i = 0; i < DESKS; i++) {
        bot_chart *chart = &seat->desks[i].chart;
        lam_jump_search_destroy(chart->onward);
        lam_jump_search_destroy(chart->errand);
        chart->onward = chart->errand = NULL;
    }
    seat->player.jumps = NULL;
}

static void destroy(void *data) {
    bot_seat *seat = data;
    const lam_allocator allocator = seat->allocator;
    const bot_survey *survey = &seat->player.survey;
    drop_searches(seat);
    for (uint32_t i = 0; i < DESKS; i++) {
        const bot_chart *chart = &seat->desks[i].chart;
        lam_release(&allocator, chart->goals, chart->goal_capacity, sizeof *chart->goals);
    }
    lam_release(&allocator, survey->rows, survey->capacity, sizeof *survey->rows);
    lam_release(&allocator, seat->tiles, seat->tile_capacity, 1);
    lam_release(&allocator, seat, 1, sizeof *seat);
}

/* Makes all the room that a level can need. */
static bool begin_level(bot_seat *seat, const model_map *map, const lam_jumps *jumps) {
    const size_t cells = (size_t)map->width * (size_t)map->height;
    drop_searches(seat);
    bool made = lam_reserve(&seat->allocator, &seat->tiles, &seat->tile_capacity, cells, 1) &&
                bot_survey_begin(&seat->player.survey, map, &seat->allocator);
    for (uint32_t i = 0; made && i < DESKS; i++) {
        bot_chart *chart = &seat->desks[i].chart;
        chart->onward = lam_jump_search_create(jumps, NULL);
        chart->errand = lam_jump_search_create(jumps, NULL);
        made = chart->onward && chart->errand &&
               lam_reserve(&seat->allocator, &chart->goals, &chart->goal_capacity,
                           cells + (size_t)map->width, sizeof *chart->goals);
    }
    if (made) {
        memcpy(seat->tiles, map->tiles, cells);
        seat->width = map->width;
        seat->height = map->height;
        seat->player.jumps = jumps;
    }
    return made;
}

static void note_changes(bot_seat *seat, const model_map *map) {
    for (int32_t row = 0; row < map->height; row++) {
        uint8_t *kept = seat->tiles + (ptrdiff_t)row * map->width;
        const uint8_t *now = map->tiles + (ptrdiff_t)row * map->width;
        if (memcmp(kept, now, (size_t)map->width) == 0) {
            continue;
        }
        for (int32_t column = 0; column < map->width; column++) {
            if (kept[column] != now[column]) {
                kept[column] = now[column];
                bot_survey_note_tile(&seat->player.survey, map, (game_cell){column, row});
            }
        }
    }
}

static lam_status survey(bot_seat *seat, bool afresh) {
    const model_map *map = &seat->player.sight->tiles.map;
    const lam_jumps *jumps = legs_seen(seat->minds);
    if (!jumps) {
        drop_searches(seat);
        return LAM_OK;
    }
    afresh |=
        jumps != seat->player.jumps || map->width != seat->width || map->height != seat->height;
    if (afresh && !begin_level(seat, map, jumps)) {
        return lam_world_report(seat->minds->world, LAM_NO_MEMORY,
                                "out of memory for the bot's map of the level");
    }
    note_changes(seat, map);
    const uint32_t revision = lam_jumps_tally(jumps).revision;
    if (afresh || revision != seat->graph_revision) {
        seat->graph_revision = revision;
        bot_survey_note_places(&seat->player.survey, jumps);
    }
    return LAM_OK;
}

static void restored(lam_world *world, void *data) {
    (void)world;
    bot_seat *seat = data;
    if (seat->player.hero) {
        survey(seat, true);
    }
}

static lam_status wire(assembly *minds) {
    lam_world *world = minds->world;
    bot_seat *seat = lam_allocate(&minds->allocator, 1, sizeof *seat);
    if (!seat) {
        return lam_world_report(world, LAM_NO_MEMORY, "out of memory for the bot");
    }
    seat->minds = minds;
    seat->allocator = minds->allocator;
    seat->player = (bot_player){&minds->seen.sight, .ghost_tag = minds->kind_tags[GAME_GHOST],
                                .desks = seat->desks};
    const lam_resource_def def = {BOT_KIND, BOT_KIND, seat, .destroy = destroy,
                                  .restored = restored};
    lam_status status = lam_resource_add(world, &def);
    if (status != LAM_OK) {
        destroy(seat);
    }
    status = status == LAM_OK ? bot_senses_register(world, &seat->player) : status;
    status = status == LAM_OK ? bot_errands_register(world) : status;
    return status == LAM_OK ? bot_hands_register(world, &seat->player) : status;
}

static void refresh(assembly *minds) {
    bot_player *player = &seat_of(minds)->player;
    player->hero = minds->seen.hero;
    player->breeds = minds->seen.breeds;
    player->breed_count = minds->seen.breed_count;
    player->playing = minds->seen.phase == GAME_PLAYING;
}

static lam_status observe(assembly *minds) {
    return survey(seat_of(minds), false);
}

static void act(assembly *minds, const lam_act *deed, game_controls *controls) {
    controls->give_up |= lam_agent_equal(deed->agent, minds->hero) &&
                         lam_name_equal(deed->name, lam_name_of("give_up"));
}

const minds_part bot_part = {.wire = wire, .observe = observe, .act = act, .refresh = refresh};
