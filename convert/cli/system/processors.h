#ifndef CLI_PROCESSORS_H
#define CLI_PROCESSORS_H

/* How many this process may use, which taskset or a container can make fewer than there are. */
long count_processors(void);

#endif
