/* The kinds of task that a file can name without any being registered. */
#include <lamina/techniques/decide/adaptive.h>
#include <lamina/techniques/decide/compiler.h>
#include <lamina/techniques/decide/decision_tree.h>
#include <lamina/techniques/decide/effort.h>
#include <lamina/techniques/decide/fair.h>
#include <lamina/techniques/decide/fuzzy_logic.h>
#include <lamina/techniques/decide/fuzzy_machine.h>
#include <lamina/techniques/decide/leaves.h>
#include <lamina/techniques/decide/machine.h>
#include <lamina/techniques/decide/moods.h>
#include <lamina/techniques/decide/network.h>
#include <lamina/techniques/decide/opponent.h>
#include <lamina/techniques/decide/personality.h>
#include <lamina/techniques/decide/planner.h>
#include <lamina/techniques/decide/rules.h>
#include <lamina/techniques/decide/script.h>
#include <lamina/techniques/decide/tree.h>
#include <lamina/techniques/decide/utility.h>
#include <lamina/techniques/learn/inference.h>

/* Each technique's own function names its kind, so none needs a second way to be found. */
const lam_task_kind *lam_task_kind_at(uint32_t index) {
    const lam_task_def uses[] = {
        lam_check_use(NULL),         /* check */
        lam_set_use(NULL),           /* set */
        lam_pause_use(NULL),         /* wait */
        lam_steps_use(NULL),         /* steps */
        lam_together_use(NULL),      /* together */
        lam_machine_use(NULL),       /* machine */
        lam_goto_use(NULL),          /* goto */
        lam_fuzzy_machine_use(NULL), /* fuzzy_machine */
        lam_fuzzy_use(NULL),         /* fuzzy */
        lam_planner_use(NULL),       /* planner */
        lam_network_use(NULL),       /* network */
        lam_tree_use(NULL),          /* tree */
        lam_script_use(NULL),        /* script */
        lam_moods_use(NULL),         /* moods */
        lam_utility_use(NULL),       /* utility */
        lam_personality_use(NULL),   /* personality */
        lam_chance_use(NULL),        /* chance */
        lam_rules_use(NULL),         /* rules */
        lam_decision_tree_use(NULL), /* decision_tree */
        lam_effort_use(NULL),        /* effort */
        lam_opponent_use(NULL),      /* opponent */
        lam_adaptive_use(NULL),      /* adaptive */
        lam_neural_use(NULL),        /* neural */
    };
    return index < LAM_COUNT(uses) ? uses[index].kind : NULL;
}
