/* The action "neural": a network's outputs become facts, and expressions over those say what to do.
 *
 *     - name: dodge
 *       do: neural
 *       file: dodger.network
 *       throttle: ahead - astern
 *       steer: {value: turn, when: abs(turn) > 0.5}
 *       acts: {shoot: trigger > 0.8}
 *
 * It never ends. It takes the channel move if it has `velocity`, `steer` or `throttle`, and act if
 * it has `acts` or `buttons`. docs/inference.md has the whole account.
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_NEURAL_H
#define LAMINA_LAYERS_BEHAVIOR_NEURAL_H

#include <lamina/techniques/learn/inference.h>

enum {
    LAM_MAX_NEURAL_ACTS = 32 /* and as many buttons */
};

/* A drive signal, written at the entry's priority. Both are expressions. */
typedef struct lam_neural_control {
    const char *value; /* it is clamped to -1 and 1; the signal is left alone */
    const char *when;  /* otherwise the next source shows through; always */
} lam_neural_control;

/* Where a velocity's x points. Its y is a quarter turn on, toward the world's +y. */
typedef enum lam_neural_frame {
    LAM_NEURAL_FRAME_WORLD,
    LAM_NEURAL_FRAME_BODY,   /* along the heading */
    LAM_NEURAL_FRAME_TARGET, /* at the entry's target; along the heading if there is none */
} lam_neural_frame;

/* A movement goal. Both are expressions, in lengths a second; one that is left out is 0. */
typedef struct lam_neural_velocity {
    const char *x, *y;
    uint32_t frame; /* a lam_neural_frame */
} lam_neural_velocity;

typedef struct lam_neural_act {
    const char *name;
    const char *when; /* it is posted in each update in which this holds */
} lam_neural_act;

typedef struct lam_neural_action_def {
    lam_inference_def inference; /* in a file, its keys stand among these */
    lam_neural_velocity velocity;
    lam_neural_control steer, throttle;
    const char *const *buttons; /* the condition of each bit of that signal, from the lowest */
    uint32_t button_count;
    const lam_neural_act *acts;
    uint32_t act_count;
} lam_neural_action_def;

#endif
