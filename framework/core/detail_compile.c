/* An archetype's levels of detail: reading, compiling and describing them. */
#include "builder.h"
#include "describe.h"
#include "detail.h"

static const float default_slack = 0.1f; /* of a limit */
static const float default_linger = 0.5f;

static const lam_setting pace_settings[] = {
    {LAM_SETTING(lam_pace, layer, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_pace, interval, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_pace, stand_in, LAM_SET_BOOL)},
    {LAM_SETTING(lam_pace, sleep, LAM_SET_BOOL)},
};
static const lam_form pace_form = {LAM_FORM("a layer's pace", lam_pace, pace_settings),
                                   .main = "interval", .key = "layer"};

static const lam_setting level_settings[] = {
    {LAM_SETTING(lam_detail_level, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_detail_level, within, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_detail_level, margin, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_detail_level, when, LAM_SET_TEXT)},
    {LAM_SETTING_LIST("layers", lam_detail_level, paces, pace_count, LAM_SET_STRUCT),
     .form = &pace_form},
    {LAM_SETTING(lam_detail_level, dormant, LAM_SET_BOOL)},
};
static const lam_form level_form = {LAM_FORM("a level", lam_detail_level, level_settings),
                                    .key = "name"};

static const lam_setting detail_settings[] = {
    {LAM_SETTING_LIST("levels", lam_detail_def, levels, level_count, LAM_SET_STRUCT),
     .form = &level_form},
    {LAM_SETTING(lam_detail_def, slack, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_detail_def, linger, LAM_SET_NUMBER), .has_default = true},
};

static void read_detail(lam_draft *draft, const lam_value *value, void *target) {
    lam_form_read_open(draft, value, &lami_detail_form, target);
}

const lam_form lami_detail_form = {LAM_FORM("detail", lam_detail_def, detail_settings),
                                   .main = "levels", .read = read_detail};

static const lam_field rung_fields[] = {
    LAM_FIELD(lami_rung, level, LAM_NAME),
    LAM_FIELD(lami_rung, until, LAM_UINT32),
};
static const lam_table rung_table = LAM_TABLE(lami_rung, rung_fields);

static lami_stage *stage_for(lam_builder *builder, const lam_pace *pace) {
    const int32_t layer = lami_layer_find(builder->world, pace->layer);
    if (layer >= 0 && builder->archetype->stages[layer]) {
        return builder->archetype->stages[layer];
    }
    lam_hint hint = {pace->layer ? pace->layer : ""};
    for (uint32_t i = 0; i < builder->world->layer_count; i++) {
        if (builder->archetype->stages[i]) {
            lam_hint_offer(&hint, builder->archetype->stages[i]->def->name);
        }
    }
    /* A lenient draft has passed over the layers that only the game knows. */
    if (!lam_builder_is_misread(builder, &pace->layer)) {
        lam_error fault;
        lam_error_set(&fault, LAM_NOT_FOUND, "the archetype has no layer '%s'", hint.typed);
        const lami_site site = lami_builder_site(builder, pace->layer);
        if (layer >= 0) {
            lami_builder_record(builder, &site, &fault);
        } else {
            lami_builder_unknown(builder, &site, &hint, fault.message, "");
        }
    }
    return NULL;
}

