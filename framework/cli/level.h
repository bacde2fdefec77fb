/* What `lamina level` prints. */
#ifndef LAMINA_CLI_LEVEL_H
#define LAMINA_CLI_LEVEL_H

#include <lamina/addons/data/tiled.h>
#include <lamina/base/rows.h>

typedef struct cli_layer_tally {
    uint64_t filled, flipped, gid_sum;
} cli_layer_tally;

cli_layer_tally cli_tally_layer(const lam_tiled_layer *layer);

/* How many cells hold the symbol. */
uint32_t cli_count_symbol(const lam_rows *rows, char symbol);

void cli_print_map_json(const lam_tiled_map *map);
void cli_print_rows_json(const lam_rows *rows);

#endif
