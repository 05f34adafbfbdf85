/* A command line, parsed. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "commands.h"

/* In the order given, ending with a NULL key. There is room for a few more than were given. */
typedef struct {
    reel_pair *items;
    size_t count;
} pair_list;

typedef struct cli_arguments {
    const cli_command *command;
    const char **operands; /* NULL-terminated */
    size_t operand_count;
    pair_list groups[GROUP_COUNT];
    reel_reader_options reader;
} cli_arguments;

/* `argv[0]` is the command's name. Returns an exit status; free the arguments either way. */
int parse_arguments(cli_arguments *arguments, const cli_command *command, int argc, char **argv);
void free_arguments(cli_arguments *arguments);

/* The last value of a flag ("" for a switch), or NULL. */
const char *flag_value(const cli_arguments *arguments, flag_group group, const char *name);
void add_pair(pair_list *list, const char *key, const char *value);

/* Prints the mistake and where to find help, and returns EXIT_USAGE. */
int usage_error(const cli_command *command, const char *format, ...) REEL_PRINTF(2);

#endif
