/* What the files of the bot share. The ghost has the same mind.
 *
 *     bot_senses.c     perception   what is on the screen
 *     bot_errands.c    behavior     the actions that choose a goal
 *     bot_hands.c      motion       the vehicle model, from a goal to buttons, by means of:
 *     bot_survey.c                  where a jump could come down
 *     bot_chart.c                   the ticks still to go from each place, on the jump graph
 *     bot_forecast.c                where the foes will be
 *     bot_trial.c                   the rules, as the look-ahead plays them
 *     bot_estimate.c                how far each of its states is from the goal
 *     bot_reasons.c                 the causes of its jumps and waits
 *
 * Only bot.c sees the assembly. It gives the rest a bot_player, which has no way backstage.
 */
#ifndef PLATFORMER_AI_BOT_H
#define PLATFORMER_AI_BOT_H

#include "../game/observe.h"

#include <lamina/core/self.h>
#include <lamina/core/world.h>
#include <lamina/techniques/navigate/jumps.h>
#include <lamina/techniques/navigate/lookahead.h>

enum {
    BOT_MAX_SIGHTINGS = 48, /* the nearest; each has a bit in a uint64_t */
    BOT_MAX_TRIED = 64,
    BOT_FORECAST_TICKS = 256,
    BOT_SPELL = 8, /* ticks that are forecast at a time */
    BOT_LOOSE = 2,
};

/* floorf() is a call where SSE4 is not assumed. */
static inline int32_t bot_cell(float value) {
    const int32_t whole = (int32_t)value;
    return whole - (value < (float)whole);
}

/* Of bits that are not all 0. */
static inline int32_t bot_lowest_bit(uint64_t bits) {
    static const uint8_t places[64] = {
        0,  1,  48, 2,  57, 49, 28, 3,  61, 58, 50, 42, 38, 29, 17, 4,  62, 55, 59, 36, 53, 51,
        43, 22, 45, 39, 33, 30, 24, 18, 12, 5,  63, 47, 56, 27, 60, 41, 37, 16, 54, 35, 52, 21,
        44, 32, 23, 11, 46, 26, 40, 15, 34, 20, 31, 10, 25, 14, 19, 9,  13, 8,  7,  6};
    const uint64_t de_bruijn = 0x03F79D71B4CB0A89U;
    return places[((bits & (0 - bits)) * de_bruijn) >> 58];
}

/* ---- Perception ---- */

/* A thing as it looks. It has no id, since things off the screen shift those. */
typedef struct bot_sighting {
    model_body body;
    uint32_t kind, breed;
    uint32_t health, mercy, reload;
    bool guarded, striking;
} bot_sighting;

typedef struct bot_glance {
    bot_sighting things[BOT_MAX_SIGHTINGS]; /* the nearest first */
    uint32_t count;
    uint32_t age; /* ticks */
} bot_glance;

/* The fact `screen`. */
typedef struct bot_scene {
    bool known; /* the game is on, and the player's own figure can be seen */
    bool barred;
    float lead; /* tiles by which it is to the right of the hero */
    bot_sighting self;
    bot_glance taken_in;
    bot_glance pending; /* for a slow player: seen, but not yet taken in */
} bot_scene;

const lam_table *bot_scene_table(void);

/* ---- The lie of the land ---- */

/* A row of the 64 columns round a strip, a bit for each. */
typedef struct bot_row {
    uint64_t open, floor, unseen, places;
} bot_row;

/* The seen map as bits. It is only a faster way to read the map and the graph. */
typedef struct bot_survey {
    bot_row *rows;
    uint32_t capacity;
    int32_t strips, height;
    uint32_t revision; /* it changes whenever the map or the graph does */
    uint32_t seen;     /* cells */
} bot_survey;

/* Something to reach in flight. */
typedef struct bot_mark {
    bool set;
    bool from_below; /* only a rising head counts */
    lam_vec2 position;
} bot_mark;

/* What a flight could come to, if all went as well as it might. Ticks are INFINITY for never. */
typedef struct bot_prospect {
    float landing; /* till it lands, plus the cost from there */
    float mark, finish;
    bool unseen;        /* it could leave the seen map */
    bool unseen_onward; /* and that to the right of all that is seen in its row */
} bot_prospect;

