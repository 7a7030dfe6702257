// `--specialize` for a draw, whose stages may be compiled apart.
#pragma once

#include "tools/cli/session.h"

namespace umber::cli {

/// A value need fit only one of the compilations, and goes to each that it fits.
class BakedDraw {
public:
    /// Takes the values out of the session's options, which then give results that `bake` takes.
    explicit BakedDraw(Session& session);

    /// Specialises the outputs of a successful compilation. Throws `Failure` after reporting why it could not.
    void bake(CompileResult& part);
    /// Throws `Failure` after reporting each value that has fitted nothing.
    void require_every_value_baked();

private:
    struct Value {
        FieldValue field;
        bool is_baked = false;
        std::vector<CompileResult> refusals;
    };

    Session& session_;
    std::vector<Value> values_;
};

}  // namespace umber::cli
