#include <algorithm>

#include "ir/images.h"
#include "ir/memory_order.h"
#include "ir/text.h"
#include "ir/text/declarations.h"
#include "ir/text/spelling.h"

namespace umber::ir {
namespace text {
namespace {

/// Deeper regions are indented no further, so that the text stays linear in the module.
constexpr size_t kDeepestIndentation = 32;

/// How the items of a module are referred to.
struct ItemNames {
    Declarations declarations;
    IdVector<GlobalId, std::string> globals;
    IdVector<FunctionId, std::string> functions;
};

std::string sigil(char mark, std::string_view name) { return mark + quoted_if_needed(name); }

std::string word_if_any(std::string_view word) { return word.empty() ? "" : ' ' + std::string(word); }

class FunctionPrinter {
public:
    FunctionPrinter(const Module& module, const ItemNames& items, FunctionId id, std::string& out)
        : module_(module),
          items_(items),
          id_(id),
          body_(module.functions[id].body),
          out_(out),
          names_(body_.insts.size()) {}

    void run() {
        name_labels();
        const Function& function = module_.functions[id_];
        const std::string& name = items_.functions[id_];
        out_ += format("\nfn {}{}(", sigil('@', name), as_clause(name, text_of(module_, function.name)));
        define({0, std::min(size32(function.params), body_.insts.size())});
        out_ += ')';
        if (function.result != TypeTable::kVoid) out_ += " -> " + items_.declarations.spell(function.result);
        out_ += word_if_any(word_for(kInliningWords, function.inlining));
        if (function.lints.allows_barrier) out_ += " allow_divergent_barrier";
        if (function.lints.allows_derivative) out_ += " allow_divergent_derivative";
        if (function.lints.denies_derivative) out_ += " deny_divergent_derivative";
        out_ += " {\n";
        for (const InstId id : body_.insts.ids()) write_instruction(id);
        out_ += "}\n";
    }

private:
    /// Whether `id` is a break that the end of its region implies.
    bool is_implied(InstId id) const {
        const Inst& inst = body_[id];
        if (inst.op != Op::Break || inst.operand_count != 0 || id.index + 1 == body_.insts.size()) return false;
        const Inst& next = body_[InstId(id.index + 1)];
        return (next.op == Op::End || has(next.op, kArm)) && next.construct() == inst.construct() &&
               body_[inst.construct()].op != Op::Loop;
    }

    /// Whether `id` is an `else` or a default that can be left out.
    bool is_empty_last_arm(InstId id) const {
        InstId first(id.index + 1);
        while (body_[first].op == Op::Nop) ++first.index;
        return body_[id].operand_count == 0 && is_implied(first);
    }

    void name_labels() {
        for (const InstId id : body_.insts.ids()) {
            const Op op = body_[id].op;
            if (op == Op::Continue || (op == Op::Break && !is_implied(id))) names_[body_[id].construct()] = "^";
        }
        uint32_t count = 0;
        for (std::string& label : names_) {
            if (!label.empty()) label += std::to_string(count++);
        }
    }

    void start_line() { out_.append(4 * std::min(depth_, kDeepestIndentation), ' '); }

    void define(InstId id) {
        const Inst& inst = body_[id];
        const bool has_name = inst.op < Op::Call || inst.op == Op::Variable;
        names_[id] = sigil('%', namespace_.add(has_name ? text_of(module_, inst.name()) : ""));
        out_ += names_[id] + ": " + items_.declarations.spell(inst.type);
    }

    void define(IdRange<InstId> ids) {
        for (const InstId id : ids) {
            if (id != *ids.begin()) out_ += ", ";
            define(id);
        }
    }

    void write_value(Value value) {
        if (const ConstantId constant = value.constant()) return items_.declarations.write(out_, constant);
        if (const GlobalId global = value.global()) {
            out_ += sigil('@', items_.globals[global]);
        } else {
            out_ += value.inst().index < names_.size() ? names_[value.inst()] : "%?";
        }
    }

    void write_operands(const Inst& inst, std::string_view separator = " ") {
        for (const Value operand : body_.operands(inst)) {
            out_ += std::exchange(separator, ", ");
            write_value(operand);
        }
    }

