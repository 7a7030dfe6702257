// Builds SSA for variables as their code is lowered. A register holds whatever value was last assigned to it. Each
// construct is told beforehand which registers it may change, and its exits pass those on after their own values.
#pragma once

#include "ir/builder.h"

namespace umber::lower {

/// Lowering has met something that needs a real variable or a real call, and starts the function again with those.
struct CannotFlatten {};

using RegisterId = Id<struct RegisterTag>;
using Changes = SmallVector<RegisterId>;

class Registers {
public:
    /// Merges take their register's name, and so may every value that it is given.
    Registers(ir::Builder& builder, bool names_every_value)
        : builder_(builder), names_every_value_(names_every_value) {}

    /// It lasts until the end of the region. One that `is_fixed` always holds `value`.
    RegisterId add(ir::Value value, Symbol name, bool is_fixed);
    RegisterId next_id() const { return RegisterId(size32(registers_)); }
    bool empty() const { return registers_.empty(); }
    void drop_from(RegisterId first) { registers_.resize(first.index); }
    ir::Value operator[](RegisterId id) const { return registers_[id.index].value; }
    /// Throws `CannotFlatten` if an open construct was not told of the change.
    void assign(RegisterId id, ir::Value value);

    // As the builder's. A construct that holds one of these must be opened here too.
    ir::Label begin_block(List<RegisterId> changes = {});
    ir::Label begin_if(ir::Value condition, List<RegisterId> changes = {});
    void begin_else();
    ir::Label begin_switch(ir::Value selector, List<RegisterId> changes);
    void begin_case(List<ir::Value> values);
    ir::Label begin_loop(List<ir::Value> initial, ir::Values& carried, List<RegisterId> changes);
    ir::Values end();
    void break_to(ir::Label construct, List<ir::Value> results = {});
    void continue_to(ir::Label loop, List<ir::Value> carried);

private:
    struct Register {
        ir::Value value;
        Symbol name;
        uint32_t depth = 0;  ///< How many of the open constructs began before it, or know that it may change.
        uint32_t assignments = 0;
        bool is_fixed = false;
    };
    /// A register as it was when a construct that may change it began.
    struct Merge {
        RegisterId id;
        ir::Value value;
        uint32_t assignments;
    };
    struct OpenConstruct {
        RegisterId first_own;
        uint32_t first_merge;
        uint32_t merge_count;
        bool lacks_else;
        bool has_arm;
    };

    void open(List<RegisterId> changes, ir::Op op);
    void close_arm();
    void receive(const Merge& merge, ir::Value value);
    List<Merge> merges_of(const OpenConstruct& construct) const {
        return {merges_.data() + construct.first_merge, construct.merge_count};
    }
    ir::Values with_merges(List<ir::Value> values, const OpenConstruct& construct) const;

    ir::Builder& builder_;
    bool names_every_value_;
    SmallVector<Register, 16> registers_;
    SmallVector<Merge, 16> merges_;
    SmallVector<OpenConstruct, 16> open_;  ///< By label.
};

}  // namespace umber::lower
