// Types as a debugger shows them.
#include "backends/spirv/debug_info.h"
#include "ir/text.h"

namespace umber::spirv {
namespace {

using ir::Layout;
using ir::TypeKind;

uint64_t in_bits(uint64_t bytes) { return 8 * std::min<uint64_t>(bytes, UINT32_MAX); }

}  // namespace

Word DebugInfo::type(ir::TypeId id, Layout layout) {
    if (is_leaf(module_.types[id])) layout = Layout::None;
    const uint64_t key = pair_key(id.index, static_cast<uint32_t>(layout));
    if (const Word* known = types_.find(key)) return *known;
    const Word result = declare_type(id, layout);
    return types_[key] = result;
}

Word DebugInfo::declare_type(ir::TypeId id, Layout layout) {
    const ir::Type& described = module_.types[id];
    switch (described.kind) {
        case TypeKind::Void: return void_;
        case TypeKind::Bool:
        case TypeKind::Signed:
        case TypeKind::Unsigned:
        case TypeKind::Float: return declare_scalar(id);
        case TypeKind::Vector:
            return declare(UMBER_DEBUG(DebugTypeVector), {type(described.element), number(described.count)});
        case TypeKind::Matrix: {
            const Word is_column_major = declarations_.constant(kU32.bools(), 1);
            return declare(UMBER_DEBUG(DebugTypeMatrix),
                           {type(described.element), number(described.count), is_column_major});
        }
        // A count of 0 stands for one that is unknown.
        case TypeKind::Array:
        case TypeKind::UnsizedArray:
            return declare(UMBER_DEBUG(DebugTypeArray), {type(described.element, layout), number(described.count)});
        case TypeKind::Struct:
        case TypeKind::Enum: return declare_composite(id, layout);
        // A view is shown as what it leads to.
        case TypeKind::Pointer: return type(described.element);
        case TypeKind::CooperativeMatrix:
        case TypeKind::Declared:
        case TypeKind::AccelerationStructure:
        case TypeKind::RayQuery:
        case TypeKind::Image:
        case TypeKind::Sampler:
        case TypeKind::SampledImage: break;
    }
    // An opaque type has no size, and its linkage name starts with `@`.
    const std::string spelling = ir::print(module_, id);
    return declare(UMBER_DEBUG(DebugTypeComposite),
                   {string(spelling), number(UMBER_DEBUG(Class)), home_.source, home_.line, home_.column, home_.unit,
                    string("@" + spelling), declare(UMBER_DEBUG(DebugInfoNone)), number(UMBER_DEBUG(FlagIsPublic))});
}

Word DebugInfo::declare_scalar(ir::TypeId id) {
    const Numeric scalar = Numeric::of(module_.types, id);
    const Word encoding = scalar.is_bool()     ? UMBER_DEBUG(Boolean)
                          : scalar.is_float()  ? UMBER_DEBUG(Float)
                          : scalar.is_signed() ? UMBER_DEBUG(Signed)
                                               : UMBER_DEBUG(Unsigned);
    return declare(UMBER_DEBUG(DebugTypeBasic),
                   {string(ir::print(module_, id)), number(scalar.is_bool() ? 32 : scalar.bits), number(encoding),
                    number(UMBER_DEBUG(None))});
}

Word DebugInfo::declare_composite(ir::TypeId id, Layout layout) {
    const ir::Type& described = module_.types[id];
    // Outside a buffer the offsets are only nominal.
    const Layout measure = layout == Layout::None ? Layout::Scalar : layout;
    Word flags = UMBER_DEBUG(FlagIsPublic);
    if (layout == Layout::None) flags |= UMBER_DEBUG(FlagUnknownPhysicalLayout);

    const ir::TypeLayout whole = layouts_.of(id, measure);
    const Word called = described.name ? name(described.name) : string("(..)");
    WordList operands{called, number(UMBER_DEBUG(Structure)), home_.source, home_.line, home_.column, home_.unit,
                      called, number(in_bits(whole.size)),    number(flags)};
    for (size_t index = 0; index < described.fields.size(); ++index) {
        const ir::Field& field = described.fields[index];
        operands.push_back(declare(UMBER_DEBUG(DebugTypeMember),
                                   {name(field.name), type(field.type, layout), home_.source, home_.line, home_.column,
                                    number(in_bits(whole.offsets[index])),
                                    number(in_bits(layouts_.of(field.type, measure).size)), number(flags)}));
    }
    return declare(UMBER_DEBUG(DebugTypeComposite), operands);
}

}  // namespace umber::spirv