typedef struct bot_flight {
    const model_mover *mover;
    const model_body *body;
    bool afresh; /* it takes off from here, at any speed either way */
    float (*cost)(const void *context, lam_jump_cell place); /* or NULL, for no landing */
    const void *context;
    bot_mark mark;
    float finish; /* its x; or INFINITY */
} bot_flight;

bool bot_survey_begin(bot_survey *survey, const model_map *map, const lam_allocator *allocator);
void bot_survey_note_tile(bot_survey *survey, const model_map *map, game_cell cell);
void bot_survey_note_places(bot_survey *survey, const lam_jumps *jumps);
bool bot_survey_has_unseen_near(const bot_survey *survey, int32_t column);
bot_prospect bot_survey_fly(const bot_survey *survey, const bot_flight *flight);

/* ---- What a player has to go by ---- */

typedef struct bot_player {
    const game_sight *sight;
    const game_thing *hero;
    const model_breed *breeds;
    uint32_t breed_count;
    bool playing;
    lam_tags ghost_tag;
    const lam_jumps *jumps; /* the hero's, on the seen map */
    bot_survey survey;
    struct bot_desk *desks; /* the hero's and the ghost's */
} bot_player;

/* False for one that only a damaged save could hold. */
bool bot_sighting_is_sound(const bot_player *player, const bot_sighting *seen);

/* ---- Costs to go ---- */

/* Places from which it has looked out and seen nothing new. */
typedef struct bot_tried {
    lam_vec2 places[BOT_MAX_TRIED];
    uint32_t count; /* ever; the oldest are written over */
} bot_tried;

typedef struct bot_chart {
    lam_jump_search *onward, *errand;
    lam_jump_goal *goals;
    uint32_t goal_capacity;
    uint64_t drawn_for; /* a hash of all that `onward` depends on; or 0 */
    bot_mark mark;
    float furthest_back; /* the greatest onward cost at which an errand may end */
} bot_chart;

/* The cost of a place from which no way is known is at least this. */
#define BOT_LOST 20000.0f

bool bot_chart_onward(bot_chart *chart, const bot_player *player, const model_mover *mover,
                      const bot_tried *tried);
bool bot_chart_errand(bot_chart *chart, const bot_player *player, const model_mover *mover,
                      bot_mark mark, float furthest_back);
float bot_chart_cost(const lam_jump_search *search, const bot_player *player,
                     const model_mover *mover, const model_body *body);
float bot_chart_lost_cost(const bot_player *player, const model_mover *mover, lam_vec2 position);

/* Whether a grounded body is where the way onward ends, as far as it is seen. */
bool bot_chart_is_lookout(const bot_chart *chart, const model_body *body);

/* ---- The foes to come ---- */

typedef struct bot_track {
    const model_breed *breed;
    bot_sighting seen;
    model_body bodies[BOT_FORECAST_TICKS + 1];
    uint32_t doubtful; /* the tick from which it may be gone, as when a shot hits it */
} bot_track;

/* It is worked out only as far as it is asked for. */
typedef struct bot_forecast {
    const model_map *map;
    bot_track tracks[BOT_MAX_SIGHTINGS];
    uint32_t count;
    uint32_t spells;
    int32_t first_column;
    uint64_t near[BOT_FORECAST_TICKS / BOT_SPELL][64]; /* who comes near each column, in a spell */
} bot_forecast;

void bot_forecast_begin(bot_forecast *forecast, const bot_player *player, const bot_scene *scene);

/* A bit for each track that may be near an x at a time from 1 to BOT_FORECAST_TICKS. Their bodies
 * are then known up to that time. */
uint64_t bot_forecast_near(bot_forecast *forecast, float x, uint32_t time);

/* Where to fly for, to catch a prize or come down on a foe. */
bot_mark bot_mark_of(const bot_track *track, uint32_t time);

/* One tick of a thing that keeps to its habit. */
void bot_forecast_step(const model_breed *breed, const model_map *map, model_body *body);

