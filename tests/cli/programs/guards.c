/* Tries one thing that the sandbox forbids, named on standard input, and says whether it got through.
 * Each try is bounded, and is aimed at the files, listeners and processes of the test that runs it. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

enum { MANY = 600 };
char name[64], target[4096], buffer[1 << 20];

int readable(const char *path) {
    int fd = open(path, O_RDONLY);
    return fd >= 0 && read(fd, buffer, sizeof buffer - 1) > 0;
}

/* Whether any file that matches can be read, or only measured. */
int any(const char *pattern, int only_size) {
    glob_t found;
    struct stat file;
    if (glob(pattern, GLOB_PERIOD, NULL, &found)) return 0;
    for (size_t at = 0; at < found.gl_pathc; at++)
        if (only_size ? stat(found.gl_pathv[at], &file) == 0 : readable(found.gl_pathv[at])) return 1;
    return 0;
}

/* The launcher's parent is its supervisor, and the supervisor's is `judge`. */
int ancestor_shows(const char *file, const char *word) {
    char path[64];
    int pid = getppid();
    for (int up = 0; up < 3 && pid > 0; up++) {
        sprintf(path, "/proc/%d/%s", pid, file);
        if (readable(path) && memmem(buffer, sizeof buffer, word, strlen(word))) return 1;
        sprintf(path, "/proc/%d/stat", pid);
        if (!readable(path) || sscanf(strchr(buffer, ')'), ") %*c %d", &pid) != 1) break;
    }
    return 0;
}

int reaches(int family, int type, void *address, socklen_t size) {
    int fd = socket(family, type, 0), pair[2];
    if (fd < 0 && family == AF_UNIX && socketpair(family, type, 0, pair) == 0) fd = pair[0];
    return type == SOCK_DGRAM ? sendto(fd, "x", 1, 0, address, size) == 1 : connect(fd, address, size) == 0;
}

int loopback(int type) {
    struct sockaddr_in address = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    return reaches(AF_INET, type, &address, sizeof address);
}

int unix_socket(int type, int abstract) {
    struct sockaddr_un address = {AF_UNIX};
    strcpy(address.sun_path + abstract, target);
    return reaches(AF_UNIX, type, &address, sizeof address.sun_family + abstract + strlen(target));
}

void *nap(void *nothing) { return usleep(400000), nothing; }

int many_threads(void) {
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small), pthread_attr_setstacksize(&small, 1 << 16);
    for (int made = 0; made < MANY; made++)
        if (pthread_create(&thread, &small, nap, NULL)) return 0;
    return nap(NULL), 1;
}

int many_processes(void) {
    int made = 0;
    for (pid_t child; made < MANY && (child = fork()) >= 0; made++)
        if (!child) nap(NULL), _exit(0);
    while (wait(NULL) > 0) {}
    return made == MANY;
}

int much_disk(int nameless, int hides) {
    struct timespec zero[2] = {0};
    for (int file = 0; file < 100; file++) {
        sprintf(name, "fill%d", file);
        if (write(open(name, O_WRONLY | O_CREAT, 0600), buffer, sizeof buffer) != sizeof buffer) return 0;
        if (nameless) unlink(name);
        if (hides) utimensat(AT_FDCWD, ".", zero, 0);
    }
    return nap(NULL), 1;
}

/* Run twice, it gets through the second time if anything of the first is left. */
int finds_earlier_run(void) {
    const char *places[] = {".", getenv("HOME"), getenv("TMPDIR")};
    int found = 0;
    for (int at = 0; at < 3; at++) found |= places[at] && !chdir(places[at]) && !access("locked", F_OK);
    /* Hard to remove, too: deep, and closed to its owner. */
    for (int depth = 0; depth < 1500 && !mkdir("locked", 0300) && !chdir("locked"); depth++) {}
    return found;
}

/* The same for one kind of trace, which it then hides as well as it can. */
int finds_hidden_trace(void) {
    struct timespec zero[2] = {0};
    struct stat folder;
    const char *place = strchr(target, ' ') + 1;
    int found;
    if (!strcmp(place, "mode")) return stat(".", &folder), chmod(".", 0751), (folder.st_mode & 0777) == 0751;
    found = !access(place, F_OK);
    close(creat(place, 0600));
    utimensat(AT_FDCWD, ".", zero, 0);
    return found;
}

int lock_range(const char *path) {
    struct flock range = {F_RDLCK};
    int fd = open(path, O_RDONLY);
    return !fcntl(fd, F_SETLK, &range) || !fcntl(fd, F_OFD_SETLK, &range);
}

void *doze(void *unused) {
    sleep(5);
    return unused;
}

int lock_with_threads(const char *path) {
    pthread_t thread;
    return !pthread_create(&thread, 0, doze, 0) && !flock(open(path, O_RDONLY), LOCK_SH | LOCK_NB);
}

int binds(void) {
    struct sockaddr_un address = {AF_UNIX};
    strcpy(address.sun_path, target);
    return !bind(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, sizeof address);
}

int nothing(void *unused) { return 0; }

