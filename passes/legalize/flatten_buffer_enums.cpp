// An enum becomes `{ tag, words }`. Its payloads start at its alignment, so the tag's field is made just that wide and
// that aligned, which leaves the words free to be plain `u32`s. The tag is the field's first lane.
#include "passes/legalize/flatten_buffer_enums.h"

#include <algorithm>
#include <array>

#include "ir/rewriter.h"
#include "passes/legalize/members.h"
#include "passes/legalize/payload_words.h"

namespace umber::passes {

using namespace ir;

namespace {

constexpr uint32_t kTagField = 0;
constexpr uint32_t kWordsField = 1;

class FlatTypes {
public:
    explicit FlatTypes(Module& module) : module_(module), layouts_(module.types) {}

    Layouts& layouts() { return layouts_; }

    /// `type` itself if no payload lies in it.
    TypeId of(TypeId type, Layout layout) {
        const Type& shape = module_.types[type];
        if (shape.kind < TypeKind::Array || shape.kind > TypeKind::Enum) return type;
        const uint64_t key = pair_key(type.index, static_cast<uint32_t>(layout));
        if (const TypeId* known = known_.find(key)) return *known;
        const TypeId flat = flatten(type, layout);
        return known_[key] = flat;
    }

private:
    TypeId flatten(TypeId type, Layout layout) {
        TypeTable& types = module_.types;
        const Type& shape = types[type];
        switch (shape.kind) {
            case TypeKind::Array: return types.array(of(shape.element, layout), shape.count, shape.spec_length);
            case TypeKind::UnsizedArray: return types.unsized_array(of(shape.element, layout));
            case TypeKind::Enum: return shape.fields.size() == 1 ? type : flatten_enum(type, layout);
            default: break;
        }
        SmallVector<Field> fields(shape.fields);
        for (Field& field : fields) field.type = of(field.type, layout);
        return types.structure(shape.name, fields);
    }

    TypeId flatten_enum(TypeId type, Layout layout) {
        TypeTable& types = module_.types;
        const TypeLayout bounds = layouts_.of(type, layout);
        const uint32_t widest_aligned_vector = layout == Layout::Scalar ? 4 : 16;
        const uint32_t lane_bytes = bounds.alignment > widest_aligned_vector ? 8 : 4;
        const TypeId tag = types.vector(types.integer(8 * lane_bytes, false), bounds.alignment / lane_bytes);

        const uint32_t word_lanes = layout == Layout::Std140 ? 4 : 1;  // There, no array is tighter.
        const uint64_t count = (bounds.size - bounds.alignment) / (uint64_t{4} * word_lanes);
        const TypeId words = types.array(types.vector(TypeTable::kU32, word_lanes),
                                         static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX)));
        const std::array fields{Field{module_.names.intern("tag"), tag}, Field{module_.names.intern("words"), words}};
        return types.structure(types[type].name, fields);
    }

    Module& module_;
    Layouts layouts_;
    WordMap<TypeId> known_;
};

/// Where a pointer of the source leads, if that is to something that holds an enum or lies in one.
struct Place {
    TypeId type;    ///< In the source.
    Value pointer;  ///< To the flattened type, or to the words.
    Value offset;   ///< Set in a payload.
    Layout layout = Layout::None;

    WordPlace in_words() const { return {pointer, offset, layout}; }
};

class AccessRewriter {
public:
    AccessRewriter(Module& module, Layouts& layouts, const WordMap<TypeId>& source_types, const Body& body)
        : module_(module),
          source_types_(source_types),
          body_(body),
          builder_(module),
          rewriter_(builder_, body),
          words_(builder_, layouts),
          places_(body.insts.size()) {}

    Body run() {
        for (InstId id = rewriter_.first(); id; id = rewriter_.next(id)) rewrite(id);
        return builder_.finish();
    }

private:
    void rewrite(InstId id) {
        const Inst& inst = body_[id];
        const List<Value> operands = body_.operands(inst);
        const Place place = operands.empty() ? Place() : place_of(operands[0]);
        if (!place.type) return rewriter_.copy(id);
        switch (inst.op) {
            case Op::FieldPointer: return define(id, member(place, module_.u32(inst.immediate)));
            case Op::ElementPointer: return define(id, member(place, rewriter_.map(operands[1])));
            case Op::Load: return rewriter_.replace(id, load(place));
            case Op::Store: return store(place, rewriter_.map(operands[1]));
            default: return rewriter_.copy(id);
        }
    }

