#include "backends/interpreter/reporter.h"

#include <algorithm>

#include "backends/device/descriptors.h"

namespace umber::interpreter {
namespace {

constexpr size_t kMaxFaults = 100;
constexpr size_t kMaxLines = 100'000;

}  // namespace

Reporter::Reporter(Program& program, Report& report, Namer namer)
    : program_(program), report_(report), namer_(std::move(namer)), links_(1), latest_sites_(program.steps.size()) {}

Site Reporter::site(Site call, uint32_t step) {
    auto& [latest_call, site] = latest_sites_[step];
    if (site != 0 && latest_call == call) return site;
    latest_call = call;
    if (const Site* known = sites_.find(pair_key(call, step))) return site = *known;
    if (links_.size() >> kSiteBits != 0) return site = 0;
    links_.push_back({call, step});
    return site = sites_[pair_key(call, step)] = size32(links_) - 1;
}

Span Reporter::span(Site site) const {
    return site == 0 ? program_.entry.span : program_.origins[links_[site].step].span;
}

std::string Reporter::describe(uint32_t index, uint64_t address) const {
    const Memory& memory = program_.memories[index];
    if (memory.global == nullptr) return describe_byte(index, address);
    const ir::Global& global = *memory.global;
    std::string name(program_.module.names.text(global.name));
    if (global.descriptors != ir::DescriptorCount::One) name = device::name_of(*memory.binding);
    if (global.space != ir::AddressSpace::Handle) {
        return format("`{}{}`", name,
                      program_.layout.path_to(program_.module.contents_of(global), global.layout, address));
    }
    const Image& image = memory.binding->image;
    const uint64_t row = address / image.width;
    const std::string slice = image.depth * image.layers > 1 ? format(", {}", row / image.height) : "";
    return format("the texel ({}, {}{}) of `{}`", address % image.width, row % image.height, slice, name);
}

std::string Reporter::describe_byte(uint32_t index, uint64_t address) const {
    const Memory& memory = program_.memories[index];
    return format("byte {} of `{}`", static_cast<int64_t>(address),
                  memory.global != nullptr ? program_.module.names.text(memory.global->name) : memory.name);
}

bool Reporter::is_new(DiagnosticCode code, Site site, Site other) const {
    return report_.faults.size() < kMaxFaults && !reported_.contains({code.id, site, other});
}

Report::Fault& Reporter::fault(DiagnosticCode code, Site site, Invocation invocation, std::string message, Site other) {
    reported_.emplace(code.id, site, other);
    const std::vector<Diagnostic::Label> labels = trace(site, "");
    const InvocationName who = namer_(invocation);
    return report_.faults.emplace_back(Report::Fault{{.code = code,
                                                      .message = std::move(message),
                                                      .primary = labels.front(),
                                                      .chain = {labels.begin() + 1, labels.end()},
                                                      .notes = {format("in {}{}", who.name, who.detail)}}});
}

std::vector<Diagnostic::Label> Reporter::trace(Site site, std::string label) const {
    std::vector<Diagnostic::Label> labels{{span(site), std::move(label)}};
    for (Site call = links_[site].call; call != 0; call = links_[call].call) {
        const Symbol callee = program_.origins[links_[call].step].callee;
        labels.push_back({span(call), format("in this call to `{}`", program_.module.names.text(callee))});
    }
    return labels;
}

void Reporter::move_latest_to(size_t position) {
    std::vector<Report::Fault>& faults = report_.faults;
    std::rotate(faults.begin() + static_cast<ptrdiff_t>(position), faults.end() - 1, faults.end());
}

bool Reporter::wants_lines() const { return report_.printed.size() <= kMaxLines; }

void Reporter::print(Site site, Invocation invocation, std::string text) {
    if (report_.printed.size() == kMaxLines) text = format("(the lines after these {} are dropped)", kMaxLines);
    if (wants_lines()) report_.printed.push_back({std::move(text), name(invocation), span(site)});
}

}  // namespace umber::interpreter
