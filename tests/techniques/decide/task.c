/* What all kinds of task share: their life, their state, their names and their limits. */
#include <support/harness.h>
#include <support/heap.h>

#include <lamina/base/archive.h>
#include <lamina/techniques/decide/compiler.h>
#include <lamina/techniques/decide/leaves.h>

#include <stdio.h>
#include <string.h>

typedef struct pantry {
    float bread;
    int32_t eggs;
    bool open;
} pantry;

static const lam_field pantry_fields[] = {LAM_FIELD(pantry, bread, LAM_FLOAT),
                                          LAM_FIELD(pantry, eggs, LAM_INT),
                                          LAM_FIELD(pantry, open, LAM_BOOL)};
static const lam_table pantry_table = LAM_TABLE(pantry, pantry_fields);

static pantry facts;
static uint64_t state[64];
static char diary[256];
static lam_error error;

/* A task that logs "+a" as it starts and "-a" as it stops, and runs for ever. */
static void compile_logger(lam_compiler *compiler, const void *settings, void *plan) {
    lam_compiler_shape(compiler, settings);
    *(const char **)plan = lam_compiler_text(compiler, settings);
}

static void note(const char *sign, const void *plan) {
    const size_t used = strlen(diary);
    snprintf(diary + used, sizeof diary - used, "%s%s", sign, *(const char *const *)plan);
}

static void start_logger(lam_turn *turn, const void *plan) {
    (void)turn;
    note("+", plan);
}

static lam_result run_on(lam_turn *turn, const void *plan) {
    (void)turn;
    (void)plan;
    return LAM_RESULT_RUNNING;
}

static void stop_logger(lam_turn *turn, const void *plan, lam_result result) {
    (void)turn;
    (void)result;
    note("-", plan);
}

static const lam_task_kind logger = {"logger",     NULL,   sizeof(const char *), compile_logger,
                                     start_logger, run_on, stop_logger};

/* A task that gives its child one parameter. */
typedef struct binding {
    const char *name, *argument;
    lam_task_def task;
} binding;

static void compile_binder(lam_compiler *compiler, const void *settings, void *plan) {
    const binding *def = settings;
    lam_compiler_parameter(compiler, def->name, def->argument);
    *(const lam_task **)plan = lam_compiler_task(compiler, &def->task);
}

static lam_result run_child(lam_turn *turn, const void *plan) {
    return lam_task_run(*(const lam_task *const *)plan, turn);
}

static const lam_task_kind binder = {"binder", NULL, sizeof(const lam_task *), compile_binder,
                                     .update = run_child};

static lam_decider *make(lam_task_def task) {
    error = (lam_error){0};
    return lam_decider_create(&(lam_decider_def){task, &pantry_table, 10}, &error);
}

static lam_decider *begin(lam_task_def task) {
    lam_decider *decider = make(task);
    CHECK_TEXT(error.message, "");
    REQUIRE(decider && lam_decider_state(decider)->size <= sizeof state);
    facts = (pantry){0};
    memset(state, 0, sizeof state);
    diary[0] = '\0';
    return decider;
}

static lam_result update(const lam_decider *decider, uint32_t tick) {
    return lam_decider_update(decider, &(lam_turn){&facts, state, tick, .error = &error});
}

static void steps_run_in_order_and_begin_again_once_done(void) {
    const lam_assignment lay[] = {{"eggs", "eggs + 1.4"}, {"open", "eggs == 2"}};
    const lam_task_def tasks[] = {lam_pause_use(&(lam_pause_def){"0.3"}),
                                  lam_set_use(&(lam_set_def){lay, 2}),
                                  lam_check_use(&(lam_check_def){"open"})};
    lam_decider *decider = begin(lam_steps_use(&(lam_task_list){tasks, 3}));
    for (uint32_t tick = 1; tick <= 8; tick++) {
        CHECK_INT(update(decider, tick), tick == 4   ? LAM_RESULT_FAILED
                                         : tick == 8 ? LAM_RESULT_SUCCEEDED
                                                     : LAM_RESULT_RUNNING);
    }
    CHECK_INT(facts.eggs, 2);
    lam_decider_destroy(decider);
}

static void a_failure_among_tasks_side_by_side_halts_the_others(void) {
    const lam_task_def late[] = {lam_pause_use(&(lam_pause_def){"0.1"}),
                                 lam_check_use(&(lam_check_def){"open"})};
    const lam_task_def tasks[] = {
        {&logger, "a"},
        lam_set_use(&(lam_set_def){&(lam_assignment){"eggs", "eggs + 1"}, 1}),
        lam_steps_use(&(lam_task_list){late, 2}),
        {&logger, "b"}};
    lam_decider *decider = begin(lam_together_use(&(lam_task_list){tasks, 4}));
    CHECK_INT(update(decider, 1), LAM_RESULT_RUNNING);
    CHECK_INT(update(decider, 2), LAM_RESULT_FAILED);
    CHECK_TEXT(diary, "+a+b-b-a");
    CHECK_INT(facts.eggs, 1);
    lam_decider_destroy(decider);
}

static void a_turn_that_fails_says_why_and_leaves_nothing_running(void) {
    const lam_task_def tasks[] = {
        {&logger, "a"},
        lam_set_use(&(lam_set_def){&(lam_assignment){"bread", "bread / eggs"}, 1}),
        {&logger, "b"}};
    lam_decider *decider = begin(lam_together_use(&(lam_task_list){tasks, 3}));
    CHECK_INT(update(decider, 1), LAM_RESULT_FAILED);
    CHECK_TEXT(error.message, "\"bread / eggs\" gives NaN");
    CHECK_TEXT(diary, "+a-a");
    CHECK_NEAR(facts.bread, 0, 0);
    CHECK_INT(lam_decider_update(decider, &(lam_turn){.state = state, .error = &error}),
              LAM_RESULT_FAILED);
    CHECK_TEXT(error.message, "the turn has no facts");
    lam_decider_destroy(decider);

    decider = begin(lam_pause_use(&(lam_pause_def){"1", "1"}));
    CHECK_INT(update(decider, 1), LAM_RESULT_FAILED);
    CHECK_CONTAINS(error.message, "no `random`");
    lam_decider_destroy(decider);
}

