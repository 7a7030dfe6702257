// Arrays of descriptors, and the indices of input attachments.
#include <algorithm>

#include "frontend/lower/interface_builder.h"
#include "ir/images.h"

namespace umber::lower {
namespace {

/// Above the ids that programs usually choose, and below GLSL's limit of 2047.
constexpr uint32_t kFirstLengthId = 1000;

const ir::Constant* length_of(const ir::Module& module, const ir::Global& global) {
    if (global.descriptors != ir::DescriptorCount::Unbounded) return nullptr;
    return &module.constants[module.types[global.type].spec_length];
}

/// SPIR-V cannot ask how many descriptors there are, so the host says it. Arrays of one name share the constant.
ir::ConstantId unbounded_length(ir::Module& module, const std::string& array) {
    const Symbol name = module.names.intern(array + ".len");
    uint32_t id = kFirstLengthId;
    for (const ir::Global& earlier : module.globals) {
        const ir::Constant* length = length_of(module, earlier);
        if (length != nullptr && length->name == name) return module.types[earlier.type].spec_length;
        if (length != nullptr) id = std::max(id, length->spec_id + 1);
    }
    return module.spec(name, id, module.u32(0));
}

/// How many input attachments a resource takes.
uint32_t attachment_count(const ir::Module& module, const ir::Global& global) {
    if (module.types[module.contents_of(global)].image.dimension != ir::ImageDimension::Attachment) return 0;
    return global.descriptors == ir::DescriptorCount::One ? 1 : module.types[global.type].count;
}

}  // namespace

Ty descriptor_of(Ty type) {
    if (type->is(TyKind::View)) type = type->target();
    if (!type->is_sequence()) return nullptr;
    const Ty element = type->element();
    return element->is(TyKind::View) || (element->is(TyKind::Adt) && is_resource(*element->def)) ? element : nullptr;
}

bool is_input_attachment(Ty type) {
    return is_lang(type, Lang::Texture) && sema::has_word(type->def->attributes, sym::kTexture, sym::kAttachment);
}

bool InterfaceBuilder::make_descriptor_array(const Declaration& declaration, ir::Global& global,
                                             ir::GlobalId original) {
    const auto refuse = [&](std::string_view why, std::string_view help) {
        reject(declaration, why, help);
        return false;
    };
    if (global.space == AddressSpace::Push) {
        return refuse("is an array of push constants, of which an entry point has one block",
                      "put the array in the `Push`");
    }
    const Ty sequence = declaration.type->is(TyKind::View) ? declaration.type->target() : declaration.type;
    if (sequence->is(TyKind::Slice)) {
        if (attachment_count(module_, global) != 0) {
            return refuse("is an unbounded array of input attachments",
                          "give it a length, as in `[InputAttachment; 3]`");
        }
        global.descriptors = ir::DescriptorCount::Unbounded;
        const ir::ConstantId shared =
            original ? module_.types[module_.globals[original].type].spec_length : ir::ConstantId();
        global.type =
            module_.types.array(global.type, 1, shared ? shared : unbounded_length(module_, declaration.name));
        return true;
    }
    const ir::ConstantId length =
        instantiator_.lower_constant(sequence->args[1], ir::TypeTable::kU32, at(declaration.span));
    const uint64_t count = module_.known_bits(length).value_or(0);
    if (count == 0) {
        return refuse("must have at least one descriptor, and a length that is not specialized",
                      "a slice, such as `&[Texture2d]`, leaves the length to the host");
    }
    global.descriptors = ir::DescriptorCount::Fixed;
    global.type = module_.types.array(global.type, static_cast<uint32_t>(count));
    return true;
}

/// One without `#[attachment(n)]` follows the one before it.
void InterfaceBuilder::number_attachment(const Declaration& declaration, ir::Global& global) {
    const uint64_t count = attachment_count(module_, global);
    if (count == 0) return;
    if (stage_ != ir::Stage::Fragment) reject(declaration, "can only be a parameter of a fragment shader");
    for (const ir::GlobalId id : interface_.globals) {
        const ir::Global& earlier = module_.globals[id];
        if (const uint32_t taken = attachment_count(module_, earlier)) global.attachment = earlier.attachment + taken;
    }
    global.attachment = number(declaration, sym::kAttachment, 0).value_or(global.attachment);
    for (const ir::GlobalId id : interface_.globals) {
        const ir::Global& other = module_.globals[id];
        const uint32_t first = std::max(global.attachment, other.attachment);
        if (first >= global.attachment + count ||
            first >= uint64_t{other.attachment} + attachment_count(module_, other))
            continue;
        report(declaration.span,
               format("`{}` and `{}` are both input attachment {}", module_.names.text(other.name), declaration.name,
                      first),
               sema::kInterfaceClash)
            .label(other.span, "the other");
    }
}

void check_length_ids(Instantiator& instantiator) {
    const ir::Module& module = instantiator.module();
    for (const ir::Global& global : module.globals) {
        const ir::Constant* length = length_of(module, global);
        for (uint32_t index = 0; length != nullptr && index < module.constants.size(); ++index) {
            const ir::Constant& other = module.constants[ir::ConstantId(index)];
            if (other.kind != ir::ConstantKind::Spec || other.spec_id != length->spec_id || other.name == length->name)
                continue;
            instantiator.program()
                .error(sema::kInterfaceClash, global.span,
                       "the length of `{}` has the specialization id {}, as `{}` does", module.names.text(global.name),
                       length->spec_id, module.names.text(other.name))
                .help(format("give that an id below {}", kFirstLengthId));
            return;
        }
    }
}

}  // namespace umber::lower
