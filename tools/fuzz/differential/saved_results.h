// Results in a file, for comparing one machine with another. After the heading each line holds a seed, the hash of its
// source and the hash of its words. Files may be concatenated.
#pragma once

#include <fstream>
#include <map>
#include <optional>
#include <string>

#include "tools/fuzz/differential/outcome.h"
#include "tools/fuzz/generator/program.h"

namespace umber::fuzz {

/// Every method of these two throws if the file cannot be used.
class ResultsWriter {
public:
    explicit ResultsWriter(const std::string& path);
    void add(const Program& program, const Outcome& result);

private:
    void write_line(const std::string& line);

    std::string path_;
    std::ofstream file_;
};

class SavedResults {
public:
    explicit SavedResults(const std::string& path);
    std::optional<Outcome> find(const Program& program) const;

private:
    struct Hashes {
        std::string source;
        std::string words;
    };

    std::string path_;
    std::map<uint64_t, Hashes> by_seed_;
};

}  // namespace umber::fuzz
