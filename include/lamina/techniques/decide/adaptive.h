/* The task `adaptive`: picks among options by weights that shift with their success.
 *
 *     adaptive:
 *       frozen: tutorial
 *       options:
 *         lunge: {do: lunge, weight: 2}
 *         volley: {do: volley, when: arrows > 0}
 *
 * When the option's task ends, it is rewarded, and the next turn picks again. An option that is
 * halted is not judged. Each agent learns for itself, by the rules of learn/repertoire.h, and keeps
 * its weights by name through halts, saves and edits. See docs/adapting.md.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_ADAPTIVE_H
#define LAMINA_TECHNIQUES_DECIDE_ADAPTIVE_H

#include <lamina/techniques/decide/choosing.h>

typedef struct lam_adaptive_option {
    const char *name;
    lam_task_def task; /* `do` in files; none, for an option that is only published */
    float weight;      /* at first; 1 */
    const char *when;  /* an expression that must hold for it to be picked, and to go on; always */
} lam_adaptive_option;

typedef struct lam_adaptive_def {
    const lam_adaptive_option *options;
    uint32_t option_count; /* up to LAM_MAX_REPERTOIRE */
    /* An expression from 0 to 1, read as an option ends. Without it, success is 1 and else 0. */
    const char *reward;
    const char *frozen; /* an expression: while it holds nothing is learned; never */
    float trial;        /* seconds after which an option is ended, as having failed; no limit */
    float least, most, rate, break_even; /* as in lam_repertoire_def */
    lam_choosing choosing;
} lam_adaptive_def;

LAM_API lam_task_def lam_adaptive_use(const lam_adaptive_def *def);

#endif
