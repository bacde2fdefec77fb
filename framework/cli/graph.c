/* lamina graph: an archetype's layers and deciders, as Mermaid or as an outline. */
#include "cli.h"
#include "equip.h"

#include <stdio.h>

static int draw(lam_data_check_def def) {
    lam_draft draft = {0};
    lam_writer graph = {0};
    lam_writer faults = {0};
    def.description = &graph;
    const bool passed = lam_data_check(&draft, &def).passed;
    lam_draft_write_faults(&draft, &faults);
    if (faults.size > 0) {
        fwrite(faults.bytes, 1, faults.size, stderr);
    }
    if (passed) {
        fwrite(graph.bytes, 1, graph.size, stdout);
    }
    lam_writer_release(&faults);
    lam_writer_release(&graph);
    lam_draft_release(&draft);
    return passed ? CLI_DONE : CLI_FAILED;
}

static int run(int count, char **arguments) {
    lam_data_check_def def = {.equip = cli_equip};
    bool as_text = false;
    const char *group = NULL;
    const cli_option options[] = {
        {"--names", &def.names},           {"--no-names", .flag = &def.without_names},
        {"--difficulty", &def.difficulty}, {"--group", &group},
        {"--text", .flag = &as_text},
    };
    count = cli_read_options(&cli_graph, count, arguments, options, LAM_COUNT(options));
    if (count != 1) {
        return count < 0 ? CLI_MISUSED : cli_misuse(&cli_graph, "name one file to draw");
    }
    if (def.names && def.without_names) {
        return cli_misuse(&cli_graph, "give --names or --no-names, not both");
    }
    def.path = arguments[0];
    def.groups = &group;
    def.group_count = group != NULL;
    def.style = as_text ? LAM_DESCRIBE_TEXT : LAM_DESCRIBE_MERMAID;
    return draw(def);
}

const cli_command cli_graph = {
    "graph",
    "[options] FILE",
    "draw an archetype in Mermaid",
    "Prints a Mermaid flow chart of the archetype's layers, what passes between them, and each\n"
    "decider's states, nodes or rules. A file with faults is not drawn: they go to standard "
    "error.\n"
    "\n"
    "  --names FILE        take the game's names from this file, not the "
    "nearest " LAM_DATA_NAMES_FILE "\n"
    "  --no-names          look for none\n"
    "  --difficulty LEVEL  draw it with this difficulty's overrides\n"
    "  --group FILE        the archetype of its group, if it reads the group's facts\n"
    "  --text              print an indented outline instead\n",
    run,
};
