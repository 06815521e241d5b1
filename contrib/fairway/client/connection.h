/*
 * Initializes Slurm's client library, and handles the failure of its requests.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_CONNECTION_H
#define FAIRWAY_COMMAND_CLIENT_CONNECTION_H

/* Slurm's library logs the errors that it also returns. Without this, each is printed twice. */
void silence_slurm_log(void);

/* Reads slurm.conf, and then silences Slurm's log. */
void connect_to_slurm(void);

/* Exits unless result is SLURM_SUCCESS. subject names what was requested, such as "jobs". */
void require_response(int result, const char *subject);

#endif