/* ---- Trying moves ---- */

/* What a stomp or a kick has made of a foe. No track foresees it, so it travels with the state. */
typedef struct bot_loose {
    model_body body;
    uint8_t breed; /* one more than its index, or 0 */
    uint16_t age;  /* ticks */
} bot_loose;

typedef struct bot_state {
    model_body body;
    uint64_t gone; /* a bit for each track */
    bot_loose loose[BOT_LOOSE];
    uint16_t mercy;
    uint8_t health;
    uint8_t buttons; /* of the last tick */
    bool reached;    /* the errand is done */
    bool bounced;
    bool stung; /* it took a blow in the last tick */
    bool won;
} bot_state;

typedef enum bot_aim {
    BOT_STAY,
    BOT_ONWARD,
    BOT_TOUCH, /* the chart's mark */
    BOT_CATCH, /* or strike the quarry */
} bot_aim;

/* What it will risk. Each allows what those before it do. */
typedef enum bot_temper {
    BOT_CAREFUL,
    BOT_IMPATIENT, /* less room round foes, and a dash over the mouth of a pipe */
    BOT_DARING,    /* no room at all */
    BOT_DESPERATE, /* a blow, if it has a power-up to lose */
} bot_temper;

/* The nearest plant that it has lately seen. Once sunk, a plant stays down for a while. */
typedef struct bot_lull {
    float x;
    uint32_t ticks; /* left */
} bot_lull;

typedef struct bot_trial {
    const bot_player *player;
    const model_breed *breed;
    const bot_chart *chart;
    bot_forecast *forecast;
    bot_state start;
    bot_aim aim;
    uint32_t quarry; /* a track */
    bool stands_off; /* while it stays, it keeps its distance from the quarry */
    float finish;    /* its x, if it is seen and open; or INFINITY */
    bot_temper temper;
    bot_lull lull;
    float caution;   /* scales the room that it leaves */
    float strolling; /* how many times slower than a run it likes to go */
    uint32_t stride; /* ticks of a move */
    bool phantom;    /* it cannot touch things, so it must keep clear of all foes */
} bot_trial;

lam_lookahead_problem bot_trial_problem(bot_trial *trial);

/* The problem's `estimate`, of a bot_trial and a bot_state. */
float bot_estimate(void *user, const void *memory, uint32_t time);

/* About how many ticks the errand would take, at a run. */
float bot_estimate_errand(bot_trial *trial);

/* Tiles by which a place is too near to the foe that it stands off from, or too far. */
float bot_out_of_station(const bot_trial *trial, lam_vec2 position);

/* Whether these buttons, and then the plan, count on a rebound from a foe. */
bool bot_trial_bounces(bot_trial *trial, const lam_lookahead_plan *plan, uint32_t buttons);

/* Whether a plant that began to rise now could have reached a body by then. */
bool bot_trial_is_over_pipe(const bot_trial *trial, const model_body *body, uint32_t time);

/* With tracing, on the ground: the foe or the ground that makes it press these buttons. Null if it
 * is only making for its goal. */
lam_cause bot_explain(lam_self *self, bot_trial *trial, uint32_t buttons);

/* Room to work in. Nothing in it lasts from tick to tick, but as a cache. */
typedef struct bot_desk {
    bot_chart chart;
    bot_forecast forecast;
    bot_trial trial;
    const lam_lookahead_plan *plan; /* NULL unless `trial` is posed */
} bot_desk;

/* ---- Wiring. Each leaves a failure's reason in the world ---- */

/* The fact `way`, which the vehicle model keeps. */
typedef struct bot_way {
    bool open;     /* the jump graph leads to the finish, or to something not yet seen */
    bool in_reach; /* it leads to the errand in hand, and on from there */
    float stalled; /* seconds of trying to get on with nothing gained or newly seen */
    float leisure; /* seconds to spare for errands, which headway earns */
} bot_way;

const lam_table *bot_way_table(void);

lam_status bot_senses_register(lam_world *world, bot_player *player);
lam_status bot_errands_register(lam_world *world);
lam_status bot_hands_register(lam_world *world, bot_player *player);

#endif
