/* The picture without a window: its toys, its animation, and what it gives away. */
#include "bout.h"
#include "rules/scene.h"
#include "support/harness.h"

#include "rts/view/toys.h"
#include "rts/view/view.h"

#include <lamina/base/random.h>
#include <lamina/layers/animation.h>

#include <string.h>

enum {
    WIDTH = 480,
    HEIGHT = 360,
};

typedef struct cabinet {
    bout played;
    void *view;
} cabinet;

static void switch_on(cabinet *unit, const char *brain, const char *opponent, const char *without) {
    REQUIRE(bout_open(&unit->played, &(bout_def){brain, opponent, .seed = 1, .without = without}));
    unit->view = view_functions().create(unit->played.match, &unit->played.error);
    REQUIRE(unit->view);
}

static void switch_off(cabinet *unit) {
    view_functions().destroy(unit->view);
    bout_close(&unit->played);
}

static void play(cabinet *unit, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        REQUIRE(shell_session_step(&unit->played.session, &unit->played.moment,
                                   &unit->played.error) == LAM_OK);
        view_functions().watch(unit->view, unit->played.match, NULL);
    }
}

static uint64_t look(cabinet *unit, lam_canvas *canvas, shell_frame frame) {
    view_functions().draw(unit->view, unit->played.match, canvas, &frame);
    uint64_t hash = 0;
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        const lam_color color = lam_canvas_pixel(canvas, i % WIDTH, i / WIDTH);
        hash = hash * 1000003 + (uint64_t)(color.red << 16 | color.green << 8 | color.blue);
    }
    return hash;
}

static uint32_t put(cabinet *unit, uint32_t side, const char *kind, uint32_t start, float x) {
    game_session *game = unit->played.match->game;
    const game_sight seen = game_observe(game, 0);
    const uint32_t id =
        game_put(game, side, (uint32_t)model_kind_named(seen.rules, kind),
                 lam_vec2_add(seen.map->sites[start].position, lam_vec2_make(x, 3.5f)));
    REQUIRE(id != 0);
    unit->played.game.match.reloaded(unit->played.match);
    return id;
}

static void only_a_spectator_sees_what_lies_under_the_fog(void) {
    static cabinet plain;
    static cabinet hiding;
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){WIDTH, HEIGHT}, NULL);
    REQUIRE(canvas);
    switch_on(&plain, "layered", "idle", "");
    switch_on(&hiding, "layered", "rush-light", "");
    hiding.played.match->opponent = plain.played.match->opponent;
    put(&hiding, 1, "heavy", 1, 0);
    play(&plain, 10 * MODEL_TICK_RATE);
    play(&hiding, 10 * MODEL_TICK_RATE);
    look(&plain, canvas, (shell_frame){SHELL_PLAYING, 1});
    look(&hiding, canvas, (shell_frame){SHELL_PLAYING, 1});
    for (uint32_t page = 0; page <= ASSEMBLY_OVERLAYS; page++) {
        const shell_frame frame = {SHELL_PLAYING, 0.5f, .human = page % 2,
                                   .overlay = page < ASSEMBLY_OVERLAYS};
        for (uint32_t i = 0; i < 2; i++) {
            view_helm *helm = view_helm_of(i ? plain.view : hiding.view);
            helm->overlay = page % ASSEMBLY_OVERLAYS;
            helm->camera.zoom = frame.overlay ? 0 : CAMERA_USUAL_ZOOM;
            helm->camera.center = plain.played.match->level->map.sites[1].position;
        }
        CHECK(look(&plain, canvas, frame) == look(&hiding, canvas, frame));
    }
    const shell_frame watching = {SHELL_PLAYING, 1, .watching = true};
    CHECK(look(&plain, canvas, watching) != look(&hiding, canvas, watching));
    CHECK(look(&plain, canvas, (shell_frame){SHELL_TITLE}) !=
          look(&plain, canvas, (shell_frame){SHELL_OVER}));
    switch_off(&plain);
    switch_off(&hiding);
    lam_canvas_destroy(canvas);
}

