/* Shapes, cameras and text on a canvas. */
#include "easel.h"

/* Often beyond the canvas. */
static lam_vec2 random_point(lam_random *random) {
    const float x = lam_random_range(random, -40, WIDTH + 40);
    return lam_vec2_make(x, lam_random_range(random, -40, HEIGHT + 40));
}

static float distance_to_segment(lam_vec2 point, lam_vec2 from, lam_vec2 to) {
    const lam_vec2 along = lam_vec2_subtract(to, from);
    const lam_vec2 offset = lam_vec2_subtract(point, from);
    const float share = lam_vec2_dot(offset, along) / lam_vec2_length_squared(along);
    return lam_vec2_length(lam_vec2_advance(offset, along, -lam_clamp(share, 0, 1)));
}

static void an_outline_shades_each_pixel_once_by_its_distance(void) {
    lam_canvas *canvas = make_canvas();
    lam_random random = lam_random_make(1, 0);
    for (int trial = 0; trial < 40; trial++) {
        lam_vec2 points[5];
        for (uint32_t i = 0; i < LAM_COUNT(points); i++) {
            points[i] = random_point(&random);
        }
        const lam_pen pen = {lam_color_fade(white, 0.5f), lam_random_range(&random, 1, 12)};
        const float radius = lam_random_range(&random, 0, 60);
        const bool round = trial % 2 == 1;
        lam_canvas_clear(canvas, black);
        if (round) {
            lam_canvas_circle(canvas, points[0], radius, &pen);
        } else {
            lam_canvas_polygon(canvas, points, LAM_COUNT(points), &pen);
        }
        float worst = 0;
        for (int32_t at = 0; at < WIDTH * HEIGHT; at++) {
            const div_t place = div(at, WIDTH);
            const lam_vec2 middle = {(float)place.rem + 0.5f, (float)place.quot + 0.5f};
            float distance =
                round ? fabsf(lam_vec2_length(lam_vec2_subtract(middle, points[0])) - radius) : 999;
            for (uint32_t i = 0; !round && i < LAM_COUNT(points); i++) {
                distance =
                    lam_min(distance, distance_to_segment(middle, points[i],
                                                          points[(i + 1) % LAM_COUNT(points)]));
            }
            const float expected = lam_clamp(pen.width / 2 + 0.5f - distance, 0, 1) / 2;
            worst = lam_max(worst, fabsf(light_at(canvas, place.rem, place.quot) - expected));
        }
        CHECK_BETWEEN(worst, 0, 0.01);
    }
    lam_canvas_destroy(canvas);
}

static float share_inside(const lam_vec2 points[4], int32_t x, int32_t y) {
    int inside = 0;
    for (int sample = 0; sample < 64; sample++) {
        const div_t cell = div(sample, 8);
        const lam_vec2 point = {(float)x + ((float)cell.rem + 0.5f) / 8,
                                (float)y + ((float)cell.quot + 0.5f) / 8};
        int crossings = 0;
        for (int i = 0; i < 4; i++) {
            const lam_vec2 from = points[i];
            const lam_vec2 to = points[(i + 1) % 4];
            crossings += (from.y > point.y) != (to.y > point.y) &&
                         point.x < lam_lerp(from.x, to.x, (point.y - from.y) / (to.y - from.y));
        }
        inside += crossings % 2;
    }
    return (float)inside / 64;
}

static void a_concave_fill_covers_each_pixel_by_its_area(void) {
    lam_canvas *canvas = make_canvas();
    lam_random random = lam_random_make(2, 0);
    for (int trial = 0; trial < 12; trial++) {
        lam_vec2 dart[4] = {0};
        for (int i = 0; i < 3; i++) {
            dart[i] = random_point(&random);
            dart[3] = lam_vec2_advance(dart[3], dart[i], 1 / 3.0f);
        }
        lam_canvas_clear(canvas, black);
        lam_canvas_fill_polygon(canvas, dart, 4, white);
        float worst = 0;
        for (int32_t y = 0; y < HEIGHT; y++) {
            for (int32_t x = 0; x < WIDTH; x++) {
                worst = lam_max(worst, fabsf(light_at(canvas, x, y) - share_inside(dart, x, y)));
            }
        }
        CHECK_BETWEEN(worst, 0, 0.13); /* what eight rows of samples can be out by */
    }
    lam_canvas_destroy(canvas);
}

