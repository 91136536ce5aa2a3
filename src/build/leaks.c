// Finds memory that a program never frees. It is linked into a build with AddressSanitizer, whose own leak check
// needs `ptrace`.
//
// The sanitizer's hooks keep a table of live blocks. At exit, any word that points into a block counts as a pointer
// to it, so a block that nothing reaches is certainly lost. A block is the student's if the innermost line that
// allocated it is in one of their files. No other block is reported, nor any that such a block points to.
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

size_t __asan_get_alloc_stack(void *block, void **trace, size_t size, int *thread);
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **begin, void **end);
int __sanitizer_get_ownership(const volatile void *block);
size_t __sanitizer_get_allocated_size(const volatile void *block);

int __real_main(int argc, char **argv, char **environment);
_Noreturn void __real_exit(int status);
extern char __executable_start[], etext[];
// These lie in the program's own data, but are the C++ library's.
extern char cin[] __asm__("_ZSt3cin") __attribute__((weak));
extern char cout[] __asm__("_ZSt4cout") __attribute__((weak));
extern char cerr[] __asm__("_ZSt4cerr") __attribute__((weak));

enum { FRAMES = 30, TRACES = 4096, PLACES = 8192, IGNORED = 64, SHOWN = 5, STREAM_SIZE = 272, FAILED = 86 };

struct range {
    uintptr_t begin, end;
};

// Zeroed memory from outside the heap. No scan sees it.
static void *reserve(size_t size) {
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) abort();
    return memory;
}

static size_t mix(uintptr_t word) { return word * 0x9e3779b97f4a7c15 >> 32; }

static int is_in_program(const void *pc) { return (char *)pc >= __executable_start && (char *)pc < etext; }

// ---- The table of live blocks

struct trace {
    void *frames[FRAMES];
};

struct entry {
    uintptr_t address;
    // Set if a library allocated it.
    struct trace *trace;
};

static struct entry *table;
static size_t capacity, count;
static struct trace *traces;
static char lock, is_stopped, has_started;
static __thread char is_busy;

static struct entry *slot(uintptr_t address) {
    size_t at = mix(address) & (capacity - 1);
    while (table[at].address && table[at].address != address) at = (at + 1) & (capacity - 1);
    return table + at;
}

static void grow(void) {
    struct entry *old = table;
    size_t old_capacity = capacity;
    capacity = old ? capacity * 2 : 1024;
    table = reserve(capacity * sizeof *table);
    for (size_t at = 0; at < old_capacity; at++)
        if (old[at].address) *slot(old[at].address) = old[at];
    if (old) munmap(old, old_capacity * sizeof *old + 1);
}

static void forget(uintptr_t address) {
    size_t at = slot(address) - table;
    if (!table[at].address) return;
    table[at].address = 0;
    count--;
    // The entries behind it may have been pushed past it.
    for (at = (at + 1) & (capacity - 1); table[at].address; at = (at + 1) & (capacity - 1)) {
        struct entry moved = table[at];
        table[at].address = 0;
        *slot(moved.address) = moved;
    }
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *trace) {
    void **frames = ((struct trace *)trace)->frames, *pc = (void *)_Unwind_GetIP(context);
    int length = 0;
    while (frames[length]) length++;
    if (is_in_program(pc)) frames[length++] = pc;
    return length + 1 < FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static struct trace *stored(const struct trace *trace) {
    if (!trace->frames[0]) return NULL;
    if (!traces) traces = reserve(TRACES * sizeof *traces);
    size_t hash = 0;
    for (int at = 0; at < FRAMES; at++) hash = mix(hash + (uintptr_t)trace->frames[at]);
    for (size_t tries = 0; tries < TRACES; tries++) {
        struct trace *known = traces + (hash + tries) % TRACES;
        if (!known->frames[0]) *known = *trace;
        int same = 0;
        while (same < FRAMES && known->frames[same] == trace->frames[same]) same++;
        if (same == FRAMES) return known;
    }
    return NULL;
}

static void take_lock(void) {
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) sched_yield();
}

void __sanitizer_malloc_hook(const volatile void *block, size_t size) {
    (void)size;
    if (is_stopped || is_busy) return;
    is_busy = 1;
    // The sanitizer follows frame pointers, which libraries lack. The slow way is taken only through those.
    void *callers[2] = {0};
    int thread;
    struct trace trace = {0};
    if (has_started && __asan_get_alloc_stack((void *)block, callers, 2, &thread) == 2 && !is_in_program(callers[1]))
        _Unwind_Backtrace(add_frame, &trace);
    take_lock();
    if (count * 4 >= capacity * 3) grow();
    struct entry *entry = slot((uintptr_t)block);
    count += !entry->address;
    *entry = (struct entry){(uintptr_t)block, stored(&trace)};
    __atomic_clear(&lock, __ATOMIC_RELEASE);
    is_busy = 0;
}

