// `-MD` and its companions: rules that tell Make and Ninja which files an output was made from.
#pragma once

#include <string>
#include <vector>

#include "tools/cli/flags.h"
#include "tools/cli/output_files.h"

namespace umber::cli {

class Depfiles {
public:
    /// The flags point into this object.
    void add_to(Flags& flags);
    /// After parsing. Throws `Failure` for bad usage.
    void prepare(size_t task_count, bool writes_to_standard_output);

    /// A depfile that several tasks share is added once each of them has a rule.
    void add_outputs(size_t task, const std::vector<std::string>& made, const std::vector<std::string>& read,
                     OutputFiles& outputs);
    void forget(size_t task) { rules_[task].clear(); }

private:
    std::string rule(const std::vector<std::string>& made, const std::vector<std::string>& read) const;

    bool is_wanted_ = false;
    bool has_phony_rules_ = false;
    std::string path_;
    std::vector<std::string> targets_;
    std::vector<std::string> rules_;  ///< By task.
};

}  // namespace umber::cli
