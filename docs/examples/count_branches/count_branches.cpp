// Instruments a kernel with a pass of its own, runs it, and says how often each branch went which way.
//
//     count_branches collatz.umb
#include <iostream>
#include <string>
#include <umber/launch.hpp>
#include <umber/pass.hpp>
#include <vector>

namespace {

/// Gives each `if` of the user's code two counters, and returns the lines that they are on.
std::vector<uint32_t> add_counters(umber::Ir ir) {
    const umber::IrValue counters = ir.add_buffer("counters", ir.type("[u32]"), 1, 0);
    std::vector<uint32_t> lines;
    for (const umber::IrValue branch : ir.instructions()) {
        if (branch.op() != "if" || branch.is_in_library()) continue;
        const auto first = static_cast<uint32_t>(2 * lines.size());
        const umber::IrValue index =
            branch.insert_before("select", {branch.operand(0), ir.u32(first), ir.u32(first + 1)});
        const umber::IrValue counter = branch.insert_before("element", {counters, index});
        branch.insert_before("atomic_add", {counter, ir.u32(1)});
        lines.push_back(branch.place().line);
    }
    return lines;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: count_branches FILE\n";
        return 2;
    }
    std::vector<uint32_t> lines;
    umber::Options options;
    umber::add_pass(options, UMBER_PASS_BEFORE_OPTIMIZATION, "count_branches",
                    [&](umber::Ir ir) { lines = add_counters(ir); });

    const umber::launch::Device device;
    const auto kernel = device.kernel(umber::Compiler().compile_file(argv[1], options));
    const auto steps = device.buffer(8 * sizeof(uint32_t));
    const auto counters = device.buffer(2 * lines.size() * sizeof(uint32_t));
    device.commands().dispatch(kernel, kernel.arguments().set("steps", steps).set("counters", counters), 1).run();
    const std::vector<uint32_t> counts = counters.read<uint32_t>();
    if (!device) {
        std::cerr << device.error() << '\n';
        return 1;
    }
    for (size_t index = 0; index < lines.size(); ++index) {
        std::cout << "line " << lines[index] << ": " << counts[2 * index] << " true, " << counts[2 * index + 1]
                  << " false\n";
    }
}
