// Turns a message into a template (ir/message.h) and the scalars that fill it, showing each type as Rust's `Debug`
// does.
#include <algorithm>

#include "frontend/lower/function.h"
#include "frontend/sema/describe.h"
#include "frontend/sema/message.h"
#include "frontend/sema/signatures.h"

namespace umber::lower {
namespace {

// What is past these is left out, as `..`. docs/messages.md lists them.
constexpr uint32_t kMostPartsShown = 256;  ///< Of one value: its numbers, and the structs and arrays around them.
constexpr uint32_t kMostElementsShown = 64;
constexpr uint32_t kMostSliceElementsShown = 32;  ///< Each needs a branch.

}  // namespace

class FunctionLowerer::MessageWriter {
public:
    explicit MessageWriter(FunctionLowerer& function)
        : function_(function), builder_(function.builder_), module_(function.module_), program_(function.program_) {}

    void write(const sema::Message::Piece& piece, List<Place> values) {
        text += ir::escape_message(piece.text);
        if (piece.value == sema::Message::kNoValue) return;
        spec_ = piece.spec.text();
        is_pretty_ = piece.spec.is_alternate && piece.spec.is_debug();
        counts_.clear();
        for (const uint32_t count : {piece.width, piece.precision}) {
            if (count != sema::Message::kNoValue) counts_.push_back(function_.read(values[count]));
        }
        parts_ = 0;
        show(values[piece.value]);
    }

    std::string text;
    ir::Values scalars;

private:
    bool is_full() const { return parts_ >= kMostPartsShown; }

    void show(const Place& place) {
        const Ty type = place.type;
        ++parts_;
        if (type->is(TyKind::Bool) || type->is_number()) {
            text += format("{{{}{}{}}}", describe(program_, type), spec_.empty() ? "" : ":", spec_);
            add_scalar(type, function_.read(place));
            scalars.append(counts_);
        } else if (type->is(TyKind::Vector) || type->is(TyKind::Matrix)) {
            show_components({type, function_.read(place)});
        } else if (type->is(TyKind::View) || sema::is_constant_block(type)) {
            show(function_.deref(type, function_.read(place)));
        } else if (is_lang(type, Lang::Ptr)) {
            show_address(function_.read(place));
        } else if (type->is_sequence()) {
            show_sequence(place);
        } else if (type->is(TyKind::Tuple)) {
            show_fields(place, function_.lowered(type).records[0], nullptr);
        } else if (!type->is(TyKind::Adt) || is_resource(*type->def) || type->def->lang == Lang::Atomic) {
            // Reading an atomic is an effect, which would not vanish with the message.
            text += ir::escape_message(describe(program_, type));
        } else if (type->def->is(DefKind::Enum)) {
            show_enum(place);
        } else if (type->def->lang >= Lang::Range && type->def->lang <= Lang::RangeFull) {
            show_range(place);
        } else {
            show_fields(place, function_.lowered(type).records[0], type->def);
        }
    }

    /// There is no value in an element of an array that has no room for any.
    void add_scalar(Ty type, ir::Value value) {
        scalars.push_back(value ? value : ir::Value(module_.zero(function_.ir_type(type))));
    }

    void show_components(const Place& value) {
        text += describe(program_, value.type) + '(';
        for (uint32_t i = 0; i < value.type->args[1]->bits(); ++i) {
            if (i != 0) text += ", ";
            show(function_.element(value, module_.u32(i)));
        }
        text += ')';
    }

    void show_address(ir::Value address) {
        text += "0x{u32:08x}{u32:08x}";
        for (const uint32_t word : {1U, 0U}) {
            add_scalar(program_.types.u32, address ? function_.builder_.extract(address, word) : address);
        }
    }

    void break_line() { text += '\n' + std::string(4 * depth_, ' '); }

    /// One of the fields or elements between a pair of brackets.
    template <class Show>
    void show_member(size_t index, Show show_it) {
        ++depth_;
        if (is_pretty_) break_line();
        if (!is_pretty_ && index != 0) text += ", ";
        show_it();
        if (is_pretty_) text += ',';
        --depth_;
    }

    /// Without a `variant`, the fields of a tuple.
    void show_fields(const Place& place, const Record& record, Def* variant) {
        if (variant != nullptr) text += program_.text(variant->name);
        if (record.fields.empty()) {
            if (variant == nullptr) text += "()";
            return;
        }
        const bool is_named = variant != nullptr && variant->field_syntax->style == ast::Fields::Style::Named;
        const std::string_view padding = is_named && !is_pretty_ ? " " : "";
        text.append(is_named ? " {{" : "(").append(padding);
        size_t shown = 0;
        for (; shown < record.fields.size() && !is_full(); ++shown) {
            show_member(shown, [&] {
                if (is_named) text.append(program_.text(fields_of(program_, variant)[shown].name)).append(": ");
                show(function_.field(place, record, shown));
            });
        }
        if (shown < record.fields.size()) show_member(shown, [&] { text += ".."; });
        if (variant == nullptr && record.fields.size() == 1 && !is_pretty_) text += ',';
        if (is_pretty_) break_line();
        text.append(padding).append(is_named ? "}}" : ")");
    }

