#include "keys.h"

const shell_binding *view_bindings(void) {
    static const shell_binding bindings[VIEW_ACTIONS] = {
        [VIEW_LEFT] = {"Steer left", {"Left", "A"}, {"-leftx", "dpleft"}},
        [VIEW_RIGHT] = {"Steer right", {"Right", "D"}, {"+leftx", "dpright"}},
        [VIEW_THROTTLE] = {"Throttle", {"Up", "W"}, {"+righttrigger"}},
        [VIEW_BRAKE] = {"Brake, reverse", {"Down", "S"}, {"+lefttrigger"}},
        [VIEW_HANDBRAKE] = {"Handbrake", {"Space"}, {"a"}},
        [VIEW_BRAKING_ASSIST] = {"Braking assist", {"B"}, {"x"}},
        [VIEW_STEERING_ASSIST] = {"Steering assist", {"N"}, {"b"}},
        [VIEW_TYRES] = {"Next tyres", {"T"}, {"y"}},
        [VIEW_CAMERA] = {"Camera", {"C"}, {"rightstick"}},
        [VIEW_GUIDE] = {"Guide line", {"L"}},
        [VIEW_GHOST] = {"Ghost", {"G"}, {"leftstick"}},
        [VIEW_FOLLOW_AHEAD] = {"Watch car ahead", {"E", "PageUp"}, {"dpup"}},
        [VIEW_FOLLOW_BEHIND] = {"Watch car behind", {"Q", "PageDown"}, {"dpdown"}},
    };
    return bindings;
}

void keys_switch(view_keys *keys, const shell_input *input) {
    const shell_action *actions = input->actions;
    view_choices *choices = keys->choices;
    choices->no_braking_assist ^= actions[VIEW_BRAKING_ASSIST].pressed;
    choices->no_steering_assist ^= actions[VIEW_STEERING_ASSIST].pressed;
    choices->north_up ^= actions[VIEW_CAMERA].pressed;
    choices->no_guide ^= actions[VIEW_GUIDE].pressed;
    choices->no_ghost ^= actions[VIEW_GHOST].pressed;
    if (actions[VIEW_TYRES].pressed) {
        keys->tyres = (view_tyres)((keys->tyres + 1) % VIEW_TYRE_CHOICES);
    }
}

assembly_hands keys_read(const view_keys *keys, const shell_input *input) {
    const shell_action *actions = input->actions;

    /* The brake wins, since a player in a hurry does not let go of the throttle first. */
    const float brake = actions[VIEW_BRAKE].value;
    return (assembly_hands){.steer = actions[VIEW_LEFT].value - actions[VIEW_RIGHT].value,
                            .throttle = actions[VIEW_THROTTLE].value * (1 - brake) - brake,
                            .handbrake = actions[VIEW_HANDBRAKE].value > 0,
                            .braking_assist = !keys->choices->no_braking_assist,
                            .steering_assist = !keys->choices->no_steering_assist,
                            .tyres = keys_next_tyres(keys)};
}

game_tyres keys_next_tyres(const view_keys *keys) {
    if (keys->tyres == VIEW_ADVISED_TYRES) {
        return keys->advised;
    }
    return keys->tyres == VIEW_WETS ? GAME_WETS : GAME_SLICKS;
}

void keys_take_advice(view_keys *keys, const game_observation *seen, const assembly *minds) {
    if (!assembly_calls_in(minds, seen->player, &keys->advised)) {
        const float wetness = (seen->wetness + seen->rain_ahead) / 2;
        const float slicks = model_tyre_grip(seen->rules, GAME_SLICKS, 0, wetness);
        keys->advised =
            model_tyre_grip(seen->rules, GAME_WETS, 0, wetness) > slicks ? GAME_WETS : GAME_SLICKS;
    }
}
