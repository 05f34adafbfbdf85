#define _GNU_SOURCE /* F_OFD_SETLK */
#include "format/system/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "format/base/index.h"

bool reel_lock_file(int fd, bool is_exclusive) {
    return flock(fd, (is_exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void reel_unlock_file(int fd) {
    (void)flock(fd, LOCK_UN);
}

#ifdef __linux__
/* A name's lock is on one byte of its directory, which leaves no lock file behind. A directory
 * takes only shared locks, so each writer takes one and then looks for another. */
static struct flock byte_of(const char *name, short type) {
    return (struct flock){.l_type = type,
                          .l_whence = SEEK_SET,
                          .l_start = (off_t)(reel_hash_bytes(name, strlen(name), 0) >> 2),
                          .l_len = 1};
}

static void set_name_lock(int directory, const char *name, short type) {
    struct flock lock = byte_of(name, type);
    (void)fcntl(directory, F_OFD_SETLK, &lock);
}

bool reel_name_is_unlocked(int directory, const char *name) {
    struct flock lock = byte_of(name, F_WRLCK);
    return fcntl(directory, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK;
}
#else
static void set_name_lock(int directory, const char *name, short type) {
    (void)directory, (void)name, (void)type;
}

bool reel_name_is_unlocked(int directory, const char *name) {
    (void)directory, (void)name;
    return true;
}
#endif

bool reel_lock_name(int directory, const char *name) {
    set_name_lock(directory, name, F_RDLCK);
    return reel_name_is_unlocked(directory, name);
}

void reel_unlock_name(int directory, const char *name) {
    set_name_lock(directory, name, F_UNLCK);
}
