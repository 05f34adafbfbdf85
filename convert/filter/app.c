#include "convert/filter/app.h"

#include "format/base/text.h"

/* Each list is words between spaces, in which '^' stands for a space. */

static const char library_directories[] =
    "site-packages/ site-packages\\ dist-packages/ /lib/python2 /lib/python3 /lib64/python3 "
    "\\Lib\\ "
    "<frozen^ /rustc/ /rustlib/ /.cargo/registry/ /.cargo/git/ /usr/include/ /usr/lib/ /usr/lib64/ "
    "/pkg/mod/ /vendor/ /third_party/ node_modules/ /lib/jvm/ /usr/local/go/";

static const char library_module_starts[] =
    "libc. libc- libm. libm- ld- ld. libdl libpthread librt. libgcc libstdc++ libc++ libpython "
    "python2 python3 libjvm libjemalloc libtcmalloc libssl libcrypto libz. [vdso] [vsyscall] "
    "vmlinux";

/* For inputs that record no directory. */
static const char python_library_files[] =
    "threading.py runpy.py selectors.py socket.py socketserver.py ssl.py queue.py subprocess.py "
    "contextlib.py functools.py base_events.py selector_events.py runners.py _bootstrap.py "
    "_bootstrap_external.py popen_fork.py _parser.py _compiler.py";

static const char library_name_starts[] =
    /* Rust, C++ */
    "std:: core:: alloc:: hashbrown:: backtrace:: panic_unwind:: compiler_builtins:: tokio:: mio:: "
    "futures:: futures_ rayon:: rayon_core:: crossbeam serde:: serde_json:: regex:: regex_ hyper:: "
    "parking_lot rust_ boost:: absl:: operator^new operator^delete "
    /* C runtimes and the kernel's entry points */
    "__ _dl_ _int_ _IO_ _nl_ _Unwind_ _Py PyEval_ PyObject_ PyRun_ Py_ pymain_ pthread_ je_ "
    "tcache_ "
    "entry_SYSCALL do_syscall_ asm_ sysvec_ "
    /* Java, JavaScript */
    "java/ java. javax/ javax. jdk/ jdk. sun/ sun. node:: v8:: Builtins_";

static const char library_names[] =
    "_start _init start_thread clone clone3 malloc calloc realloc free cfree malloc_consolidate "
    "sysmalloc memcpy memmove memset memcmp memchr strlen strcmp strncmp mmap munmap brk sbrk "
    "syscall "
    "dl_main Interpreter call_stub";

static const char go_packages[] =
    "runtime internal sync syscall reflect os io bufio bytes strings strconv sort slices maps math "
    "fmt net time context errors encoding compress crypto hash regexp unicode container testing "
    "log "
    "path text html go database archive iter vendor";

typedef bool (*word_test)(reel_string text, const char *word);

static bool contains(reel_string text, const char *word) {
    return reel_find(text, word);
}

static bool any_word(const char *list, word_test test, reel_string text) {
    char word[32];
    for (size_t length = 0; text.length && *list; list += length + (list[length] == ' ')) {
        for (length = 0; list[length] && list[length] != ' '; length++)
            word[length] = (char)(list[length] == '^' ? ' ' : list[length]);
        word[length] = '\0';
        if (test(text, word))
            return true;
    }
    return false;
}

static reel_string without_start(reel_string text, const char *start) {
    return reel_starts_with(text, start) ? reel_slice(text, strlen(start), text.length) : text;
}

/* Rust's "<T as Trait>::f" belongs to T, unless T is only a parameter or a primitive. */
static reel_string rust_owner(reel_string name) {
    if (!reel_starts_with(name, "<") || !reel_find(name, "::"))
        return name;
    while (name.length && strchr("<&*[(", name.data[0]))
        name = reel_slice(name, 1, name.length);
    name = without_start(without_start(without_start(name, "mut "), "const "), "dyn ");
    const char *as = reel_find(name, " as ");
    const char *path = reel_find(name, "::");
    return as && path && as < path ? reel_slice(name, (size_t)(as - name.data) + 4, name.length)
                                   : name;
}

static bool is_go_library(reel_string name, reel_string file) {
    size_t length = strcspn(name.data, "./");
    bool may_be_go = !file.length || reel_ends_with(file, ".go") || reel_ends_with(file, ".s");
    return may_be_go && length < name.length &&
           any_word(go_packages, reel_equals, reel_slice(name, 0, length));
}

static bool is_bare_address(reel_string name) {
    return !name.length || reel_starts_with(name, "0x") || reel_equals(name, "Unknown") ||
           (reel_starts_with(name, "[") && reel_ends_with(name, "]")) ||
           (name.length >= 8 && strspn(name.data, "0123456789abcdef") == name.length);
}

bool reel_is_application(const reel_tables *tables, uint32_t frame) {
    uint8_t kind = tables->frames.items[frame].kind;
    reel_string name = reel_name_of(tables, frame);
    reel_string file = reel_file_of(tables, frame);
    reel_string module = tables->strings.items[reel_function_of(tables, frame)->module];
    if (kind == REEL_KIND_KERNEL || kind == REEL_KIND_SYNTHETIC || is_bare_address(name) ||
        any_word(library_directories, contains, file) || reel_starts_with(file, "lib/python") ||
        reel_starts_with(file, "node:") || any_word(python_library_files, reel_equals, file))
        return false;
    /* An interpreted function's name says nothing: __init__ and free can be anyone's. */
    if (kind == REEL_KIND_INTERPRETED && file.length)
        return true;
    return !any_word(library_directories, contains, module) && !reel_starts_with(module, "/lib") &&
           !any_word(library_module_starts, reel_starts_with, reel_basename(module)) &&
           !any_word(library_name_starts, reel_starts_with, rust_owner(name)) &&
           !any_word(library_names, reel_equals, name) && !is_go_library(name, file);
}
