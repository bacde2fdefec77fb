#include "game.h"

#include <lamina/core/decision.h>
#include <lamina/layers/behavior/action.h>
#include <lamina/layers/location/maps.h>
#include <lamina/layers/perception/computation.h>
#include <lamina/techniques/decide/leaves.h>

const char game_mole[] =
    "name: mole\n"
    "tags: mole\n"
    "hunger: {rate: 0.5}\n"
    "location: {spot: {map: scent, ask: greatest}}\n"
    "perception:\n"
    "  foe: {tags: fox}\n"
    "  values: {kit: {computation: rummage}}\n"
    "tactics:\n"
    "  machine:\n"
    "    states:\n"
    "      out: {do: {sing: {then: dig}}, transitions: {on: quake, to: hide}}\n"
    "      hide: {do: dig, transitions: {when: verse > $luck, to: out}}\n"
    "behavior:\n"
    "  - {name: dig, do: burrow, target: spot, depth: 3, soil: clay, requested: yes}\n"
    "  - {name: eat, do: wait, when: appetite > 1 and pack.tools.count > dug * grit}\n"
    "  - {name: mend, do: wait, when: kit.weight > lift and group.alarm > 0}\n"
    "motion: {model: hover}\n"
    "sources: {pad: glow}\n"
    "difficulty: {hard: {traits: {grit: 2}}}\n";

const char game_loot[] = "document: loot\n"
                         "worth: -3\n"
                         "inside: [{worth: 2, inside: [{worth: 1}]}]\n";

typedef struct tools {
    int32_t count;
    bool sharp[3];
} tools;

typedef struct pack {
    float weight;
    tools tools;
} pack;

static const lam_field tool_fields[] = {LAM_FIELD(tools, count, LAM_INT),
                                        LAM_FIELD(tools, sharp, LAM_BOOL)};
static const lam_table tools_table = LAM_TABLE(tools, tool_fields);
static const lam_field pack_fields[] = {LAM_FIELD(pack, weight, LAM_FLOAT),
                                        LAM_FIELD_STRUCT(pack, tools, &tools_table)};
static const lam_table pack_table = LAM_TABLE(pack, pack_fields);

/* ---- An action ---- */

typedef struct burrow_def {
    float depth;
    uint32_t soil;
    const char *shout;
} burrow_def;

static const lam_setting burrow_settings[] = {
    {LAM_SETTING(burrow_def, depth, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 9.5f,
     .required = true},
    {LAM_SETTING(burrow_def, soil, LAM_SET_CHOICE), .choices = "sand clay"},
    {LAM_SETTING(burrow_def, shout, LAM_SET_TEXT)},
};
static const lam_form burrow_form = {LAM_FORM("\"burrow\": #1", burrow_def, burrow_settings)};

static void declare_burrow(lam_builder *builder, const lam_action_setup *setup) {
    (void)setup;
    lam_builder_fact(builder, "dug", lam_type_table(LAM_FLOAT), 1);
}

static void bind_burrow(lam_builder *builder, const lam_action_setup *setup) {
    (void)setup;
    lam_builder_trait(builder, "grit", 1);
}

static lam_result burrow(lam_self *self, const lam_activity *activity) {
    (void)self;
    (void)activity;
    return LAM_RESULT_SUCCEEDED;
}

/* ---- Tasks: one holds another, and one declares the fact that a file names ---- */

typedef struct sing_def {
    lam_task_def then;
    const char *into;
} sing_def;

static const lam_setting sing_settings[] = {{LAM_SETTING_TASK("then", sing_def, then)}};
static const lam_form sing_form = {LAM_FORM("'sing'", sing_def, sing_settings)};
static const lam_setting tally_settings[] = {{LAM_SETTING(sing_def, into, LAM_SET_TEXT)}};
static const lam_form tally_form = {LAM_FORM("'tally'", sing_def, tally_settings), .main = "into"};

static void compile_song(lam_compiler *compiler, const void *settings, void *plan) {
    (void)plan;
    const sing_def *def = settings;
    lam_compiler_declare(compiler, def->into ? def->into : "verse", LAM_FLOAT);
    lam_compiler_task(compiler, &def->then);
}

static lam_result sing(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

/* ---- A model, a computation and a layer ---- */

static void bind_hover(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    (void)plan;
    lam_builder_trait(builder, "lift", 1);
}

static lam_handling handle(lam_self *self, const lam_vehicle *vehicle) {
    (void)self;
    return (lam_handling){.speed = vehicle->speed};
}

static void hover(lam_self *self, const lam_vehicle *vehicle, const lam_course *course,
                  lam_vehicle_command *command) {
    (void)self;
    (void)vehicle;
    command->drive.velocity = course->velocity;
}

static void rummage(const lam_self *self, const void *plan, void *user, void *value) {
    (void)self;
    (void)plan;
    (void)user;
    *(pack *)value = (pack){1};
}

typedef struct hunger_def {
    float rate;
} hunger_def;

static const lam_setting hunger_settings[] = {
    {LAM_SETTING(hunger_def, rate, LAM_SET_NUMBER), .most = 1}};
static const lam_form hunger_form = {LAM_FORM("hunger", hunger_def, hunger_settings)};

static void declare_hunger(lam_builder *builder, const void *def) {
    (void)def;
    lam_builder_fact(builder, "appetite", lam_type_table(LAM_FLOAT), 1);
}

static const lam_layer_def hunger = {"hunger", .declare = declare_hunger, .form = &hunger_form};

/* ---- A document whose form leads to itself ---- */

typedef struct loot {
    float worth;
    const struct loot *inside;
    uint32_t inside_count;
} loot;

static const lam_form *loot_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING(loot, worth, LAM_SET_NUMBER), .least = LAM_NO_LEAST, .most = 100},
        {LAM_SETTING_LIST("inside", loot, inside, inside_count, LAM_SET_STRUCT),
         .form_of = loot_form},
    };
    static const lam_form form = {LAM_FORM("loot", loot, settings)};
    return &form;
}

