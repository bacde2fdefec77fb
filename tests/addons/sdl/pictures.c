/* A canvas's pixels on their way in and out, and SDL's events. */
#include "easel.h"

static void a_renderer_and_a_png_get_the_same_pixels(void) {
    lam_canvas *canvas = make_canvas();
    SDL_Surface *target =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(target);
    REQUIRE(renderer);
    lam_canvas_clear(canvas, (lam_color){10, 20, 200, 255});
    draw_everything(canvas, lam_vec2_make(70, 60), 5);
    CHECK_INT(lam_canvas_show(canvas, renderer, NULL), LAM_OK);
    SDL_RenderPresent(renderer);
    CHECK_INT(lam_canvas_save_png(canvas, "canvas-test.png", NULL), LAM_OK);
    SDL_Surface *loaded = IMG_Load("canvas-test.png");
    remove("canvas-test.png");
    REQUIRE(loaded);
    CHECK(SDL_memcmp(loaded->pixels, target->pixels, sizeof(lam_color) * WIDTH * HEIGHT) == 0);

    lam_canvas_clear(canvas, (lam_color){0});
    lam_canvas_fill_rectangle(canvas, lam_vec2_make(0, 0), lam_vec2_make(1, 1), 0,
                              (lam_color){210, 20, 0, 128});
    CHECK_INT(lam_canvas_show(canvas, renderer, NULL), LAM_OK);
    SDL_RenderPresent(renderer);
    const lam_color *shown = target->pixels;
    CHECK_NEAR(shown[0].red, 110, 2);
    CHECK_NEAR(shown[0].blue, 100, 2);
    CHECK_INT(shown[WIDTH - 1].blue, 200);

    lam_canvas_destroy(canvas);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(target);
    SDL_FreeSurface(loaded);
}

static void a_kept_picture_comes_back_until_the_size_changes(void) {
    lam_canvas *canvas = make_canvas();
    CHECK(!lam_canvas_recall(canvas));
    draw_everything(canvas, lam_vec2_make(70, 60), 5);
    CHECK(lam_canvas_keep(canvas));
    const float kept = take_light(canvas);
    lam_canvas_resize(canvas, WIDTH, HEIGHT, NULL);
    CHECK(lam_canvas_recall(canvas));
    CHECK(kept > 0 && take_light(canvas) == kept);
    lam_canvas_resize(canvas, WIDTH + 1, HEIGHT, NULL);
    CHECK(!lam_canvas_recall(canvas));
    lam_canvas_destroy(canvas);
}

static void an_image_of_colours_is_drawn_as_it_is_or_smoothly(void) {
    const lam_color colors[] = {black, white, white, {255, 255, 255, 128}};
    lam_error error;
    CHECK(!lam_image_create(colors, 0, 2, NULL, &error) &&
          !lam_image_create(NULL, 2, 2, NULL, NULL));
    CHECK_CONTAINS(error.message, "0 by 2");
    lam_image *image = lam_image_create(colors, 2, 2, NULL, NULL);
    lam_canvas *canvas = lam_canvas_create(&(lam_canvas_def){96, 72}, NULL);
    REQUIRE(image && canvas);
    CHECK_NEAR(lam_canvas_density(canvas), 0.1, 1e-6);
    lam_canvas_clear(canvas, black);
    lam_canvas_sprite(canvas, lam_vec2_make(-10, 0), lam_vec2_make(10, 20), &(lam_sprite){image});
    CHECK_INT(lam_canvas_pixel(canvas, 0, 0).red, 255);
    CHECK_INT(lam_canvas_pixel(canvas, 0, 1).red, 128);
    CHECK_INT(lam_canvas_pixel(canvas, 1, 0).red, 0);
    lam_canvas_clear(canvas, black);
    lam_canvas_sprite(canvas, lam_vec2_make(0, 0), lam_vec2_make(400, 400),
                      &(lam_sprite){image, .smooth = true});
    for (int32_t i = 0; i < 40 * 40; i++) {
        const int32_t row = i / 40;
        const float across = lam_clamp(((float)(i % 40) - 9.5f) / 20, 0, 1);
        const float down = lam_clamp(((float)row - 9.5f) / 20, 0, 1);
        CHECK_NEAR(lam_canvas_pixel(canvas, i % 40, row).red,
                   lam_lerp(255 * across, lam_lerp(255, 128, across), down), 2);
    }
    lam_canvas_destroy(canvas);
    lam_image_destroy(image);
}

