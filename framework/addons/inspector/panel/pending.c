/* Stand-ins for pages that are not written yet. */
#include "panel.h"

static void lay_out(lam_inspector *inspector, lami_ui *ui, void *state) {
    (void)inspector;
    (void)state;
    lami_ui_paragraph(ui, 0, LAMI_DIM, "Not written yet.");
}

__attribute__((weak)) const lami_page lami_page_warnings = {"Warnings", .lay_out = lay_out};
__attribute__((weak)) const lami_page lami_page_breaks = {"Breaks", .lay_out = lay_out};
__attribute__((weak)) const lami_page lami_page_tune = {"Tune", .lay_out = lay_out};
__attribute__((weak)) const lami_page lami_page_cost = {"Cost", .lay_out = lay_out};
__attribute__((weak)) const lami_page lami_page_console = {"Console", .lay_out = lay_out};
