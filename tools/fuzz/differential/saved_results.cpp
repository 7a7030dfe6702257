#include "tools/fuzz/differential/saved_results.h"

#include <sstream>
#include <stdexcept>

#include "ir/support/format.h"

namespace umber::fuzz {
namespace {

constexpr const char* kHeading = "umber-differential-results 1";

}  // namespace

ResultsWriter::ResultsWriter(const std::string& path) : path_(path), file_(path) { write_line(kHeading); }

void ResultsWriter::add(const Program& program, const Outcome& result) {
    write_line(format("{} {} {}", program.seed, hash_of(umber_source(program)), result.text));
}

void ResultsWriter::write_line(const std::string& line) {
    if (!(file_ << line << std::endl)) throw std::runtime_error(format("cannot write `{}`", path_));
}

SavedResults::SavedResults(const std::string& path) : path_(path) {
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line) || line != kHeading) {
        throw std::runtime_error(format("cannot read `{}`, or it does not start with `{}`", path, kHeading));
    }
    for (size_t number = 2; std::getline(file, line); ++number) {
        if (line == kHeading) continue;
        uint64_t seed = 0;
        Hashes hashes;
        if (std::istringstream words(line); !(words >> seed >> hashes.source >> hashes.words)) {
            throw std::runtime_error(format("{}:{}: expected a seed and two hashes", path, number));
        }
        by_seed_[seed] = hashes;
    }
}

std::optional<Outcome> SavedResults::find(const Program& program) const {
    const auto found = by_seed_.find(program.seed);
    if (found == by_seed_.end()) return std::nullopt;
    if (found->second.source != hash_of(umber_source(program))) {
        throw std::runtime_error(
            format("`{}` is from a generator in which seed {} is another program", path_, program.seed));
    }
    return Outcome{Outcome::Kind::Result, found->second.words};
}

}  // namespace umber::fuzz
