// All that one compilation made, over one list of types.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/reflect/interface.h"
#include "backends/spirv/features.h"

namespace umber::reflect {

/// Of the module or the text that holds an entry point.
struct Requirements {
    uint32_t language_version = 0;                   ///< Of a text target.
    std::optional<spirv::TargetEnvironment> vulkan;  ///< None on another API.
    std::vector<spirv::Feature> features;
};

class Program {
public:
    struct Entry {
        EntryPoint point;  ///< Without types of its own.
        Requirements requirements;
    };

    explicit Program(const Constants& constants);
    void add(EntryPoint entry, const Requirements& requirements);

    const std::vector<Type>& types() const { return types_; }
    const std::vector<Entry>& entries() const { return entries_; }
    const std::vector<Constant>& constants() const { return constants_; }

private:
    /// Gives the new index of each.
    std::vector<uint32_t> merge(std::vector<Type> types);

    std::vector<Type> types_;
    std::map<std::string, uint32_t> type_indices_;
    std::vector<Entry> entries_;
    std::vector<Constant> constants_;
};

/// Text that is equal for two types of one list exactly if they have the same names, sizes and offsets. `identities`
/// stands for the types that it is made of, by index.
std::string signature_of(const Type& type, List<uint32_t> identities);

inline bool has_element(const Type& type) {
    return type.kind >= ir::TypeKind::Vector && type.kind <= ir::TypeKind::UnsizedArray;
}

}  // namespace umber::reflect
