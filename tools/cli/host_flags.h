// The files that `umber build` writes for the host: reflection, and types for C++ and Rust.
#pragma once

#include "tools/cli/flags.h"
#include "tools/cli/output_files.h"
#include "tools/lib/compiler.h"

namespace umber::cli {

class HostFlags {
public:
    /// The flags point into this object.
    void add_to(Flags& flags);
    /// After parsing, and once the target is set. Throws `Failure` for bad usage.
    void apply(size_t input_count, CompileOptions& options) const;
    bool has_outputs() const { return !reflection_.empty() || !cpp_.empty() || !rust_.empty(); }
    const std::string& name() const { return name_; }
    void add_outputs(const CompileResult& result, OutputFiles& outputs) const;

private:
    std::string reflection_;
    std::string cpp_;
    std::string rust_;
    std::string name_;
};

}  // namespace umber::cli
