#include "passes/legalize/retype_buffers.h"

#include <algorithm>

#include "ir/rewriter.h"
#include "passes/legalize/buffer_words.h"
#include "passes/legalize/members.h"

namespace umber::passes {

using namespace ir;

namespace {

// Of a flattened enum. The tag is the first lane of its field.
constexpr uint32_t kTagField = 0;
constexpr uint32_t kWordsField = 1;

/// Where a pointer of the source leads, if that is to something whose type has changed or that lies in words.
struct Place {
    TypeId type;  ///< In the source.
    Layout layout = Layout::None;
    Value pointer;    ///< To what stands for that type, unless it lies in words.
    WordPlace words;  ///< If it does.

    bool is_in_words() const { return !pointer; }
};

using PlaceId = Id<Place>;

class AccessRewriter {
public:
    AccessRewriter(Module& module, Layouts& layouts, const WordMap<Place>& buffers, const Body& body)
        : module_(module),
          buffers_(buffers),
          body_(body),
          builder_(module),
          rewriter_(builder_, body),
          words_(builder_, layouts),
          place_ids_(body.insts.size()) {}

    Body run() {
        for (InstId id = rewriter_.first(); id; id = rewriter_.next(id)) rewrite(id);
        return builder_.finish();
    }

private:
    void rewrite(InstId id) {
        const Inst& inst = body_[id];
        const List<Value> operands = body_.operands(inst);
        const Place* const found = operands.empty() ? nullptr : place_of(operands[0]);
        if (found == nullptr) return rewriter_.copy(id);
        const Place place = *found;
        switch (inst.op) {
            case Op::FieldPointer: return define(id, member(place, module_.u32(inst.immediate)));
            case Op::ElementPointer: return define(id, member(place, rewriter_.map(operands[1])));
            case Op::AtAddress: {
                const Value start = builder_.emit(inst.op, builder_.type_of(operands[0]), rewriter_.map_operands(id));
                if (!place.is_in_words()) return define(id, {place.type, place.layout, start});
                return define(id, {place.type, place.layout, {}, WordPlace::start(module_, start, place.layout)});
            }
            case Op::Load: return rewriter_.replace(id, load(place));
            case Op::Store: return store(place, rewriter_.map(operands[1]));
            default: break;
        }
        if (!place.is_in_words()) return rewriter_.copy(id);
        if (inst.op == Op::ArrayLength) return rewriter_.replace(id, words_.length(place.words, place.type));
        const Values mapped = rewriter_.map_operands(id);
        rewriter_.replace(id, words_.atomic(place.words, inst.op, place.type, List<Value>(mapped).subspan(1)));
    }

    /// Null for any value but a pointer that has a `Place`.
    const Place* place_of(Value pointer) const {
        if (pointer.global()) return buffers_.find(pointer.global().index);
        const PlaceId id = pointer.inst() ? place_ids_[pointer.inst()] : PlaceId();
        return id ? &places_[id] : nullptr;
    }

    void define(InstId id, const Place& place) {
        rewriter_.replace(id, place.pointer);
        if (!is_plain(place)) place_ids_[id] = places_.push(place);
    }

    TypeId real_type(const Place& place) const { return module_.types[builder_.type_of(place.pointer)].element; }
    bool is_plain(const Place& place) const { return !place.is_in_words() && real_type(place) == place.type; }

    Place member(const Place& base, Value index) {
        Place place{.type = member_type(module_, base.type, index), .layout = base.layout};
        const TypeKind kind = module_.types[base.type].kind;
        if (base.is_in_words()) {
            place.words = words_.member(base.words, base.type, index);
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
            place.words = WordPlace::start(module_, builder_.field_pointer(base.pointer, kWordsField), base.layout);
        }
        return place;
    }

    bool is_wide_tag(const Place& place) const { return module_.types[place.type].is_scalar(); }

    Value load(const Place& place) {
        if (place.is_in_words()) return words_.load(place.words, place.type);
        if (is_plain(place)) return builder_.load(place.pointer);
        if (is_wide_tag(place)) return builder_.emit(Op::Convert, place.type, {builder_.load(place.pointer)});
        return assemble(builder_, place.type, [&](Value index) { return load(member(place, index)); });
    }

    void store(const Place& place, Value value) {
        if (place.is_in_words()) return words_.store(place.words, value);
        if (is_plain(place)) return builder_.store(place.pointer, value);
        if (is_wide_tag(place)) {
            return builder_.store(place.pointer, builder_.emit(Op::Convert, real_type(place), {value}));
        }
        if (module_.types[place.type].kind == TypeKind::Enum) {
            const Value tag = builder_.extract(value, kTagField);
            store(member(place, module_.u32(kTagField)), tag);
            return words_.store_payload(member(place, module_.u32(kWordsField)).words, value);
        }
        for_each_member(builder_, value, [&](Value index, Value part) { store(member(place, index), part); });
    }

    Module& module_;
    const WordMap<Place>& buffers_;
    const Body& body_;
    Builder builder_;
    Rewriter rewriter_;
    BufferWords words_;
    IdVector<InstId, PlaceId> place_ids_;
    IdVector<PlaceId, Place> places_;
};

}  // namespace

void retype_buffers(Module& module, List<BufferChange> changes) {
    if (changes.empty()) return;
    WordMap<Place> buffers;
    for (const BufferChange& change : changes) {
        Global& global = module.globals[change.global];
        Place& place = buffers[change.global.index] = {.type = global.type, .layout = global.layout};
        if (change.is_words) {
            place.words = WordPlace::start(module, change.global, global.layout);
        } else {
            place.pointer = change.global;
        }
        global.type = change.type;
        global.pointer_type = module.types.pointer(change.type);
        global.layout = change.layout;
    }

    Layouts layouts(module.types);
    const auto is_changed = [&](Value value) { return value.global() && buffers.find(value.global().index); };
    for (Function& function : module.functions) {
        if (std::ranges::none_of(function.body.operand_pool, is_changed)) continue;
        function.body = AccessRewriter(module, layouts, buffers, function.body).run();
    }
}

}  // namespace umber::passes
