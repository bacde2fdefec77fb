/* A monitor's rows, as text. */
#ifndef TESTS_ADDONS_INSPECTOR_MONITOR_SHOWN_H
#define TESTS_ADDONS_INSPECTOR_MONITOR_SHOWN_H

#include "stage.h"

#include <string.h>

static page shown;

static inline const char *warnings_of(const stage *scene) {
    const lam_outline rows = page_outline(&shown);
    lam_monitor_warnings(scene->monitor, &rows);
    return shown.text;
}

#endif
