/* The commands and their flags. Parsing, --help, the manual page and completions all read these. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include <stackreel/convert.h>

enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_INCOMPLETE = 3,
    EXIT_REGRESSED = 4
};

/* Where a flag's value goes. */
typedef enum {
    GROUP_OWN,
    GROUP_SETTING,
    GROUP_FILTER,
    GROUP_INPUT,
    GROUP_COUNT
} flag_group;

typedef struct {
    reel_option option;
    char letter; /* of its short form, or 0 */
    flag_group group;
    const char *format; /* the first format that reads it, for a setting */
} cli_flag;

enum {
    MAX_FLAGS = 96
};

typedef struct {
    cli_flag items[MAX_FLAGS];
    size_t count;
} flag_list;

struct cli_arguments;

typedef struct {
    const char *name;
    const char *usage;
    const char *summary;
    const char *examples;  /* lines */
    const cli_flag *flags; /* its own, ending with a NULL name */
    const char *report;    /* the one format whose settings it takes, or NULL */
    bool lists_formats;    /* it takes -f, and the settings of those formats */
    bool compares;
    bool takes_filters;
    bool takes_input_flags;
    int (*run)(struct cli_arguments *arguments);
} cli_command;

/* NULL past the last. */
const cli_command *command_at(size_t index);
const reel_format *command_format_at(const cli_command *command, size_t index);
void list_flags(const cli_command *command, flag_list *flags);

int run_convert(struct cli_arguments *arguments);
int run_top(struct cli_arguments *arguments);
int run_diff(struct cli_arguments *arguments);
int run_info(struct cli_arguments *arguments);
int run_verify(struct cli_arguments *arguments);
int run_replay(struct cli_arguments *arguments);

#endif
