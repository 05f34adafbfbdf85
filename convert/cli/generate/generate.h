/* Files that the build makes from the tables behind --help. Each is printed to standard output. */
#ifndef CLI_GENERATE_H
#define CLI_GENERATE_H

void print_manual_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

#endif
