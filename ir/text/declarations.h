// How the printer spells types and constants, and which of them it declares by name.
#pragma once

#include <string>
#include <unordered_map>

#include "ir/module.h"

namespace umber::ir::text {

/// Makes the names of one namespace unique, such that `source_name` gives each one's source back.
class Namespace {
public:
    /// Unquoted. A source name that is empty or starts with a digit becomes a number.
    std::string add(std::string_view source);

private:
    std::unordered_map<std::string_view, uint32_t> counts_;
    uint32_t next_number_ = 0;
};

/// ` as "source"`, if `name` does not stand for it.
std::string as_clause(std::string_view name, std::string_view source);

class Declarations {
public:
    /// Finds the types and constants that the module uses.
    explicit Declarations(const Module& module);

    /// The `spirv`, `spec`, `struct`, `enum` and `const` items.
    const std::string& text() const { return text_; }
    const std::string& spell(TypeId type) const { return type_names_[type]; }
    const std::string& name(DeclarationId id) const { return spirv_names_[id]; }
    void write(std::string& out, ConstantId id, bool is_type_known = false) const;

private:
    void mark_uses();
    void mark_members();
    void declare_spirv();
    void declare_spec(ConstantId id);
    void declare_type(TypeId id);
    void declare_shared(ConstantId id);

    const Module& module_;
    IdVector<TypeId, uint8_t> is_type_used_;
    IdVector<ConstantId, uint32_t> use_counts_;
    IdVector<TypeId, std::string> type_names_;
    IdVector<DeclarationId, std::string> spirv_names_;
    WordMap<std::string> constant_names_;
    Namespace type_namespace_;
    Namespace constant_namespace_;
    std::string text_;
};

}  // namespace umber::ir::text