void __sanitizer_free_hook(const volatile void *block) {
    if (is_stopped || is_busy || !table) return;
    is_busy = 1;
    take_lock();
    forget((uintptr_t)block);
    __atomic_clear(&lock, __ATOMIC_RELEASE);
    is_busy = 0;
}

// ---- The lines of addresses

// The sanitizer can tell them too, but first reads its own debugging data, which takes far longer than most tests.
static pid_t addr2line;
static int questions;
static FILE *answers;
static uintptr_t program_base;

static void end_lines(void) {
    if (!addr2line) return;
    close(questions);
    waitpid(addr2line, NULL, 0);
}

static _Noreturn void fail(const char *why) {
    end_lines();
    fflush(NULL);
    dprintf(2, "\nERROR: LeakCheck: %s\n", why);
    _exit(FAILED);
}

static void ask(const void *pc) {
    // The second address marks the end of the answer.
    dprintf(questions, "%zx\n0\n", (uintptr_t)pc - 1 - program_base);
}

// The next `path:line` of an answer, or null after the last. Each inlined call has one, the innermost first.
static char *answer(void) {
    static char text[8192];
    while (fgets(text, sizeof text, answers)) {
        if (strncmp(text, "0x", 2)) return text;
        if (!strtoull(text, NULL, 16) && fgets(text, sizeof text, answers)) return NULL;
    }
    fail("unavailable: addr2line does not answer");
}

static void start_lines(void) {
    char program[4096] = {0}, *words[] = {"addr2line", "-a", "-i", "-e", program, NULL}, *no_settings[] = {NULL};
    int in[2], out[2];
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 || pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) ||
        posix_spawn_file_actions_adddup2(&streams, in[0], 0) || posix_spawn_file_actions_adddup2(&streams, out[1], 1) ||
        posix_spawnp(&addr2line, words[0], &streams, NULL, words, no_settings))
        fail("unavailable: addr2line cannot be started; install binutils");
    close(in[0]);
    close(out[1]);
    questions = in[1];
    answers = fdopen(out[0], "r");
    // Without lines, every block would pass for another's.
    int has_lines = 0;
    ask((char *)start_lines + 1);
    for (char *line; (line = answer());) has_lines |= strstr(line, "leaks.c:") != NULL;
    if (!has_lines) fail("unavailable: the program has no line numbers");
}

// ---- Whose a block is

struct place {
    void *pc;
    // Its entry in `files`, or null for a line that is in none of them.
    const char *file;
    int line;
    size_t bytes, blocks;
    // Whether one of its blocks leaks by itself, and not only because another that leaks holds it.
    int is_direct;
};

// A line for each source: `+` and the name of a student's file, or `-` and that of another.
static const char *files;
static struct place *places;
static struct range loader;

static size_t name_length(const char *file) { return strcspn(file + 1, "\n"); }

// The longest of `files` that the path ends in.
static const char *file_of(const char *path) {
    const char *best = NULL;
    size_t path_length = strlen(path);
    for (const char *file = files; *file; file += name_length(file) + 2) {
        size_t length = name_length(file);
        if (length > path_length || (best && length <= name_length(best))) continue;
        const char *end = path + path_length - length;
        if (!strncmp(end, file + 1, length) && (end == path || end[-1] == '/')) best = file;
    }
    return best;
}

static struct place *place_of(void *pc) {
    for (size_t tries = 0; tries < PLACES; tries++) {
        struct place *place = places + (mix((uintptr_t)pc) + tries) % PLACES;
        if (place->pc == pc) return place;
        if (place->pc) continue;
        place->pc = pc;
        if (!addr2line) start_lines();
        ask(pc);
        for (char *path, *colon; (path = answer());) {
            if (place->file || !(colon = strrchr(path, ':'))) continue;
            *colon = 0;
            place->line = atoi(colon + 1);
            place->file = file_of(path);
        }
        return place;
    }
    return NULL;
}

struct block {
    uintptr_t begin, end;
    struct trace *trace;
    char is_reached, is_held;
};

// The student's line that allocated a block, if it is theirs.
static struct place *own_place(const struct block *block) {
    struct trace own = {0};
    int thread;
    __asan_get_alloc_stack((void *)block->begin, own.frames, FRAMES, &thread);
    // The loader keeps each thread's variables where no scan sees them.
    if ((uintptr_t)own.frames[1] >= loader.begin && (uintptr_t)own.frames[1] < loader.end) return NULL;
    const struct trace *trace = block->trace ? block->trace : &own;
    for (int at = 0; at < FRAMES && trace->frames[at]; at++) {
        struct place *place = is_in_program(trace->frames[at]) ? place_of(trace->frames[at]) : NULL;
        if (place && place->file) return *place->file == '+' ? place : NULL;
    }
    return NULL;
}

