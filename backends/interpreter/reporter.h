// Turns what happens at a step into a report that has its source line, its calls and its invocation.
#pragma once

#include <functional>
#include <set>
#include <tuple>

#include "backends/interpreter/program.h"
#include "backends/interpreter/report.h"

namespace umber::interpreter {

/// A step together with the calls that led to it. Zero is none, or one too many to tell apart.
using Site = uint32_t;
inline constexpr uint32_t kSiteBits = 21;

/// A group is a workgroup or one run of a stage, counted in the order in which they ran.
struct Invocation {
    uint32_t group = 0;
    uint32_t index = 0;
};

struct InvocationName {
    std::string name;    ///< Such as "invocation (67, 0, 0)".
    std::string detail;  ///< Such as ", which is (3, 0, 0) in workgroup (1, 0, 0)".
};
using Namer = std::function<InvocationName(Invocation)>;

class Reporter {
public:
    Reporter(Program& program, Report& report, Namer namer);

    Site site(Site call, uint32_t step);
    Span span(Site site) const;
    const Step& step(Site site) const { return program_.steps[links_[site].step]; }
    std::string name(Invocation invocation) const { return namer_(invocation).name; }
    /// Such as "`tile[3]`".
    std::string describe(uint32_t memory, uint64_t address) const;
    /// Such as "byte -4 of `nodes`".
    std::string describe_byte(uint32_t memory, uint64_t address) const;

    /// Whether a fault is still worth a report. Each site gets one of a kind, and a job a hundred in all.
    bool is_new(DiagnosticCode code, Site site, Site other = 0) const;
    /// Reports a fault that is new. The result is valid until the next.
    Report::Fault& fault(DiagnosticCode code, Site site, Invocation invocation, std::string message, Site other = 0);
    /// A label at the site, and then one at each call that led there.
    std::vector<Diagnostic::Label> trace(Site site, std::string label) const;
    /// Where the next fault will stand, and a way to put the latest one there afterwards.
    size_t position() const { return report_.faults.size(); }
    void move_latest_to(size_t position);

    bool wants_lines() const;
    void print(Site site, Invocation invocation, std::string text);

private:
    struct Link {
        Site call = 0;
        uint32_t step = 0;
    };

    Program& program_;
    Report& report_;
    Namer namer_;
    std::vector<Link> links_;
    WordMap<Site> sites_;
    std::vector<std::pair<Site, Site>> latest_sites_;  ///< For each step, the last call that led there, and the result.
    std::set<std::tuple<std::string_view, Site, Site>> reported_;
};

}  // namespace umber::interpreter