static void bad_sizes_folders_and_paths_are_named(void) {
    lam_error error;
    CHECK(!lam_canvas_create(&(lam_canvas_def){.font_folder = "nowhere"}, &error));
    CHECK_CONTAINS(error.message, "DejaVuSans.ttf in 'nowhere'");
    lam_canvas *canvas = make_canvas();
    CHECK_INT(lam_canvas_resize(canvas, 0, 9, &error), LAM_INVALID);
    CHECK_INT(lam_canvas_resize(canvas, 9, LAM_CANVAS_MAX_SIDE + 1, &error), LAM_INVALID);
    CHECK_CONTAINS(error.message, "from 1 to 8192");
    CHECK_INT(lam_canvas_save_png(canvas, "nowhere/a.png", &error), LAM_UNSUPPORTED);
    CHECK_CONTAINS(error.message, "nowhere/a.png");
    lam_canvas_destroy(canvas);
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void) {
    for (uint64_t fail_at = 1, refused = 1; refused > 0; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        lam_error error = {0};
        lam_canvas *canvas = lam_canvas_create(
            &(lam_canvas_def){8, 8, .allocator = test_heap_allocator(&heap)}, &error);
        if (canvas) {
            const bool grew = lam_canvas_resize(canvas, 16, 16, &error) == LAM_OK;
            lam_canvas_clear(canvas, white);
            CHECK(light_at(canvas, 7, 7) == 1 && light_at(canvas, 15, 15) == (float)grew);
            if (!lam_canvas_keep(canvas)) {
                error.status = LAM_NO_MEMORY;
            }
        }
        lam_canvas_destroy(canvas);
        refused = heap.refused;
        CHECK_INT(error.status, refused ? LAM_NO_MEMORY : LAM_OK);
        CHECK_INT(heap.bytes, 0);
    }
}

static void a_pasted_canvas_keeps_its_pixels_and_is_cut_at_the_edges(void) {
    const lam_color colors[] = {{200, 0, 0, 255}, {0, 200, 0, 255}};
    lam_canvas *canvas = make_canvas();
    lam_canvas *small = lam_canvas_create(&(lam_canvas_def){20, 10}, NULL);
    REQUIRE(small);
    lam_canvas_clear(small, colors[0]);
    lam_canvas_set_camera(small, &(lam_camera){{10, 5}, {20, 10}});
    lam_canvas_fill_rectangle(small, lam_vec2_make(12, 3), lam_vec2_make(20, 10), 0, colors[1]);
    const int32_t corners[][2] = {{0, 0}, {30, 7}, {-15, -4}, {85, 68}, {-20, 5}, {4000, -4000}};
    for (uint32_t i = 0; i < LAM_COUNT(corners); i++) {
        const lam_vec2 corner = {(float)corners[i][0], (float)corners[i][1]};
        lam_canvas_clear(canvas, black);
        lam_canvas_paste(canvas, small, lam_vec2_scale(corner, 1 / lam_canvas_density(canvas)));
        uint32_t wrong = 0;
        for (int32_t at = 0; at < WIDTH * HEIGHT; at++) {
            const lam_color got = lam_canvas_pixel(canvas, at % WIDTH, at / WIDTH);
            const lam_color wanted =
                lam_canvas_pixel(small, at % WIDTH - corners[i][0], at / WIDTH - corners[i][1]);
            wrong += got.red != wanted.red || got.green != wanted.green;
        }
        CHECK_INT(wrong, 0);
    }
    lam_canvas_destroy(small);
    lam_canvas_destroy(canvas);
}

static void events_of_sdl_become_plain_ones(void) {
    lam_vec2 pointer = {0};
    lam_input input;
    SDL_Event event = {.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = 10, .y = 4}};
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.kind == LAM_INPUT_PRESS);
    CHECK(input.screen.x == 20 && input.screen.y == 8);
    event.type = SDL_MOUSEBUTTONUP;
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.kind == LAM_INPUT_RELEASE);
    event.button.button = SDL_BUTTON_RIGHT;
    CHECK(!lam_input_from_sdl(&event, 2, &pointer, &input));
    event = (SDL_Event){.motion = {SDL_MOUSEMOTION, .x = 3, .y = 5}};
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.kind == LAM_INPUT_MOVE);

    event = (SDL_Event){.wheel = {SDL_MOUSEWHEEL, .preciseY = -1.5f}};
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.kind == LAM_INPUT_WHEEL);
    CHECK(input.wheel == -1.5f && input.screen.x == 6 && input.screen.y == 10);
    event = (SDL_Event){.text = {SDL_TEXTINPUT, .text = "é"}};
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.kind == LAM_INPUT_TEXT);
    CHECK_TEXT(input.text, "é");

    event = (SDL_Event){.key = {SDL_KEYDOWN, .repeat = 1, .keysym.sym = SDLK_BACKSPACE}};
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.key == LAM_KEY_BACKSPACE);
    event.key.keysym.sym = SDLK_a;
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.key == LAM_KEY_OTHER);
    event.key.keysym.sym = SDLK_F1;
    CHECK(!lam_input_from_sdl(&event, 2, &pointer, &input));
    event.key.repeat = 0;
    CHECK(lam_input_from_sdl(&event, 2, &pointer, &input) && input.key == LAM_KEY_F1);
    event.type = SDL_KEYUP;
    CHECK(!lam_input_from_sdl(&event, 2, &pointer, &input));
}

int main(void) {
    const test_case cases[] = {
        TEST(a_renderer_and_a_png_get_the_same_pixels),
        TEST(a_kept_picture_comes_back_until_the_size_changes),
        TEST(an_image_of_colours_is_drawn_as_it_is_or_smoothly),
        TEST(a_pasted_canvas_keeps_its_pixels_and_is_cut_at_the_edges),
        TEST(events_of_sdl_become_plain_ones),
        TEST(bad_sizes_folders_and_paths_are_named),
        TEST(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
