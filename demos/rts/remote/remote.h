/* A general in its own process. docs/rts-remote.md is the manual.
 *
 *     ai/staff/liaison.h   how the general is split, and the signals that come back
 *     protocol.h           what goes out besides the dispatches
 *     envoy.c              the game's end of the bridge
 *     headquarters.c       the far end
 *     quarters.c           the raising of its staff from the files
 *     program.c            its command line
 *
 * Without the nats add-on, absent.c stands in for the last five.
 */
#ifndef RTS_REMOTE_REMOTE_H
#define RTS_REMOTE_REMOTE_H

#include "../ai/staff/staff.h"

#include "shell/shell.h"

/* Seconds of game time. */
#define REMOTE_LEASE 2.0f /* for which a general's signals outlive it */

typedef struct remote_envoy remote_envoy;

/* For a staff that is STAFF_NEAR and appointed. The texts are what a general is offered. NULL on
 * failure. Destroy it before the staff's world. */
remote_envoy *remote_envoy_create(const staff *office, const char *brain, const char *difficulty,
                                  lam_error *error);
void remote_envoy_destroy(remote_envoy *envoy);

/* As shell_link_def's. */
lam_status remote_receive(remote_envoy *envoy, const shell_link *link, lam_writer *arrivals,
                          lam_error *error);
void remote_send(remote_envoy *envoy);
void remote_describe(const remote_envoy *envoy, shell_link_status *status);

/* As every tick begins, live or repeated: gives the staff's world the turn's arrivals. */
lam_status remote_deliver(remote_envoy *envoy, const shell_turn *turn, lam_error *error);

/* After a load. */
void remote_hang_up(remote_envoy *envoy);

void remote_report(const remote_envoy *envoy, shell_report *keys);

/* NULL but while the game is played live. For tests. */
struct lam_bridge *remote_bridge(const remote_envoy *envoy);

/* `lamina-rts general`, given the arguments after those words. Returns the exit status. */
int remote_main(int count, char **arguments);

#endif
