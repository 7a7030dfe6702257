// What the opaque handles of umber.h are.
#pragma once

#include <umber/umber.h>

#include <array>
#include <mutex>

#include "ir/support/arena.h"
#include "tools/lib/c_arguments.h"

/// Results and modules share the compiler, so that handles can be destroyed in any order.
struct UmberCompiler {
    std::shared_ptr<const umber::Compiler> compiler;
};

struct UmberOptions {
    umber::CompileOptions options{.reflect = true};
};

struct UmberFile {
    std::optional<std::string> text;
    bool is_lost = false;  ///< There was no memory for its text, which must not pass for a missing file.
};

struct UmberModule {
    std::shared_ptr<const umber::Compiler> compiler;
    std::shared_ptr<const umber::LoadedModule> module;
    std::vector<std::string> definitions;
};

struct UmberResult {
    std::shared_ptr<const umber::Compiler> compiler;
    umber::CompileResult result;

    // These point into `result` and `arena`.
    umber::Arena arena;
    umber::List<UmberDiagnostic> diagnostics;
    umber::List<UmberDependency> dependencies;
    umber::List<UmberOutput> outputs;
    umber::List<UmberDump> dumps;
    uint64_t interface_hash = 0;

    // Each is written when it is first asked for.
    mutable std::mutex mutex;
    mutable std::array<std::optional<std::string>, UMBER_DOCUMENT_REPORT_TABLE + 1> documents;
};

namespace umber::api {

constexpr UmberStatus to_c(Status status) { return static_cast<UmberStatus>(status); }
static_assert(to_c(Status::BadRequest) == UMBER_ERROR_INVALID_ARGUMENT &&
              to_c(Status::CallbackFailed) == UMBER_ERROR_CALLBACK);

/// The body of every function that can fail: gives what `work` returns, and lets nothing that it throws out.
template <class Work>
UmberStatus guarded(const Work& work) noexcept {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return UMBER_ERROR_OUT_OF_MEMORY;
    } catch (const std::length_error&) {
        return UMBER_ERROR_OUT_OF_MEMORY;
    } catch (...) {
        return UMBER_ERROR_INTERNAL;
    }
}

/// Stores null through an out parameter. Returns whether there is one.
template <class Handle>
bool clear(Handle** handle) {
    if (handle != nullptr) *handle = nullptr;
    return handle != nullptr;
}

/// Whether a pointer and a size can be a text. A size with its top bit set is a negative number gone astray.
inline bool is_text(const char* text, size_t size) { return (text != nullptr || size == 0) && size <= PTRDIFF_MAX; }
inline std::string_view view_of(const char* text, size_t size) { return size == 0 ? "" : std::string_view(text, size); }

/// A copy, since a callback may change or destroy the original while it is in use.
inline CompileOptions options_of(const UmberOptions* options) {
    return options != nullptr ? options->options : UmberOptions().options;
}

/// Makes the handle, and returns the result's status. Call it within `guarded`.
UmberStatus hand_over(std::shared_ptr<const Compiler> compiler, CompileResult result, UmberResult** handle);

/// For a result that does not serve a call: hands over one whose diagnostic says why.
UmberStatus refuse_result(const UmberResult& unfit, std::string reason, UmberResult** handle);

}  // namespace umber::api
