#include "tools/cli/batch.h"

#include <sched.h>

#include <numeric>
#include <utility>

#include "ir/support/format.h"
#include "tools/cli/flag_values.h"
#include "tools/cli/heap.h"
#include "tools/cli/in_order.h"
#include "tools/cli/watcher.h"

namespace umber::cli {

void Batch::add_to(Flags& flags) {
    flags.insert(flags.end(),
                 {{"files", "FILE", "Source files: .umb, or the IR's .uir", &sources_},
                  {"--entry", "NAME", "An entry point, perhaps with generic arguments; may be repeated", &entries_},
                  {"-j,--jobs", "N", "How many to compile at once; by default one for each processor", &jobs_},
                  {"--watch", "", "Keep running, and compile again when a file changes", &watches_}});
}

std::vector<Batch::Task> Batch::tasks() const {
    std::vector<Task> tasks;
    for (const std::string& source : sources_) {
        if (entries_.empty()) tasks.push_back({source});
        for (const std::string& entry : entries_) tasks.push_back({source, entry});
    }
    return tasks;
}

size_t Batch::thread_count(size_t task_count) const {
    if (jobs_.empty()) {
        cpu_set_t allowed;
        if (task_count == 1 || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 1;
        return static_cast<size_t>(CPU_COUNT(&allowed));
    }
    const std::vector<uint32_t> numbers = parse_numbers(jobs_, ',');
    if (numbers.size() == 1 && numbers[0] != 0) return numbers[0];
    throw bad_value("-j", jobs_, "a whole number above zero");
}

void Batch::run(Session& session, const Finish& finish) const {
    const std::vector<Task> all = tasks();
    const size_t threads = thread_count(all.size());
    if (!watches_) prefer_huge_pages();
    Watcher watcher(all.size());
    std::vector<size_t> due(all.size());
    std::iota(due.begin(), due.end(), size_t{0});
    for (;; due = watcher.wait()) {
        // An editor's old file frees an inode, which an output may get next.
        session.outputs.reset();
        for (const std::string& source : sources_) session.outputs.protect(source);
        for (const std::string& file : watcher.files()) session.outputs.protect(file);
        watcher.begin_round();

        std::vector<Session::Compiled> results(due.size());
        std::string last_messages;
        const auto compile = [&](size_t at) {
            results[at] = session.compile_aside(all[due[at]].source, all[due[at]].entry);
        };
        run_in_order(due.size(), threads, compile, [&](size_t at) {
            const Task& task = all[due[at]];
            Session::Compiled compiled = std::move(results[at]);
            // A file's entry points would each repeat its messages.
            const bool is_repeat = std::exchange(last_messages, compiled.result.rendered) == compiled.result.rendered;
            if (is_repeat && at != 0 && !task.entry.empty()) compiled.result.rendered.clear();
            session.accept(compiled);
            bool is_fine = compiled.result.ok();
            try {
                finish(due[at], compiled.result);
            } catch (const Failure& failure) {
                session.outputs.discard();
                session.report(failure);
                is_fine = false;
            }
            if (!watches_) return;
            watcher.note(due[at], compiled.result);
            print(format("{} {}{}{}\n", is_fine ? "ok" : "failed", task.source, task.entry.empty() ? "" : " ",
                         task.entry));
        });
        if (!watches_) return;
    }
}

}  // namespace umber::cli
