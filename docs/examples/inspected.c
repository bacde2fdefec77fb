/* A small game that cannot save hosts the inspector. Its "engine" writes SVG: the program presses
 * F1, clicks the guard, plays on, and prints one frame. Link with lamina-inspector.
 */
#include <lamina/addons/inspector.h>
#include <lamina/lamina.h>

#include <stdio.h>
#include <string.h>

/* ---- The engine: four callbacks. `user` points at the pixels in one unit ---- */

static double pixels(const void *user, float length) {
    return (double)(*(const float *)user * length);
}

static void paint(const char *part, lam_color color) {
    printf(" %s='rgb(%d,%d,%d)' opacity='%.2f'", part, color.red, color.green, color.blue,
           color.alpha / 255.0);
}

static void line(void *user, lam_vec2 from, lam_vec2 to, lam_color color) {
    printf("<path d='M%g %gL%g %g'", pixels(user, from.x), pixels(user, from.y), pixels(user, to.x),
           pixels(user, to.y));
    paint("stroke", color);
    puts("/>");
}

static void circle(void *user, lam_vec2 center, float radius, lam_color color) {
    printf("<circle cx='%g' cy='%g' r='%g' fill='none'", pixels(user, center.x),
           pixels(user, center.y), pixels(user, radius));
    paint("stroke", color);
    puts("/>");
}

static void rectangle(void *user, lam_vec2 least, lam_vec2 most, lam_color color) {
    printf("<path d='M%g %gH%gV%gH%gz'", pixels(user, least.x), pixels(user, least.y),
           pixels(user, most.x), pixels(user, most.y), pixels(user, least.x));
    paint("fill", color);
    puts("/>");
}

static bool showed_chase;

static void text(void *user, lam_vec2 position, const char *words, lam_color color) {
    showed_chase |= strstr(words, "chase") != NULL;
    printf("<text x='%g' y='%g' dy='4'", pixels(user, position.x), pixels(user, position.y));
    paint("fill", color);
    putchar('>');
    for (; *words; words++) {
        if (*words == '<' || *words == '&') {
            printf("&#%d;", *words);
        } else {
            putchar(*words);
        }
    }
    puts("</text>");
}

/* ---- The game ---- */

static lam_archetype create_guard(lam_world *world) {
    const lam_percept_def intruder = {.name = "intruder", .tags = "player", .range = 6};
    const lam_vec2 route[] = {{14, 6}, {4, 6}};
    const lam_entry_def entries[] = {
        {"chase", "intruder.known", "pursue", "intruder"},
        {"rounds", NULL, "patrol", .settings = &(lam_patrol_def){route, LAM_COUNT(route)}},
    };
    const lam_perception_def senses = {&intruder, 1};
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    const lam_archetype_def guard = {
        .name = "guard",
        .layers = {lam_perception_use(&senses), lam_behavior_use(&stack), lam_motion_use(NULL)},
    };
    return lam_archetype_create(world, &guard);
}

int main(void) {
    lam_error error;
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, &error);
    lam_inspector *inspector =
        world ? lam_inspector_create(&(lam_inspector_def){{world}}, &error) : NULL;
    if (!inspector) {
        fprintf(stderr, "%s\n", error.message);
        lam_world_destroy(world);
        return 1;
    }
    const lam_archetype thief =
        lam_archetype_create(world, &(lam_archetype_def){.name = "thief", .tags = "player"});
    const lam_body still = {.position = {15, 10}, .radius = 0.4f};
    lam_agent_spawn(world, thief, &still);
    lam_body body = {.position = {4, 6}, .radius = 0.4f};
    const lam_agent guard = lam_agent_spawn(world, create_guard(world), &body);

    /* A real game passes on all of its events, and acts on those that are not taken. */
    float zoom = 32, one = 1;
    const lam_input events[] = {
        {LAM_INPUT_KEY, .key = LAM_KEY_F1},
        {LAM_INPUT_PRESS, lam_vec2_scale(body.position, zoom), body.position},
        {LAM_INPUT_RELEASE, lam_vec2_scale(body.position, zoom), body.position},
    };
    for (uint32_t i = 0; i < LAM_COUNT(events); i++) {
        lam_inspector_handle(inspector, &events[i]);
    }

    for (int frame = 0; frame < 150 && lam_inspector_may_tick(inspector); frame++) {
        lam_agent_set_body(world, guard, &body);
        lam_world_step(world);
        lam_inspector_after_tick(inspector);
        body.velocity = lam_agent_drive(world, guard).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, 1.0f / 60);
    }

    const lam_draw scene = {line, circle, rectangle, text, &zoom};
    const lam_draw screen = {line, circle, rectangle, text, &one};
    puts("<svg xmlns='http://www.w3.org/2000/svg' width='1280' height='720' xml:space='preserve' "
         "font-family='monospace' font-size='13.3' style='background:#000'>");
    lam_draw_circle(&scene, still.position, still.radius, (lam_color){255, 90, 90, 255});
    lam_draw_circle(&scene, body.position, body.radius, (lam_color){255, 255, 255, 255});
    lam_inspector_draw_world(inspector, &scene);
    lam_inspector_draw_screen(inspector, &screen, lam_vec2_make(1280, 720));
    puts("</svg>");

    lam_inspector_destroy(inspector);
    lam_world_destroy(world);
    return showed_chase ? 0 : 1;
}
