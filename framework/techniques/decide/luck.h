/* The setting `luck`, of the tasks that draw either fairly or by plain dice. */
#ifndef LAMINA_DECIDE_LUCK_H
#define LAMINA_DECIDE_LUCK_H

#include <lamina/techniques/decide/compiler.h>
#include <lamina/techniques/decide/fair.h>

#define LUCK_SETTING(owner) LAM_SETTING(owner, luck, LAM_SET_CHOICE), .choices = "fair plain"

lam_luck lami_compile_luck(lam_compiler *compiler, const lam_luck *luck);

#endif
