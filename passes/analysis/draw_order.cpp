#include "passes/analysis/draw_order.h"

namespace umber::passes {

using namespace ir;

std::vector<size_t> draw_order(const Module& module) {
    std::vector<size_t> order;
    for (const Stage stage : kDrawOrder) {
        for (size_t index = 0; index < module.entry_points.size(); ++index) {
            if (module.entry_points[index].stage == stage) order.push_back(index);
        }
    }
    return order;
}

}  // namespace umber::passes
