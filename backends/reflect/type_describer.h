// The IR's types as reflection shows them: each with its layout, and with the names that only the source knows.
#pragma once

#include <utility>

#include "backends/reflect/interface.h"
#include "ir/layout.h"
#include "ir/module.h"

namespace umber::reflect {

/// Adds types to a list, each once.
class TypeDescriber {
public:
    TypeDescriber(const ir::Module& module, const ir::SourceInterface& source, std::vector<Type>& types)
        : module_(module), source_(source), layouts_(module.types), types_(types) {}

    ir::Layouts& layouts() { return layouts_; }

    /// `origin`, if there is one, decides the type.
    uint32_t index_of(ir::TypeId id, ir::Layout layout, ir::SourceTypeId origin = {});

private:
    uint32_t add(ir::TypeId id, ir::Layout layout, ir::SourceTypeId origin);
    std::string text(Symbol symbol) const { return std::string(module_.names.text(symbol)); }
    std::string name_of(ir::TypeId id, const Type& type) const;

    const ir::Module& module_;
    const ir::SourceInterface& source_;
    const ir::SourceType no_source_{};
    ir::Layouts layouts_;
    std::vector<Type>& types_;
    WordMap<uint32_t> by_ir_;
    WordMap<uint32_t> by_source_;
    std::vector<std::pair<uint32_t, const ir::SourceType*>> open_pointers_;
};

}  // namespace umber::reflect
