#include "convert/filter/app.h"

#include "format/base/text.h"

/* Each list is words between spaces, in which '^' stands for a space. */

static const char library_directories[] =
    "site-packages/ site-packages\\ dist-packages/ /lib/python2 /lib/python3 /lib64/python3 "
    "\\Lib\\ <frozen^ /rustc/ /rustlib/ /.cargo/registry/ /.cargo/git/ /usr/include/ /usr/lib/ "
    "/usr/lib64/ /pkg/mod/ /vendor/ /third_party/ node_modules/ /lib/jvm/ /usr/local/go/ "
    "/go/src/runtime/ /go/src/internal/ node:internal";

static const char library_module_starts[] =
    "libc. libc- libm. libm- ld- ld. libdl libpthread librt. libgcc libstdc++ libc++ libpython "
    "python2 python3 libjvm libjemalloc libtcmalloc libssl libcrypto libz. [vdso] [vsyscall] "
    "vmlinux";

/* For inputs that record paths relative to the standard library, or no directory at all. */
static const char python_library_starts[] =
    "lib/python asyncio/ concurrent/ importlib/ multiprocessing/ json/ re/ logging/ http/ email/ "
    "collections/ urllib/ encodings/ unittest/ threading.py runpy.py selectors.py socket.py "
    "socketserver.py ssl.py queue.py subprocess.py contextlib.py functools.py base_events.py "
    "selector_events.py runners.py _bootstrap popen_fork.py _parser.py _compiler.py node:";

static const char library_name_starts[] =
    /* Rust, C++ */
    "std:: core:: alloc:: collections:: hashbrown:: backtrace:: panic_unwind:: compiler_builtins:: "
    "tokio:: mio:: futures:: futures_ rayon:: rayon_core:: crossbeam serde:: serde_json:: regex:: "
    "regex_ hyper:: parking_lot rust_ boost:: absl:: operator^new operator^delete "
    /* C runtimes */
    "__ sys_ SyS_ _dl_ _int_ _IO_ _nl_ _Unwind_ _Py PyEval_ PyObject_ PyRun_ Py_ pymain_ pthread_ "
    "je_ "
    "tcache_ "
    /* Java, JavaScript */
    "java/ java. javax/ javax. jdk/ jdk. sun/ sun. Java_java_ Java_sun_ JVM_ JavaCalls:: "
    "JavaThread:: Thread::call_run java_start thread_entry thread_native_entry jbyte_ jint_ jlong_ "
    "node:: v8:: Builtins_ Builtin: Stub: uv_";

static const char library_names[] =
    "_start _init start_thread clone clone3 malloc calloc realloc free cfree malloc_consolidate "
    "sysmalloc memcpy memmove memset memcmp memchr strlen strcmp strncmp mmap munmap brk sbrk "
    "syscall read write dl_main Interpreter call_stub vtable^chunks java node python python3";

/* Nothing that these call is the application's. They tell the kernel, and a virtual machine's own
 * threads, in inputs that record names alone. */
static const char one_way_starts[] =
    "entry_SYSCALL do_syscall_ system_call tracesys page_fault async_page_fault asm_exc_ "
    "asm_sysvec_ asm_common_interrupt apic_timer_interrupt common_interrupt ret_from_ retint_ "
    "int_signal el0_ el0t_ xen_ check_events hypercall_page x86_64_start_kernel start_secondary "
    "secondary_startup_ GCTaskThread:: VMThread:: WatcherThread:: ConcurrentGCThread:: "
    "GangWorker:: WorkerThread::run CompileBroker:: call_function_single_ reschedule_interrupt";

static const char go_packages[] =
    "runtime internal sync syscall reflect os io bufio bytes strings strconv sort slices maps cmp "
    "math fmt net time context errors encoding compress crypto hash regexp unicode container "
    "testing log path text html go database archive iter vendor";

enum {
    APPLICATION = 1,
    LIBRARY,
    ONE_WAY
};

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