static void carry_state(const lam_decider *from, const lam_decider *to) {
    static const lam_archive_format format = {"TEST", 1, "state"};
    lam_decider_retire(from, &(lam_turn){&facts, state}, to);
    lam_writer saved = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &saved);
    lam_archive_values(&archive, lam_decider_state(from), state, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    memset(state, 0, sizeof state);
    lam_archive_begin_load(&archive, &format, saved.bytes, saved.size, NULL);
    lam_archive_values(&archive, lam_decider_state(to), state, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&saved);
}

static void an_edit_halts_only_what_it_removes_and_timers_run_on(void) {
    const lam_task_def before[] = {
        {&logger, "a"}, {&logger, "b"}, lam_pause_use(&(lam_pause_def){"9"})};
    const lam_task_def after[] = {
        {&logger, "a"}, {&logger, "c"}, lam_pause_use(&(lam_pause_def){"2"})};
    lam_decider *old = begin(lam_together_use(&(lam_task_list){before, 3}));
    lam_decider *edited = make(lam_together_use(&(lam_task_list){after, 3}));
    REQUIRE(edited != NULL);
    update(old, 1);
    carry_state(old, edited);
    update(edited, 16);
    CHECK_TEXT(diary, "+a+b-b+c");
    lam_writer text = {0};
    lam_decider_describe(edited, &(lam_turn){&facts, state, 16}, &text);
    CHECK_TEXT((const char *)text.bytes, "together\n  logger\n  logger\n  wait: 1.5 s so far\n");
    lam_writer_release(&text);
    lam_decider_destroy(old);
    lam_decider_destroy(edited);
}

static void a_parameter_stands_for_a_name_or_an_expression_but_not_for_part_of_a_word(void) {
    const lam_assignment sum = {"into", "2 * egg + eggs + min(egg, 100) + ('egg' == 'egg')"};
    const binding inner = {"egg", "egg + 1", lam_set_use(&(lam_set_def){&sum, 1})};
    const binding middle = {"into", "bread", {&binder, &inner}};
    const binding outer = {"egg", "eggs", {&binder, &middle}};
    lam_decider *decider = begin((lam_task_def){&binder, &outer});
    facts.eggs = 4;
    CHECK_INT(update(decider, 1), LAM_RESULT_SUCCEEDED);
    CHECK_NEAR(facts.bread, 2 * 5 + 4 + 5 + 1, 0);
    lam_decider_destroy(decider);
}

static void faults_name_the_part_and_all_are_counted(void) {
    const lam_task_def tasks[] = {lam_check_use(&(lam_check_def){"opne"}),
                                  lam_pause_use(&(lam_pause_def){"-1"}),
                                  {.name = "wiat"}};
    CHECK(!make(lam_steps_use(&(lam_task_list){tasks, 3})));
    CHECK_CONTAINS(error.message, "steps, check: ");
    CHECK_CONTAINS(error.message, "did you mean 'open'?");
    CHECK_CONTAINS(error.message, "(and 2 more faults)");
    CHECK(!make(tasks[2]));
    CHECK_CONTAINS(error.message, "no task 'wiat'; did you mean 'wait'?");
}

static void a_definition_that_contains_itself_is_refused_at_once(void) {
    lam_task_def tasks[8];
    const lam_task_list list = {tasks, LAM_COUNT(tasks)};
    for (uint32_t i = 0; i < LAM_COUNT(tasks); i++) {
        tasks[i] = lam_steps_use(&list);
    }
    CHECK(!make(tasks[0]));
    CHECK_INT(error.status, LAM_LIMIT);
    CHECK_CONTAINS(error.message, "does it contain itself?");
}

static void each_failed_allocation_is_an_error_and_leaks_nothing(void) {
    lam_task_def tasks[60];
    const lam_pause_def pause = {"bread + 1"};
    for (uint32_t i = 0; i < LAM_COUNT(tasks); i++) {
        tasks[i] = lam_pause_use(&pause);
    }
    const lam_task_list list = {tasks, LAM_COUNT(tasks)};
    bool refused = true;
    for (uint64_t request = 1; refused; request++) {
        test_heap heap = {.fail_at = request};
        error.status = LAM_OK;
        lam_decider_destroy(
            lam_decider_create(&(lam_decider_def){lam_steps_use(&list), &pantry_table,
                                                  .allocator = test_heap_allocator(&heap)},
                               &error));
        refused = heap.refused > 0;
        CHECK_INT(error.status, refused ? LAM_NO_MEMORY : LAM_OK);
        CHECK_INT(heap.bytes, 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(steps_run_in_order_and_begin_again_once_done),
        TEST(a_failure_among_tasks_side_by_side_halts_the_others),
        TEST(a_turn_that_fails_says_why_and_leaves_nothing_running),
        TEST(an_edit_halts_only_what_it_removes_and_timers_run_on),
        TEST(a_parameter_stands_for_a_name_or_an_expression_but_not_for_part_of_a_word),
        TEST(faults_name_the_part_and_all_are_counted),
        TEST(a_definition_that_contains_itself_is_refused_at_once),
        TEST(each_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