    void write_instruction(InstId id) {
        const Inst& inst = body_[id];
        switch (inst.op) {
            case Op::Nop:
            case Op::Param:
            case Op::Carried:
            case Op::Result: return;
            case Op::Block:
            case Op::If:
            case Op::Switch:
            case Op::Loop: return write_opener(id, inst);
            case Op::Else:
                if (is_empty_last_arm(id)) return;
                --depth_;
                start_line();
                out_ += "} else {\n";
                ++depth_;
                return;
            case Op::Case: return write_case(id, inst);
            case Op::End:
                return close_brace(body_[inst.construct()].op == Op::Switch && has_written_default(id) ? 2 : 1);
            default:
                if (!is_implied(id)) write_operation(id, inst);
        }
    }

    void write_opener(InstId id, const Inst& inst) {
        start_line();
        const IdRange<InstId> results = body_.results(id);
        define(results);
        if (results.begin() != results.end()) out_ += " = ";
        out_ += info(inst.op).text;
        if ((inst.flags & kUnroll) != 0) out_ += " unroll";
        out_ += word_if_any(names_[id]);
        if (inst.op != Op::Loop) {
            write_operands(inst);
        } else if (inst.operand_count != 0) {
            for (uint32_t index = 0; index < inst.operand_count; ++index) {
                out_ += index == 0 ? "(" : ", ";
                define(InstId(id.index + 1 + index));
                out_ += " = ";
                write_value(body_.operands(inst)[index]);
            }
            out_ += ')';
        }
        out_ += " {\n";
        ++depth_;
    }

    void write_case(InstId id, const Inst& inst) {
        if (body_[inst.construct()].next_arm != id) close_brace(1);
        if (is_empty_last_arm(id)) {
            omitted_end_ = inst.next_arm;
            return;
        }
        start_line();
        out_ += inst.operand_count == 0 ? "default" : "case";
        write_operands(inst);
        out_ += " {\n";
        ++depth_;
    }

    bool has_written_default(InstId end) const { return omitted_end_ != end; }

    void close_brace(uint32_t count) {
        for (; count != 0; --count) {
            --depth_;
            start_line();
            out_ += "}\n";
        }
    }

    void write_operation(InstId id, const Inst& inst) {
        start_line();
        if (inst.type != TypeTable::kVoid) {
            define(id);
            out_ += " = ";
        }
        out_ += info(inst.op).text;
        if ((inst.flags & kPrecise) != 0 && inst.op >= Op::Call) out_ += " precise";
        if ((inst.flags & kSettled) != 0) out_ += " settled";
        if (inst.op == Op::ImageAtomic) out_ += format(" {}", info(atomic_of(inst)).text);
        if (has_memory_order(inst.op)) write_order(MemoryOrder::of(inst.immediate));
        if (inst.op == Op::Break || inst.op == Op::Continue) out_ += ' ' + names_[inst.construct()];
        if (inst.op == Op::Call) out_ += ' ' + sigil('@', items_.functions[inst.callee()]);
        if (inst.immediate != 0) out_ += word_if_any(switch_word(inst.op));
        if (is_declared(inst.op)) out_ += ' ' + items_.declarations.name(inst.declaration());
        write_operands(inst, inst.op == Op::Call || is_declared(inst.op) ? ", " : " ");
        write_immediate(inst);
        out_ += '\n';
    }

    void write_order(MemoryOrder order) {
        if (order.acquires) out_ += " acquire";
        if (order.releases) out_ += " release";
        out_ += word_if_any(word_for(kMemoryScopeWords, order.scope));
    }

    void write_immediate(const Inst& inst) {
        if (inst.op == Op::FieldPointer || inst.op == Op::Extract || inst.op == Op::Insert) {
            out_ += format(", {}", inst.immediate);
        } else if (inst.op == Op::Shuffle) {
            for (uint32_t lane = 0; lane < module_.types.lanes(inst.type); ++lane) {
                out_ += format(", {}", shuffle_lane(inst.immediate, lane));
            }
        } else if ((inst.op == Op::Assert || inst.op == Op::Print) && !text_of(module_, inst.name()).empty()) {
            out_ += (inst.operand_count != 0 ? ", " : " ") + quoted(text_of(module_, inst.name()));
        }
    }

