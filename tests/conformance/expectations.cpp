#include "tests/conformance/expectations.h"

#include <algorithm>

#include "ir/support/format.h"
#include "tests/harness/case_files.h"

namespace umber::conformance {

using harness::Failure;

const Bytes& contents(const RunResult& result, const std::string& name) {
    if (result.buffers.contains(name)) return result.buffers.at(name);
    if (result.images.contains(name)) return result.images.at(name).texels;
    throw Failure(format("the run has no buffer, image or target `{}`", name));
}

void check_results(const RunResult& result, const Run& run, double least_tolerance) {
    for (auto [name, expected] : run.expected) {
        for (Values::Item& item : expected.items) item.tolerance = std::max(item.tolerance, least_tolerance);
        for (const auto& [offset, target] : expected.pointers) {
            if (!result.addresses.contains(target.first)) throw Failure(format("nothing points to `{}`", target.first));
            store_bits(&expected.bytes[offset], sizeof(uint64_t), result.addresses.at(target.first) + target.second);
        }
        const std::string difference = describe_difference(expected, contents(result, name), run.outliers);
        if (!difference.empty()) throw Failure(format("in `{}`, {}", name, difference));
    }
}

void check_reports(const RunResult& result, const Run& run) {
    std::vector<Message> faults = result.faults;
    for (const Run::Fault& wanted : run.faults) {
        const auto found = std::ranges::find_if(faults, [&](const Message& fault) {
            std::string text = fault.text;
            for (const std::string& note : fault.notes) text += ", " + note;
            return fault.primary.place.line == wanted.line && text.find(wanted.words) != text.npos;
        });
        if (found == faults.end()) {
            throw Failure(format("line {} does not report `{}`:\n{}", wanted.line, wanted.words, result.rendered));
        }
        faults.erase(found);
    }
    if (!faults.empty()) throw Failure(format("line {} reports: {}", faults[0].primary.place.line, faults[0].text));

    std::string printed, wanted;
    for (const PrintedLine& line : result.printed) printed += line.text + '\n';
    for (const std::string& line : run.printed) wanted += line + '\n';
    if (printed != wanted) throw Failure("it prints:\n" + printed);
}

}  // namespace umber::conformance
