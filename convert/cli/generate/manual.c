#include <stdio.h>

#include "../commands.h"
#include "generate.h"

static void print_roff(const char *text) {
    for (printf("\\&"); *text; text++) {
        if (*text == '-' || *text == '\\' || *text == '\'')
            printf("%s", *text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq");
        else
            printf("%c", *text);
    }
}

static void print_item(const char *term, const char *text) {
    printf(".TP\n\\fB");
    print_roff(term);
    printf("\\fR\n");
    print_roff(text);
    printf("\n");
}

static void print_flags(const cli_command *command, flag_group group) {
    flag_list flags;
    list_flags(command, &flags);
    for (const cli_flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
        flag_text text = describe_flag(flag);
        if (flag->group == group)
            print_item(text.term + (flag->letter ? 0 : sizeof "-x, " - 1), text.help);
    }
}

static void print_command(const cli_command *command) {
    const reel_format *format = NULL;
    printf(".SS %s\n", command->name);
    print_roff(command->summary);
    printf(".\n");
    print_flags(command, GROUP_OWN);
    print_flags(command, GROUP_SETTING);
    if (command->lists_formats)
        printf(".PP\nFormats:\n");
    for (size_t i = 0; command->lists_formats && (format = command_format_at(command, i)); i++)
        print_item(format->name, describe_format(format).help);
    printf(".PP\nExamples:\n.RS\n.nf\n");
    print_roff(command->examples);
    printf(".fi\n.RE\n");
}

void print_manual_page(void) {
    const cli_command *command = NULL;
    printf(
        ".TH STACKREEL 1 \"\" \"stackreel %s\"\n.ad l\n.SH NAME\nstackreel \\- %s\n.SH SYNOPSIS\n",
        reel_version(), program_summary);
    for (size_t i = 0; (command = command_at(i)); i++) {
        printf(".B stackreel %s\n", command->name);
        print_roff(command->usage);
        printf("\n.br\n");
    }
    printf(".SH COMMANDS\n");
    for (size_t i = 0; (command = command_at(i)); i++)
        print_command(command);
    printf(".SH FILTERS\nFor convert, top and diff.\n");
    print_flags(command_at(0), GROUP_FILTER);
    printf(".SH INPUT OPTIONS\nFor every command but replay.\n");
    print_flags(command_at(0), GROUP_INPUT);
    print_flags(command_at(0), GROUP_INPUT_SETTING);
    printf(".SH INPUT FORMATS\nThey are detected by content, and may be plain, gzip or zstd.\n");
    for (size_t i = 0; reel_input_format(i); i++)
        print_item(reel_input_format(i)->key, reel_input_format(i)->value);
    printf(".SH EXIT STATUS\n");
    for (const reel_pair *status = exit_statuses; status->key; status++)
        print_item(status->key, status->value);
    printf(".SH ENVIRONMENT\n");
    print_item("NO_COLOR", "turns colours off");
    print_item("TMPDIR", "where data waits that could outgrow memory");
    print_item("BROWSER", "the program that --browser starts");
}
