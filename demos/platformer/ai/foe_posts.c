/* The task "deploy", for the overseer's strategy: sleepers are posted along a trail. */
#include "foes.h"

#include <lamina/core/decision.h>
#include <lamina/techniques/space/trail.h>

#include <math.h>

typedef enum post_kind {
    POST_AT_LANDINGS,
    POST_AT_FLOORS,
} post_kind;

typedef struct deploy_def {
    uint32_t at; /* a post_kind */
    const char *trail;
    float reach;   /* from a sleeper's own place */
    float ahead;   /* how far to the right of the screen it looks */
    float past;    /* a post is so far on from a landing */
    float spacing; /* between a post and any sleeper */
    uint32_t elbow_room,
        headroom; /* tiles of floor on each side of a post, and of air over those */
} deploy_def;

typedef struct deploy_plan {
    deploy_def def; /* but for its text */
    const assembly *minds;
    const lam_trail *trail;
    lam_name post;
} deploy_plan;

static void compile(lam_compiler *compiler, const void *settings, void *memory) {
    deploy_plan *plan = memory;
    lam_builder *builder = lam_compiler_builder(compiler);
    if (builder) {
        plan->def = *(const deploy_def *)settings;
        plan->minds = lam_compiler_kind(compiler)->user;
        plan->trail = lam_builder_resource(builder, LAM_TRAIL_KIND, plan->def.trail);
        plan->post = lam_builder_name(builder, FOE_ACT_POST);
        lam_builder_posts(builder, LAM_TOPIC_ACT);
        lam_compiler_caption(compiler, "at the %s of %s",
                             plan->def.at == POST_AT_LANDINGS ? "landings" : "floors",
                             plan->def.trail ? plan->def.trail : "");
    }
}

/* ---- Places ---- */

static game_cell cell_at(lam_vec2 point) {
    return (game_cell){(int32_t)floorf(point.x), (int32_t)floorf(point.y)};
}

static lam_vec2 centre_of(game_cell cell) {
    return (lam_vec2){(float)cell.column + 0.5f, (float)cell.row + 0.5f};
}

static lam_vec2 feet_in(game_cell cell) {
    return (lam_vec2){(float)cell.column + 0.5f, (float)cell.row + 1};
}

static game_cell cell_of_feet(lam_vec2 feet) {
    return cell_at((lam_vec2){feet.x, feet.y - 0.5f});
}

static bool has_floor(const model_map *map, game_cell cell) {
    return model_tile_at(map, cell.column, cell.row + 1) >= MODEL_PLATFORM;
}

/* The hero can land short of a foe here, jump it, and land beyond. So it bars no way. */
static bool is_roomy(const deploy_plan *plan, game_cell cell) {
    const model_map *map = &plan->minds->seen.backstage.tiles.map;
    const int32_t side = (int32_t)plan->def.elbow_room;
    for (int32_t column = cell.column - side; column <= cell.column + side; column++) {
        if (!has_floor(map, (game_cell){column, cell.row})) {
            return false;
        }
        for (int32_t up = 0; up < (int32_t)plan->def.headroom; up++) {
            const model_tile tile = model_tile_at(map, column, cell.row - up);
            if (model_is_solid(tile) || tile == MODEL_HIDDEN) {
                return false;
            }
        }
    }
    return true;
}

static bool is_landing(const deploy_plan *plan, game_cell cell) {
    const lam_footprint above =
        lam_trail_at(plan->trail, centre_of((game_cell){cell.column, cell.row - 1}));
    return above.found && above.way.y > 0 &&
           has_floor(&plan->minds->seen.backstage.tiles.map, cell);
}

static game_cell post_for(const deploy_plan *plan, lam_vec2 trodden) {
    return cell_at((lam_vec2){trodden.x + plan->def.past, trodden.y});
}

/* A foe of the widest breed that is put here is still off the screen. */
static bool is_ahead(const deploy_plan *plan, float x) {
    const float widest_half = 2;
    return x > plan->minds->seen.sight.screen.most.x + widest_half;
}

/* ---- Sleepers ---- */

static bool is_posted(const game_backstage *stage, const game_sleeper *sleeper) {
    const lam_vec2 own = stage->spawns[sleeper->spawn].feet;
    return sleeper->feet.x != own.x || sleeper->feet.y != own.y;
}

/* A turn's view of things. */
typedef struct muster {
    const deploy_plan *plan;
    float furthest; /* that the trail has come */
} muster;

/* Only one that he has got past by another way is of no use where it is, to either side. The
 * level's maker has said what one with a route is to do. */
static bool is_free(const muster *call, const game_sleeper *sleeper) {
    const game_observation *seen = &call->plan->minds->seen;
    const game_spawn *spawn = &seen->backstage.spawns[sleeper->spawn];
    const model_breed *breed = &seen->breeds[spawn->breed];
    return breed->hurts && !breed->bars && breed->mover.gravity > 0 &&
           breed->habit != MODEL_DRIFTS && spawn->route_count == 0 &&
           !is_posted(&seen->backstage, sleeper) && is_ahead(call->plan, sleeper->feet.x) &&
           sleeper->feet.x + 1 < call->furthest &&
           !lam_trail_at(call->plan->trail, centre_of(cell_of_feet(sleeper->feet))).found;
}