    void show_range(const Place& range) {
        const Lang kind = range.type->def->lang;
        const Record& record = function_.lowered(range.type).records[0];
        const bool has_start = kind <= Lang::RangeFrom, has_end = kind != Lang::RangeFrom && kind != Lang::RangeFull;
        if (has_start) show(function_.field(range, record, 0));
        text += kind == Lang::RangeInclusive || kind == Lang::RangeToInclusive ? "..=" : "..";
        if (has_end) show(function_.field(range, record, has_start ? 1 : 0));
    }

    /// Shows what may only be read if `condition` holds. Its scalars are zeros otherwise.
    template <class Show>
    void show_if(ir::Value condition, Show show_it) {
        if (module_.known_bits(condition) == 0) return;
        const size_t first = scalars.size();
        const ir::Label choice = builder_.begin_if(condition);
        show_it();
        ir::Values zeros;
        for (size_t i = first; i < scalars.size(); ++i) zeros.push_back(module_.zero(builder_.type_of(scalars[i])));
        builder_.break_to(choice, List<ir::Value>(scalars).subspan(first));
        builder_.begin_else();
        builder_.break_to(choice, zeros);
        const ir::Values results = builder_.end();
        std::copy(results.begin(), results.end(), scalars.begin() + first);
    }

    void show_enum(const Place& place) {
        if (!place.value) return;
        const ir::Value tag = function_.tag_of(place);
        text += "{match}";
        scalars.push_back(tag);
        for (Def* variant : variants_of(program_, place.type->def)) {
            const Record& record = function_.lowered(place.type).records[variant->index];
            text += format("{{case {}}}", record.tag);
            const auto show_variant = [&] { show_fields(place, record, variant); };
            if (record.type) {
                show_if(builder_.binary(ir::Op::Equal, tag, module_.u32(record.tag)), show_variant);
            } else {
                show_variant();
            }
        }
        text += "{end}";
    }

    void show_sequence(const Place& sequence) {
        const ir::Value length = function_.length_of(sequence);
        text += '[';
        if (const std::optional<uint64_t> count = module_.known_bits(length)) {
            uint32_t shown = 0;
            for (; shown < std::min<uint64_t>(*count, kMostElementsShown) && !is_full(); ++shown)
                show_element(sequence, shown);
            if (shown < *count) show_member(shown, [&] { text += format(".. {} more", *count - shown); });
            if (is_pretty_ && *count != 0) break_line();
        } else {
            show_list(sequence, length);
        }
        text += ']';
    }

    void show_element(const Place& sequence, uint32_t index) {
        show_member(index, [&] { show(function_.element(sequence, module_.u32(index))); });
    }

    /// The elements of a sequence whose length is not known yet.
    void show_list(const Place& sequence, ir::Value length) {
        text += "{list}";
        scalars.push_back(length);
        uint32_t shown = 0;
        for (; shown < kMostSliceElementsShown && !is_full(); ++shown) {
            text += "{item}";
            show_if(builder_.binary(ir::Op::Less, module_.u32(shown), length), [&] { show_element(sequence, shown); });
        }
        text += "{rest}";
        show_member(shown, [&] { text += ".. {u32} more"; });
        scalars.push_back(builder_.binary(ir::Op::Subtract, length, module_.u32(shown)));
        text += "{end}";
        if (!is_pretty_) return;
        text += "{list}{item}";
        scalars.push_back(length);
        break_line();
        text += "{end}";
    }

    FunctionLowerer& function_;
    ir::Builder& builder_;
    ir::Module& module_;
    sema::Program& program_;

    // Of the value that is being shown.
    std::string spec_;
    ir::Values counts_;
    bool is_pretty_ = false;
    size_t depth_ = 0;
    uint32_t parts_ = 0;
};

void FunctionLowerer::emit_message(const Expr& expr) {
    MessageWriter writer(*this);
    List<Expr*> shown = expr.operands;
    if (expr.is(ExprKind::Panic)) writer.scalars.push_back(module_.boolean(false));
    if (expr.is(ExprKind::Assert)) {
        writer.scalars.push_back(value(expr[0]));
        shown = shown.subspan(1);
    }
    SmallVector<Place> places;
    for (const Expr* operand : shown) {
        const Place held = settled(place(*operand));
        const bool is_number = held.type->scalar()->is_number() || held.type->scalar()->is(TyKind::Bool);
        places.push_back(is_number ? Place{held.type, read(held)} : held);
    }
    if (!builder_.is_reachable()) return;
    builder_.set_span(expr.span);
    for (const sema::Message::Piece& piece : expr.message->pieces) writer.write(piece, places);
    builder_.emit(expr.is(ExprKind::Print) ? ir::Op::Print : ir::Op::Assert, ir::TypeTable::kVoid, writer.scalars,
                  module_.names.intern(writer.text).index);
}

}  // namespace umber::lower
