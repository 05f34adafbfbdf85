/* A regular file that is written out of sight, and then takes its place in one step.
 *
 * A function that returns false leaves the cause in errno: EBUSY if another writer holds the path,
 * and ESTALE if the file was deleted or replaced meanwhile. */
#ifndef REEL_SYSTEM_STAGED_H
#define REEL_SYSTEM_STAGED_H

#include <stdbool.h>
#include <stdint.h>

/* What becomes of a file that is already there. */
typedef enum {
    REEL_OLD_FILE_REPLACED,
    REEL_OLD_FILE_EXTENDED,
    REEL_OLD_FILE_REFUSED /* with EEXIST */
} reel_old_file;

typedef struct {
    int fd;             /* write here; publishing may change it */
    int directory;      /* open, so that a later change of directory moves nothing */
    int old_fd;         /* the file at the path, while it is locked; else -1 */
    char *name;         /* in the directory; NULL unless it is open */
    char temporary[48]; /* its name meanwhile, where the system cannot leave it nameless */
    reel_old_file old_file;
    uint64_t old_length; /* 0 if there is none. Lower it to cut an extended file's tail. */
    long owner;          /* the process */
    bool is_held, is_published;
} reel_staged_file;

/* Whether `path` is a device, a FIFO or an open descriptor, which cannot be staged. */
bool reel_is_written_in_place(const char *path);
/* A descriptor for such a path, or -1. */
int reel_open_in_place(const char *path);

/* Follows symbolic links. A file that may not be replaced is held. Close it either way. */
bool reel_staged_open(reel_staged_file *file, const char *path, reel_old_file old_file);
/* Whether two open ones would be published as the same file. */
bool reel_staged_collide(const reel_staged_file *a, const reel_staged_file *b);
/* Keeps all other writers off the path until the file is closed. */
bool reel_staged_hold(reel_staged_file *file);
/* Puts what was written at the path, where writing may go on. Called again, it checks that the file
 * is still there. */
bool reel_staged_publish(reel_staged_file *file);
/* Waits until the published name is on the disk, where the file system allows. */
void reel_staged_sync_name(const reel_staged_file *file);
/* Drops the file unless it was published. In a forked child, it only closes descriptors. A zeroed
 * one is ignored. */
void reel_staged_close(reel_staged_file *file);

#endif
