#include "passes/specialize/fold_known_blocks.h"

#include <algorithm>
#include <cstring>

#include "ir/layout.h"
#include "ir/rewriter.h"

namespace umber::passes {

using namespace ir;

namespace {

enum class Coverage : uint8_t { None, Some, All };

/// Sums up the coverage of several things.
class CoverageSum {
public:
    void add(Coverage part) {
        has_known_ |= part != Coverage::None;
        has_unknown_ |= part != Coverage::All;
    }
    Coverage total() const { return !has_known_ ? Coverage::None : has_unknown_ ? Coverage::Some : Coverage::All; }

private:
    bool has_known_ = false;
    bool has_unknown_ = false;
};

/// A value's place in a block.
struct Slot {
    TypeId type;
    uint64_t offset = 0;
};

/// Reads a block's bytes by type.
class BlockContents {
public:
    BlockContents(Module& module, Layouts& layouts, const KnownBlock& block)
        : module_(module), layouts_(layouts), block_(block), known_before_(block.is_known.size() + 1) {
        for (size_t at = 0; at < block.is_known.size(); ++at) {
            known_before_[at + 1] = known_before_[at] + (block.is_known[at] ? 1 : 0);
        }
    }

    GlobalId global() const { return block_.global; }
    TypeLayout layout_of(TypeId type) const { return layouts_.of(type, module_.globals[block_.global].layout); }

    Slot member(Slot slot, uint32_t index) const {
        const TypeLayout layout = layout_of(slot.type);
        return {module_.types.member(slot.type, index),
                slot.offset + (layout.offsets.empty() ? index * layout.stride : layout.offsets[index])};
    }

    /// Padding does not count, and a scalar is known only if all of it is.
    Coverage coverage(Slot slot) const {
        const uint64_t size = layout_of(slot.type).size;
        const uint64_t known = known_before_.at(slot.offset + size) - known_before_[slot.offset];
        if (known == 0) return Coverage::None;
        if (known == size) return Coverage::All;
        CoverageSum sum;
        const uint32_t count = module_.types.member_count(slot.type);
        for (uint32_t index = 0; index < count && sum.total() != Coverage::Some; ++index) {
            sum.add(coverage(member(slot, index)));
        }
        return sum.total();
    }

    ConstantId constant(Slot slot) const {
        if (module_.types[slot.type].is_scalar()) {
            uint64_t bits = 0;
            std::memcpy(&bits, &block_.bytes[slot.offset], layout_of(slot.type).size);
            return slot.type == TypeTable::kBool ? module_.boolean(bits != 0) : module_.scalar(slot.type, bits);
        }
        SmallVector<ConstantId> parts;
        for (uint32_t index = 0; index < module_.types.member_count(slot.type); ++index) {
            parts.push_back(constant(member(slot, index)));
        }
        return module_.composite(slot.type, parts);
    }

private:
    Module& module_;
    Layouts& layouts_;
    const KnownBlock& block_;
    std::vector<uint32_t> known_before_;  ///< For each offset, how many bytes before it are known.
};

/// One load. The slots in its methods are where it would read if every index that is chosen at run time were zero.
class LoadFolder {
public:
    LoadFolder(Builder& builder, const BlockContents& contents, WordMap<GlobalId>& tables)
        : builder_(builder), module_(builder.module()), contents_(contents), tables_(tables) {}

    /// None if nothing that it can read is known.
    Value fold(Value pointer) {
        const std::optional<Slot> slot = follow(pointer);
        const Coverage known = slot ? coverage(*slot) : Coverage::None;
        if (known == Coverage::None) return {};
        return known == Coverage::All ? look_up(*slot) : overwrite(builder_.load(pointer), *slot);
    }

private:
    struct RunTimeIndex {
        Value value;
        uint32_t count = 0;
        uint64_t stride = 0;
    };

