/* All that the shell asks of the operating system's files. */
#ifndef DEMOS_SHELL_FILE_H
#define DEMOS_SHELL_FILE_H

#include <lamina/base/error.h>
#include <lamina/base/stream.h>

#include <stdio.h>

enum {
    SHELL_PATH_LENGTH = 4096
};

/* Appends a whole file. */
lam_status shell_file_read(const char *path, lam_writer *bytes, lam_error *error);

/* False only if it is sure that there is nothing at the path. */
bool shell_file_exists(const char *path);

bool shell_file_is_folder(const char *path);
bool shell_file_is_regular(const char *path);

/* Shortens a file that is open for writing, and goes on from its new end. */
bool shell_file_cut(FILE *file, size_t size);

/* Whether two paths, however they are spelled, name one file, which need not exist yet. False if
 * either is NULL or empty, and for a device or pipe, which two may share. */
bool shell_file_is_same(const char *first, const char *second);

/* Fails as writing the file would, but leaves it as it is. For one that is written only at the end.
 */
lam_status shell_file_check_writable(const char *path, lam_error *error);

/* A file that takes its name only once it is complete, so that a failed run spoils no earlier one.
 * Until then it is PATH.NUMBER.part. A device, pipe or link is written in place. */
typedef struct shell_output {
    FILE *file; /* NULL while closed */
    char path[SHELL_PATH_LENGTH];
    char draft[SHELL_PATH_LENGTH + 32]; /* "" if written in place */
} shell_output;

lam_status shell_output_open(shell_output *output, const char *path, lam_error *error);

/* Writes and flushes the bytes, and empties the writer. */
lam_status shell_output_write(shell_output *output, lam_writer *bytes, lam_error *error);

/* Both do nothing to an output that is closed. */
lam_status shell_output_commit(shell_output *output, lam_error *error);
void shell_output_discard(shell_output *output);

/* Discards what is written to standard output or error, by any library, until it is restored. */
int shell_stream_hush(FILE *stream);
void shell_stream_restore(FILE *stream, int hushed);

#endif
