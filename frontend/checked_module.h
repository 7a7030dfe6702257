// A source that is checked once and lowered many times.
//
// The checked program is frozen, and each instantiation layers its own tables over it, as every program does over the
// standard library. So any number of threads share it, and no instantiation can depend on an earlier one.
//
// Checking may need an option's value: for a `#[cfg]`, in a type or in a pattern. Such an option is pinned, and another
// value for it means checking again, from the same syntax trees. Any other option is simply given a new body.
#pragma once

#include <map>
#include <mutex>

#include "frontend/frontend.h"

namespace umber::frontend {

class CheckedModule {
public:
    /// Reports the mistakes and the unused items of the request's program, whose files it adds to `sources`. It is of
    /// use only if there were no errors.
    CheckedModule(const StandardLibrary& library, const Request& request, SourceMap& sources, Diagnostics& diagnostics);

    /// As `frontend::compile`, but that `sources` is replaced, unless the tests are compiled, and unused items are not
    /// reported again. The request must have the same packages and files as the first. `was_checked_anew` tells whether
    /// no checking could be reused.
    ir::Module compile(const Request& request, SourceMap& sources, Diagnostics& diagnostics, Tests* tests,
                       ir::SourceInterface* source, bool& was_checked_anew) const;

private:
    struct Checked;

    std::shared_ptr<const Checked> checked_for(const Request& request, bool& was_checked_anew) const;
    std::shared_ptr<const Checked> checked_with(const Request& request, std::vector<Definition> definitions,
                                                bool& was_checked_anew) const;

    const StandardLibrary& library_;
    std::shared_ptr<const Checked> first_;

    mutable std::mutex mutex_;                                              ///< Only for looking at `others_`.
    mutable std::map<std::string, std::shared_ptr<const Checked>> others_;  ///< By the values of pinned options.
};

}  // namespace umber::frontend
