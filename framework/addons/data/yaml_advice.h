#ifndef LAMINA_DATA_YAML_ADVICE_H
#define LAMINA_DATA_YAML_ADVICE_H

#include "parse.h"

#include <yaml.h>

/* Reports why libyaml stopped, in terms of what was typed and how to mend it. */
void lami_yaml_report(lam_draft *draft, const char *path, const char *text,
                      const yaml_parser_t *parser);

#endif
