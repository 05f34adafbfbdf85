/* Running a job for a command. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "arguments.h"

/* Completes the job from the arguments, runs it, reports any failure, and returns the exit
 * status. `outcome` may be NULL. */
int run_job(cli_arguments *arguments, reel_job *job, reel_outcome *outcome);

/* Asks a report for colours if they are wanted. */
void add_color_setting(cli_arguments *arguments);

#endif
