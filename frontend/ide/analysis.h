// A program that is checked in full and kept, with an index of its names, for an editor to ask about.
#pragma once

#include <functional>
#include <memory>

#include "frontend/ide/index.h"
#include "frontend/steps.h"

namespace umber::ide {

/// Thrown by an observer that has seen what it wanted.
struct StopChecking {};

/// Makes an observer to stand in for the index, which then stays empty.
using MakeObserver = std::function<std::unique_ptr<sema::Observer>(sema::Program&)>;

class Analysis {
public:
    /// The files that `request` reads must stay as they are for as long as this is asked anything.
    Analysis(const frontend::StandardLibrary& library, frontend::Request request, const MakeObserver& observer = {});
    /// Of the standard library's own source, whose snapshot has no index.
    explicit Analysis(const frontend::StandardLibrary& library);

    sema::Program& program() { return workspace_.program; }
    const SourceMap& sources() const { return sources_; }
    const Index& index() const { return index_; }
    /// Those of the checker alone.
    uint32_t error_count() const { return error_count_; }

    /// Requests under which `#[cfg]` may keep code that it drops here.
    std::vector<frontend::Request> other_configurations();
    /// The program without its tests, as far as it is sound.
    const ir::Module& lowered();

private:
    void check(void (*collect)(sema::Program&));

    const frontend::StandardLibrary& library_;
    frontend::Request request_;
    SourceMap sources_;
    Diagnostics diagnostics_;
    frontend::Workspace workspace_;
    Index index_;
    std::unique_ptr<sema::Observer> stand_in_;
    uint32_t error_count_ = 0;
    std::optional<ir::Module> lowered_;
};

/// Analyses a program again, with another text for the file that is being edited.
using Reanalyse = std::function<std::unique_ptr<Analysis>(const std::string& text, const MakeObserver&)>;

}  // namespace umber::ide
