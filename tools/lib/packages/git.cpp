#include "tools/lib/packages/git.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <vector>

#include "ir/support/format.h"
#include "tools/lib/files.h"

namespace umber::packages {
namespace {

namespace fs = std::filesystem;

/// What went wrong, if anything did.
using Failure = std::optional<std::string>;

/// Git sets these for its hooks, and they would turn our commands on the repository that a hook runs in.
bool names_a_repository(std::string_view variable) {
    constexpr std::string_view kNames[] = {
        "GIT_DIR",       "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR",
        "GIT_NAMESPACE", "GIT_PREFIX",    "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE",     "GIT_QUARANTINE_PATH"};
    return std::find(std::begin(kNames), std::end(kNames), variable.substr(0, variable.find('='))) != std::end(kNames);
}

/// Pointers to the strings and then a null, as `exec` takes them.
std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& string : strings) pointers.push_back(string.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// Gives an `errno` value.
int spawn_git(std::vector<std::string> arguments, const Descriptor& output, pid_t& process) {
    std::vector<std::string> variables{"GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file"};
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (!names_a_repository(*variable)) variables.emplace_back(*variable);
    }
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
    // This thread may block signals, but an interrupt should end git too.
    posix_spawnattr_t attributes;
    sigset_t none;
    ::sigemptyset(&none);
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int error = ::posix_spawnp(&process, "git", &actions, &attributes, pointers_to(arguments).data(),
                                     pointers_to(variables).data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    return error;
}

/// Runs git on the repository `scratch/git`.
Failure run_git(const std::string& scratch, std::initializer_list<std::string> command) {
    // No hook runs, and the files come out the same whatever the user's settings.
    std::vector<std::string> arguments{"git", "--git-dir", scratch + "/git"};
    for (const char* setting : {"core.hooksPath=/dev/null", "core.autocrlf=false", "core.symlinks=false",
                                "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false"}) {
        arguments.insert(arguments.end(), {"-c", setting});
    }
    arguments.insert(arguments.end(), command);

    const std::string log_path = scratch + "/log";
    const Descriptor log(::open(log_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    if (!log) return format("cannot write `{}`: {}", log_path, describe_error(errno));
    pid_t process = 0;
    if (const int error = spawn_git(std::move(arguments), log, process)) {
        return format("cannot run `git`: {}; install git to use this dependency", describe_error(error));
    }
    int status = -1;
    while (::waitpid(process, &status, 0) < 0 && errno == EINTR) continue;
    if (status == 0) return std::nullopt;
    const std::string said = read_file(log_path, 1U << 20).bytes;
    return "git says: " + std::string(said.begin(), std::find(said.begin(), said.end(), '\n'));
}

/// Leaves the commit's files in `scratch/files`.
Failure fetch(const std::string& scratch, const std::string& address, const std::string& commit) {
    if (Failure failure = run_git(scratch, {"init", "--quiet", "--bare", "--template="})) return failure;
    // Not every server hands out a commit by its hash.
    if (run_git(scratch, {"fetch", "--quiet", "--no-recurse-submodules", "--depth=1", "--", address, commit})) {
        if (Failure failure = run_git(scratch, {"fetch", "--quiet", "--no-recurse-submodules", "--", address,
                                                "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"})) {
            return failure;
        }
    }
    if (run_git(scratch, {"cat-file", "-e", commit + "^{commit}"})) return "the repository has no such commit";
    std::error_code error;
    fs::create_directory(scratch + "/files", error);
    return run_git(scratch, {"--work-tree", scratch + "/files", "read-tree", "--reset", "-u", commit});
}

void remove_partial_fetches(const std::string& folder) {
    std::error_code error, ignored;
    for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
        if (at->path().filename().string().starts_with("partial-")) fs::remove_all(at->path(), ignored);
    }
}

/// Whether ssh would take every part of `[user@]host[:port]` for what it is.
bool is_host(std::string_view text) {
    const auto is_allowed = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::strchr("-._~@:[]%", c) != nullptr;
    };
    return !text.empty() && text.front() != '-' && text.find("@-") == text.npos && text.find("[-") == text.npos &&
           std::all_of(text.begin(), text.end(), is_allowed);
}

}  // namespace

bool is_commit_hash(std::string_view text) {
    return text.size() == 40 && text.find_first_not_of("0123456789abcdef") == text.npos;
}

bool is_local_address(std::string_view text) { return text.find(':') == text.npos || text.find('/') < text.find(':'); }

bool is_repository_address(std::string_view text) {
    if (text.empty() || text.front() == '-') return false;
    if (is_local_address(text) || text.starts_with("file://")) return true;
    for (const std::string_view scheme : {"https://", "http://", "ssh://", "git://"}) {
        if (!text.starts_with(scheme)) continue;
        text.remove_prefix(scheme.size());
        return is_host(text.substr(0, text.find('/')));
    }
    // That leaves `user@host:path`. Both `name::address` and `name://address` would run `git-remote-name`.
    const size_t colon = text.find(':');
    const std::string_view path = text.substr(colon + 1);
    return is_host(text.substr(0, colon)) && !path.empty() && !path.starts_with(':') && !path.starts_with("//") &&
           !path.starts_with('-');
}

std::string cache_folder() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets variables.
        return std::string(value != nullptr ? value : "");
    };
    if (const std::string folder = variable("UMBER_CACHE_DIR"); !folder.empty()) return folder + "/";
    if (const std::string folder = variable("XDG_CACHE_HOME"); folder.starts_with('/')) return folder + "/umber/";
    if (const std::string folder = variable("HOME"); !folder.empty()) return folder + "/.cache/umber/";
    return "";
}

Checkout check_out(const std::string& address, const std::string& commit) {
    const std::string cache = cache_folder();
    if (cache.empty()) return {.error = "there is no cache folder; set `UMBER_CACHE_DIR`"};
    // A commit's hash fixes its files, so mirrors of a repository share one entry.
    const std::string folder = cache + "git/" + commit;
    std::error_code error;
    if (fs::is_directory(folder, error)) return {folder + "/"};

    fs::create_directories(cache + "git", error);
    // Fetches take turns, so whatever is partial now was left by a process that was killed.
    const Descriptor lock(::open((cache + "git").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (lock && ::flock(lock.get(), LOCK_EX) == 0) {
        remove_partial_fetches(cache + "git");
        if (std::error_code absent; fs::is_directory(folder, absent)) return {folder + "/"};
    }
    std::string scratch = cache + "git/partial-XXXXXX";
    if (error || ::mkdtemp(scratch.data()) == nullptr) {
        return {.error = format("cannot write to `{}`: {}", cache, describe_error(error ? error.value() : errno))};
    }
    Failure failure = fetch(scratch, address, commit);
    if (!failure) {
        fs::rename(scratch + "/files", folder, error);
        // Another process may have got there first, with the same files.
        if (!fs::is_directory(folder, error)) failure = format("cannot create `{}`", folder);
    }
    fs::remove_all(scratch, error);
    if (failure) return {.error = std::move(*failure)};
    return {folder + "/"};
}

}  // namespace umber::packages
