// How the command talks to its user.
#pragma once

#include <string>
#include <string_view>

#include "tools/lib/status.h"

namespace umber::cli {

/// Ends a command. `main` prints it in the chosen error format, unless its message is empty.
struct Failure {
    Status status = Status::BadRequest;
    std::string_view code;
    std::string message;
    std::string help;
};

Failure bad_usage(std::string message, std::string help = "");
/// `error` is an `errno` value.
Failure cannot_read(const std::string& path, int error);
Failure cannot_write(const std::string& path, int error);
/// A file that was read but is of no use.
Failure bad_file(const std::string& path, std::string_view reason);

int exit_status(Status status);

enum class Crash : uint8_t { InCompiler, InDriver, InModule };
/// From now on, a fatal signal ends the process with a message and an exit status that blame the given party.
void report_crashes(Crash crash);

/// Gives an `errno` value.
int write_all(int descriptor, std::string_view bytes);
/// To standard output. Throws `Failure` if that takes no more.
void print(std::string_view text);
void print_error(std::string_view text);

}  // namespace umber::cli
