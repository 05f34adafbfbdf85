#include <stdio.h>
#include <string.h>

#include "generate.h"

static const struct {
    const char *name;
    void (*print)(void);
} kinds[] = {{"man", print_manual_page},
             {"bash", print_bash_completion},
             {"zsh", print_zsh_completion},
             {"fish", print_fish_completion}};

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 3 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) == 0 && freopen(argv[2], "w", stdout)) {
            kinds[i].print();
            return fclose(stdout) != 0;
        }
    }
    (void)fputs("usage: stackreel_generate man|bash|zsh|fish OUTPUT\n", stderr);
    return 2;
}
