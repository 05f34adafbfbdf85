#include "help.h"

#include <stdio.h>
#include <string.h>

enum {
    TERM_COLUMNS = 28,
    PAGE_COLUMNS = 100
};

static void print_entry(const char *term, const char *text) {
    int column = printf("  %s", term);
    if (column >= TERM_COLUMNS - 1)
        column = printf("\n") - 1;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > TERM_COLUMNS && column + length >= PAGE_COLUMNS)
            column = printf("\n") - 1;
        column +=
            printf("%*s%.*s", column < TERM_COLUMNS ? TERM_COLUMNS - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    (void)putchar('\n');
}

static void print_examples(const char *lines, bool first_only) {
    for (int length = 0; *lines && !(first_only && length); lines += length + 1) {
        length = (int)strcspn(lines, "\n");
        printf("  %.*s\n", length, lines);
    }
}

static void print_formats(const cli_command *command) {
    const reel_format *format = NULL;
    printf("\nOutput formats:\n");
    for (size_t i = 0; (format = command_format_at(command, i)); i++)
        print_entry(format->name, describe_format(format).help);
}

static void print_input_formats(void) {
    const reel_pair *format = NULL;
    printf("\nInput formats, detected by content, and plain, gzip or zstd:\n");
    for (size_t i = 0; (format = reel_input_format(i)); i++)
        print_entry(format->key, format->value);
}

void print_program_help(void) {
    const cli_command *command = NULL;
    printf("stackreel: %s\n\nUsage:\n", program_summary);
    for (size_t i = 0; (command = command_at(i)); i++)
        printf("  stackreel %-7s %s\n", command->name, command->usage);
    printf("  stackreel COMMAND --help\n  stackreel --version\n\nCommands:\n");
    for (size_t i = 0; (command = command_at(i)); i++)
        print_entry(command->name, command->summary);
    print_input_formats();
    print_formats(command_at(0));
    printf("\nExamples:\n");
    for (size_t i = 0; (command = command_at(i)); i++)
        print_examples(command->examples, true);
    printf("\nExit status:\n");
    for (const reel_pair *status = exit_statuses; status->key; status++)
        printf("  %s  %s\n", status->key, status->value);
}

void print_command_help(const cli_command *command) {
    flag_list flags;
    list_flags(command, &flags);
    printf("Usage: stackreel %s %s\n\n%s.\n", command->name, command->usage, command->summary);
    for (size_t i = 0; i < flags.count; i++) {
        if (i == 0 || flags.items[i].group != flags.items[i - 1].group)
            printf("\n%s:\n", group_titles[flags.items[i].group]);
        flag_text text = describe_flag(&flags.items[i]);
        print_entry(text.term, text.help);
    }
    if (command->lists_formats)
        print_formats(command);
    if (command->takes_input_flags)
        print_input_formats();
    printf("\nExamples:\n");
    print_examples(command->examples, false);
}
