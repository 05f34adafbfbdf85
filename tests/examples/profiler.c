/* A sampling profiler inside the program that it records. Link it with -rdynamic, for names.
 *
 * A signal handler may neither allocate nor lock, so it only copies return addresses into a ring.
 * A second thread takes them out, names them, and feeds the writer. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stackreel/writer.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    INTERVAL_US = 4000, /* the kernel's tick may allow no less */
    RING_SLOTS = 256,
    MAX_DEPTH = 64,
    HANDLER_FRAMES = 2 /* the handler, and the kernel's return from it */
};

typedef struct {
    int64_t time_ns;
    int depth;
    void *addresses[MAX_DEPTH];
} ring_slot;

/* One producer, the handler on the main thread, and one consumer. */
static ring_slot ring[RING_SLOTS];
static atomic_uint produced, consumed, lost;
static atomic_bool stopping;

static int64_t nanoseconds(clockid_t clock) {
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void take_sample(int number) {
    int saved = errno;
    (void)number;
    if (produced - consumed == RING_SLOTS) {
        lost++;
    } else {
        ring_slot *slot = &ring[produced % RING_SLOTS];
        slot->time_ns = nanoseconds(CLOCK_MONOTONIC);
        slot->depth = backtrace(slot->addresses, MAX_DEPTH);
        produced++;
    }
    errno = saved;
}

static reel_string text(const char *bytes) {
    return (reel_string){bytes, strlen(bytes)};
}

static void write_sample(reel_writer *writer, const ring_slot *slot) {
    reel_site sites[MAX_DEPTH];
    size_t depth = 0;
    for (int i = HANDLER_FRAMES; i < slot->depth; i++) {
        Dl_info symbol = {0};
        (void)dladdr(slot->addresses[i], &symbol);
        sites[depth++] =
            (reel_site){.name = text(symbol.dli_sname ? symbol.dli_sname : "[unknown]"),
                        .module = text(symbol.dli_fname ? symbol.dli_fname : ""),
                        .address = (uintptr_t)slot->addresses[i],
                        .kind = REEL_KIND_NATIVE};
    }
    reel_sample sample = {.size = sizeof sample, .time_ns = slot->time_ns};
    /* A failure stays with the writer, and closing reports it. */
    (void)reel_writer_add_named(writer, &sample, sites, depth, (uint32_t)getpid(),
                                (uint64_t)getpid(), NULL);
}

static void *drain_ring(void *writer) {
    for (bool is_last = false; !is_last;) {
        (void)nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        is_last = stopping;
        for (; consumed != produced; consumed++)
            write_sample(writer, &ring[consumed % RING_SLOTS]);
    }
    return NULL;
}

static void set_timer(long interval_us) {
    (void)setitimer(ITIMER_PROF, &(struct itimerval){{0, interval_us}, {0, interval_us}}, NULL);
}

static reel_status record(const char *path, void (*program)(void), reel_error *error) {
    reel_info info = {.size = sizeof info,
                      .producer = "the example profiler",
                      .mode = REEL_MODE_CPU,
                      .clock = REEL_CLOCK_MONOTONIC,
                      .known = REEL_KNOWN_START | REEL_KNOWN_LOST,
                      .start_ns = nanoseconds(CLOCK_MONOTONIC),
                      .unix_start_ns = nanoseconds(CLOCK_REALTIME),
                      .interval_ns = INTERVAL_US * 1000};
    reel_writer *writer = reel_writer_open(
        path, &(reel_writer_options){.size = sizeof(reel_writer_options), .info = &info}, error);
    if (!writer)
        return error->code;
    (void)backtrace(ring->addresses, 1); /* its first call allocates, so that is made here */
    sigset_t timer_signal;
    (void)sigemptyset(&timer_signal);
    (void)sigaddset(&timer_signal, SIGPROF);
    (void)pthread_sigmask(SIG_BLOCK, &timer_signal, NULL); /* for the new thread to inherit */
    pthread_t drainer;
    if (pthread_create(&drainer, NULL, drain_ring, writer) != 0) {
        (void)reel_writer_close(writer, NULL, NULL);
        return reel_fail(error, REEL_ERROR_IO, "cannot start a thread");
    }
    (void)pthread_sigmask(SIG_UNBLOCK, &timer_signal, NULL);
    (void)sigaction(SIGPROF, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART},
                    NULL);
    set_timer(INTERVAL_US);
    program();
    set_timer(0);
    stopping = true;
    (void)pthread_join(drainer, NULL);
    info.lost_samples = lost;
    return reel_writer_close(writer, &info, error);
}

/* The program being recorded. */

static volatile unsigned sink;

__attribute__((noinline)) void mix_numbers(void) {
    for (unsigned i = 0; i < 1000000; i++)
        sink = sink * 31 + i;
}

void work(void) {
    while (nanoseconds(CLOCK_THREAD_CPUTIME_ID) < 600000000)
        mix_numbers();
}

int main(int argc, char **argv) {
    reel_error error = {.message = "usage: profiler OUTPUT.reel"};
    if (argc == 2 && record(argv[1], work, &error) == REEL_OK)
        return 0;
    (void)fprintf(stderr, "%s\n", error.message);
    return 1;
}
