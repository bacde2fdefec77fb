#include "../plan.h"

static const lam_setting settings[] = {{LAM_SETTING(lam_march_def, spacing, LAM_SET_NUMBER)}};
const lam_form lami_squad_form = {LAM_FORM("formation", lam_march_def, settings)};

void lami_squad_declare(lam_builder *builder, const lam_march_def *def) {
    (void)builder;
    (void)def;
}
void lami_squad_bind(lam_builder *builder, const lam_march_def *def) {
    (void)builder;
    (void)def;
}
void lami_squad_update(lam_self *self) {
    (void)self;
}
void lami_squad_draw(const lam_view *view, const lam_draw *draw) {
    (void)view;
    (void)draw;
}
