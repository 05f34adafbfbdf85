#include <stdio.h>
#include <string.h>

#include "../commands.h"
#include "generate.h"

typedef struct {
    char text[512];
} words;

static void add_word(words *list, const char *word) {
    size_t length = strlen(list->text);
    (void)snprintf(list->text + length, sizeof list->text - length, "%s%s", length ? " " : "",
                   word);
}

/* The values that a flag takes, between spaces; none if it takes free text or a path. */
static words choices_of(const cli_command *command, const cli_flag *flag) {
    const char *argument = flag->option.argument ? flag->option.argument : "";
    words list = {""};
    for (size_t i = 0; strcmp(argument, "FORMAT") == 0 && command_format_at(command, i); i++)
        add_word(&list, command_format_at(command, i)->name);
    for (size_t i = 0; strcmp(argument, "INPUT-FORMAT") == 0 && reel_input_format(i); i++)
        add_word(&list, reel_input_format(i)->key);
    if (strchr(argument, '|') && !argument[strspn(argument, "abcdefghijklmnopqrstuvwxyz|-")])
        add_word(&list, argument);
    for (char *bar = NULL; (bar = strchr(list.text, '|'));)
        *bar = ' ';
    return list;
}

/* For the inside of single quotes. Each of `special` gets a backslash. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++)
        printf(*text == '\'' ? "'\\%c'" : strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void print_bash_command(const cli_command *command) {
    flag_list flags;
    list_flags(command, &flags);
    printf("    %s)\n        [[ $word == -* ]] && words='", command->name);
    for (size_t i = 0; i < flags.count; i++)
        printf(" --%s", flags.items[i].option.name);
    printf("'\n        case $previous in\n");
    for (const cli_flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
        words choices = choices_of(command, flag);
        if (*choices.text)
            printf("        --%s) words='%s' ;;\n", flag->option.name, choices.text);
        if (*choices.text && flag->letter)
            printf("        -%c) words='%s' ;;\n", flag->letter, choices.text);
    }
    printf("        esac\n        ;;\n");
}

void print_bash_completion(void) {
    printf("_stackreel() {\n    local word=$2 previous=$3 words=\n    ((COMP_CWORD == 1)) && "
           "words='--help --version");
    for (size_t i = 0; command_at(i); i++)
        printf(" %s", command_at(i)->name);
    printf("'\n    ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in\n");
    for (size_t i = 0; command_at(i); i++)
        print_bash_command(command_at(i));
    printf("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
           "complete -o default -F _stackreel stackreel\n");
}

static void print_zsh_flag(const cli_command *command, const cli_flag *flag, const char *dashes,
                           const char *name) {
    words choices = choices_of(command, flag);
    printf("        '*%s%s[", dashes, name);
    print_quoted(flag->option.help, "[]:");
    printf(*choices.text           ? "]:value:(%s)' \\\n"
           : flag->option.argument ? "]:value:_files%s' \\\n"
                                   : "]%s' \\\n",
           choices.text);
}

void print_zsh_completion(void) {
    const cli_command *command = NULL;
    printf("#compdef stackreel\n\nif ((CURRENT == 2)); then\n    local -a commands=(\n");
    for (size_t i = 0; (command = command_at(i)); i++) {
        printf("        '%s:", command->name);
        print_quoted(command->summary, ":");
        printf("'\n");
    }
    printf("    )\n    _describe command commands\n    return\nfi\n\nshift "
           "words\n((CURRENT--))\ncase $words[1] in\n");
    for (size_t i = 0; (command = command_at(i)); i++) {
        flag_list flags;
        list_flags(command, &flags);
        printf("%s)\n    _arguments \\\n", command->name);
        for (const cli_flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
            print_zsh_flag(command, flag, "--", flag->option.name);
            if (flag->letter)
                print_zsh_flag(command, flag, "-", (char[]){flag->letter, '\0'});
        }
        printf("        '*:input:_files'\n    ;;\n");
    }
    printf("esac\n");
}

void print_fish_completion(void) {
    const cli_command *command = NULL;
    for (size_t i = 0; (command = command_at(i)); i++) {
        printf("complete -c stackreel -n __fish_use_subcommand -f -a %s -d '", command->name);
        print_quoted(command->summary, "");
        printf("'\n");
        flag_list flags;
        list_flags(command, &flags);
        for (const cli_flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
            words choices = choices_of(command, flag);
            printf("complete -c stackreel -n '__fish_seen_subcommand_from %s' -l %s", command->name,
                   flag->option.name);
            if (flag->letter)
                printf(" -s %c", flag->letter);
            printf(*choices.text           ? " -x -a '%s' -d '"
                   : flag->option.argument ? " -r%s -d '"
                                           : "%s -d '",
                   choices.text);
            print_quoted(flag->option.help, "");
            printf("'\n");
        }
    }
}
