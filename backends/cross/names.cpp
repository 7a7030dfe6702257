#include "backends/cross/names.h"

#include <algorithm>
#include <unordered_map>

#include "backends/cross/glsl_words.h"
#include "ir/support/ascii.h"
#include "ir/support/format.h"

namespace umber::cross {
namespace {

using spirv_cross::SPIRBlock;
using spirv_cross::SPIRFunction;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

/// WebGL takes 256 characters, and suffixes need room.
constexpr size_t kMaxLength = 200;

bool is_alphanumeric(char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

class Scope {
public:
    explicit Scope(const Scope* outer = nullptr) : outer_(outer) {}

    std::string add(const std::string& wanted) {
        std::string name = wanted;
        while (has(name)) name = with_suffix(wanted, std::to_string(++last_suffix_[wanted]));
        names_.insert(name);
        return name;
    }

private:
    bool has(const std::string& name) const {
        return names_.contains(name) || (outer_ != nullptr && outer_->has(name));
    }

    const Scope* outer_;
    std::unordered_set<std::string> names_;
    std::unordered_map<std::string, uint32_t> last_suffix_;
};

class Namer {
public:
    Namer(spirv_cross::ParsedIR& ir, IsReserved is_reserved) : ir_(ir), is_reserved_(is_reserved) {}

    void run() {
        name_variables([](spv::StorageClass storage) {
            return storage == spv::StorageClassUniformConstant || storage == spv::StorageClassUniform ||
                   storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassPushConstant;
        });
        name_variables([](spv::StorageClass storage) { return storage == spv::StorageClassInput; });
        name_variables([](spv::StorageClass storage) { return storage == spv::StorageClassOutput; });
        name_structs();
        for (const uint32_t id : ir_.ids_for_type[spirv_cross::TypeConstant]) rename(id, globals_);
        name_variables([](spv::StorageClass storage) {
            return storage == spv::StorageClassWorkgroup || storage == spv::StorageClassPrivate;
        });
        for (const uint32_t id : ir_.ids_for_type[spirv_cross::TypeFunction]) {
            if (id != ir_.default_entry_point) rename(id, globals_);
        }
        ir_.for_each_typed_id<SPIRFunction>([&](uint32_t, const SPIRFunction& function) { name_locals(function); });
    }

private:
    void rename(uint32_t id, Scope& scope) {
        if (!ir_.get_name(id).empty()) ir_.set_name(id, scope.add(identifier_for(ir_.get_name(id), is_reserved_)));
    }

    void name_variables(bool (*is_wanted)(spv::StorageClass)) {
        ir_.for_each_typed_id<SPIRVariable>([&](uint32_t id, const SPIRVariable& variable) {
            if (!is_wanted(variable.storage)) return;
            // The text has its own name for a builtin, which leaves the source's to the value that is read from it.
            if (ir_.has_decoration(id, spv::DecorationBuiltIn)) return ir_.set_name(id, "");
            if (ir_.get_name(id).empty() && variable.storage == spv::StorageClassOutput) ir_.set_name(id, "result");
            rename(id, globals_);
        });
    }

    void name_structs() {
        std::vector<uint32_t> masters;
        std::unordered_map<std::string, uint32_t> by_spelling;
        ir_.for_each_typed_id<SPIRType>([&](uint32_t id, SPIRType& type) {
            if (type.basetype != SPIRType::Struct) return;
            if (id != type.self) {  // An array of a struct, or a pointer to one.
                type.type_alias = type_of(type.self).type_alias;
                return;
            }
            name_members(type);
            // The layouts of one struct can share a declaration. SPIRV-Cross would also merge structs that only have
            // the same name and shape, such as two instances of a generic one.
            const uint32_t master = is_block(id) ? id : by_spelling.try_emplace(spelling(type), id).first->second;
            type.type_alias = master == id ? 0 : master;
            if (master == id) masters.push_back(id);
        });

        // What lies in buffers first, so that it has one name in all stages.
        std::ranges::stable_sort(masters, {}, [&](uint32_t id) {
            return is_block(id) ? 2 : ir_.has_member_decoration(id, 0, spv::DecorationOffset) ? 0 : 1;
        });
        for (const uint32_t id : masters) {
            if (ir_.get_name(id).empty() && !is_block(id)) ir_.set_name(id, "Tuple");
            rename(id, globals_);
        }
        ir_.for_each_typed_id<SPIRType>([&](uint32_t id, const SPIRType& type) {
            if (type.type_alias != 0 && id == type.self) ir_.set_name(id, ir_.get_name(type.type_alias));
        });
    }

    const SPIRType& type_of(uint32_t id) const { return spirv_cross::variant_get<SPIRType>(ir_.ids[id]); }

    bool is_block(uint32_t type) const {
        return ir_.has_decoration(type, spv::DecorationBlock) || ir_.has_decoration(type, spv::DecorationBufferBlock);
    }

    /// Equal for structs whose declarations would read the same.
    std::string spelling(const SPIRType& type) const {
        std::string text = ir_.get_name(type.self);
        for (uint32_t index = 0; index < type.member_types.size(); ++index) {
            const SPIRType& member = type_of(type.member_types[index]);
            const uint32_t alias = member.type_alias, master = alias != 0 ? alias : static_cast<uint32_t>(member.self);
            text += format("|{} {} {} {} {}", ir_.get_member_name(type.self, index), static_cast<int>(member.basetype),
                           member.vecsize, member.columns, member.basetype == SPIRType::Struct ? master : 0);
            for (size_t axis = 0; axis < member.array.size(); ++axis) {
                text += format("[{}{}]", member.array_size_literal[axis] ? "" : "%", member.array[axis]);
            }
        }
        return text;
    }

    void name_members(const SPIRType& type) {
        Scope members;
        for (uint32_t index = 0; index < type.member_types.size(); ++index) {
            const std::string& name = ir_.get_member_name(type.self, index);
            if (name.empty()) continue;
            const bool is_position = std::ranges::all_of(name, is_digit);
            ir_.set_member_name(type.self, index,
                                members.add(is_position ? "_" + name : identifier_for(name, is_reserved_)));
        }
    }

    void name_locals(const SPIRFunction& function) {
        std::vector<uint32_t> ids(function.local_variables.begin(), function.local_variables.end());
        for (const SPIRFunction::Parameter& parameter : function.arguments) ids.push_back(parameter.id);
        for (const uint32_t block : function.blocks) {
            for (const spirv_cross::Instruction& inst : spirv_cross::variant_get<SPIRBlock>(ir_.ids[block]).ops) {
                // A result is the second word. Only results have no entry yet.
                const uint32_t id = inst.length >= 2 ? ir_.spirv[inst.offset + 1] : 0;
                if (id < ir_.ids.size() && ir_.ids[id].empty()) ids.push_back(id);
            }
        }
        std::ranges::sort(ids);
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        Scope locals(&globals_);
        for (const uint32_t id : ids) rename(id, locals);
    }

    spirv_cross::ParsedIR& ir_;
    IsReserved is_reserved_;
    Scope globals_;
};

}  // namespace

std::string identifier_for(std::string_view name, IsReserved is_reserved) {
    // No underscore leads, which leaves such names to SPIRV-Cross.
    std::string text;
    for (const char c : name.substr(0, kMaxLength)) {
        if (is_alphanumeric(c)) {
            text += c;
        } else if (!text.empty() && text.back() != '_') {
            text += '_';
        }
    }
    if (text.ends_with('_')) text.pop_back();
    if (text.empty() || is_digit(text.front()) || has_reserved_prefix(text)) return with_suffix("user", text);
    return is_glsl_word(text) || (is_reserved != nullptr && is_reserved(text)) ? text + '_' : text;
}

std::string with_suffix(std::string_view identifier, std::string_view suffix) {
    std::string text(identifier);
    if (!text.ends_with('_')) text += '_';
    return text.append(suffix);
}

void legalize_names(spirv_cross::ParsedIR& ir, IsReserved is_reserved) { Namer(ir, is_reserved).run(); }

}  // namespace umber::cross
