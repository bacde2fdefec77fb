/* How a stack and the built-in actions are read from a file. */
#ifndef LAMINA_LAYERS_BEHAVIOR_FORM_H
#define LAMINA_LAYERS_BEHAVIOR_FORM_H

#include <lamina/base/form.h>

extern const lam_form lami_behavior_form;

extern const lam_form lami_move_form;
extern const lam_form lami_patrol_form;
extern const lam_form lami_wait_form;
extern const lam_form lami_face_form;
extern const lam_form lami_fire_form;
extern const lam_form lami_act_form;
extern const lam_form lami_play_form;

#endif
