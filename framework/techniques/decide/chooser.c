#include "chooser.h"

typedef struct commitment {
    uint32_t key;
    uint32_t since;
} commitment;

static const lam_field commitment_fields[] = {
    LAM_FIELD(commitment, key, LAM_UINT32),
    LAM_FIELD(commitment, since, LAM_UINT32),
};
static const lam_table commitment_table = LAM_TABLE(commitment, commitment_fields);

/* ---- Forms ---- */

static const lam_setting choosing_settings[] = {
    {LAM_SETTING(lam_choosing, dwell, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_choosing, publish, LAM_SET_TEXT)},
    {LAM_SETTING(lam_choosing, once, LAM_SET_BOOL)},
};

const lam_form lami_choosing_form = {LAM_FORM("choosing", lam_choosing, choosing_settings)};

static void read_named_task(lam_draft *draft, const lam_value *value, void *target) {
    lam_named_task *named = target;
    lam_task_def beside = {0};
    lam_task_read_among(draft, value, &lami_named_task_form, named, &beside);
    if (lam_task_is_given(&beside) && lam_task_is_given(&named->task)) {
        lam_draft_fault(draft, named, LAM_INVALID, "give a task under 'do' or beside it, not both");
    } else if (lam_task_is_given(&beside)) {
        named->task = beside;
    }
    if (value->kind == LAM_VALUE_SCALAR) {
        named->name = value->text;
    }
}

static const lam_setting named_task_settings[] = {
    {LAM_SETTING(lam_named_task, name, LAM_SET_TEXT)},
    {LAM_SETTING_TASK("do", lam_named_task, task)},
};

const lam_form lami_named_task_form = {LAM_FORM("action", lam_named_task, named_task_settings),
                                       "do", "name", read_named_task};

/* ---- Compiling ---- */

bool lami_is_fixed(const lam_expression *expression) {
    uint32_t inputs = 0;
    if (expression) {
        lam_expression_inputs(expression, &inputs);
    }
    return inputs == 0;
}

bool lami_chooser_compile(lam_compiler *compiler, const lam_choosing *def, uint32_t room,
                          lami_chooser *chooser) {
    chooser->state = lam_compiler_state(compiler, "choice", &commitment_table, 1);
    chooser->dwell = lam_compiler_ticks(compiler, "dwell", &def->dwell);
    chooser->tick_seconds = lam_compiler_tick_seconds(compiler);
    chooser->once = def->once;
    chooser->publishes = def->publish != NULL;
    if (chooser->publishes) {
        chooser->published = lam_compiler_declare(compiler, def->publish, LAM_NAME);
        chooser->fact = lam_compiler_text(compiler, def->publish);
    }
    if (chooser->dwell > 0) {
        lam_compiler_caption(compiler, "dwell %g s", (double)def->dwell);
    }
    chooser->courses = lam_compiler_allocate(compiler, room, sizeof *chooser->courses);
    return chooser->courses != NULL;
}

static uint32_t find(const lami_chooser *chooser, uint32_t key) {
    for (uint32_t i = 0; i < chooser->count; i++) {
        if (chooser->courses[i].key == key) {
            return i;
        }
    }
    return NO_COURSE;
}

static void probe_course(lam_turn *turn, const void *plan, const void *item, lam_part_info *info) {
    (void)plan;
    const lami_course *course = item;
    lami_chooser_probe(turn, course->chooser, (uint32_t)(course - course->chooser->courses), info);
}

uint32_t lami_chooser_add(lam_compiler *compiler, lami_chooser *chooser, const char *name,
                          const lam_task_def *task) {
    lami_course course = {lam_compiler_text(compiler, name), .key = lam_compiler_identity(compiler),
                          .chooser = chooser};
    while (course.key == 0 || find(chooser, course.key) != NO_COURSE) {
        course.key++;
    }
    if (chooser->publishes) {
        course.published = lam_compiler_name(compiler, name);
        lam_compiler_define(compiler, chooser->fact, name);
    }
    course.task = lam_compiler_task(compiler, task);
    chooser->courses[chooser->count] = course;
    lam_compiler_probe(compiler, probe_course, &chooser->courses[chooser->count]);
    return chooser->count++;
}

/* ---- Running ---- */

static commitment *commitment_of(const lam_turn *turn, const lami_chooser *chooser) {
    return lam_turn_state(turn, chooser->state);
}

uint32_t lami_chooser_current(const lam_turn *turn, const lami_chooser *chooser) {
    return find(chooser, commitment_of(turn, chooser)->key);
}

bool lami_chooser_dwells(const lam_turn *turn, const lami_chooser *chooser) {
    return turn->tick - commitment_of(turn, chooser)->since < chooser->dwell;
}

void lami_chooser_take(lam_turn *turn, const lami_chooser *chooser, uint32_t index, lam_result why,
                       const lam_choice *choice) {
    const uint32_t current = lami_chooser_current(turn, chooser);
    if (current != NO_COURSE && current == index) {
        return;
    }
    if (current != NO_COURSE) {
        lam_task_halt(chooser->courses[current].task, turn, why);
    }
    if (index == NO_COURSE) {
        *commitment_of(turn, chooser) = (commitment){0};
        return;
    }
    *commitment_of(turn, chooser) = (commitment){chooser->courses[index].key, turn->tick};
    lam_choice named = *choice;
    named.name = chooser->courses[index].name;
    lam_turn_choose(turn, &named);
}

static void publish(lam_turn *turn, const lami_chooser *chooser, lam_name name) {
    if (chooser->publishes) {
        lam_turn_set(turn, chooser->published, name.id);
    }
}

lam_result lami_chooser_run(lam_turn *turn, const lami_chooser *chooser) {
    const uint32_t current = lami_chooser_current(turn, chooser);
    if (current == NO_COURSE) {
        publish(turn, chooser, (lam_name){0});
        return LAM_RESULT_FAILED;
    }
    const lami_course *course = &chooser->courses[current];
    publish(turn, chooser, course->published);
    return !course->task && chooser->once ? LAM_RESULT_SUCCEEDED : lam_task_run(course->task, turn);
}

void lami_chooser_stop(lam_turn *turn, const lami_chooser *chooser, lam_result result) {
    const bool was_halted = result > LAM_RESULT_FAILED;
    for (uint32_t i = 0; i < chooser->count; i++) {
        lam_task_halt(chooser->courses[i].task, turn, was_halted ? result : LAM_RESULT_ABANDONED);
    }
    *commitment_of(turn, chooser) = (commitment){0};
    if (was_halted || turn->failed) {
        publish(turn, chooser, (lam_name){0});
    }
}

void lami_chooser_describe(const lam_turn *turn, const lami_chooser *chooser, lam_writer *text) {
    const uint32_t current = lami_chooser_current(turn, chooser);
    if (current == NO_COURSE) {
        lam_write_text(text, "nothing");
        return;
    }
    const uint32_t ticks = turn->tick - commitment_of(turn, chooser)->since;
    lam_write_text(text, "%s for %.1f s", chooser->courses[current].name,
                   (double)((float)ticks * chooser->tick_seconds));
}

void lami_chooser_probe(const lam_turn *turn, const lami_chooser *chooser, uint32_t index,
                        lam_part_info *info) {
    info->choice = true;
    if (index != NO_COURSE && lami_chooser_current(turn, chooser) == index) {
        info->status = LAM_PART_RUNNING;
        info->seconds =
            (float)(turn->tick - commitment_of(turn, chooser)->since) * chooser->tick_seconds;
        if (lami_chooser_dwells(turn, chooser)) {
            lam_part_note(info, "dwelling");
        }
    }
}
