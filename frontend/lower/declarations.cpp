// The functions and types that `#[spirv]` declares.
#include "frontend/lower/function.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/spirv_attribute.h"

namespace umber::lower {
namespace {

using OperandKind = ir::SpirvDeclaration::Operand::Kind;

/// Gives a declaration its name and operands, for one use.
class DeclarationUse {
public:
    DeclarationUse(Instantiator& instantiator, Ty reference, const Site& site)
        : instantiator_(instantiator), module_(instantiator.module()), reference_(reference), site_(site) {
        std::optional<sema::SpirvAttribute> read = read_spirv_attribute(instantiator.program(), reference->def);
        if (!read) throw Abandoned();
        attribute_ = std::move(*read);
        attribute_.declaration.name = instantiator.name(reference->def->name);
    }

    ir::Op op() const { return attribute_.op; }
    bool only_has_needs() const { return attribute_.declaration.kind == ir::SpirvDeclaration::Kind::Needs; }

    /// Appends what the op must take to `operands`. A type is there as an undefined value.
    ir::DeclarationId declare(List<ir::Value> arguments, ir::Values& operands) {
        for (const sema::SpirvAttribute::Operand& operand : attribute_.operands) {
            if (operand.parameter && operand.is_literal) {
                add_literal(operand.span, arguments[*operand.parameter]);
            } else if (operand.parameter || operand.type != nullptr) {
                add(operand.parameter ? OperandKind::Value : OperandKind::TypeOf, size32(operands));
                operands.push_back(operand.parameter ? argument(operand, arguments) : module_.undefined(type(operand)));
            } else if (operand.constant != nullptr) {
                add(operand.is_literal ? OperandKind::Literal : OperandKind::Constant, constant(operand));
            } else {
                add_text(operand.text);
            }
        }
        return module_.declare(attribute_.declaration);
    }

    [[noreturn]] void fail(Span declared, std::string message) const {
        instantiator_.error(site_, sema::kBadDeclaration, std::move(message)).label(declared, "declared here");
        throw Abandoned();
    }

private:
    void add(OperandKind kind, uint32_t word) { attribute_.declaration.operands.push_back({kind, word}); }
    Ty concrete(Ty type) { return instantiator_.concrete(type, reference_->args, site_); }
    std::string spell(Ty type) const { return describe(instantiator_.program(), type); }

    void add_literal(Span declared, ir::Value value) {
        const std::optional<uint64_t> bits = module_.known_bits(value);
        if (!bits) fail(declared, "this argument becomes a literal, so it must be a constant number");
        add(OperandKind::Literal, static_cast<uint32_t>(*bits));
        if (module_.types[module_.constants[value.constant()].type].bits == 64) {
            add(OperandKind::Literal, static_cast<uint32_t>(*bits >> 32));
        }
    }

    /// Its bytes and a NUL, from the low end of each word.
    void add_text(std::string_view text) {
        for (size_t at = 0; at <= text.size(); ++at) {
            if (at % 4 == 0) add(OperandKind::Literal, 0);
            const uint32_t byte = at < text.size() ? static_cast<uint8_t>(text[at]) : 0;
            attribute_.declaration.operands.back().word |= byte << (8 * (at % 4));
        }
    }

    uint32_t constant(const sema::SpirvAttribute::Operand& operand) {
        const std::optional<uint64_t> bits =
            module_.known_bits(instantiator_.lower_constant(concrete(operand.constant), ir::TypeTable::kU32, site_));
        if (!bits) fail(operand.span, "this operand cannot be a specialization constant; make it a parameter");
        return static_cast<uint32_t>(*bits);
    }

    ir::TypeId type(const sema::SpirvAttribute::Operand& operand) {
        const Ty named = concrete(operand.type);
        const LoweredType& lowered = instantiator_.lower(named, site_);
        if (!lowered.type || lowered.is_unsized || module_.types[lowered.type].has_pointer) {
            fail(operand.span, format("the type `{}` cannot be an operand", spell(named)));
        }
        return lowered.type;
    }

    ir::Value argument(const sema::SpirvAttribute::Operand& operand, List<ir::Value> arguments) {
        const Ty written = concrete(params_of(instantiator_.program(), reference_->def)[*operand.parameter]);
        const ir::TypeId id = instantiator_.lower(written, site_).type;
        if (!id) fail(operand.span, format("`{}` has no size, so it cannot be an operand", spell(written)));
        const ir::Type& type = module_.types[id];
        if (!type.has_pointer) return arguments[*operand.parameter];
        const ir::Type* target = type.kind == ir::TypeKind::Pointer ? &module_.types[type.element] : nullptr;
        if (target == nullptr || target->has_pointer || target->is_unsized) {
            fail(operand.span,
                 format("`{}` cannot be an operand: a pointer is one view of something with a size", spell(written)));
        }
        if (op() == ir::Op::SpirvPure && !target->is_handle()) {
            fail(operand.span, "an instruction that takes a view is not `pure`; declare it with `reads`");
        }
        return arguments[*operand.parameter];
    }

    Instantiator& instantiator_;
    ir::Module& module_;
    Ty reference_;
    Site site_;
    sema::SpirvAttribute attribute_;
};

}  // namespace

LoweredType Instantiator::lower_declared(Ty type, const Site& site) {
    ir::Values operands;
    const ir::DeclarationId id = DeclarationUse(*this, type, site).declare({}, operands);
    const ir::TypeId operand = operands.empty() ? ir::TypeId() : module_.constants[operands[0].constant()].type;
    return {module_.types.declared(id, module_.declarations[id].name, operand), program_.arena.list({Record()}), 1};
}

void FunctionLowerer::declare_needs() {
    if (!sema::is_declared_as_spirv(*instance_.reference->def)) return;
    DeclarationUse use(instantiator_, instance_.reference, site());
    ir::Values none;
    if (use.only_has_needs()) builder_.emit(ir::Op::Spirv, ir::TypeTable::kVoid, {}, use.declare({}, none).index);
}

ir::Value FunctionLowerer::call_declared(Ty function, List<ir::Value> arguments) {
    DeclarationUse use(instantiator_, function, site());
    const bool has_body = sema::function_syntax(function->def).body != nullptr;
    if (has_body && use.only_has_needs()) return call_instance(function, arguments);

    const Ty result = instantiator_.concrete(type_of(program_, function->def), function->args, site());
    const ir::TypeId type = value_type(result);
    if (type ? module_.types[type].has_pointer : result != types_.unit) {
        use.fail(function->def->span, format("a SPIR-V instruction cannot give `{}`", describe(program_, result)));
    }
    ir::Values operands;
    const ir::DeclarationId id = use.declare(arguments, operands);
    const auto emit = [&] {
        return builder_.emit(type ? use.op() : ir::Op::Spirv, type ? type : ir::TypeTable::kVoid, operands, id.index);
    };
    if (!has_body) return emit();

    const ir::Label choice = registers_.begin_if(builder_.emit(ir::Op::TargetsSpirv, ir::TypeTable::kBool, {}));
    yield(choice, emit());
    registers_.begin_else();
    yield(choice, call_instance(function, arguments));
    return end_construct();
}

}  // namespace umber::lower
