/* --help, made from the tables of commands and formats. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "commands.h"

void print_program_help(void);
void print_command_help(const cli_command *command);

#endif
