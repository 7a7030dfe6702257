#include "ir/stage.h"

#include <bit>

namespace umber::ir {

std::string describe(StageSet stages) {
    std::string names;
    int left = std::popcount(stages.bits());
    for (const Stage stage : kStages) {
        if (!stages.contains(stage)) continue;
        names += info(stage).name;
        --left;
        names += left > 1 ? ", " : left == 1 ? " or " : "";
    }
    return (names.starts_with('a') || names.starts_with('i') ? "an " : "a ") + names + " shader";
}

}  // namespace umber::ir