// ---- The scan

static struct block *blocks, **pending;
static size_t block_count, pending_count, step;
static struct range stack;
static const void *ignored[IGNORED];
static int has_returned, reports_reachable, status = -1;

static int by_address(const void *a, const void *b) {
    uintptr_t first = ((const struct block *)a)->begin, second = ((const struct block *)b)->begin;
    return (first > second) - (first < second);
}

// A pointer just past a block's end keeps it too.
static struct block *block_at(uintptr_t word) {
    if (word < blocks[0].begin || word > blocks[block_count - 1].end) return NULL;
    size_t low = 0, high = block_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (blocks[middle].begin <= word) low = middle;
        else high = middle;
    }
    return word <= blocks[low].end ? blocks + low : NULL;
}

static void reach(uintptr_t word) {
    struct block *block = block_at(word);
    if (!block || block->is_reached) return;
    block->is_reached = 1;
    pending[pending_count++] = block;
}

// It calls no library function, since the sanitizer would object to reading the gaps between variables.
static void scan(uintptr_t begin, uintptr_t end, void (*visit)(uintptr_t)) {
    typedef uintptr_t __attribute__((aligned(1), may_alias)) word;
    for (uintptr_t at = (begin + step - 1) / step * step; at + sizeof(word) <= end; at += step) visit(*(word *)at);
}

static void reach_the_rest(void) {
    while (pending_count) {
        struct block *block = pending[--pending_count];
        scan(block->begin, block->end, reach);
    }
}

// The sanitizer may keep a function's variables off the stack.
static void reach_from_stack(uintptr_t word) {
    void *begin, *end, *frames = __asan_get_current_fake_stack();
    reach(word);
    if (frames && __asan_addr_is_in_fake_stack(frames, (void *)word, &begin, &end))
        scan((uintptr_t)begin, (uintptr_t)end, reach);
}

static int scan_object(struct dl_phdr_info *object, size_t size, void *wants_program) {
    (void)size;
    int is_program = (uintptr_t)object->dlpi_phdr == getauxval(AT_PHDR);
    if (is_program) program_base = object->dlpi_addr;
    if (is_program != *(int *)wants_program || strstr(object->dlpi_name, "/libasan.")) return 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t begin = object->dlpi_addr + part->p_vaddr, thread_data = (uintptr_t)object->dlpi_tls_data;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) scan(begin, begin + part->p_memsz, reach);
        if (part->p_type == PT_TLS && thread_data) scan(thread_data, thread_data + part->p_memsz, reach);
        if (part->p_type == PT_LOAD && part->p_flags & PF_X && object->dlpi_addr == getauxval(AT_BASE))
            loader = (struct range){begin, begin + part->p_memsz};
    }
    return 0;
}

static void reach_from_libraries(void) {
    dl_iterate_phdr(scan_object, &(int){0});
    char *streams[] = {cin, cout, cerr};
    for (int at = 0; at < 3; at++)
        if (streams[at]) scan((uintptr_t)streams[at], (uintptr_t)streams[at] + STREAM_SIZE, reach);
    for (int at = 0; at < IGNORED; at++) reach((uintptr_t)ignored[at]);
    reach_the_rest();
}

static void reach_from_program(void) {
    dl_iterate_phdr(scan_object, &(int){1});
    for (pthread_key_t key = 0; key < 1024; key++) reach((uintptr_t)pthread_getspecific(key));
    if (!has_returned) scan(stack.begin, stack.end, reach_from_stack);
    reach_the_rest();
}

// How many of the student's blocks are left unreached.
static size_t unreached(int counts_program) {
    size_t left = 0;
    // Pointers in packed structures are rare, so every byte is tried only if a block is left otherwise.
    for (step = sizeof(void *); step; step /= sizeof(void *)) {
        for (size_t at = 0; at < block_count; at++) blocks[at].is_reached = 0;
        reach_from_libraries();
        if (counts_program) reach_from_program();
        for (size_t at = 0; at < block_count; at++)
            if (!blocks[at].is_reached && !own_place(blocks + at)) reach(blocks[at].begin);
        reach_the_rest();
        left = 0;
        for (size_t at = 0; at < block_count; at++) left += !blocks[at].is_reached;
        if (!left) break;
    }
    return left;
}

// ---- The report

static void hold(uintptr_t word) {
    struct block *block = block_at(word);
    if (block) block->is_held = 1;
}

