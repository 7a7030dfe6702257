#include "tools/lib/runner/report_buffer.h"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

#include "backends/interpreter/codes.h"
#include "ir/message.h"
#include "tools/lib/runner/faults.h"

namespace umber::runner {
namespace {

using namespace ir::report;

/// The buffer's words, of which those past the end are zero.
class Words {
public:
    explicit Words(const Bytes& bytes) : bytes_(bytes) {}

    size_t size() const { return bytes_.size() / sizeof(uint32_t); }
    uint32_t operator[](size_t position) const {
        uint32_t word = 0;
        if (position < size()) std::memcpy(&word, &bytes_[position * sizeof word], sizeof word);
        return word;
    }

private:
    const Bytes& bytes_;
};

struct Record {
    ir::Stage stage;
    std::array<uint32_t, 3> invocation;
    uint32_t site;
    std::vector<uint64_t> values;
};

/// Invocation by invocation, whichever order the device ran them in.
std::vector<Record> read_records(const Words& words, ir::Stage stage, size_t site_count) {
    std::vector<Record> records;
    for (size_t at = kHeaderSize; words[at + kSizeWord] >= kFirstValueWord; at += words[at + kSizeWord]) {
        const size_t end = at + words[at + kSizeWord];
        if (end > words.size()) break;
        if (words[at + kStageWord] != static_cast<uint32_t>(stage) || words[at + kSiteWord] >= site_count) continue;
        Record& record = records.emplace_back(Record{stage, {}, words[at + kSiteWord]});
        for (size_t axis = 0; axis < 3; ++axis) record.invocation[axis] = words[at + kInvocationWord + axis];
        for (size_t value = at + kFirstValueWord; value < end; value += kValueSize) {
            record.values.push_back(uint64_t{words[value + 1]} << 32 | words[value]);
        }
    }
    std::ranges::stable_sort(records, {}, [](const Record& record) {
        return std::tuple(record.invocation[2], record.invocation[1], record.invocation[0]);
    });
    return records;
}

std::string invocation_of(const Record& record) {
    const auto [x, y, z] = record.invocation;
    if (record.stage == ir::Stage::Vertex) return format("vertex {} of instance {}", x, y);
    if (record.stage == ir::Stage::Fragment) return format("pixel ({}, {})", x, y);
    if (record.stage == ir::Stage::TessControl) return format("vertex {} of patch {}", x, y);
    if (record.stage == ir::Stage::TessEval) return format("a vertex of patch {}", y);
    if (record.stage == ir::Stage::Geometry) return format("invocation {} of primitive {}", x, y);
    if (record.stage == ir::Stage::Task || record.stage == ir::Stage::Mesh)
        return format("{} invocation ({}, {}, {})", ir::info(record.stage).name, x, y, z);
    return format("invocation ({}, {}, {})", x, y, z);
}

Diagnostic describe_fault(const ReportSite& site, const Record& record, size_t count) {
    const DiagnosticCode code = site.kind == Kind::Assert     ? codes::kFaultAssertion
                                : site.kind == Kind::Pointer  ? codes::kFaultPointer
                                : site.kind == Kind::Division ? codes::kFaultDivision
                                                              : codes::kFaultIndex;
    Diagnostic fault{.code = code, .message = ir::render_message(site.message, record.values), .primary = {site.span}};
    if (site.call) fault.via(site.call, format("in this call to `{}`", site.callee));
    fault.note("in " + invocation_of(record));
    if (count > 1) fault.note(format("this was reported {} times", count));
    return fault;
}

interpreter::Report report_of(const std::vector<Record>& records, const std::vector<ReportSite>& sites) {
    std::vector<size_t> counts(sites.size());
    for (const Record& record : records) ++counts[record.site];
    interpreter::Report report;
    for (const Record& record : records) {
        const ReportSite& site = sites[record.site];
        if (site.kind == Kind::Print) {
            report.printed.push_back({ir::render_message(site.message, record.values), invocation_of(record),
                                      site.call ? site.call : site.span});
        } else if (const size_t count = std::exchange(counts[record.site], 0)) {
            report.faults.push_back({describe_fault(site, record, count)});
        }
    }
    return report;
}

interpreter::Report report_of_losses(const Words& words) {
    interpreter::Report report;
    if (const uint32_t lines = words[kLostPrintsWord]) {
        report.printed.push_back({format("({} more lines did not fit in the report buffer)", lines)});
    }
    if (const uint32_t faults = words[kLostFaultsWord]) {
        Diagnostic lost{.code = codes::kFaultsLost,
                        .message = format("{} faults did not fit in the report buffer", faults)};
        lost.help("run fewer invocations, print less, or mend the faults that did fit");
        report.faults.push_back({std::move(lost)});
    }
    return report;
}

}  // namespace

void read_report_buffer(const CompileResult& program, List<Selection> stages, RunResult& result) {
    const auto buffer = result.buffers.find(std::string(kBufferName));
    const auto has_table = [](const Selection& stage) { return stage.output != nullptr && stage.output->report_table; };
    if (buffer == result.buffers.end() || std::ranges::none_of(stages, has_table)) return;
    const Words words(buffer->second);
    for (const Selection& stage : stages) {
        if (!has_table(stage)) continue;
        const ReportTable& table = *stage.output->report_table;
        add_report(report_of(read_records(words, stage.entry->stage, table.sites.size()), table.sites), stage.output,
                   program, result);
    }
    add_report(report_of_losses(words), nullptr, program, result);
}

}  // namespace umber::runner