static void shapes_have_the_areas_that_geometry_gives(void) {
    lam_canvas *canvas = make_canvas();
    const lam_vec2 middle = {47.3f, 36.8f};
    lam_canvas_fill_circle(canvas, middle, 20, white);
    CHECK_NEAR(take_light(canvas), LAM_PI * 400, 3);
    lam_canvas_fill_rectangle(canvas, lam_vec2_make(70, 50), lam_vec2_make(10, 10), 10, white);
    CHECK_NEAR(take_light(canvas), 2400 - (4 - LAM_PI) * 100, 4);
    lam_canvas_rectangle(canvas, lam_vec2_make(10, 10), lam_vec2_make(70, 50), 0,
                         &(lam_pen){white, 2});
    CHECK_NEAR(take_light(canvas), 400, 3);
    lam_canvas_arc(canvas, middle, 30, 1, -2, &(lam_pen){white, 2});
    CHECK(light_between(canvas, 0, 60) == 0);
    CHECK_NEAR(take_light(canvas), 120 + LAM_PI, 2);
    lam_canvas_line(canvas, lam_vec2_make(-1e7f, 9), lam_vec2_make(1e7f, 9),
                    &(lam_pen){white, 0.5f});
    CHECK_NEAR(take_light(canvas), WIDTH * 0.5, 1);
    lam_canvas_destroy(canvas);
}

static void translucent_tiles_meet_without_seams(void) {
    lam_canvas *canvas = make_canvas();
    const lam_draw draw = lam_canvas_draw(canvas);
    for (int i = 0; i < 14; i++) {
        lam_draw_rectangle(&draw, lam_vec2_make((float)i * 7.3f, 0),
                           lam_vec2_make((float)(i + 1) * 7.3f, 9), lam_color_fade(white, 0.5f));
    }
    for (int32_t x = 0; x < WIDTH; x++) {
        CHECK_NEAR(light_at(canvas, x, 4), 0.5, 0.01);
    }
    lam_canvas_destroy(canvas);
}

static void a_halo_fades_with_distance_and_lights_add_up(void) {
    lam_canvas *canvas = make_canvas();
    lam_canvas_line(canvas, lam_vec2_make(20, 0), lam_vec2_make(20, 72), &(lam_pen){white, 2, 10});
    CHECK(light_at(canvas, 20, 30) == 1 && light_at(canvas, 32, 30) == 0);
    for (int32_t x = 20; x < 28; x++) {
        CHECK(light_at(canvas, x, 30) > light_at(canvas, x + 1, 30));
    }
    for (int i = 0; i < 2; i++) {
        lam_canvas_glow(canvas, lam_vec2_make(60.5f, 30.5f), 9, (lam_color){200, 100, 0, 255});
    }
    const lam_color lit = lam_canvas_pixel(canvas, 60, 30);
    CHECK(lit.red == 255 && lit.green == 200 && lit.blue == 0 && lit.alpha == 255);
    lam_canvas_destroy(canvas);
}

static void a_camera_turns_flips_and_maps_back(void) {
    lam_canvas *canvas = make_canvas();
    lam_camera camera = {{5, 5}, {0, 72}, .angle = LAM_PI / 2};
    for (int flip = 0; flip < 2; flip++) {
        camera.y_up = flip;
        CHECK(lam_canvas_set_camera(canvas, &camera));
        const lam_vec2 seen = lam_canvas_to_screen(canvas, lam_vec2_make(6, 7));
        CHECK_NEAR(seen.x, 480 + 20, 1e-3);
        CHECK_NEAR(seen.y, flip ? 370 : 350, 1e-3);
        const lam_vec2 back = lam_canvas_from_screen(canvas, seen);
        CHECK_NEAR(back.x, 6, 1e-3);
        CHECK_NEAR(back.y, 7, 1e-3);
    }
    CHECK(!lam_canvas_set_camera(canvas, &(lam_camera){0}));
    CHECK(!lam_canvas_set_camera(canvas, &(lam_camera){{NAN, 0}, {1, 1}}));
    lam_canvas_destroy(canvas);
}

static void a_camera_clips_to_its_size_and_port(void) {
    lam_canvas *canvas = make_canvas();
    lam_canvas_set_camera(canvas, &(lam_camera){.size = {1, 1}, .clip = true});
    lam_canvas_fill_circle(canvas, lam_vec2_make(0, 0), 9, white);
    CHECK_NEAR(take_light(canvas), HEIGHT * HEIGHT, 0);
    lam_canvas_set_camera(canvas, &(lam_camera){.size = {1, 1}, .port_most = {200, 100}});
    lam_canvas_fill_circle(canvas, lam_vec2_make(0, 0), 9, white);
    CHECK_NEAR(take_light(canvas), 20 * 10, 0);
    lam_canvas_destroy(canvas);
}

static void text_is_aligned_and_read_as_utf8(void) {
    lam_canvas *canvas = make_canvas();
    lam_text_style style = {white, 20, LAM_TYPEFACE_MONO, LAM_ALIGN_RIGHT};
    const float letter = lam_canvas_text_width(canvas, &style, "x");
    CHECK_NEAR(letter, 12, 0.5);
    CHECK_NEAR(lam_canvas_text(canvas, lam_vec2_make(48, 36), &style, "é→%d", 7), 3 * letter, 0);
    CHECK(light_between(canvas, 12, 48) > 40);
    CHECK(light_between(canvas, 0, 11) == 0 && light_between(canvas, 49, WIDTH) == 0);
    CHECK_NEAR(lam_canvas_text_width(canvas, &style,
                                     "\xff"
                                     "a"
                                     "\xe2\x86"),
               3 * letter, 0);
    lam_canvas_destroy(canvas);
}