static int by_importance(const void *a, const void *b) {
    const struct place *first = a, *second = b;
    if (first->is_direct != second->is_direct) return second->is_direct - first->is_direct;
    if (!first->blocks != !second->blocks) return first->blocks ? -1 : 1;
    if (first->bytes != second->bytes) return first->bytes < second->bytes ? 1 : -1;
    return (first->pc > second->pc) - (first->pc < second->pc);
}

static _Noreturn void report(const char *kind) {
    step = sizeof(void *);
    for (size_t at = 0; at < block_count; at++)
        if (!blocks[at].is_reached) scan(blocks[at].begin, blocks[at].end, hold);
    for (size_t at = 0; at < block_count; at++) {
        struct place *place = blocks[at].is_reached ? NULL : own_place(blocks + at);
        if (!place) continue;
        place->bytes += blocks[at].end - blocks[at].begin;
        place->blocks++;
        place->is_direct |= !blocks[at].is_held;
    }
    qsort(places, PLACES, sizeof *places, by_importance);
    char text[4096];
    size_t length = snprintf(text, sizeof text, "%s", kind);
    for (struct place *place = places; place < places + SHOWN && place->blocks; place++) {
        int name = name_length(place->file) < 500 ? name_length(place->file) : 500;
        length += snprintf(text + length, sizeof text - length, "\n    %zu bytes in %zu block%s, allocated at %.*s:%d",
                           place->bytes, place->blocks, place->blocks == 1 ? "" : "s",
                           name, place->file + 1, place->line);
    }
    fail(text);
}

// The stacks of other threads cannot be scanned. One that was joined may take a moment to go.
static int is_only_thread(void) {
    for (int tries = 0; tries < 100; tries++) {
        char text[8192] = {0};
        int file = open("/proc/self/status", O_RDONLY);
        const char *threads = file >= 0 && read(file, text, sizeof text - 1) > 0 ? strstr(text, "\nThreads:") : NULL;
        if (!threads) fail("unavailable: /proc/self/status cannot be read");
        close(file);
        if (atoi(threads + strlen("\nThreads:")) == 1) return 1;
        usleep(2000);
    }
    return 0;
}

// This is the last of the program's own code to run.
__attribute__((destructor(101))) static void check(void) {
    if (is_stopped || status != 0 || !files || !stack.end || !is_only_thread()) return;
    if (!stack.begin) stack.begin = (uintptr_t)__builtin_frame_address(0);
    is_stopped = 1;
    blocks = reserve(count * sizeof *blocks);
    pending = reserve(count * sizeof *pending);
    places = reserve(PLACES * sizeof *places);
    for (size_t at = 0; at < capacity; at++) {
        void *block = (void *)table[at].address;
        if (!block || !__sanitizer_get_ownership(block)) continue;
        uintptr_t end = (uintptr_t)block + __sanitizer_get_allocated_size(block);
        blocks[block_count++] = (struct block){(uintptr_t)block, end, table[at].trace, 0, 0};
    }
    if (!block_count) return;
    qsort(blocks, block_count, sizeof *blocks, by_address);
    if (unreached(1)) report("memory was lost");
    if (reports_reachable && has_returned && unreached(0)) report("memory was still allocated at the end");
    end_lines();
}

// ---- The program's start and end

static void stop(void) { is_stopped = 1; }

static void note_status(int code, void *unused) {
    (void)unused;
    status = code;
}

__attribute__((constructor(101))) static void start(void) {
    const char *mode = getenv("JUDGE_LEAKS"), *listed = getenv("JUDGE_LEAKS_FILES");
    reports_reachable = mode && !strcmp(mode, "all");
    files = listed;
    pthread_atfork(NULL, NULL, stop);
    on_exit(note_status, NULL);
    has_started = 1;
}

// A driver calls this for what it is handed and does not free.
void judge_ignore_leak(const void *block) {
    static size_t next;
    ignored[next++ % IGNORED] = block;
}

int __wrap_main(int argc, char **argv, char **environment) {
    stack.end = (uintptr_t)__builtin_frame_address(0);
    // With the same alignment each time, old pointers lie in the same places of the stack, and the verdict repeats.
    volatile char *gap = __builtin_alloca(stack.end % 256 + 1);
    *gap = 0;
    int code = __real_main(argc, argv, environment);
    has_returned = 1;
    return code;
}

// What lies below this frame is left over from calls that have ended.
_Noreturn void __wrap_exit(int code) {
    volatile char mark = 0;
    __builtin_unwind_init();
    if (!stack.begin) stack.begin = (uintptr_t)&mark;
    __real_exit(code);
}
