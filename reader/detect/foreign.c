#include "reader/detect/foreign.h"

#include "format/base/error.h"
#include "format/layout/svg.h"
#include "reader/text/words.h"

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }
#define MADE_FROM_CAPTURE "; read the capture that it was made from"
#define PSTATS                                                                                     \
    "a pstats file, which holds totals and no stacks; record with `python -m profiling.sampling "  \
    "run --binary` instead"

/* The first row that fits is used. Text may start with spaces. */
static const struct {
    reel_string start;
    const char *inside; /* optional: must also occur */
    const char *description;
} signatures[] = {
    {BYTES("FLR\0"), NULL,
     "a Java Flight Recorder (JFR) file; async-profiler's `jfrconv -o collapsed` makes it "
     "readable"},
    {BYTES("MOJ"), NULL, "Austin's binary format, MOJO; `mojo2austin` makes it readable"},
    {BYTES("\xfb\xa9\x03"), NULL, PSTATS},
    {BYTES("\xfb\x29\x03"), NULL, PSTATS},
    {BYTES("\xfb\xa9\x01"), "__sampled__", PSTATS},
    {BYTES("{\xa9\x03"), NULL, PSTATS},
    {BYTES("{\x29\x03"), NULL, PSTATS},
    {BYTES("{\x29\x01"), "__sampled__", PSTATS},
    {BYTES("{\xa9\x01"), "__sampled__", PSTATS},
    {BYTES("{(\x03\0"), NULL, PSTATS},
    {BYTES("\xfb(\x03\0"), NULL, PSTATS},
    {BYTES("\x7f"
           "ELF"),
     NULL, "an ELF program, not a profile; record it with `perf record -g`"},
    {BYTES("PK\x03\x04"), NULL, "a zip archive; unpack it, and name the profile inside"},
    {BYTES("\xfd"
           "7zXZ"),
     NULL, "xz data; pipe it through `xz -dc`"},
    {BYTES("BZh"), "1AY&SY", "bzip2 data; pipe it through `bzip2 -dc`"},
    {BYTES("\x04\x22\x4d\x18"), NULL, "LZ4 data; pipe it through `lz4 -dc`"},
    {BYTES("\x89PNG"), NULL, "a PNG picture; a flame graph is readable only as SVG"},
    {BYTES("%PDF-"), NULL, "a PDF document" MADE_FROM_CAPTURE},
    {BYTES("go 1."), " trace",
     "a Go execution trace; `go tool trace -pprof=sched` makes a profile of it"},
    {BYTES("heap profile:"), NULL,
     "a heap profile in pprof's old text form; `go tool pprof -proto` makes it readable"},
    {BYTES("# callgrind format"), NULL,
     "a Callgrind file, which holds calls and no stacks; record with `perf record -g` instead"},
    {BYTES("# "), "Shared Object", "the text of `perf report`; run `perf script` instead"},
    {BYTES("<!DOCTYPE html"), NULL, "an HTML page" MADE_FROM_CAPTURE},
    {BYTES("<!doctype html"), NULL, "an HTML page" MADE_FROM_CAPTURE},
    {BYTES("<?xml"), REEL_DIFF_SVG_TEXT, "a comparison of two profiles" MADE_FROM_CAPTURE},
    {BYTES("<html"), NULL, "an HTML page" MADE_FROM_CAPTURE},
    {BYTES("{"), "speedscope.app", "a speedscope profile" MADE_FROM_CAPTURE},
    {BYTES("{\"type\""), "\"meta\"", "a profile as JSON lines" MADE_FROM_CAPTURE},
    {BYTES("{"), "\"meta\"", "a Firefox Profiler (gecko) profile" MADE_FROM_CAPTURE},
    {BYTES("{"), "\"callFrame\"",
     "a V8 .cpuprofile; record with `node --perf-basic-prof` under `perf record -g` instead"},
    {BYTES("{\""), NULL, "JSON" MADE_FROM_CAPTURE},
    {BYTES("{\n"), "\":", "JSON" MADE_FROM_CAPTURE},
    {BYTES("{\r\n"), "\":", "JSON" MADE_FROM_CAPTURE},
    {BYTES("[{\""), NULL, "JSON" MADE_FROM_CAPTURE}};

static bool is_table(reel_string start) {
    reel_string heading = reel_trim(reel_take_until(&start, '\n'));
    return reel_first_of(heading, ',') < heading.length && reel_find(heading, "stack") &&
           reel_first_of(heading, ' ') == heading.length;
}

static bool is_tar(reel_string start) {
    return start.length > 257 && reel_starts_with(reel_after(start, 257), "ustar");
}

const char *reel_describe_foreign(reel_string start) {
    if (is_tar(start))
        return "a tar archive; unpack it, and name the profile inside";
    while (start.length && reel_is_space(*start.data))
        start = reel_after(start, 1);
    for (size_t i = 0; i < REEL_COUNT(signatures); i++) {
        reel_string wanted = signatures[i].start;
        if (start.length >= wanted.length && memcmp(start.data, wanted.data, wanted.length) == 0 &&
            (!signatures[i].inside || reel_find(start, signatures[i].inside)))
            return signatures[i].description;
    }
    return is_table(start) ? "a CSV table" MADE_FROM_CAPTURE : NULL;
}
