// Concrete source types to IR types. Views and resources become pointers, and whatever has no size is erased.
#include "frontend/lower/function.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/spirv_attribute.h"

namespace umber::lower {
namespace {

constexpr uint32_t kMostSplitRegisters = 32;

ir::ImageFormat format_named(std::string_view name) {
#define UMBER_IMAGE_FORMAT(Name, ...) \
    if (name == #Name) return ir::ImageFormat::Name;
#include "ir/image_formats.def"
    return ir::ImageFormat::Unknown;
}

ir::ImageShape image_shape(const sema::Program& program, const Def& def) {
    const Symbol attribute = def.lang == Lang::Image ? sym::kImage : sym::kTexture;
    const auto has = [&](std::string_view word) {
        return sema::has_word(def.attributes, attribute, program.symbols.find(word));
    };
    using enum ir::ImageDimension;
    return {.dimension = has("d1")           ? D1
                         : has("d3")         ? D3
                         : has("cube")       ? Cube
                         : has("buffer")     ? Buffer
                         : has("attachment") ? Attachment
                                             : D2,
            .is_array = has("array"),
            .is_depth = has("depth"),
            .is_storage = def.lang == Lang::Image,
            .is_multisampled = has("multisampled")};
}

/// Counts a type among those that are being lowered, even if that is abandoned.
class OpenType {
public:
    explicit OpenType(uint32_t& count) : count_(++count) {}
    OpenType(const OpenType&) = delete;
    OpenType& operator=(const OpenType&) = delete;
    ~OpenType() { --count_; }

private:
    uint32_t& count_;
};

}  // namespace

const LoweredType& Instantiator::find_or_lower(Ty type, const Site& site) {
    if (const LoweredType* const* known = site.context->types.find(type->id)) return **known;
    const sema::DependencyGuard guard(program_, site.span);
    const OpenType open(open_types_);
    const LoweredType lowered = lower_uncached(type, site);
    if (lowered.scalars > sema::kMaxTypeScalars) {
        error(site, sema::kLimitExceeded,
              format("the type `{}` is too large: it holds more than {} numbers", describe(program_, type),
                     sema::kMaxTypeScalars));
        throw Abandoned();
    }
    const LoweredType* result = site.context->types[type->id] = program_.arena.make(lowered);
    if (open_types_ == 1) check_pointees(site);
    return *result;
}

void Instantiator::require_sized(Ty type, const Site& site) {
    if (!lower(type, site).is_unsized) return;
    error(site, sema::kInvalidType,
          format("`{}` has no fixed size, so it can only be used through a view", describe(program_, type)));
    throw Abandoned();
}

LoweredType Instantiator::lower_uncached(Ty type, const Site& site) {
    ir::TypeTable& types = module_.types;
    LoweredType lowered;
    switch (type->kind) {
        case TyKind::Never:
        case TyKind::Function: return {};
        case TyKind::Bool: return {ir::TypeTable::kBool, {}, 1};
        case TyKind::Signed:
        case TyKind::Unsigned: return {types.integer(type->bits(), type->is(TyKind::Signed)), {}, 1};
        case TyKind::Float: return {types.floating(type->bits()), {}, 1};
        case TyKind::Vector:
        case TyKind::Matrix: {
            const Ty scalar = type->scalar(), rows = type->args.back(), columns = type->args[1];
            const auto is_size = [](Ty count) {
                return count->is(TyKind::Value) && count->value >= 2 && count->value <= 4;
            };
            const bool is_matrix = type->is(TyKind::Matrix);
            if (!is_size(rows) || !is_size(columns) ||
                !(scalar->is(TyKind::Float) || (!is_matrix && (scalar->is_integer() || scalar->is(TyKind::Bool))))) {
                error(site, sema::kInvalidType, format("there is no type `{}`", describe(program_, type)))
                    .note("a vector has 2 to 4 numbers or `bool`s, and a matrix 2 to 4 columns and rows of floats");
                throw Abandoned();
            }
            const ir::TypeId column = types.vector(lower(scalar, site).type, rows->bits());
            return {is_matrix ? types.matrix(column, columns->bits()) : column,
                    {},
                    uint64_t{rows->bits()} * (is_matrix ? columns->bits() : 1)};
        }
        case TyKind::Array:
        case TyKind::Slice: return lower_array(type, site);
        case TyKind::View: return lower_view(type->target(), site);
        case TyKind::Adt: return lower_adt(type, site);
        case TyKind::Tuple:
            lowered.records = program_.arena.list({lower_record({}, type->args, {}, lowered, site)});
            break;
        case TyKind::Closure: {
            const sema::Closure& closure = *type->def->closure;
            Tys fields;
            SmallVector<Symbol> names;
            for (const sema::Local* local : closure.captures) {
                const Ty captured = concrete(local->type, type->args, site);
                fields.push_back(!closure.is_move && lives_in_memory(*local, lower(captured, site))
                                     ? program_.types.view(captured, true)
                                     : captured);
                names.push_back(local->name);
            }
            lowered.records =
                program_.arena.list({lower_record(module_.names.intern("Closure"), fields, names, lowered, site)});
            lowered.has_state = closure.is_move && closure.mutates && (closure.assigns || lowered.has_state);
            // Only its own body looks inside.
            lowered.has_users_type = lowered.has_array = false;
            break;
        }
        default:
            error(site, sema::kInvalidType,
                  format("`{}` is not a type that a value can have", describe(program_, type)));
            throw Abandoned();
    }
    lowered.type = lowered.records[0].type;
    return lowered;
}

LoweredType Instantiator::lower_array(Ty type, const Site& site) {
    LoweredType lowered = lower(type->element(), site);
    const ir::TypeId element = lowered.type;
    if (type->element()->is(TyKind::Slice) && program_.diagnostics.has_errors()) throw Abandoned();
    if (lowered.is_unsized) {
        error(site, sema::kInvalidType,
              format("`{}` has no fixed size, so it cannot be an element", describe(program_, type->element())));
        throw Abandoned();
    }
    lowered.records = {};
    lowered.is_split = false;
    lowered.has_array = true;
    if (type->is(TyKind::Slice)) {
        lowered.is_unsized = true;
        lowered.type = module_.types.unsized_array(element ? element : ir::TypeTable::kU32);
        return lowered;
    }
    const ir::ConstantId length = lower_constant(type->args[1], ir::TypeTable::kU32, site);
    const auto count = static_cast<uint32_t>(module_.constants[length].bits);
    const bool is_specialized = !module_.known_bits(length);
    if (!element || (count == 0 && !is_specialized)) return {};
    lowered.type = module_.types.array(element, std::max(count, 1U), is_specialized ? length : ir::ConstantId());
    lowered.scalars *= count;
    lowered.has_spec_length |= is_specialized;
    return lowered;
}

LoweredType Instantiator::lower_view(Ty target, const Site& site) {
    const ir::TypeId contents = lower(target, site).type;
    if (!contents) return {};
    const ir::TypeId pointer = module_.types.pointer(contents);
    if (!target->is(TyKind::Slice)) return {pointer, {}, 1};
    Interner& names = module_.names;
    const ir::Field fields[] = {{names.intern("array"), pointer},
                                {names.intern("offset"), ir::TypeTable::kU32},
                                {names.intern("length"), ir::TypeTable::kU32}};
    return {module_.types.structure(names.intern("Slice"), fields), {}, std::size(fields)};
}

Record Instantiator::lower_record(Symbol record_name, List<Ty> types, List<Symbol> names, LoweredType& whole,
                                  const Site& site) {
    SmallVector<ir::Field> fields;
    SmallVector<uint32_t> members;
    for (size_t i = 0; i < types.size(); ++i) {
        const LoweredType& field = lower(types[i], site);
        if (whole.is_unsized) {
            if (types[i - 1]->is(TyKind::Slice) && program_.diagnostics.has_errors()) throw Abandoned();
            error(site, sema::kInvalidType, "only the last field of a struct can be a slice, or end in one");
            throw Abandoned();
        }
        members.push_back(field.type ? size32(fields) : Record::kAbsent);
        if (field.type)
            fields.push_back(
                {names.empty() || !names[i] ? module_.names.intern(std::to_string(i)) : name(names[i]), field.type});
        whole.scalars += field.scalars;
        whole.has_array |= field.has_array;
        whole.has_atomic |= field.has_atomic;
        whole.has_spec_length |= field.has_spec_length;
        whole.has_state |= field.has_state;
        whole.has_users_type |= field.has_users_type;
        whole.split_registers += field.register_count();
        whole.is_unsized = field.is_unsized;
    }
    return {fields.empty() ? ir::TypeId() : module_.types.structure(record_name, fields), program_.arena.copy(types),
            program_.arena.copy(members)};
}

LoweredType Instantiator::lower_adt(Ty type, const Site& site) {
    Def* def = type->def;
    if (sema::is_declared_as_spirv(*def)) return lower_declared(type, site);
    if (def->lang == Lang::CooperativeMatrix) return lower_cooperative_matrix(type, site);
    if (sema::is_constant_block(type)) return lower_view(type->target(), site);
    if (is_resource(*def)) return {module_.types.pointer(lower_handle(type, site)), {}, 1};
    if (def->lang == Lang::Ptr) {
        unchecked_pointers_.push_back(type);
        return {module_.types.address(), {}, 2};
    }
    if (def->lang == Lang::Interpolant) return lower_interpolant(type, site);
    if (def->lang == Lang::Atomic) {
        const Ty value = type->args[0];
        if (value->is(TyKind::Float) || (value->is_integer() && value->bits() >= 32))
            return {lower(value, site).type, {}, 1, false, true};
        error(site, sema::kInvalidType, format("there is no type `{}`", describe(program_, type)))
            .note("an atomic holds a float, or a 32- or 64-bit integer");
        throw Abandoned();
    }

    LoweredType lowered;
    SmallVector<Record> records;
    SmallVector<ir::Field> members{{module_.names.intern("tag"), ir::TypeTable::kU32}};
    for (Def* variant : variants_of(program_, def)) {
        Tys types;
        SmallVector<Symbol> names;
        for (const sema::FieldDef& field : fields_of(program_, variant)) {
            types.push_back(concrete(field.type, type->args, site));
            names.push_back(field.name);
        }
        Record record = lower_record(name(variant->name), types, names, lowered, site);
        if (variant != def) record.tag = static_cast<uint32_t>(discriminant_of(program_, variant));
        if (variant != def && record.type) {
            record.payload = size32(members);
            members.push_back({name(variant->name), record.type, record.tag});
        }
        records.push_back(record);
    }
    lowered.records = program_.arena.copy(records);
    lowered.has_users_type |= !def->is_library;
    if (def->is(DefKind::Struct)) {
        lowered.type = records[0].type;
        lowered.is_split = lowered.type && !lowered.has_users_type && !lowered.has_array && !lowered.has_state &&
                           !lowered.has_atomic && !module_.types[lowered.type].is_opaque &&
                           lowered.split_registers <= kMostSplitRegisters;
    } else if (lowered.has_atomic || lowered.is_unsized) {
        error(site, sema::kInvalidType,
              format("the payloads of `{}` cannot hold {}", describe(program_, type),
                     lowered.has_atomic ? "an atomic" : "a slice"));
        throw Abandoned();
    } else if (!records.empty()) {
        // A bare tag is a plain number, which std140 does not pad as it would a struct.
        lowered.type = members.size() == 1 ? ir::TypeTable::kU32 : module_.types.enumeration(name(def->name), members);
        ++lowered.scalars;
    }
    return lowered;
}

ir::TypeId Instantiator::lower_handle(Ty type, const Site& site) {
    const Def& def = *type->def;
    if (def.lang == Lang::AccelerationStructure) return module_.types.acceleration_structure();
    if (def.lang == Lang::RayQuery) return module_.types.ray_query();
    if (def.lang == Lang::Sampler || def.lang == Lang::ComparisonSampler)
        return module_.types.sampler(def.lang == Lang::ComparisonSampler);
    Ty texel = type->args.empty() ? program_.types.f32 : type->args[0];
    if (def.lang == Lang::Sampled && is_lang(texel, Lang::Texture) &&
        image_shape(program_, *texel->def).dimension <= ir::ImageDimension::Cube)
        return module_.types.sampled_image(lower_handle(texel, site));
    ir::ImageShape shape = image_shape(program_, def);
    if (def.lang == Lang::Image) {
        shape.format = format_named(texel->is(TyKind::Adt) ? program_.text(texel->def->name) : "");
        const Symbol scalar = program_.lang(Lang::Scalar)->name;
        texel = concrete(lang_projection(program_, Lang::Format, scalar, type->args), {}, site);
    }
    if (def.lang != Lang::Sampled && texel->is_number() && texel->bits() == 32)
        return module_.types.image(lower(texel, site).type, shape);
    error(site, sema::kInvalidType, format("there is no type `{}`", describe(program_, type)))
        .note(def.lang == Lang::Sampled ? "`Sampled` takes a texture, other than a texel buffer or an input attachment"
                                        : "a texture's texels are `f32`, `i32` or `u32`");
    throw Abandoned();
}

ir::ConstantId Instantiator::lower_constant(Ty constant, ir::TypeId type, const Site& site) {
    if (constant->is(TyKind::Value)) {
        const ir::Type& target = module_.types[type];
        const bool fits = target.bits == 64 || target.kind == ir::TypeKind::Bool ||
                          (target.kind == ir::TypeKind::Signed ? ((constant->value >> (target.bits - 1)) + 1) >> 1 == 0
                                                               : constant->value >> target.bits == 0);
        if (fits) return module_.scalar(type, static_cast<uint64_t>(constant->value));
        error(site, sema::kConstantFault,
              format("a constant in this type comes to {}, which is out of range", constant->value));
        throw Abandoned();
    }
    if (constant->is(TyKind::Const)) {
        const Context::Constant known = constant_value(constant, site);
        if (known.state == Context::Constant::State::Failed) throw Abandoned();
        if (known.value) return known.value;
        // Nothing is emitted from here, and each entry point will work it out for itself.
        if (site.context == &neutral_context() && !program_.has_spec_constants)
            return neutral_context().workgroup_size[0];
    }
    const ir::Op op = constant->is(TyKind::Sum)          ? ir::Op::Add
                      : constant->is(TyKind::Arithmetic) ? op_of(static_cast<ast::BinaryOp>(constant->value))
                                                         : ir::Op::Multiply;
    const auto term = [&](Ty part) {
        return part->is(TyKind::Value) ? module_.scalar(type, static_cast<uint64_t>(part->value))
                                       : lower_constant(part, type, site);
    };
    ir::ConstantId result = constant->is(TyKind::Product) && constant->value != 1
                                ? module_.scalar(type, static_cast<uint64_t>(constant->value))
                                : ir::ConstantId();
    for (const Ty part : constant->is(TyKind::Const) ? List<Ty>() : constant->args) {
        const ir::ConstantId operands[] = {result, term(part)};
        result = operands[0] ? module_.spec_op(op, type, operands) : operands[1];
        if (!result) break;
    }
    if (result) return result;
    if (constant->is(TyKind::Const)) {
        error(site, sema::kNotConstant,
              format("`{}` depends on a specialization constant through more than arithmetic",
                     describe(program_, constant)));
    } else {
        error(site, sema::kConstantFault, format("`{}` divides by zero", describe(program_, constant)));
    }
    throw Abandoned();
}

bool Instantiator::lives_in_memory(const sema::Local& local, const LoweredType& type) {
    // Generic code makes a closure `mut` in case a call changes it, which few do.
    const bool is_only_called = local.is_called && !local.is_changed && !type.has_state;
    return (local.is_mutable && !is_only_called) || local.is_borrowed || local.is_deferred || type.has_array;
}

}  // namespace umber::lower