static void a_marching_unit_is_drawn_between_ticks(void) {
    static cabinet unit;
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){WIDTH, HEIGHT}, NULL);
    REQUIRE(canvas);
    switch_on(&unit, "rush-worker", "idle", "");
    play(&unit, MODEL_TICK_RATE);
    const uint64_t start = look(&unit, canvas, (shell_frame){SHELL_PLAYING, 0, .watching = true});
    view_helm_of(unit.view)->camera.zoom = CAMERA_USUAL_ZOOM;
    view_helm_of(unit.view)->camera.center = unit.played.match->level->map.sites[0].position;
    const uint64_t early = look(&unit, canvas, (shell_frame){SHELL_PLAYING, 0, .watching = true});
    CHECK(early != start);
    CHECK(early == look(&unit, canvas, (shell_frame){SHELL_PLAYING, 0, .watching = true}));
    CHECK(early != look(&unit, canvas, (shell_frame){SHELL_PLAYING, 0.5f, .watching = true}));
    switch_off(&unit);
    lam_canvas_destroy(canvas);
}

static void no_input_makes_the_view_change_the_match(void) {
    static cabinet unit;
    lam_random random = lam_random_make(3, 0);
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){WIDTH / 2, HEIGHT / 2}, NULL);
    REQUIRE(canvas);
    switch_on(&unit, "rush-light", "idle", "");
    put(&unit, 0, "workshop", 0, 6);
    put(&unit, 0, "siege", 0, -3);
    put(&unit, 1, "ranged", 0, 2);
    for (uint32_t frame = 0; frame < 90; frame++) {
        play(&unit, 2);
        const uint64_t before = shell_session_hash(&unit.played.session);
        shell_input input = {
            .screen = {960, 720}, .has_pointer = true, .commands = frame % 30 < 25};
        for (; input.stroke_count < 12; input.stroke_count++) {
            input.pointer =
                lam_vec2_make(lam_random_range(&random, 0, 960), lam_random_range(&random, 0, 720));
            input.strokes[input.stroke_count] = (shell_stroke){
                lam_random_below(&random, input.stroke_count % 2 ? CONTROL_COUNT : CONTROL_ORDER),
                lam_random_chance(&random, 0.6f), input.pointer, frame};
        }
        view_functions().interact(unit.view, unit.played.match, &input, 0.1f);
        view_functions().draw(
            unit.view, unit.played.match, canvas,
            &(shell_frame){SHELL_PLAYING, 0.3f, frame, input.commands, frame % 7 == 0, frame > 60});
        CHECK(shell_session_hash(&unit.played.session) == before);
    }
    switch_off(&unit);
    lam_canvas_destroy(canvas);
}

/* Returns the game's hash. Each mask gains a bit for each frame that the player's soldier shows. */
static uint64_t duel(const char *without, uint32_t *strides, uint32_t *arms) {
    static cabinet unit;
    switch_on(&unit, "idle", "idle", without);
    const uint32_t soldier = put(&unit, 0, "heavy", 0, 2);
    put(&unit, 1, "heavy", 0, 7);
    const assembly *minds = unit.played.match->sides[0].minds;
    for (uint32_t i = 0; i < 6 * MODEL_TICK_RATE; i++) {
        play(&unit, 1);
        const lam_agent agent = assembly_agent(minds, soldier);
        *strides |= 1U << lam_animation_pose(assembly_world(minds), agent, "legs").frame;
        *arms |= 1U << lam_animation_pose(assembly_world(minds), agent, "weapon").frame;
    }
    const uint64_t hash = shell_session_hash(&unit.played.session);
    switch_off(&unit);
    return hash;
}

