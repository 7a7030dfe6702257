// The instructions, builtins and types that `#[spirv]` declares.
#include "backends/spirv/function_writer.h"

namespace umber::spirv {
namespace {

/// `id_of` resolves the operands that are values or types.
template <class IdOf>
WordList declared_words(const ir::SpirvDeclaration& declaration, Declarations& declarations, const IdOf& id_of) {
    using enum ir::SpirvDeclaration::Operand::Kind;
    WordList words;
    for (const ir::SpirvDeclaration::Operand operand : declaration.operands) {
        words.push_back(operand.kind == Literal    ? operand.word
                        : operand.kind == Constant ? declarations.u32(operand.word)
                                                   : id_of(operand));
    }
    return words;
}

}  // namespace

Word Declarations::declare_declared(const ir::Type& declared) {
    const ir::SpirvDeclaration& declaration = module_.declarations[declared.declaration];
    sections_.require(declaration, module_.names.text(declaration.name));
    return sections_.intern(static_cast<spv::Op>(declaration.number), 0,
                            declared_words(declaration, *this, [&](auto) { return type(declared.element); }));
}

Word FunctionWriter::declared(const ir::Inst& inst) {
    using enum ir::SpirvDeclaration::Kind;
    const ir::SpirvDeclaration& declaration = module_.declarations[inst.declaration()];
    sections_.require(declaration, module_.names.text(declaration.name));
    if (!declaration.modes.empty()) add_once(uses_.mode_declarations, inst.declaration());
    if (declaration.kind == Needs) return 0;
    if (declaration.kind == Builtin) return declared_builtin(inst, declaration);

    const WordList operands = declared_words(declaration, declarations_, [&](ir::SpirvDeclaration::Operand operand) {
        return operand.kind == ir::SpirvDeclaration::Operand::Kind::TypeOf
                   ? declarations_.type(operand_type(inst, operand.word))
                   : declared_operand(inst, body_->operands(inst)[operand.word]);
    });
    if (!declaration.set.empty()) {
        WordList words{sections_.instruction_set(declaration.set), declaration.number};
        words.append(operands);
        return typed(spv::OpExtInst, inst, words);
    }
    const auto op = static_cast<spv::Op>(declaration.number);
    if (inst.type != ir::TypeTable::kVoid) return typed(op, inst, operands);
    code_.write(op, operands);
    return 0;
}

Word FunctionWriter::declared_builtin(const ir::Inst& inst, const ir::SpirvDeclaration& declaration) {
    // An entry point may list only one variable for each builtin.
    for (const ir::GlobalId id : interface_) {
        const ir::Global& global = module_.globals[id];
        if (global.space != ir::AddressSpace::Input || builtin_of(global) != declaration.number) continue;
        const Word loaded = load(root_place(id));
        return global.type == inst.type ? loaded : typed(spv::OpBitcast, inst, {loaded});
    }
    const Word input = globals_.builtin_input(declaration.number, inst.type, module_.names.text(declaration.name),
                                              stage_ == ir::Stage::Vertex);
    add_once(uses_.declared_inputs, input);
    return typed(spv::OpLoad, inst, {input});
}

Word FunctionWriter::declared_operand(const ir::Inst& inst, ir::Value operand) {
    const ir::TypeId type = module_.type_of(*body_, operand);
    if (module_.types[type].kind != ir::TypeKind::Pointer) {
        // Asking for the type notes that a narrow one takes part in arithmetic.
        declarations_.type(type);
        return value(operand);
    }
    if (!module_.types[module_.types[type].element].is_handle()) {
        const Place place = place_of(operand);
        if (inst.op == ir::Op::Spirv && place.storage == spv::StorageClassPhysicalStorageBuffer) {
            globals_.note_device_write(*place.global);
        }
        return address(place, operand);
    }
    const ir::GlobalId resource = body_->root_of(operand).global();
    globals_.note_image_read(resource);
    if (inst.op == ir::Op::Spirv && !module_.globals[resource].is_read_only) globals_.note_image_write(resource);
    return handle(operand).id;
}

}  // namespace umber::spirv