/* ---- The whole ---- */

static bool register_code(lam_world *world) {
    const lam_action_def action = {"burrow",
                                   LAM_CHANNEL_MOVE,
                                   .needs_target = true,
                                   .declare = declare_burrow,
                                   .bind = bind_burrow,
                                   .update = burrow,
                                   .form = &burrow_form};
    const lam_task_kind song = {"sing", &sing_form, .compile = compile_song, .update = sing};
    const lam_task_kind tally = {"tally", &tally_form, .compile = compile_song, .update = sing};
    const lam_vehicle_def model = {"hover", LAM_CONTROL_VELOCITY, .bind = bind_hover, handle,
                                   hover};
    const lam_computation computation = {rummage, .table = &pack_table};
    return lam_action_register(world, &action) == LAM_OK &&
           lam_task_register(world, &song) == LAM_OK &&
           lam_task_register(world, &tally) == LAM_OK &&
           lam_vehicle_register(world, &model) == LAM_OK &&
           lam_computation_register(world, "rummage", &computation) == LAM_OK;
}

static bool add_tunnels(lam_world *world) {
    lam_terrain *terrain = lam_terrain_create(&(lam_terrain_def){4, 4}, NULL);
    if (lam_navigation_add(world, &(lam_navigation_def){"tunnels", terrain}) != LAM_OK) {
        lam_terrain_destroy(terrain);
        return false;
    }
    return true;
}

static bool declare_names(lam_world *world) {
    const lam_trait alarm = {"alarm"};
    const lam_archetype_def colony = {"colony", "fox", &alarm, 1};
    const lam_variable_def level = {"level"};
    const lam_check_def alarmed = {"group.alarm > 0"};
    const lam_tactics_def mind = {lam_check_use(&alarmed), &level, 1};
    const lam_archetype_def member = {"member", .layers = {lam_tactics_use(&mind)}};
    const lam_signal_def glow = {"glow", lam_type_table(LAM_VEC2), .blend = true};
    const lam_map_def scent = {"scent",
                               {LAM_INFLUENCE_OCCUPANCY, .size = {20, 10}, .cell_size = 5}};
    return lam_fact_declare_structs(world, "pack", &pack_table, 1).id &&
           lam_fact_declare_structs(world, "\xC3\xA9tapes", lam_type_table(LAM_VEC2), 4).id &&
           lam_topic_declare(world, &(lam_topic_def){"quake"}).id &&
           lam_topic_declare(world, &(lam_topic_def){"null", &tools_table}).id &&
           lam_signal_declare(world, &glow).id && lam_location_add_map(world, &scent) &&
           add_tunnels(world) && lam_archetype_create(world, &colony).id &&
           lam_archetype_create(world, &member).id;
}

game game_create(const lam_allocator *allocator) {
    lam_world_def def = {.layers = lam_layers_standard(),
                         .tick_rate = 30,
                         .allocator = allocator ? *allocator : (lam_allocator){0}};
    lam_layers_put(&def.layers, &hunger, "tactics", NULL);
    game made = {lam_world_create(&def, NULL)};
    const lam_document_kind kind = {"loot", loot_form()};
    const lam_data_constant luck = {"luck", 0.1};
    const lam_data_def set = {made.world, shelf_loader(), NULL, &luck,
                              1,          &kind,          1,    .levels = "easy hard"};
    if (made.world && register_code(made.world) && declare_names(made.world)) {
        made.data = lam_data_create(&set, NULL);
    }
    return made;
}

void game_destroy(const game *made) {
    lam_data_destroy(made->data);
    lam_world_destroy(made->world);
}