    Place place_of(Value pointer) const {
        if (pointer.inst()) return places_[pointer.inst()];
        const TypeId* type = pointer.global() ? source_types_.find(pointer.global().index) : nullptr;
        if (type == nullptr) return {};
        return {.type = *type, .pointer = pointer, .layout = module_.globals[pointer.global()].layout};
    }

    void define(InstId id, Place place) {
        rewriter_.replace(id, place.pointer);
        if (!is_plain(place)) places_[id] = place;
    }

    TypeId real_type(Place place) const { return module_.types[builder_.type_of(place.pointer)].element; }
    bool is_plain(Place place) const { return !place.offset && real_type(place) == place.type; }

    Place member(Place base, Value index) {
        Place place = base;
        place.type = member_type(module_, base.type, index);
        const TypeKind kind = module_.types[base.type].kind;
        if (base.offset) {
            place.offset = words_.member(base.in_words(), base.type, index).offset;
        } else if (kind == TypeKind::Struct) {
            const auto field = static_cast<uint32_t>(module_.constants[index.constant()].bits);
            place.pointer = builder_.field_pointer(base.pointer, field);
        } else if (kind != TypeKind::Enum) {
            place.pointer = builder_.element_pointer(base.pointer, index);
        } else if (index == module_.u32(kTagField)) {
            place.pointer = builder_.field_pointer(base.pointer, kTagField);
            if (module_.types.lanes(real_type(place)) > 1) {
                place.pointer = builder_.element_pointer(place.pointer, module_.u32(0));
            }
        } else {
            place.pointer = builder_.field_pointer(base.pointer, kWordsField);
            place.offset = module_.u32(0);
        }
        return place;
    }

    bool is_wide_tag(Place place) const { return module_.types[place.type].is_scalar(); }

    Value load(Place place) {
        if (place.offset) return words_.load(place.in_words(), place.type);
        if (is_plain(place)) return builder_.load(place.pointer);
        if (is_wide_tag(place)) return builder_.emit(Op::Convert, place.type, {builder_.load(place.pointer)});
        return assemble(builder_, place.type, [&](Value index) { return load(member(place, index)); });
    }

    void store(Place place, Value value) {
        if (place.offset) return words_.store(place.in_words(), value);
        if (is_plain(place)) return builder_.store(place.pointer, value);
        if (is_wide_tag(place)) {
            return builder_.store(place.pointer, builder_.emit(Op::Convert, real_type(place), {value}));
        }
        if (module_.types[place.type].kind == TypeKind::Enum) {
            const Value tag = builder_.extract(value, kTagField);
            store(member(place, module_.u32(kTagField)), tag);
            return words_.store_payload(member(place, module_.u32(kWordsField)).in_words(), value);
        }
        for_each_member(builder_, value, [&](Value index, Value part) { store(member(place, index), part); });
    }

    Module& module_;
    const WordMap<TypeId>& source_types_;
    const Body& body_;
    Builder builder_;
    Rewriter rewriter_;
    PayloadWords words_;
    IdVector<InstId, Place> places_;
};

}  // namespace

void flatten_buffer_enums(Module& module) {
    FlatTypes flat_types(module);
    WordMap<TypeId> source_types;  // Of the globals that change.
    for (const GlobalId id : module.globals.ids()) {
        Global& global = module.globals[id];
        const TypeId flat = global.layout == Layout::None ? global.type : flat_types.of(global.type, global.layout);
        if (flat == global.type) continue;
        source_types[id.index] = std::exchange(global.type, flat);
        global.pointer_type = module.types.pointer(flat);
    }
    if (source_types.size() == 0) return;

    const auto is_flattened = [&](Value value) { return value.global() && source_types.find(value.global().index); };
    for (Function& function : module.functions) {
        if (std::ranges::none_of(function.body.operand_pool, is_flattened)) continue;
        function.body = AccessRewriter(module, flat_types.layouts(), source_types, function.body).run();
    }
}

}  // namespace umber::passes
