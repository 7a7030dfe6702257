// The parameters of the call that the cursor is in.
#pragma once

#include <optional>

#include "frontend/ide/analysis.h"
#include "frontend/ide/declarations.h"

namespace umber::ide {

struct SignatureHelp {
    struct Overload {
        Signature signature;
        std::string documentation;
    };

    std::vector<Overload> overloads;
    size_t chosen = 0;
    size_t parameter = 0;  ///< A method's receiver counts.
};

/// `cursor` is an offset in `file`. `reanalyse` is for a call that is too unfinished for `analysis` to know its callee.
std::optional<SignatureHelp> signature_help(Analysis& analysis, const SourceFile& file, uint32_t cursor,
                                            const Reanalyse& reanalyse);

}  // namespace umber::ide
