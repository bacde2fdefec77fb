/* A goalkeeper times his dive to meet the ball. Run it with the paths of keeper.yaml and
 * keeper.json. */
#include <lamina/addons/data.h>
#include <lamina/addons/data/aseprite.h>
#include <lamina/lamina.h>

#include <stdio.h>

enum {
    BALL_TICKS = 50,
};

static void hear(void *user, lam_world *world, const lam_message *message) {
    (void)world;
    const lam_cue *cue = message->payload;
    *(bool *)user |= lam_name_equal(cue->name, lam_name_of("contact"));
}

static bool saves(lam_world *world, lam_archetype archetype, const lam_sheet *sheet) {
    static bool touched;
    lam_bus_listen(world, &(lam_listener_def){LAM_TOPIC_CUE, hear, &touched});
    const lam_agent keeper = lam_agent_spawn(world, archetype, &(lam_body){.radius = 0.4f});
    int left = BALL_TICKS;
    for (; left >= 0 && !touched; left--) {
        lam_fact_set_float(world, keeper, lam_fact_find(world, "arrival"), (float)left / 60);
        lam_world_step(world);
        const lam_pose pose = lam_animation_pose(world, keeper, "body");
        const lam_sheet_key *gloves = lam_sheet_find_slice(sheet, "gloves", pose.frame);
        if (gloves && left % 5 == 0) {
            printf("%2d ticks to go: %s, frame %u, gloves at x = %d%s\n", left,
                   lam_world_name_text(world, pose.clip), (unsigned)pose.frame, (int)gloves->area.x,
                   touched ? ", contact" : "");
        }
    }
    return touched && left < 0;
}

int main(int count, char **arguments) {
    lam_error error = {.message = "give the paths of keeper.yaml and keeper.json"};
    lam_draft draft = {0};
    const lam_world_def def = {.layers = {{lam_animation_layer()}}, .on_report = lam_report_print};
    lam_world *world = count == 3 ? lam_world_create(&def, &error) : NULL;
    const lam_archetype keeper =
        world ? lam_data_load_archetype(world, arguments[1], &error) : (lam_archetype){0};
    const lam_sheet *sheet = keeper.id != 0 ? lam_aseprite_load(&draft, arguments[2]) : NULL;
    if (keeper.id != 0 && !sheet) {
        lam_draft_error(&draft, &error);
    }
    if (!sheet) {
        fprintf(stderr, "%s\n", error.message);
    }
    const bool saved = sheet && saves(world, keeper, sheet);
    lam_draft_release(&draft);
    lam_world_destroy(world);
    return saved ? 0 : 1;
}