    const Module& module_;
    const ItemNames& items_;
    const FunctionId id_;
    const Body& body_;
    std::string& out_;
    IdVector<InstId, std::string> names_;  ///< A value's name, or a construct's label.
    Namespace namespace_;
    size_t depth_ = 1;
    InstId omitted_end_;  ///< The end of the latest switch whose default was left out.
};

void write_global(const Module& module, const ItemNames& items, GlobalId id, std::string& out) {
    const Global& global = module.globals[id];
    const std::string& name = items.globals[id];
    const AddressSpace space = global.space;
    out += format("global {}{}: {} {}", sigil('@', name), as_clause(name, text_of(module, global.name)),
                  items.declarations.spell(global.type), word_for(kSpaceWords, space));
    out += word_if_any(word_for(kLayoutWords, global.layout));
    if (global.is_read_only) out += " read_only";
    if (global.has_only_atomic_writes) out += " only_atomic_writes";
    if (global.is_aliased) out += " aliased";
    if (global.is_coherent) out += " coherent";
    if (space == AddressSpace::Storage || space == AddressSpace::Uniform || space == AddressSpace::Handle) {
        out += format(" bind({}, {})", global.set, global.binding);
    }
    out += word_if_any(word_for(kDescriptorCountWords, global.descriptors));
    if (global.attachment != 0) out += format(" attachment({})", global.attachment);
    if (global.builtin != Builtin::None) {
        out += format(" builtin({})", word_for(kBuiltinWords, global.builtin));
    } else if (space == AddressSpace::Input || space == AddressSpace::Output) {
        out += format(" location({})", global.location);
    }
    out += word_if_any(word_for(kInterpolationWords, global.interpolation));
    out += word_if_any(word_for(kSamplingWords, global.sampling));
    out += word_if_any(word_for(kDepthBoundWords, global.depth_bound));
    if (global.is_invariant) out += " invariant";
    if (global.is_second_source) out += " second_source";
    out += word_if_any(word_for(kRateWords, global.rate));
    if (global.is_arrayed) out += " arrayed";
    if (global.initializer) {
        out += " = ";
        items.declarations.write(out, global.initializer, true);
    }
    out += '\n';
}

void write_primitive_modes(const PrimitiveModes& modes, std::string& out) {
    for (const auto& [name, count] : kModeCounts) {
        if (modes.*count != 0) out += format(" {}({})", name, modes.*count);
    }
    const auto write = [&](std::string_view name, List<std::string_view> words, auto value) {
        if (value != decltype(value){}) out += format(" {}({})", name, word_for(words, value));
    };
    write("input", kPrimitiveWords, modes.input);
    write("output", kPrimitiveWords, modes.output);
    write("domain", kDomainWords, modes.domain);
    write("spacing", kSpacingWords, modes.spacing);
    write("winding", kWindingWords, modes.winding);
}

void write_entry_point(const Module& module, const ItemNames& items, const EntryPoint& entry, std::string& out) {
    out += format("entry {} {} = {}", word_for(kStageWords, entry.stage), quoted_if_needed(text_of(module, entry.name)),
                  sigil('@', items.functions[entry.function]));
    if (has_workgroups(entry.stage)) {
        std::string_view separator = " size(";
        for (const ConstantId size : entry.workgroup_size) {
            out += std::exchange(separator, ", ");
            items.declarations.write(out, size);
        }
        out += ')';
    }
    if (entry.has_early_tests) out += " early_tests";
    write_primitive_modes(entry.primitives, out);
    out += " interface(";
    std::string_view separator;
    for (const GlobalId global : entry.interface) {
        out += std::exchange(separator, ", ");
        out += sigil('@', items.globals[global]);
    }
    out += ")\n";
}

ItemNames name_items(const Module& module) {
    ItemNames items{Declarations(module)};
    Namespace names;
    for (const Global& global : module.globals) items.globals.push(names.add(text_of(module, global.name)));
    for (const Function& function : module.functions) {
        items.functions.push(function.body.insts.empty() ? "" : names.add(text_of(module, function.name)));
    }
    return items;
}

std::string print_module(const Module& module) {
    const ItemNames items = name_items(module);
    std::string out = format("uir {}\n", kVersion);
    if (!items.declarations.text().empty()) out += '\n' + items.declarations.text();
    if (!module.globals.empty()) out += '\n';
    for (const GlobalId id : module.globals.ids()) write_global(module, items, id, out);
    for (const FunctionId id : module.functions.ids()) {
        if (!module.functions[id].body.insts.empty()) FunctionPrinter(module, items, id, out).run();
    }
    if (!module.entry_points.empty() || !module.also_checked.empty()) out += '\n';
    for (const EntryPoint& entry : module.entry_points) write_entry_point(module, items, entry, out);
    for (const FunctionId id : module.also_checked) out += format("also_checked {}\n", sigil('@', items.functions[id]));
    return out;
}

}  // namespace
}  // namespace text

std::string print(const Module& module) { return text::print_module(module); }

}  // namespace umber::ir
