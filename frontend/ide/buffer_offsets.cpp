// Layout belongs to the buffer and not to the type, so this looks for the field in each buffer of the lowered program.
#include "frontend/ide/buffer_offsets.h"

#include <algorithm>

#include "frontend/sema/signatures.h"
#include "ir/layout.h"

namespace umber::ide {
namespace {

class OffsetFinder {
public:
    OffsetFinder(Analysis& analysis, sema::Def* variant, const sema::FieldDef& field)
        : module_(analysis.lowered()),
          layouts_(module_.types),
          record_(analysis.program().text(variant->name)),
          field_(analysis.program().text(field.name)) {
        for (const sema::FieldDef& sibling : fields_of(analysis.program(), variant))
            siblings_.push_back(analysis.program().text(sibling.name));
    }

    std::vector<std::string> find() {
        for (const ir::Global& global : module_.globals) {
            if (global.layout == ir::Layout::None) continue;
            global_ = &global;
            const bool is_array = global.descriptors != ir::DescriptorCount::One;
            visit(module_.contents_of(global),
                  {format("{}{}", module_.names.text(global.name), is_array ? "[_]" : "")});
        }
        return std::move(lines_);
    }

private:
    struct Part {
        std::string path;
        uint64_t offset = 0;
        std::string strides;  ///< Such as ` + 16 × i`, for each array on the way.
        uint8_t arrays = 0;
    };

    bool is_wanted(const ir::Type& type) const {
        return module_.names.text(type.name) == record_ && std::ranges::all_of(type.fields, [&](const ir::Field& own) {
                   return std::ranges::count(siblings_, module_.names.text(own.name)) != 0;
               });
    }

    void visit(ir::TypeId id, const Part& whole) {
        constexpr size_t kMostLines = 8;
        if (lines_.size() == kMostLines || barren_.find(id.index) != nullptr) return;
        const size_t found_before = found_;
        const ir::Type& type = module_.types[id];
        const ir::TypeLayout layout = layouts_.of(id, global_->layout);
        if (type.kind == ir::TypeKind::Array || type.kind == ir::TypeKind::UnsizedArray) {
            const char index = static_cast<char>('i' + whole.arrays % 16);
            visit(type.element, {format("{}[{}]", whole.path, index), whole.offset,
                                 format("{} + {} × {}", whole.strides, layout.stride, index),
                                 static_cast<uint8_t>(whole.arrays + 1)});
        }
        for (size_t at = 0; at < layout.offsets.size(); ++at) {
            const std::string_view name = module_.names.text(type.fields[at].name);
            Part part = whole;
            part.path.append(".").append(name);
            part.offset += layout.offsets[at];
            if (name == field_ && lines_.size() < kMostLines && is_wanted(type)) add(type.fields[at].type, part);
            visit(type.fields[at].type, part);
        }
        if (found_ == found_before) barren_[id.index] = true;
    }

    void add(ir::TypeId type, const Part& part) {
        ++found_;
        const ir::TypeLayout layout = layouts_.of(type, global_->layout);
        const std::string_view space = global_->space == ir::AddressSpace::Uniform ? "uniform buffer"
                                       : global_->space == ir::AddressSpace::Push  ? "push constants"
                                                                                   : "storage buffer";
        const std::string_view rules = global_->layout == ir::Layout::Std140   ? "std140"
                                       : global_->layout == ir::Layout::Std430 ? "std430"
                                                                               : "scalar layout";
        std::string line = format("`{}`: offset {}{}", part.path, part.offset, part.strides);
        if (!module_.types[type].is_unsized) line += format(", size {}", layout.size);
        if (layout.stride != 0 && module_.types[type].kind != ir::TypeKind::Vector)
            line += format(", stride {}", layout.stride);
        line += format(" ({}, {})", space, rules);
        if (std::ranges::count(lines_, line) == 0) lines_.push_back(std::move(line));
    }

    const ir::Module& module_;
    ir::Layouts layouts_;
    std::string_view record_;
    std::string_view field_;
    std::vector<std::string_view> siblings_;
    const ir::Global* global_ = nullptr;
    WordMap<bool> barren_;  ///< The types that do not hold the field. Nested ones can have billions of parts.
    size_t found_ = 0;
    std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> describe_offsets(Analysis& analysis, sema::Def* variant, const sema::FieldDef& field) {
    return OffsetFinder(analysis, variant, field).find();
}

}  // namespace umber::ide
