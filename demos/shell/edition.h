/* The data files of a match at one time: what a recording keeps of them, and where they are read
 * from. An edition is one run of bytes, so that it is copied and saved whole.
 */
#ifndef DEMOS_SHELL_EDITION_H
#define DEMOS_SHELL_EDITION_H

#include "file.h"

#include <lamina/addons/data.h>
#include <lamina/base/archive.h>

void shell_edition_transfer(lam_writer *edition, lam_archive *archive);

/* A game's own files go by the same paths wherever they are installed, so that a recording does. */
typedef struct shell_shelf {
    const char *folder;               /* as the game names it; NULL if it has none */
    char location[SHELL_PATH_LENGTH]; /* of that folder */
    const lam_writer *edition;        /* read in place of the disk, if given */
    bool tops_up;                     /* the disk gives what that edition lacks */
    bool noting;                      /* each file that is read joins `noted` */
    lam_writer noted;                 /* an edition, which the shelf's owner releases */
} shell_shelf;

/* Replaces `edition` by the files as the set last read them, and the others that the shelf has
 * noted, such as levels. False if out of memory. */
bool shell_edition_take(lam_writer *edition, const lam_data *data, const shell_shelf *shelf);

/* Finds the folder: installed beside the program, or else in the sources that it was built from. */
void shell_shelf_open(shell_shelf *shelf, const char *game, const char *folder);

/* The shelf must stay where it is. */
lam_loader shell_shelf_loader(shell_shelf *shelf);

#endif
