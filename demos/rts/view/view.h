/* The picture, the sound and the interface. The view watches a match and never changes it. */
#ifndef RTS_VIEW_VIEW_H
#define RTS_VIEW_VIEW_H

#include "helm.h"

#include "shell/shell.h"

shell_view_def view_functions(void);

/* The interface of a view that those functions made. */
view_helm *view_helm_of(void *view);

#endif