static void add_paces(lam_builder *builder, const lam_detail_level *def, uint32_t rank) {
    lami_level *level = &builder->archetype->ladder->levels[rank];
    uint32_t listed = 0;
    for (uint32_t i = 0; i < def->pace_count; i++) {
        const lam_pace *pace = &def->paces[i];
        lami_stage *stage = stage_for(builder, pace);
        if (!stage) {
            continue;
        }
        if (listed >> stage->layer & 1U) {
            lam_builder_fault(builder, pace->layer, LAM_INVALID, "layer '%s' is given twice",
                              pace->layer);
        } else if (def->dormant || (pace->sleep && (pace->interval != 0 || pace->stand_in))) {
            lam_builder_fault(builder, pace->layer, LAM_SUSPECT,
                              "layer '%s' sleeps here, so its pace has no effect", pace->layer);
        }
        listed |= 1U << stage->layer;
        const uint32_t ticks =
            lam_world_ticks_in(builder->world, lam_builder_setting(builder, "interval",
                                                                   &pace->interval, 0, LAM_NEVER));
        stage->paces[rank] = (lami_pace){ticks > 0 ? ticks : stage->interval, pace->stand_in,
                                         pace->sleep || def->dormant};
        level->stand_ins |= (uint32_t)pace->stand_in << stage->layer;
        level->any_sleeps |= pace->sleep;
    }
}

static void check_level(lam_builder *builder, const lam_detail_def *detail, uint32_t rank) {
    const lam_detail_level *def = &detail->levels[rank];
    if (lam_builder_is_misread(builder, def)) {
        return;
    }
    if (!def->name || !*def->name) {
        lam_builder_fault(builder, def, LAM_INVALID, "each level of detail needs a name");
        return;
    }
    for (uint32_t i = 0; i < rank; i++) {
        if (detail->levels[i].name && strcmp(detail->levels[i].name, def->name) == 0) {
            lam_builder_fault(builder, def->name, LAM_INVALID, "two levels have this name");
        }
    }
    const bool has_test = def->within != 0 || def->margin != 0 || def->when;
    const bool is_last = rank + 1 == detail->level_count;
    if (has_test && is_last) {
        lam_builder_fault(builder, def->name, LAM_INVALID,
                          "the last level takes all who are left, so it can have no test; add "
                          "another after it");
    } else if (!has_test && !is_last) {
        lam_builder_fault(builder, def->name, LAM_INVALID,
                          "it needs `within`, `margin` or `when`, or no agent would get past it");
    } else if (def->dormant && !(is_last && rank > 0)) {
        lam_builder_fault(builder, def->name, LAM_INVALID,
                          "only the last of several levels can be dormant");
    }
}

static float slack_for(float limit, float slack) {
    return limit > 0 ? lam_or_default(slack, default_slack * limit) : 0;
}

static void add_level(lam_builder *builder, const lam_detail_level *def, uint32_t rank,
                      float slack) {
    lami_level *level = &builder->archetype->ladder->levels[rank];
    const float within = lam_builder_setting(builder, "within", &def->within, 0, LAM_MAX_LENGTH);
    const float margin = lam_builder_setting(builder, "margin", &def->margin, 0, LAM_MAX_LENGTH);
    *level = (lami_level){
        .text = lam_builder_text(builder, def->name),
        .limits = {within, margin},
        .slack = {slack_for(within, slack), slack_for(margin, slack)},
        .rises_at = lami_out_of_reach(),
        .any_sleeps = def->dormant,
        .dormant = def->dormant,
    };
    if (*level->text) {
        level->name = lam_builder_name(builder, def->name);
        lam_builder_define(builder, "detail.level", def->name);
    }
    if (rank > 0) {
        const lami_reach above = level[-1].limits;
        level->rises_at = lami_reach_join(
            level[-1].rises_at, above.within > 0
                                    ? (lami_reach){above.within, -1}
                                    : (lami_reach){-1, above.margin > 0 ? above.margin : -1});
    }
    for (uint32_t layer = 0; layer < LAM_MAX_LAYERS; layer++) {
        lami_stage *stage = builder->archetype->stages[layer];
        if (stage) {
            stage->paces[rank] = (lami_pace){stage->interval, .sleeps = def->dormant};
        }
    }
    if (lam_builder_list(builder, "pace_count", def->paces, def->pace_count, LAM_MAX_LAYERS)) {
        add_paces(builder, def, rank);
    }
}