/* The nearest that is free to come. NULL if there is none, or if the place is manned. */
static const game_sleeper *recruit(const muster *call, lam_vec2 feet) {
    const game_backstage *stage = &call->plan->minds->seen.backstage;
    const game_sleeper *nearest = NULL;
    float least = call->plan->def.reach;
    for (uint32_t i = 0; i < stage->sleeper_count; i++) {
        const game_sleeper *sleeper = &stage->sleepers[i];
        const float distance = lam_vec2_length(lam_vec2_subtract(sleeper->feet, feet));
        if (distance <= call->plan->def.spacing) {
            return NULL;
        }
        if (distance <= least && is_free(call, sleeper)) {
            nearest = sleeper;
            least = distance;
        }
    }
    return nearest;
}

static bool is_wanted(const void *context, const lam_footprint *print, lam_vec2 offset) {
    (void)offset;
    const muster *call = context;
    const deploy_plan *plan = call->plan;
    const game_cell post = post_for(plan, print->position);
    const lam_vec2 feet = feet_in(post);
    return is_ahead(plan, feet.x) &&
           feet.x <= plan->minds->seen.sight.screen.most.x + plan->def.ahead &&
           (plan->def.at == POST_AT_FLOORS || is_landing(plan, cell_at(print->position))) &&
           is_roomy(plan, post) && recruit(call, feet);
}

static float furthest_of(const lam_trail *trail) {
    float furthest = 0;
    lam_footprint print;
    for (uint32_t cursor = 0; lam_trail_next(trail, &cursor, &print);) {
        furthest = lam_max(furthest, print.position.x);
    }
    return furthest;
}

/* One posting a turn, so that each is chosen with the last in view. */
static lam_result deploy(lam_turn *turn, const void *memory) {
    const deploy_plan *plan = memory;
    const game_observation *seen = &plan->minds->seen;
    const muster call = {plan, furthest_of(plan->trail)};
    const lam_trail_query query = {seen->sight.screen.most, INFINITY, .accept = is_wanted,
                                   .user = &call};
    lam_footprint best;
    if (seen->phase != GAME_PLAYING || lam_trail_most_trodden(plan->trail, &query, &best, 1) == 0) {
        return LAM_RESULT_FAILED;
    }
    lam_self *self = lam_turn_self(turn);
    const lam_vec2 feet = feet_in(post_for(plan, best.position));
    const lam_act order = {plan->post, self->agent, .position = feet,
                           .amount = (float)recruit(&call, feet)->spawn};
    const lam_cause choice = self->cause;
    lam_self_because(self, &(lam_reason){"posts a foe at column {value}, on the hero's old {name}",
                                         plan->def.at == POST_AT_LANDINGS ? "landings" : "floors",
                                         choice, .measure = "column", .value = floorf(feet.x)});
    lam_self_post(self, &(lam_post){LAM_TOPIC_ACT, lam_to_game(), LAM_PAYLOAD(order)});
    self->cause = choice;
    return LAM_RESULT_SUCCEEDED;
}

game_posting foe_posting_of(const lam_act *order) {
    const float most = 1 << 20; /* a file's own `act` may hold anything */
    const game_cell cell = cell_of_feet(
        (lam_vec2){lam_clamp(order->position.x, -1, most), lam_clamp(order->position.y, -1, most)});
    return (game_posting){(uint32_t)lam_clamp(order->amount, 0, most), cell.column, cell.row};
}

lam_status foe_wire_posts(assembly *minds) {
    static const lam_setting settings[] = {
        {LAM_SETTING(deploy_def, at, LAM_SET_CHOICE), .choices = "landings floors"},
        {LAM_SETTING(deploy_def, trail, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(deploy_def, reach, LAM_SET_NUMBER), .most = 1000, .required = true},
        {LAM_SETTING(deploy_def, ahead, LAM_SET_NUMBER), .most = 1000, .required = true},
        {LAM_SETTING(deploy_def, past, LAM_SET_NUMBER), .most = 16},
        {LAM_SETTING(deploy_def, spacing, LAM_SET_NUMBER), .most = 1000},
        {LAM_SETTING(deploy_def, elbow_room, LAM_SET_COUNT), .least = 1, .most = 16,
         .required = true},
        {LAM_SETTING(deploy_def, headroom, LAM_SET_COUNT), .least = 1, .most = 16,
         .required = true},
    };
    static const lam_form form = {LAM_FORM("'deploy'", deploy_def, settings)};
    const lam_task_kind kind = {"deploy",         &form,        sizeof(deploy_plan), compile,
                                .update = deploy, .user = minds};
    return lam_task_register(minds->world, &kind);
}