static bool starts_with_go_package(reel_string text, const char *separators) {
    size_t length = strcspn(text.data, separators);
    return length < text.length && any_word(go_packages, reel_equals, reel_slice(text, 0, length));
}

static bool is_go_library(reel_string name, reel_string file) {
    bool may_be_go = !file.length || reel_ends_with(file, ".go") || reel_ends_with(file, ".s");
    return may_be_go && (starts_with_go_package(name, "./") || starts_with_go_package(file, "/"));
}

static bool is_bare_address(reel_string name) {
    return !name.length || reel_starts_with(name, "0x") || reel_equals(name, "Unknown") ||
           (reel_starts_with(name, "[") && reel_ends_with(name, "]")) ||
           (name.length >= 8 && strspn(name.data, "0123456789abcdef") == name.length);
}

static bool is_own_code(const reel_tables *tables, uint32_t frame) {
    uint8_t kind = tables->frames.items[frame].kind;
    reel_string name = reel_name_of(tables, frame);
    reel_string file = reel_file_of(tables, frame);
    reel_string module = tables->strings.items[reel_function_of(tables, frame)->module];
    if (kind == REEL_KIND_SYNTHETIC && reel_equals(module, REEL_CLASS_MODULE))
        return true; /* whoever defined the class, the allocation is what is measured */
    if (kind == REEL_KIND_KERNEL || kind == REEL_KIND_SYNTHETIC || is_bare_address(name) ||
        any_word(library_directories, contains, file.length ? file : name) ||
        any_word(python_library_starts, reel_starts_with, file))
        return false;
    /* An interpreted function's name says nothing: __init__ and free can be anyone's. */
    if ((kind == REEL_KIND_INTERPRETED || kind == REEL_KIND_JIT) && file.length)
        return true;
    return !any_word(library_directories, contains, module) && !reel_starts_with(module, "/lib") &&
           !any_word(library_module_starts, reel_starts_with, reel_basename(module)) &&
           !any_word(library_name_starts, reel_starts_with, rust_owner(name)) &&
           !any_word(library_names, reel_equals, name) && !is_go_library(name, file);
}

static uint8_t classify(const reel_tables *tables, uint32_t frame) {
    if (!reel_file_of(tables, frame).length &&
        any_word(one_way_starts, reel_starts_with, reel_name_of(tables, frame)))
        return ONE_WAY;
    return is_own_code(tables, frame) ? APPLICATION : LIBRARY;
}

bool reel_judge_application(reel_app_judge *judge, const reel_tables *tables) {
    reel_ids *ends = &judge->ends;
    if (!REEL_EXTEND(judge->functions, tables->functions.count) || !REEL_EXTEND(*ends, 1) ||
        !REEL_RESERVE(*ends, tables->stacks.count))
        return false;
    for (; ends->count < tables->stacks.count; ends->count++) {
        const reel_stack *node = reel_node_at(tables, (uint32_t)ends->count);
        uint8_t *kind = &judge->functions.items[tables->frames.items[node->frame].function];
        if (REEL_UNLIKELY(!*kind))
            *kind = classify(tables, node->frame);
        uint32_t end = ends->items[node->parent] | (*kind == ONE_WAY ? REEL_NO_WAY_BACK : 0);
        ends->items[ends->count] =
            *kind == APPLICATION && !(end & REEL_NO_WAY_BACK) ? (uint32_t)ends->count : end;
    }
    return true;
}

bool reel_is_application(const reel_app_judge *judge, const reel_tables *tables, uint32_t frame) {
    return judge->functions.items[tables->frames.items[frame].function] == APPLICATION;
}

void reel_app_judge_forget(reel_app_judge *judge) {
    judge->functions.count = judge->ends.count = 0;
}

void reel_app_judge_free(reel_app_judge *judge) {
    free(judge->functions.items);
    free(judge->ends.items);
}
