// `umber fmt`.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "ir/support/terminal_text.h"
#include "tools/cli/commands.h"
#include "tools/cli/enclosing_package.h"
#include "tools/cli/session.h"
#include "tools/cli/signals.h"
#include "tools/fmt/format.h"
#include "tools/lib/codes.h"
#include "tools/lib/find_sources.h"

namespace umber::cli {
namespace {

/// More than the compiler takes, so that it is the compiler which says so.
constexpr uint64_t kMaxFormattedBytes = uint64_t{256} << 20;

/// Shows the first line that would change.
void print_difference(const std::string& path, std::string_view actual, std::string_view wanted) {
    const auto differs_at = static_cast<size_t>(std::ranges::mismatch(actual, wanted).in1 - actual.begin());
    const std::string_view same = actual.substr(0, differs_at);
    const auto line_of = [&](std::string_view text) {
        text.remove_prefix(same.rfind('\n') + 1);
        return printable(text.substr(0, text.find_first_of("\r\n")));
    };
    print(format("{}:{}: not formatted\n", printable(path), std::ranges::count(same, '\n') + 1));
    if (line_of(actual) != line_of(wanted)) print(format("-{}\n+{}\n", line_of(actual), line_of(wanted)));
}

/// A file with several names cannot be replaced in one step without parting them. Its room is set aside first, which
/// leaves little that can fail.
void overwrite_in_place(const std::string& path, std::string_view bytes) {
    const HeldInterrupts held;
    Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file) throw cannot_write(path, errno);
    const auto size = static_cast<off_t>(bytes.size());
    if (size > 0 && ::fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP) {
        throw cannot_write(path, errno);
    }
    if (const int error = write_all(file.get(), bytes)) throw cannot_write(path, error);
    if (::ftruncate(file.get(), size) != 0 || !file.close()) throw cannot_write(path, errno);
}

void replace_source(const std::string& path, std::string_view bytes) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) throw cannot_write(path, errno);
    if (!S_ISREG(status.st_mode)) {
        throw bad_usage(format("`{}` is not a file that can be replaced", path), "`umber fmt -` reads standard input");
    }
    if (status.st_nlink > 1) return overwrite_in_place(path, bytes);
    OutputFiles output;
    output.add(path, bytes);
    output.commit();
    // Only some users may give a file back to its owner.
    std::ignore = ::chown(path.c_str(), status.st_uid, status.st_gid);
}

void format_one(Session& session, const std::string& path, bool only_checks) {
    const bool is_piped = path == "-";
    const std::string name = is_piped ? "<stdin>" : path;
    const FileContents contents =
        is_piped ? read_all(Descriptor(::dup(STDIN_FILENO)), kMaxFormattedBytes) : read_file(path, kMaxFormattedBytes);
    if (contents.error != 0) throw cannot_read(name, contents.error);
    const auto [style, problem] = fmt::find_style(path);
    if (!problem.empty()) throw Failure{Status::BadRequest, codes::kUnreadableFile.id, problem};

    const auto [bytes, errors] = fmt::format_file(name, contents.bytes, style, session.options);
    print_error(errors.rendered);
    if (!bytes) throw Failure{errors.status};
    if (is_piped && !only_checks) return print(*bytes);
    if (*bytes == contents.bytes) return;
    if (!only_checks) return replace_source(path, *bytes);
    print_difference(name, contents.bytes, *bytes);
    throw Failure{Status::ProgramError};
}

}  // namespace

void format_sources(Session& session, const Invocation& invocation) {
    std::vector<std::string> paths;
    bool only_checks = false;
    Flags flags{
        {"paths", "[PATH]", "Files, folders, packages, or - for standard input; by default this package", &paths},
        {"--check", "", "Change nothing, and fail if a file is not formatted", &only_checks}};
    if (!session.parse_without_compiling(invocation, std::move(flags))) return;
    if (paths.empty())
        paths = {enclosing_package("format", "name files or folders, such as `.`, or `-` for standard input")};
    if (std::ranges::count(paths, "-") != 0) {
        if (paths.size() > 1) throw bad_usage("`-` cannot be formatted together with files");
        return format_one(session, "-", only_checks);
    }
    try {
        paths = find_sources(paths);
    } catch (const BadInputs& bad) {
        throw Failure{Status::BadRequest, codes::kUnreadableFile.id, bad.message};
    }
    for (const std::string& path : paths) {
        try {
            format_one(session, path, only_checks);
        } catch (const Failure& failure) {
            session.report(failure);
        }
    }
}

}  // namespace umber::cli
