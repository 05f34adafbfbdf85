#define _GNU_SOURCE /* processor affinity */
#include "processors.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __linux__
#include <sched.h>

/* A container's share of the processors, rounded up, or 0 if it has no limit. */
static long read_quota(void) {
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return 0;
    char *rest = fgets(line, sizeof line, file);
    (void)fclose(file);
    long quota = rest ? strtol(line, &rest, 10) : 0;
    long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
    return period > 0 ? (quota - 1) / period + 1 : 0;
}

long count_processors(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    long quota = read_quota();
    return quota && quota < count ? quota : count;
}
#else
long count_processors(void) {
    return sysconf(_SC_NPROCESSORS_ONLN);
}
#endif