    /// None for a pointer that is certain to be out of bounds.
    std::optional<Slot> follow(Value pointer) {
        const Body& body = builder_.body();
        SmallVector<InstId> steps;
        for (; pointer.inst(); pointer = body.operands(pointer.inst())[0]) steps.push_back(pointer.inst());
        Slot slot{module_.globals[contents_.global()].type};
        for (; !steps.empty(); steps.pop_back()) {
            const Inst& step = body[steps.back()];
            const uint32_t count = module_.types.member_count(slot.type);
            std::optional<uint64_t> index = step.immediate;
            if (step.op == Op::ElementPointer) index = module_.known_bits(body.operands(step)[1]);
            if (!index) indices_.push_back({body.operands(step)[1], count, contents_.layout_of(slot.type).stride});
            if (index.value_or(0) >= count) return std::nullopt;
            slot = contents_.member(slot, static_cast<uint32_t>(index.value_or(0)));
        }
        return slot;
    }

    /// Where the load reads if the index at `level` has this value.
    Slot moved(Slot slot, size_t level, uint32_t index) const {
        return {slot.type, slot.offset + index * indices_[level].stride};
    }

    /// Calls `visit` with every slot that the load may read, and the indices that lead there.
    template <class Visit>
    void for_each_choice(Slot slot, SmallVector<uint32_t>& chosen, const Visit& visit) const {
        const size_t level = chosen.size();
        if (level == indices_.size()) return visit(slot, chosen);
        for (uint32_t index = 0; index < indices_[level].count; ++index) {
            chosen.push_back(index);
            for_each_choice(moved(slot, level, index), chosen, visit);
            chosen.pop_back();
        }
    }

    Coverage coverage(Slot slot) const {
        CoverageSum sum;
        SmallVector<uint32_t> chosen;
        for_each_choice(slot, chosen, [&](Slot choice, List<uint32_t>) { sum.add(contents_.coverage(choice)); });
        return sum.total();
    }

    /// Nested arrays, one for each index from `level` on. `only` is cleared unless all their elements equal it.
    ConstantId tabulate(Slot slot, size_t level, ConstantId& only) {
        if (level == indices_.size()) {
            const ConstantId value = contents_.constant(slot);
            if (value != only) only = {};
            return value;
        }
        std::vector<ConstantId> rows(indices_[level].count);
        for (uint32_t index = 0; index < rows.size(); ++index) {
            rows[index] = tabulate(moved(slot, level, index), level + 1, only);
        }
        return module_.composite(module_.types.array(module_.constants[rows[0]].type, size32(rows)), rows);
    }

    /// For a load that reads known bytes whatever its indices are.
    Value look_up(Slot slot) {
        ConstantId only = contents_.constant(slot);
        if (indices_.empty()) return only;
        const ConstantId table = tabulate(slot, 0, only);
        if (only) return only;
        if (tables_.find(table.index) == nullptr) {
            const Global& block = module_.globals[contents_.global()];
            tables_[table.index] = module_.add_global({.name = module_.names.intern("baked"),
                                                       .span = block.span,
                                                       .space = AddressSpace::Constant,
                                                       .type = module_.constants[table].type,
                                                       .is_read_only = true,
                                                       .initializer = table});
        }
        Value pointer = tables_[table.index];
        for (const RunTimeIndex& index : indices_) pointer = builder_.element_pointer(pointer, index.value);
        return builder_.load(pointer);
    }

    /// Puts the known parts into a value that was loaded.
    Value overwrite(Value value, Slot slot) {
        if (module_.types[slot.type].is_scalar()) return select_known(value, slot);
        for (uint32_t index = 0; index < module_.types.member_count(slot.type); ++index) {
            const Slot member = contents_.member(slot, index);
            const Coverage known = coverage(member);
            if (known == Coverage::None) continue;
            const Value part =
                known == Coverage::All ? look_up(member) : overwrite(builder_.extract(value, index), member);
            value = builder_.insert(value, index, part);
        }
        return value;
    }

