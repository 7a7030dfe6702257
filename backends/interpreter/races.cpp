#include "backends/interpreter/races.h"

#include <algorithm>

#include "backends/interpreter/codes.h"

namespace umber::interpreter {

Races::Races(const Program& program, Reporter& reporter, Ordering& ordering)
    : program_(program), reporter_(reporter), ordering_(ordering) {
    for (const Memory& memory : program.memories) {
        Shadow& shadow = shadows_.emplace_back(Shadow{{}, memory.grain_bits, memory.is_workgroup});
        const bool is_owner = memory.owner + 1 == shadows_.size();
        if (memory.can_race && is_owner) shadow.pages.resize((memory.size >> memory.grain_bits) / kPageSize + 1);
    }
}

inline Races::History& Races::Shadow::at(uint64_t address) {
    const uint64_t index = address >> grain_bits;
    std::unique_ptr<Page>& page = pages[index / kPageSize];
    if (!page) page = std::make_unique<Page>();
    return (*page)[index % kPageSize];
}

inline bool Races::plainly_precedes(Access earlier, Access access, const Shadow& shadow) const {
    // Each workgroup has workgroup memory of its own.
    if (earlier.time() < ordering_.group_start()) return earlier.time() == 0 || shadow.is_workgroup;
    return ordering_.precedes_in_group(earlier.time(), earlier.invocation(), access.invocation(), shadow.is_workgroup);
}

void Races::read(uint32_t memory, uint64_t address, Access access) {
    Shadow& shadow = shadow_of(memory);
    History& history = shadow.at(address);
    if (shadow.is_workgroup && history.write.time() < ordering_.group_start()) {
        note_unwritten(memory, address, access);
    } else if (!plainly_precedes(history.write, access, shadow)) {
        suspect(memory, address, {history.write, true}, {access, false});
    }
    (plainly_precedes(history.first_read, access, shadow) ? history.first_read : history.second_read) = access;
}

void Races::write(uint32_t memory, uint64_t address, Access access) {
    Shadow& shadow = shadow_of(memory);
    History& history = shadow.at(address);
    if (!plainly_precedes(history.write, access, shadow))
        suspect(memory, address, {history.write, true}, {access, true});
    for (const Access read : {history.first_read, history.second_read}) {
        if (!plainly_precedes(read, access, shadow)) suspect(memory, address, {read, false}, {access, true});
    }
    history = {access};
}

void Races::atomic(uint32_t memory, uint64_t address, Access access, bool reads, bool writes) {
    if (shadow_of(memory).is_workgroup) check_initializer(memory, address, access, reads);
    if (reads) read(memory, address, access);
    if (writes) write(memory, address, access);
}

/// Atomics do not race with each other, yet on a GPU one may run ahead of the store that was to clear its place.
void Races::check_initializer(uint32_t memory, uint64_t address, Access access, bool reads) {
    Shadow& shadow = shadow_of(memory);
    shadow.initializers.resize(program_.memories[memory].cells.size());
    Access& initializer = shadow.initializers[address / kCellBytes];
    if (shadow.at(address).write.time() < ordering_.group_start()) {
        initializer = reads ? Access() : access;
        return;
    }
    if (plainly_precedes(initializer, access, shadow)) return;
    if (!reads) {
        initializer = {};
    } else if (reporter_.is_new(codes::kFaultUninitialized, access.site())) {
        Report::Fault& fault = reporter_.fault(
            codes::kFaultUninitialized, access.site(), invocation(access),
            format("{} may still be uninitialized: this is in a race with the store that initializes it",
                   reporter_.describe(memory, address)));
        fault.diagnostic.help("put a `workgroup_barrier()` between the two");
        fault.other_access =
            reporter_.trace(initializer.site(), "initialized by " + reporter_.name(invocation(initializer)));
    }
}

bool Races::are_in_scope(Access earlier, Access access) const {
    const ir::MemoryScope narrower =
        std::max(reporter_.step(earlier.site()).order.scope, reporter_.step(access.site()).order.scope);
    const bool is_within_group = earlier.time() >= ordering_.group_start();
    return narrower <= ordering_.scope_between(is_within_group, earlier.invocation(), access.invocation());
}

void Races::suspect(uint32_t memory, uint64_t address, Use earlier, Use use) {
    const bool are_atomic = earlier.access.is_atomic() && use.access.is_atomic();
    if (are_atomic && are_in_scope(earlier.access, use.access)) return;
    const uint64_t sites = pair_key(use.access.site(), earlier.access.site());
    if (sites == last_race_) return;
    if (!reporter_.is_new(codes::kFaultRace, use.access.site(), earlier.access.site())) {
        last_race_ = sites;
        return;
    }
    const bool is_within_group = earlier.access.time() >= ordering_.group_start();
    if (ordering_.was_handed_over(earlier.access.time(), earlier.access.invocation(), use.access.invocation(),
                                  shadow_of(memory).is_workgroup)) {
        return;
    }

    const auto label = [&](Use of) {
        return format("{} {}by {}", of.is_write ? "written" : "read", of.access.is_atomic() ? "atomically " : "",
                      reporter_.name(invocation(of.access)));
    };
    Report::Fault& fault =
        reporter_.fault(codes::kFaultRace, use.access.site(), invocation(use.access),
                        "data race on " + reporter_.describe(memory, address), earlier.access.site());
    fault.other_access = reporter_.trace(earlier.access.site(), label(earlier));
    Diagnostic& diagnostic = fault.diagnostic.label(label(use));
    if (are_atomic) {
        diagnostic.help("give both atomics a scope that takes in both invocations");
    } else if (program_.entry.stage != ir::Stage::Compute) {
        diagnostic.help("nothing orders the invocations of a draw; give each its own place, or use an `Atomic`");
    } else if (!is_within_group) {
        diagnostic.note("the other access is in another workgroup, and no barrier makes workgroups wait for each other")
            .help(
                "use an `Atomic` or a second dispatch, or hand the data over with `store_release` and `load_acquire`");
    } else if (shadow_of(memory).is_workgroup) {
        diagnostic.help("put a `workgroup_barrier()` between the two, or use an `Atomic`");
    } else {
        diagnostic.help("put a `barrier()` between the two, or use an `Atomic`")
            .note("`workgroup_barrier()` does not order buffers or images");
    }
}

void Races::note_unwritten(uint32_t memory, uint64_t address, Access access) {
    const auto is_same_site = [&](const UnwrittenRead& read) { return read.access.site() == access.site(); };
    if (std::ranges::any_of(unwritten_, is_same_site)) return;
    if (reporter_.is_new(codes::kFaultUninitialized, access.site())) {
        unwritten_.push_back({memory, address, access, reporter_.position()});
    }
}

void Races::report_unwritten() {
    size_t reported = 0;
    for (const auto& [memory, address, access, position] : unwritten_) {
        Shadow& shadow = shadow_of(memory);
        const Access write = shadow.at(address).write;
        const bool was_race = !plainly_precedes(write, access, shadow) && !(write.is_atomic() && access.is_atomic());
        if (was_race || !reporter_.is_new(codes::kFaultUninitialized, access.site())) continue;
        reporter_
            .fault(codes::kFaultUninitialized, access.site(), invocation(access),
                   format("read of uninitialized workgroup memory: nothing has written {}",
                          reporter_.describe(memory, address)))
            .diagnostic.label(program_.memories[memory].global->span, "its contents start undefined")
            .help("write it first, with a barrier before any other invocation reads it");
        reporter_.move_latest_to(position + reported++);
    }
    unwritten_.clear();
}

}  // namespace umber::interpreter