static void the_animation_layer_moves_legs_and_weapons_and_nothing_else(void) {
    uint32_t strides[2] = {0};
    uint32_t arms[2] = {0};
    CHECK(duel("", &strides[0], &arms[0]) == duel("animation", &strides[1], &arms[1]));
    CHECK_INT(strides[0], (1 << (TOY_STRIDES + 1)) - 1);
    CHECK_INT(arms[0], (1 << (TOY_RECOVERING + 1)) - 1);
    CHECK(strides[1] == 1 && arms[1] == 1);
}

typedef struct likeness {
    float area;      /* in square tiles */
    float lightness; /* 0 to 255 */
} likeness;

static likeness likeness_of(const figure *toy, float scale) {
    figure_picture picture = figure_render(toy, scale);
    REQUIRE(picture.colors);
    float count = 0;
    float light = 0;
    for (int32_t i = 0; i < picture.width * picture.height; i++) {
        const lam_color color = picture.colors[i];
        if (color.alpha == UINT8_MAX) {
            count++;
            light +=
                0.3f * (float)color.red + 0.59f * (float)color.green + 0.11f * (float)color.blue;
        }
    }
    figure_release(&picture);
    return (likeness){count / (scale * scale), light / lam_max(count, 1)};
}

static void solids_cover_what_geometry_says(void) {
    const figure_paint paint = {200, 200, 200};
    const float slant = FIGURE_SLANT;
    const float tangent = sqrtf(4 * slant * slant - 1); /* from the cone's tip to its foot */
    const float areas[] = {2 * (1 + slant), LAM_PI + 2 * slant, LAM_PI * sqrtf(1 + slant * slant),
                           LAM_PI + tangent - lam_atan2(tangent, 1), LAM_PI + slant};
    for (uint32_t i = 0; i < LAM_COUNT(areas); i++) {
        figure toy = {{1, 0}, .ceiling = i == 4 ? 0.5f : 0};
        if (i == 0) {
            figure_block(&toy, AT(0, 0, 0), lam_vec2_make(1, 0.5f), 1, lam_vec2_make(1, 1), paint);
        } else if (i == 2) {
            figure_egg(&toy, AT(0, 0, 1), AT(1, 1, 1), paint);
        } else {
            figure_rod(&toy, AT(0, 0, 0), AT(0, 0, i == 3 ? 2 : 1), 1, i == 3 ? 0 : 1, paint);
        }
        CHECK_BETWEEN(likeness_of(&toy, 50).area / areas[i], 0.97, 1.005);
    }
}

static void every_kind_shows_with_or_without_art_and_the_sides_differ_in_grey(void) {
    scene *stage = scene_open(&(scene_def){0});
    for (uint32_t i = 0; i < 2 * stage->rules.kind_count; i++) {
        model_kind kind = stage->rules.kinds[i / 2];
        kind.name[0] = (char)(i % 2 ? '?' : kind.name[0]);
        figure toy;
        likeness sides[GAME_PLAYERS];
        for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
            toys_make(&toy, &kind, (toy_pose){.side = (uint8_t)side});
            CHECK(toy.count < FIGURE_MAX_PIECES);
            sides[side] = likeness_of(&toy, 14);
            CHECK(sides[side].area > (kind.size > 0 ? 0.4f * (float)(kind.size * kind.size)
                                                    : kind.radius * kind.radius));
        }
        if (kind.class_of == MODEL_UNIT) {
            CHECK_BETWEEN(sides[1].lightness - sides[0].lightness, 15, 255);
        }
    }
    scene_close(stage);
}

int main(void) {
    const test_case cases[] = {
        TEST(only_a_spectator_sees_what_lies_under_the_fog),
        TEST(a_marching_unit_is_drawn_between_ticks),
        TEST(no_input_makes_the_view_change_the_match),
        TEST(the_animation_layer_moves_legs_and_weapons_and_nothing_else),
        TEST(solids_cover_what_geometry_says),
        TEST(every_kind_shows_with_or_without_art_and_the_sides_differ_in_grey),
    };
    return test_run(cases, LAM_COUNT(cases));
}
