// Reports how the one test that GoogleTest was asked to run has ended. `protocol.rs` describes what it prints.
//
// It is linked with `--wrap=main`, so the staff's own `main` still runs, or else GoogleTest's.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <initializer_list>
#include <string>

namespace {

char token[33];
int reports;

void report(std::initializer_list<std::string> fields) {
    std::string line = std::string("\n") + token;
    for (const std::string& field : fields) {
        line += ' ';
        for (unsigned char byte : field.substr(0, 4000)) {
            line += "0123456789abcdef"[byte >> 4];
            line += "0123456789abcdef"[byte & 15];
        }
    }
    std::fflush(stdout);
    dprintf(reports, "%s\n", line.c_str());
}

// This runs before any constructor of the submission's.
void take_token() {
    if (read(0, token, sizeof token - 1) < 0) _exit(1);
    dup2(open("/dev/null", O_RDONLY), 0);
    reports = dup(1);
    // "ready" and "start".
    dprintf(reports, "%s 7265616479\n%s 7374617274\n", token, token);
}

__attribute__((section(".preinit_array"), used)) void (*first)() = take_token;

class Listener : public testing::EmptyTestEventListener {
    std::string message;

    void OnTestPartResult(const testing::TestPartResult& part) override {
        if (!part.failed()) return;
        if (part.file_name()) message += std::string(part.file_name()) + ":" + std::to_string(part.line_number()) + ": ";
        message += std::string(part.message()) + "\n";
    }

    void OnTestProgramEnd(const testing::UnitTest& all) override {
        const char* status = "absent";
        if (all.skipped_test_count() + all.reportable_disabled_test_count() == 1) status = "skipped";
        if (all.successful_test_count() == 1) status = "passed";
        if (all.Failed()) status = "failed";
        report({"end", status, "0", "0", message, ""});
    }
};

}  // namespace

extern "C" int __real_main(int argc, char** argv);

extern "C" int __wrap_main(int argc, char** argv) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
    return __real_main(argc, argv);
}
