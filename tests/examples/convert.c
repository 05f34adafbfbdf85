/* What the command does, from C: one conversion, and then a filtered job with two outputs. */
#include <stackreel/convert.h>
#include <stdio.h>

int main(void) {
    reel_error error;
    reel_job job = {.size = sizeof job,
                    .inputs = (const char *[]){"profile.reel", NULL},
                    .filters = (reel_pair[]){{"state", "running"}, {NULL, NULL}},
                    .outputs = (reel_output[]){{"running.html", NULL}, {"-", "top"}, {NULL, NULL}},
                    .settings = (reel_pair[]){{"rows", "3"}, {NULL, NULL}}};
    if (reel_convert("profile.bin", "profile.reel", NULL, NULL, &error) == REEL_OK &&
        reel_run(&job, NULL, &error) == REEL_OK)
        return 0;
    (void)fprintf(stderr, "%s\n", error.message);
    return 1;
}
