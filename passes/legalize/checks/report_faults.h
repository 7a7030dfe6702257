#pragma once

#include <string>
#include <vector>

#include "ir/module.h"
#include "ir/report_buffer.h"
#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"

namespace umber::passes {

/// One thing that a debug build can report.
struct ReportSite {
    ir::report::Kind kind = ir::report::Kind::Assert;
    Symbol message;  ///< The template, as `ir/message.h` defines it.
    Span span;
    /// If `span` is in a function of the standard library: the user's call that leads there, and what it calls.
    Span call;
    Symbol callee;
};

struct ReportOptions {
    const SourceMap* sources = nullptr;  ///< Tells the standard library from the user's code.
    ir::report::Binding binding;
    /// Whether `element` and `extract_lane` report a bad index by themselves, as they must in IR that was read from
    /// text. The front end puts a `check_index` where the source has the index, which is the better place.
    bool reports_accesses = false;
};

/// Reports a resource that has the report buffer's binding.
void check_report_binding(const ir::Module& module, ir::report::Binding binding, Diagnostics& diagnostics);

/// Makes a resolved module write each fault and `print` to the report buffer. A record's site is an index into the
/// result. The faults still happen, so `define_faults` comes next. The functions that this appends have none.
std::vector<ReportSite> report_faults(ir::Module& module, const ReportOptions& options);

}  // namespace umber::passes
