// Runs generated programs by several routes, and reports each on which they disagree. See docs/fuzzing.md.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

#include "ir/support/format.h"
#include "tools/fuzz/differential/rustc.h"
#include "tools/fuzz/differential/saved_results.h"
#include "tools/fuzz/differential/settings.h"
#include "tools/fuzz/differential/worker.h"
#include "tools/fuzz/generator/pieces.h"

namespace umber::fuzz {
namespace {

constexpr uint64_t kProgramsPerBatch = 64;

void print(const std::string& text) {
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

struct Disagreement {
    Route route;
    /// The nearest route before it, which has another result. Without one, `route` failed.
    std::optional<Route> reference;
};

std::optional<Disagreement> find_disagreement(const Outcomes& outcomes) {
    std::optional<Route> reference;
    for (const auto& [route, outcome] : outcomes) {
        if (outcome.kind == Outcome::Kind::Unsupported) continue;
        if (outcome.kind == Outcome::Kind::Failure) return Disagreement{route};
        if (reference && outcome.text != outcomes.at(*reference).text) return Disagreement{route, reference};
        reference = route;
    }
    return std::nullopt;
}

class Comparer {
public:
    explicit Comparer(const Settings& settings) : settings_(settings), worker_(settings.use_layers) {
        if (!settings.compare_path.empty()) saved_.emplace(settings.compare_path);
        if (!settings.save_path.empty()) writer_.emplace(settings.save_path);
    }

    /// Whether all agreed.
    bool run() {
        for (uint64_t done = 0; done < settings_.count; done += kProgramsPerBatch) {
            run_batch(settings_.first + done, std::min(kProgramsPerBatch, settings_.count - done));
        }
        std::string counts;
        for (const auto& [route, count] : result_counts_) counts += format(" {} {}", name_of(route), count);
        print(format("results:{}\n{} programs, {} disagreements\n", counts, settings_.count, disagreement_count_));
        if (saved_ && !result_counts_.contains(Route::Saved)) {
            throw std::runtime_error(format("`{}` has none of these seeds", settings_.compare_path));
        }
        return disagreement_count_ == 0;
    }

private:
    void run_batch(uint64_t first, uint64_t count) {
        std::vector<Program> programs;
        std::vector<Program> for_rustc;
        while (programs.size() < count) {
            programs.push_back(generate(first + programs.size()));
            if (programs.back().is_rust && settings_.routes.contains(Route::Rustc))
                for_rustc.push_back(programs.back());
        }
        const std::vector<Outcome> from_rustc = run_with_rustc(for_rustc);
        auto next_from_rustc = from_rustc.begin();
        for (const Program& program : programs) {
            Outcomes outcomes;
            if (const auto saved = saved_ ? saved_->find(program) : std::nullopt) outcomes[Route::Saved] = *saved;
            for (const Route route : settings_.routes) {
                if (route != Route::Rustc) {
                    outcomes[route] = run_alone(route, program);
                } else if (program.is_rust) {
                    outcomes[route] = *next_from_rustc++;
                }
            }
            record(program, outcomes);
        }
    }

    Outcome run_alone(Route route, const Program& program) {
        return route == Route::Rustc ? run_with_rustc({&program, 1}).front()
                                     : worker_.run(route, umber_source(program));
    }

    void record(const Program& program, const Outcomes& outcomes) {
        const Outcome* most_trusted = nullptr;
        for (const auto& [route, outcome] : outcomes) {
            if (outcome.kind != Outcome::Kind::Result) continue;
            ++result_counts_[route];
            if (most_trusted == nullptr) most_trusted = &outcome;
        }
        if (writer_ && most_trusted != nullptr) writer_->add(program, *most_trusted);

        const std::optional<Disagreement> disagreement = find_disagreement(outcomes);
        if (!disagreement) return;
        ++disagreement_count_;
        const std::string path = format("{}/{}", settings_.findings_folder, program.seed);
        std::string report = format("seed {}: {}.umb\n", program.seed, path);
        std::string_view previous;
        for (const auto& [route, outcome] : outcomes) {
            const std::string_view text = outcome.text == previous ? first_line(outcome.text) : outcome.text;
            report += format("  {:<10} {}{}", name_of(route), text, text.ends_with('\n') ? "" : "\n");
            previous = outcome.text;
        }
        print(report);
        save(program, path);
        if (settings_.shrinks && disagreement->reference != Route::Saved) {
            save(shrunk(program, *disagreement, outcomes.at(disagreement->route)), path + "-shrunk");
        }
    }

    Program shrunk(Program program, const Disagreement& disagreement, const Outcome& original) {
        program.items = shrink(program.items, [&](const std::string& items) {
            const Program candidate{program.seed, program.is_rust, items};
            // Most candidates do not compile, which a route through Umber finds soonest.
            const Outcome outcome = run_alone(disagreement.route, candidate);
            if (outcome.kind != original.kind) return false;
            if (!disagreement.reference) return first_line(outcome.text) == first_line(original.text);
            const Outcome reference = run_alone(*disagreement.reference, candidate);
            return reference.kind == Outcome::Kind::Result && reference.text != outcome.text;
        });
        return program;
    }

    void save(const Program& program, const std::string& stem) const {
        const auto write = [](const std::string& path, const std::string& text) {
            if (!(std::ofstream(path) << text << std::flush))
                throw std::runtime_error(format("cannot write `{}`", path));
        };
        std::filesystem::create_directories(settings_.findings_folder);
        write(stem + ".umb", umber_source(program));
        if (program.is_rust) write(stem + ".rs", rust_source({&program, 1}));
    }

    const Settings& settings_;
    Worker worker_;
    std::optional<SavedResults> saved_;
    std::optional<ResultsWriter> writer_;
    std::map<Route, uint64_t> result_counts_;
    uint64_t disagreement_count_ = 0;
};

}  // namespace
}  // namespace umber::fuzz

int main(int argc, char** argv) {
    using namespace umber::fuzz;
    const std::optional<Settings> settings = parse_flags(argc, argv);
    if (!settings) return 2;
    try {
        if (!settings->only_prints) return Comparer(*settings).run() ? 0 : 1;
        for (uint64_t done = 0; done < settings->count; ++done) print(umber_source(generate(settings->first + done)));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 2;
    }
}