static void text_looks_the_same_after_the_cache_has_turned_over(void) {
    lam_canvas *canvas = make_canvas();
    const lam_text_style style = {white, 18};
    lam_canvas_text(canvas, lam_vec2_make(-3, 2), &style, "jolly ←Ɛ");
    const float first = take_light(canvas);
    CHECK(first > 20);
    for (int size = 1; size < 60; size++) {
        lam_canvas_text_width(canvas, &(lam_text_style){.size = (float)size}, "Ɛ←");
    }
    lam_canvas_text(canvas, lam_vec2_make(-3, 2), &style, "jolly ←Ɛ");
    CHECK_NEAR(take_light(canvas), first, 0);
    lam_canvas_destroy(canvas);
}

static void wild_numbers_leave_the_canvas_usable(void) {
    lam_canvas *canvas = make_canvas();
    const float numbers[] = {NAN, INFINITY, -INFINITY, 3e38f, -1e19f, 1e-30f, 0, -5, 30};
    for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
        for (uint32_t j = 0; j < LAM_COUNT(numbers); j++) {
            draw_everything(canvas, lam_vec2_make(numbers[i], 30), numbers[j]);
            draw_everything(canvas, lam_vec2_make(numbers[j], numbers[i]), 3);
            const float light = take_light(canvas);
            CHECK(isfinite(numbers[i]) || light == 0);
        }
    }
    lam_canvas_fill_rectangle(canvas, lam_vec2_make(-9, -9), lam_vec2_make(200, 200), 1, white);
    CHECK_NEAR(take_light(canvas), WIDTH * HEIGHT, 0);
    lam_canvas_destroy(canvas);
}

static int32_t last_lit_column(const lam_canvas *canvas) {
    int32_t x = WIDTH * 2;
    while (x > 0 && light_between(canvas, x, x + 1) < 1) {
        x--;
    }
    return x;
}

static void mono_text_moves_on_by_one_letter_for_each(void) {
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){960, 720}, NULL);
    REQUIRE(canvas);
    const lam_vec2 letter = lam_canvas_letter(canvas);
    const lam_draw draw = lam_canvas_draw_mono(canvas);
    CHECK(letter.x > 4 && letter.y > letter.x);
    const char *texts[] = {"|", "iiiiiiiiii|", "WWWWWWWWWW|", "←→●○◐✕▸▾…■|"};
    int32_t first = 0;
    for (uint32_t i = 0; i < LAM_COUNT(texts); i++) {
        lam_canvas_clear(canvas, black);
        lam_draw_text(&draw, lam_vec2_make(10, 30), white, "%s", texts[i]);
        first = i == 0 ? last_lit_column(canvas) : first;
        CHECK_NEAR(last_lit_column(canvas) - first, i == 0 ? 0 : 10 * letter.x, 1.5);
    }
    lam_canvas_set_camera(canvas, &(lam_camera){.size = {3, 3}});
    CHECK_NEAR(lam_canvas_letter(canvas).x, letter.x, 0.01);
    lam_canvas_destroy(canvas);
}

static void labels_keep_clear_of_each_other(void) {
    lam_canvas *canvas = make_canvas();
    lam_labels labels = {canvas, {0, 0}, {WIDTH, HEIGHT}, 8};
    const lam_draw draw = lam_labels_draw(&labels);
    draw.text(draw.user, lam_vec2_make(4, 8), "arrive", white);
    const float one = take_light(canvas);
    labels.count = 0;
    for (uint32_t i = 0; i < 4; i++) {
        draw.text(draw.user, lam_vec2_make(4 + (float)i, 8), "arrive", white);
    }
    CHECK(one > 10);
    CHECK_NEAR(take_light(canvas), 4 * one, 0.1f * one);

    labels = (lam_labels){canvas, {0, 1e12f}, {WIDTH, 2e12f}, 8};
    draw.text(draw.user, lam_vec2_make(0, 1e12f), "too far", white);
    draw.text(draw.user, lam_vec2_make(0, 1e12f), "to nudge", white);
    CHECK_INT(labels.count, 2);
    lam_canvas_destroy(canvas);
}

int main(void) {
    const test_case cases[] = {
        TEST(an_outline_shades_each_pixel_once_by_its_distance),
        TEST(a_concave_fill_covers_each_pixel_by_its_area),
        TEST(shapes_have_the_areas_that_geometry_gives),
        TEST(translucent_tiles_meet_without_seams),
        TEST(a_halo_fades_with_distance_and_lights_add_up),
        TEST(a_camera_turns_flips_and_maps_back),
        TEST(a_camera_clips_to_its_size_and_port),
        TEST(text_is_aligned_and_read_as_utf8),
        TEST(text_looks_the_same_after_the_cache_has_turned_over),
        TEST(labels_keep_clear_of_each_other),
        TEST(wild_numbers_leave_the_canvas_usable),
        TEST(mono_text_moves_on_by_one_letter_for_each),
    };
    return test_run(cases, LAM_COUNT(cases));
}
