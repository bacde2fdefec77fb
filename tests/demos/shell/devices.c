#include "launch.h"

#include "shell/devices.h"

static shell_devices bind_puck(void) {
    const shell_game game = puck_game();
    shell_devices devices;
    REQUIRE(shell_devices_bind(&devices, game.bindings, game.binding_count, NULL) == LAM_OK);
    return devices;
}

static void move_key(shell_devices *devices, SDL_Scancode code, Uint32 type) {
    shell_devices_handle(devices, &(SDL_Event){.key = {type, .keysym = {code}}});
}

static shell_action read_action(shell_devices *devices, shell_reader reader, uint32_t action) {
    shell_input input;
    shell_devices_read(devices, reader, &input);
    return input.actions[action];
}

static void frames_and_ticks_each_see_a_tap_once(void) {
    shell_devices devices = bind_puck();
    move_key(&devices, SDL_SCANCODE_SPACE, SDL_KEYDOWN);
    move_key(&devices, SDL_SCANCODE_SPACE, SDL_KEYUP);
    for (shell_reader reader = 0; reader < SHELL_READERS; reader++) {
        const shell_action first = read_action(&devices, reader, PUCK_FIRE);
        CHECK(first.pressed && first.value == 1 && !first.released);
        const shell_action second = read_action(&devices, reader, PUCK_FIRE);
        CHECK(!second.pressed && second.value == 0 && second.released);
    }
}

static void an_action_is_held_until_the_last_of_its_keys_is_let_go(void) {
    shell_devices devices = bind_puck();
    move_key(&devices, SDL_SCANCODE_LEFT, SDL_KEYDOWN);
    move_key(&devices, SDL_SCANCODE_LEFT, SDL_KEYDOWN); /* as a held key repeats */
    move_key(&devices, SDL_SCANCODE_A, SDL_KEYDOWN);
    CHECK(read_action(&devices, SHELL_EACH_TICK, PUCK_LEFT).pressed);
    move_key(&devices, SDL_SCANCODE_LEFT, SDL_KEYUP);
    const shell_action held = read_action(&devices, SHELL_EACH_TICK, PUCK_LEFT);
    CHECK(held.value == 1 && !held.pressed);
    move_key(&devices, SDL_SCANCODE_A, SDL_KEYUP);
    CHECK(read_action(&devices, SHELL_EACH_TICK, PUCK_LEFT).released);
}

static void a_drag_keeps_where_it_began_in_screen_units(void) {
    shell_devices devices = bind_puck();
    devices.pointer_unit = 0.5f;
    const SDL_Event events[] = {
        {.button = {SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = 10, .y = 20}},
        {.motion = {SDL_MOUSEMOTION, .x = 100, .y = 60}},
        {.wheel = {SDL_MOUSEWHEEL, .preciseY = 2}},
    };
    for (uint32_t i = 0; i < LAM_COUNT(events); i++) {
        shell_devices_handle(&devices, &events[i]);
    }
    shell_input input;
    shell_devices_read(&devices, SHELL_EACH_FRAME, &input);
    const lam_vec2 start = input.actions[PUCK_FIRE].pressed_at;
    CHECK(start.x == 5 && start.y == 10 && input.pointer.x == 50 && input.pointer.y == 30);
    CHECK(input.wheel == 2);
    shell_devices_read(&devices, SHELL_EACH_FRAME, &input);
    CHECK(input.wheel == 0);
}

static void a_frame_gets_each_press_and_release_once_and_in_order(void) {
    shell_devices devices = bind_puck();
    shell_input input;
    move_key(&devices, SDL_SCANCODE_LEFT, SDL_KEYDOWN);
    move_key(&devices, SDL_SCANCODE_LEFT, SDL_KEYDOWN);
    shell_devices_handle(&devices, &(SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, 1500,
                                                           .button = SDL_BUTTON_LEFT, .x = 10}});
    move_key(&devices, SDL_SCANCODE_LEFT, SDL_KEYUP);
    shell_devices_read(&devices, SHELL_EACH_TICK, &input);
    shell_devices_read(&devices, SHELL_EACH_FRAME, &input);
    REQUIRE(input.stroke_count == 3);
    CHECK(input.strokes[0].action == PUCK_LEFT && input.strokes[0].down && input.has_pointer);
    CHECK(input.strokes[1].action == PUCK_FIRE && input.strokes[1].pointer.x == 10 &&
          input.strokes[1].seconds == 1.5);
    CHECK(input.strokes[2].action == PUCK_LEFT && !input.strokes[2].down);
    shell_devices_handle(&devices,
                         &(SDL_Event){.window = {SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_LEAVE}});
    shell_devices_read(&devices, SHELL_EACH_FRAME, &input);
    CHECK(input.stroke_count == 0 && !input.has_pointer);
}

static shell_input pump(shell_devices *devices) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        shell_devices_handle(devices, &event);
    }
    shell_input input;
    shell_devices_read(devices, SHELL_EACH_TICK, &input);
    return input;
}

static void a_gamepad_works_once_plugged_in_and_lets_go_when_pulled_out(void) {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    REQUIRE(SDL_Init(SDL_INIT_GAMECONTROLLER) == 0);
    shell_devices devices = bind_puck();
    const int index = SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
    pump(&devices);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    REQUIRE(pad);

    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 4000);
    CHECK(pump(&devices).actions[PUCK_RIGHT].value == 0);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -26214);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
    shell_input input = pump(&devices);
    CHECK_NEAR(input.actions[PUCK_LEFT].value, 0.75, 0.01);
    CHECK(input.actions[PUCK_RIGHT].value == 0 && input.actions[PUCK_FIRE].pressed);

    SDL_JoystickDetachVirtual(index);
    input = pump(&devices);
    CHECK(input.actions[PUCK_LEFT].value == 0 && input.actions[PUCK_FIRE].value == 0);
    SDL_Quit();
}

static void a_control_that_sdl_does_not_know_is_named(void) {
    shell_devices devices;
    lam_error error;
    CHECK(shell_devices_bind(&devices, &(shell_binding){.keys = {"Spacebar"}}, 1, &error));
    CHECK_CONTAINS(error.message, "key 'Spacebar'");
    CHECK(shell_devices_bind(&devices, &(shell_binding){.pad = {"leftx"}}, 1, &error));
    CHECK_CONTAINS(error.message, "gamepad control 'leftx'");
}

int main(void) {
    const test_case cases[] = {
        TEST(frames_and_ticks_each_see_a_tap_once),
        TEST(an_action_is_held_until_the_last_of_its_keys_is_let_go),
        TEST(a_drag_keeps_where_it_began_in_screen_units),
        TEST(a_frame_gets_each_press_and_release_once_and_in_order),
        TEST(a_gamepad_works_once_plugged_in_and_lets_go_when_pulled_out),
        TEST(a_control_that_sdl_does_not_know_is_named),
    };
    return test_run(cases, LAM_COUNT(cases));
}
