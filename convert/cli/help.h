/* --help, made from the tables of commands and formats. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "commands.h"

extern const char program_summary[];
extern const reel_pair exit_statuses[];
extern const char *const group_titles[GROUP_COUNT];

void print_program_help(void);
void print_command_help(const cli_command *command);

#endif
