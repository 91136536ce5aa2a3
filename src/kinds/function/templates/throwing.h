/* The student's `abort` and `assert` come here, so that a driver can go on after them. */
#include <setjmp.h>

static jmp_buf judge_handler;
static int judge_catches;

__attribute__((noreturn)) void judge_real_abort(void) __asm__("abort");
__attribute__((noreturn)) void judge_real_assert_fail(const char *, const char *, unsigned, const char *)
    __asm__("__assert_fail");

void judge_abort(void) {
    if (judge_catches) longjmp(judge_handler, 1);
    judge_real_abort();
}

void judge_assert_fail(const char *assertion, const char *file, unsigned line, const char *function) {
    if (judge_catches) longjmp(judge_handler, 1);
    judge_real_assert_fail(assertion, file, line, function);
}