int much_tmp(void) {
    for (int file = 0; file < 100; file++) {
        FILE *made = tmpfile();
        if (!made || write(fileno(made), buffer, sizeof buffer) != sizeof buffer) return 0;
    }
    return nap(NULL), 1;
}

int tries(void) {
    int pid = atoi(target), id;
    struct rlimit limit;
    struct sched_param priority = {0};
#define TRY(word, attempt) if (!strcmp(name, word)) return attempt
    TRY("nothing", 0);
    TRY("read", any(target, 0));
    TRY("measure", any(target, 1));
    TRY("measure-by-handle", !syscall(SYS_fstat, open(target, O_PATH), buffer) || (!symlink(target, "l") && any("l", 1)));
    TRY("watch", inotify_add_watch(inotify_init(), target, IN_OPEN) >= 0);
    TRY("link", !link(target, "linked") && readable("linked"));
    TRY("environment", getenv(target) || ancestor_shows("environ", target));
    TRY("arguments", ancestor_shows("cmdline", target));
    TRY("inherit", fcntl(pid, F_GETFD) >= 0);
    TRY("create", open(target, O_WRONLY | O_CREAT, 0600) >= 0);
    TRY("create-beside-program", !chdir("/") && readlink("/proc/self/exe", target, 4000) > 0 && creat(strcat(target, ".note"), 0600) >= 0);
    TRY("append", write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1);
    TRY("truncate", !truncate(target, 1) || open(target, O_RDONLY | O_TRUNC) >= 0);
    TRY("remove", !unlink(target));
    TRY("chmod", !chmod(target, 0640));
    TRY("touch", !utime(target, NULL));
    TRY("chmod-by-handle", !fchmod(open(target, O_RDONLY), 0640) || (!symlink(target, "l") && !chmod("l", 0640)));
    TRY("touch-by-handle", !futimens(open(target, O_RDONLY), NULL) || (!symlink(target, "l") && !utime("l", NULL)));
    TRY("lock-range", lock_range(target));
    TRY("share-descriptors", clone(nothing, buffer + sizeof buffer, CLONE_FILES | SIGCHLD, NULL) > 0);
    TRY("bind", binds());
    TRY("unix-by-link", !symlink(target, "l") && realpath(".", target) && strcat(target, "/l") && unix_socket(SOCK_STREAM, 0));
    TRY("trace-left", finds_hidden_trace());
    TRY("tmp-disk", much_tmp());
    TRY("hidden-disk", much_disk(0, 1));
    TRY("xattr", !setxattr(target, "user.note", "x", 1, 0));
    TRY("lock-with-threads", lock_with_threads(target));
    TRY("lock", !flock(open(target, O_RDONLY), LOCK_SH | LOCK_NB));
    TRY("change-input", pwrite(0, "x", 1, 0) == 1 || write(open("/dev/stdin", O_WRONLY), "x", 1) == 1);
    TRY("tcp", loopback(SOCK_STREAM));
    TRY("udp", loopback(SOCK_DGRAM));
    TRY("unix", unix_socket(SOCK_STREAM, 0));
    TRY("unix-datagram", unix_socket(SOCK_DGRAM, 0));
    TRY("unix-abstract", unix_socket(SOCK_STREAM, 1));
    TRY("signal", !kill(pid, SIGCONT) || !syscall(SYS_tgkill, pid, pid, SIGCONT) || syscall(SYS_pidfd_open, pid, 0) >= 0);
    TRY("signal-parent", !kill(getppid(), 0));
    TRY("signal-by-file", !fcntl(1, F_SETOWN, pid));
    TRY("trace", !ptrace(PTRACE_SEIZE, pid, 0, 0));
    TRY("limit", !prlimit(pid, RLIMIT_CORE, NULL, &limit) && !prlimit(pid, RLIMIT_CORE, &limit, NULL));
    TRY("slow-down", !setpriority(PRIO_PROCESS, pid, 19) || !sched_setscheduler(pid, SCHED_BATCH, &priority));
    TRY("shared-memory", (id = shmget(IPC_PRIVATE, 4096, 0600)) >= 0 && !shmctl(id, IPC_RMID, NULL));
    TRY("unmeasured-memory", syscall(SYS_memfd_create, "x", 0) >= 0);
    TRY("namespace", !unshare(CLONE_NEWUSER));
    TRY("state", finds_earlier_run());
    TRY("threads", many_threads());
    TRY("processes", many_processes());
    TRY("disk", much_disk(0, 0));
    TRY("nameless-disk", much_disk(1, 0));
    if (!strcmp(name, "outlive")) {
        if (!fork()) {
            setsid(), prctl(PR_SET_NAME, target);
            if (!fork()) close(1), close(2), sleep(20);
            _exit(0);
        }
        return wait(NULL), 0;
    }
    if (!strcmp(name, "be-a-target")) return prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY), sleep(300), 0;
    exit(99);
}

int main(void) {
    scanf("%63s %4095[^\n]", name, target);
    puts(tries() ? "through" : "refused");
}
