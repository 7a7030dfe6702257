#include "tools/cli/failure.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "tools/lib/codes.h"
#include "tools/lib/files.h"

namespace umber::cli {
namespace {

void blame_compiler(int /*signal*/) {
    print_error("error[E4902]: internal compiler error: Umber crashed; this is a defect\n");
    ::_exit(exit_status(Status::InternalError));
}

void blame_driver(int /*signal*/) {
    print_error(
        "error[E4108]: the Vulkan driver crashed; on a driver that runs on the CPU, look for an index out of range\n");
    ::_exit(exit_status(Status::ProgramError));
}

void blame_module(int /*signal*/) {
    print_error("error[E4101]: cannot read the SPIR-V module: it is malformed\n");
    ::_exit(exit_status(Status::BadRequest));
}

}  // namespace

Failure bad_usage(std::string message, std::string help) {
    return {Status::BadRequest, codes::kBadUsage.id, std::move(message), std::move(help)};
}

Failure cannot_read(const std::string& path, int error) { return bad_file(path, describe_error(error)); }

Failure bad_file(const std::string& path, std::string_view reason) {
    return {Status::BadRequest, codes::kUnreadableFile.id, format("cannot read `{}`: {}", path, reason)};
}

Failure cannot_write(const std::string& path, int error) {
    // A reader such as `head` that has seen enough needs no explanation.
    if (error == EPIPE) return {};
    return {Status::BadRequest, codes::kUnwritableFile.id,
            format("cannot write `{}`: {}", path, describe_error(error))};
}

int exit_status(Status status) {
    switch (status) {
        case Status::Success: return 0;
        case Status::ProgramError: return 1;
        case Status::BadRequest:
        case Status::Unsupported:
        case Status::NoDevice:
        case Status::CallbackFailed:
        case Status::OutOfMemory: return 2;
        case Status::InternalError: break;
    }
    return 3;
}

void report_crashes(Crash crash) {
    struct sigaction action {};
    action.sa_handler = crash == Crash::InDriver   ? blame_driver
                        : crash == Crash::InModule ? blame_module
                                                   : blame_compiler;
    action.sa_flags = SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) ::sigaction(signal, &action, nullptr);
}

int write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(static_cast<size_t>(count));
        } else if (errno == EAGAIN) {
            pollfd wanted{descriptor, POLLOUT};
            ::poll(&wanted, 1, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

void print(std::string_view text) {
    if (const int error = write_all(STDOUT_FILENO, text)) throw cannot_write("standard output", error);
}

void print_error(std::string_view text) { write_all(STDERR_FILENO, text); }

}  // namespace umber::cli
