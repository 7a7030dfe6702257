// Pinned git dependencies. A manifest's text reaches git only as whole arguments, never through a shell.
#pragma once

#include <string>
#include <string_view>

namespace umber::packages {

bool is_commit_hash(std::string_view text);
/// Whether git would take `text` for a repository on one of its built-in transports, and not for an option or for a
/// helper program to run.
bool is_repository_address(std::string_view text);
bool is_local_address(std::string_view text);

/// The user's cache, which ends in a slash. Empty if the environment names no place for it.
std::string cache_folder();

struct Checkout {
    std::string folder;  ///< Ends in a slash. Empty after a failure.
    std::string error;
};

/// The files of a commit, in the user's cache. Git runs only if they are not there yet, and they appear whole or not at
/// all. The arguments must have passed the tests above.
Checkout check_out(const std::string& address, const std::string& commit);

}  // namespace umber::packages
