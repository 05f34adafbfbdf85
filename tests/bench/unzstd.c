/* Prints the seconds that zstd alone needs for a little-endian capture's records, from memory. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <zstd.h>

#include "format/io/cursor.h"
#include "format/layout/tachyon.h"
#include "reader/input/input.h"

static double now(void) {
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    static char piece[1 << 17];
    reel_input *file = argc == 2 ? reel_input_open(argv[1], 0, NULL) : NULL;
    if (!file)
        return 2;
    ZSTD_DCtx *context = ZSTD_createDCtx();
    ZSTD_inBuffer records = {file->data, (size_t)reel_load(file->data + 40, 8, false),
                             TACHYON_HEADER_BYTES};
    size_t result = 0;
    double start = now();
    while (records.pos < records.size && !ZSTD_isError(result))
        result =
            ZSTD_decompressStream(context, &(ZSTD_outBuffer){piece, sizeof piece, 0}, &records);
    printf("%f\n", now() - start);
    ZSTD_freeDCtx(context);
    reel_input_close(file);
    return (int)ZSTD_isError(result);
}