void lami_detail_declare(lam_builder *builder) {
    const lam_detail_def *def = builder->def->detail;
    if (!def || !lam_builder_list(builder, "levels", def->levels, def->level_count,
                                  LAM_MAX_DETAIL_LEVELS)) {
        return;
    }
    if (def->level_count == 0) {
        if (!lam_builder_is_misread(builder, &def->levels)) {
            lam_builder_fault(builder, def, LAM_INVALID, "`detail` lists no levels");
        }
        return;
    }
    if (lam_builder_is_ok(builder) && lami_detail_open(builder->world) != LAM_OK) {
        lam_builder_fail(builder, LAM_NO_MEMORY, "out of memory");
    }
    const lami_fact *fact =
        lami_builder_add_fact(builder, "detail", &rung_table, 1, LAMI_BY_DETAIL);
    lami_ladder *ladder = lam_builder_allocate(builder, 1, sizeof *ladder);
    if (!fact || !ladder) {
        return;
    }
    builder->archetype->ladder = ladder;
    ladder->fact = fact->slot.offset;
    ladder->count = def->level_count;
    const float slack = lam_builder_setting(builder, "slack", &def->slack, 0, LAM_MAX_LENGTH);
    const float linger = lam_builder_setting(builder, "linger", &def->linger, 0, LAM_NEVER);
    ladder->linger = lam_world_ticks_in(builder->world, lam_or_default(linger, default_linger));
    for (uint32_t rank = 0; rank < ladder->count; rank++) {
        lam_builder_place(builder, "level", def->levels[rank].name);
        check_level(builder, def, rank);
        add_level(builder, &def->levels[rank], rank, slack);
    }
    lam_builder_place(builder, NULL, NULL);
}

void lami_detail_bind(lam_builder *builder) {
    lami_ladder *ladder = builder->archetype->ladder;
    for (uint32_t rank = 0; ladder && rank < ladder->count; rank++) {
        const lam_detail_level *def = &builder->def->detail->levels[rank];
        lam_builder_place(builder, "level", def->name);
        ladder->levels[rank].when = lam_builder_expression(builder, def->when);
        ladder->has_conditions |= def->when != NULL;
    }
    lam_builder_place(builder, NULL, NULL);
}

static void describe_pace(const lami_stage *stage, const lami_pace *pace, lam_writer *text) {
    if (pace->sleeps) {
        lam_write_text(text, "      %s sleeps\n", stage->def->name);
    } else if (pace->stand_in || pace->interval != stage->interval) {
        lam_write_text(text, "      %s, every ", stage->def->name);
        if (pace->interval > 1) {
            lam_write_text(text, "%u ", pace->interval);
        }
        lam_write_text(text, "%s%s\n", pace->interval > 1 ? "ticks" : "tick",
                       pace->stand_in ? ", as a stand-in" : "");
    }
}

static void describe_limit(float limit, const char *of, lam_writer *text) {
    if (limit > 0) {
        lam_write_text(text, ", within %g of a %s", limit > FLT_MIN ? (double)limit : 0, of);
    }
}

void lami_detail_describe(const lam_world *world, const lami_archetype *archetype,
                          lam_writer *text) {
    const lami_ladder *ladder = archetype->ladder;
    for (uint32_t rank = 0; ladder && rank < ladder->count; rank++) {
        const lami_level *level = &ladder->levels[rank];
        lam_write_text(text, "%s    ", rank == 0 ? "  levels of detail\n" : "");
        lami_write_plain(text, level->text);
        describe_limit(level->limits.within, "viewpoint", text);
        describe_limit(level->limits.margin, "view", text);
        if (level->when) {
            lam_write_text(text, ", when ");
            lami_write_plain(text, lam_expression_text(level->when));
        }
        lam_write_text(text, "%s\n", level->dormant ? ", dormant" : "");
        for (uint32_t layer = 0; !level->dormant && layer < world->layer_count; layer++) {
            const lami_stage *stage = archetype->stages[layer];
            if (stage) {
                describe_pace(stage, &stage->paces[rank], text);
            }
        }
    }
}
