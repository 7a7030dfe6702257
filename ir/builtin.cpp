#include "ir/builtin.h"

namespace umber::ir {
namespace {

using namespace stages;
[[maybe_unused]] constexpr uint32_t kAnyLength = BuiltinInfo::kAnyLength;
constexpr uint32_t kFourColumns = BuiltinInfo::kFourColumns;

constexpr BuiltinInfo kBuiltinTable[] = {
#define UMBER_BUILTIN(Name, attribute, input_of, output_of, scalar, lanes, length, ...) \
    {Builtin::Name, attribute, input_of, output_of, TypeTable::scalar, lanes, length},
#include "ir/builtins.def"
};

}  // namespace

List<BuiltinInfo> builtins() { return kBuiltinTable; }

const BuiltinInfo& info(Builtin builtin) { return kBuiltinTable[static_cast<size_t>(builtin) - 1]; }

bool is_per_vertex(Builtin builtin) { return builtin != Builtin::None && info(builtin).output_of == kWritesVertices; }

bool is_type_of(const BuiltinInfo& builtin, const TypeTable& types, TypeId type) {
    if (builtin.length == kFourColumns) {
        if (types[type].kind != TypeKind::Matrix || types[type].count != 4) return false;
        type = types[type].element;
    } else if (builtin.length != 0) {
        if (types[type].kind != TypeKind::Array || types[type].is_unsized || types[type].is_specialized) return false;
        if (builtin.length != BuiltinInfo::kAnyLength && types.member_count(type) != builtin.length) return false;
        type = types[type].element;
    }
    return types[type].is_scalar_or_vector() && types.scalar_of(type) == builtin.scalar &&
           types.lanes(type) == builtin.lanes;
}

std::string describe_places(const BuiltinInfo& builtin) {
    std::string text;
    if (!builtin.output_of.empty()) text = "an output of " + describe(builtin.output_of);
    if (builtin.input_of.empty()) return text;
    return text + (text.empty() ? "" : ", and ") + "an input of " + describe(builtin.input_of);
}

}  // namespace umber::ir