    Value select_known(Value value, Slot slot) {
        SmallVector<uint32_t> scratch;
        for_each_choice(slot, scratch, [&](Slot choice, List<uint32_t> chosen) {
            if (contents_.coverage(choice) != Coverage::All) return;
            Value is_chosen = module_.boolean(true);
            for (size_t level = 0; level < chosen.size(); ++level) {
                const Value matches = builder_.binary(Op::Equal, indices_[level].value, module_.u32(chosen[level]));
                is_chosen = builder_.binary(Op::And, is_chosen, matches);
            }
            value = builder_.select(is_chosen, contents_.constant(choice), value);
        });
        return value;
    }

    Builder& builder_;
    Module& module_;
    const BlockContents& contents_;
    WordMap<GlobalId>& tables_;
    SmallVector<RunTimeIndex> indices_;  ///< From the outermost array in.
};

class BlockFolder {
public:
    BlockFolder(Module& module, List<KnownBlock> blocks) : module_(module), layouts_(module.types) {
        for (const KnownBlock& block : blocks) blocks_.emplace_back(module, layouts_, block);
    }

    bool fold(Function& function) {
        const Body& body = function.body;
        if (std::ranges::none_of(body.operand_pool, [&](Value value) { return contents_of(value) != nullptr; })) {
            return false;
        }
        Builder builder(module_);
        Rewriter rewriter(builder, body);
        bool has_changed = false;
        for (InstId id = rewriter.first(); id; id = rewriter.next(id)) {
            const Value value =
                body[id].op == Op::Load ? fold_load(builder, rewriter.map(body.operands(id)[0])) : Value();
            if (value) {
                rewriter.replace(id, value);
                has_changed = true;
            } else if (is_declared(body[id].op)) {
                Values operands = rewriter.map_operands(id);
                for (Value& operand : operands) has_changed |= redirect_to_copy(builder, operand);
                rewriter.replace(id, builder.emit(body[id].op, body[id].type, operands, body[id].immediate));
            } else {
                rewriter.copy(id);
            }
        }
        if (has_changed) function.body = builder.finish();
        return has_changed;
    }

private:
    const BlockContents* contents_of(Value root) const {
        const auto found = std::ranges::find(blocks_, root.global(), &BlockContents::global);
        return found == blocks_.end() ? nullptr : &*found;
    }

    Value fold_load(Builder& builder, Value pointer) {
        const BlockContents* contents = contents_of(builder.body().root_of(pointer));
        return contents == nullptr ? Value() : LoadFolder(builder, *contents, tables_).fold(pointer);
    }

    /// A declared instruction reads for itself, so its view of known bytes must lead to a variable that holds them.
    bool redirect_to_copy(Builder& builder, Value& operand) {
        const Value contents = fold_load(builder, operand);
        if (!contents) return false;
        operand = builder.variable(builder.type_of(contents), {});
        builder.store(operand, contents);
        return true;
    }

    Module& module_;
    Layouts layouts_;
    std::vector<BlockContents> blocks_;
    WordMap<GlobalId> tables_;  ///< By their contents.
};

}  // namespace

std::vector<FunctionId> fold_known_blocks(Module& module, List<KnownBlock> blocks) {
    std::vector<bool> is_reached(module.functions.size());
    std::vector<FunctionId> pending;
    const auto reach = [&](FunctionId id) {
        if (!is_reached[id.index]) pending.push_back(id);
        is_reached[id.index] = true;
    };
    for (const EntryPoint& entry : module.entry_points) reach(entry.function);

    BlockFolder folder(module, blocks);
    std::vector<FunctionId> changed;
    while (!pending.empty()) {
        const FunctionId id = pending.back();
        pending.pop_back();
        if (folder.fold(module.functions[id])) changed.push_back(id);
        for (const Inst& inst : module.functions[id].body.insts) {
            if (inst.op == Op::Call) reach(inst.callee());
        }
    }
    return changed;
}

}  // namespace umber::passes
