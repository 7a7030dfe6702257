// Lowers one instance of a body. The class is one job spread over this folder, a file for each family of nodes.
//
// A value without a size is "none". So is any value once the builder is unreachable, which its methods accept.
#pragma once

#include "frontend/lower/instantiator.h"
#include "frontend/lower/registers.h"

namespace umber::lower {

using sema::Expr;
using sema::ExprKind;
using sema::Pattern;
using sema::PatternKind;

class FunctionLowerer {
public:
    FunctionLowerer(Instantiator& instantiator, Instance& instance, bool is_flat);

    /// A function, closure or constant.
    ir::Body lower();

    // An entry point is lowered in steps, between which its interface is read and written.
    ir::Builder& builder() { return builder_; }
    ir::Value lower_entry_body(List<ir::Value> arguments);
    ir::Body finish();
    ir::Value make_record(const Record& record, List<ir::Value> fields);
    ir::Value make_slice(Ty view, ir::Value array, ir::Value offset, ir::Value length);

private:
    /// How a place lies in registers.
    enum class Held : uint8_t {
        No,
        Whole,  ///< In one.
        Split,  ///< Each of its fields in turn.
        Copy,   ///< It is part of one, and can only be read: `value` is what it holds.
    };
    /// Somewhere that holds a value: memory behind a pointer, registers, or an SSA value that is not stored anywhere.
    struct Place {
        Ty type = nullptr;
        ir::Value value;
        bool is_pointer = false;
        bool is_local = false;  ///< Known to be a variable, which no other invocation sees.
        /// For a slice, the part of the unsized array `value` that it is.
        ir::Value offset;
        ir::Value length;
        /// For a swizzle of memory, or components of a register, the whole vector and the lanes that are meant.
        Ty swizzled = nullptr;
        uint32_t lanes = 0;
        RegisterId first;
        ir::Value original;  ///< For a copy, what the register `first` held when it was taken.
        Held held = Held::No;
        bool is_lent = false;  ///< In `locals_`: the local is a view, and this is what it leads to.

        bool is_register() const { return held != Held::No; }
    };
    /// An argument that is a view of `place`, and has no value unless the call needs one.
    struct Loan {
        uint32_t argument;
        Place place;
    };
    using Loans = SmallVector<Loan, 2>;
    /// The instructions that a call of the library has become.
    struct LibraryCall {
        uint32_t first;
        uint32_t end;
        Span span;
    };
    /// The body in hand: the function's own, or that of a call that is being flattened into it.
    struct Frame {
        Ty reference = nullptr;
        const sema::Closure* closure = nullptr;
        bool is_library = false;
        uint32_t depth = 0;
        uint32_t first_local = 0;  ///< In `locals_`. A closure's captures come first.
        ir::Label exit;            ///< If there is one, `return` breaks from it.
        ir::Label if_none;  ///< If there is one, the result is an `Option`'s payload, and `None` breaks from this.
    };
    struct Target {
        const Expr* construct;
        ir::Label label;
        ir::Values next;  ///< What `continue` carries.
    };
    /// Where a panic goes on, and with what.
    struct Landing {
        ir::Label label;
        ir::Values results;
    };
    /// The alternative taken from each or-pattern that binds names.
    using Choice = SmallVector<const Pattern*, 4>;

    // The function and its variables: function.cpp.
    Site site() const { return {instance_.context, &instance_, builder_.span()}; }
    Ty concrete(Ty type) { return type->flags == 0 ? type : substituted(type); }
    Ty substituted(Ty type);
    bool holds_pointer(ir::Value value) const { return module_.types[builder_.type_of(value)].has_pointer; }
    /// Starts a frame, and gives the one before.
    Frame enter(Ty reference);
    const LoweredType& lowered(Ty type) { return instantiator_.lower(type, site()); }
    ir::TypeId ir_type(Ty type) { return lowered(type).type; }
    /// As `ir_type`, for what must fit in registers or a variable.
    ir::TypeId value_type(Ty type);
    [[noreturn]] void fail(DiagnosticCode code, std::string message);
    /// Carries on to find further errors, and gives up on the function at its end.
    void report_certain_fault(std::string message);
    const sema::Body& checked_body();
    ir::Value param(Ty type, Symbol name = {});
    ir::Values params(List<Pattern*> patterns);
    void bind_params(List<Pattern*> patterns, List<ir::Value> arguments);
    void bind_captures(const sema::Closure& closure, ir::Value captures);
    void define(const sema::Local& local, ir::Value value);
    Place declare_variable(const sema::Local& local, const Place& initial);
    size_t local_position(const sema::Local& local) const;
    /// Null until it is defined.
    const Place* find_local(const sema::Local& local) const;
    Place& local_entry(const sema::Local& local);
    Place local_place(const sema::Local& local);
    /// Lowers what the frame returns.
    ir::Value result_of(const Expr& expr) {
        return frame_.if_none ? payload_or_leave(expr, frame_.if_none) : value(expr);
    }
    void leave_function(ir::Value result);

    // Flattened calls: flatten.cpp.
    bool should_flatten(const Callee& callee, const Loans& loans) const;
    ir::Value flatten_call(Callee& callee, List<ir::Value> arguments, const Loans& loans, ir::Label if_none);
    ir::Value argument(const Expr& expr, uint32_t position, Loans& loans);
    void bind_loan(const Pattern& pattern, const Place& target);
    const Place* lent_place(const sema::Local& local) const;

    // Variables in registers: flat_variables.cpp.
    /// Where a local that would be a variable can be instead. It has no type if there is nowhere.
    Place flat_home(const sema::Local& local, const LoweredType& type, Place initial);
    Place in_registers(const Place& value, Symbol name, bool is_split);
    Place field_in_registers(const Place& base, const Record& record, size_t index);
    Place copy_from(const Place& base, const Place& part);
    ir::Value read_registers(const Place& place);
    void write_registers(const Place& place, ir::Value value);
    /// The registers that running any of these may change. Some may be null.
    Changes changes_in(List<const Expr*> exprs);
    void add_changes(const Expr& expr, Changes& changes);
    void check_flat_assignment(const Expr& target, ir::Value assigned);

    // Options that are never made: option_payloads.cpp. Each gives the payload, or breaks from `if_none`.
    ir::Value payload_or_leave(const Expr& expr, ir::Label if_none);
    ir::Value unwrap_or_leave(const Expr& expr, ir::Label if_none);
    ir::Value unwrap_or_leave(const Place& option, ir::Label if_none);

    // Places: places.cpp.
    /// If it `will_change`, a temporary that it is part of is put in a variable, and never in a table.
    Place place(const Expr& expr, bool will_change = false);
    Place field(const Place& base, const Record& record, size_t index);
    Place lane(const Place& vector, ir::Value index);
    Place swizzle(const Place& vector, Ty type, uint32_t lanes);
    Place element(const Place& base, ir::Value index);
    ir::Value array_behind(ir::Value unsized) const;
    Place index_place(const Expr& expr, bool will_change);
    Place as_slice(const Place& sequence);
    Place subslice(const Place& sequence, ir::Value start, ir::Value length);
    Place deref(Ty view, ir::Value value);
    Place in_memory(const Place& place, bool is_mutable);
    ir::Value length_of(const Place& sequence);
    ir::Value tag_of(const Place& value);
    ir::Value view_of(const Place& place, bool is_mutable);
    ir::Value read(const Place& place);
    /// What a register holds now, as a value. Any other place stays.
    Place settled(const Place& place) { return place.is_register() ? Place{place.type, read(place)} : place; }
    ir::Value with_swizzle(const Place& swizzle, ir::Value whole, ir::Value value);
    void write(const Place& place, ir::Value value);

    // Values: values.cpp.
    ir::Value value(const Expr& expr);
    ir::Value value_of_kind(const Expr& expr);
    ir::Values values(List<Expr*> exprs);
    ir::Value constant(const Expr& expr);
    ir::Value construct(Ty type, const Def* variant, List<ir::Value> fields);
    ir::Value struct_literal(const Expr& expr);
    ir::Value repeat(Ty type, ir::Value element);
    ir::Value compose(const Expr& expr);
    ir::Value closure(Ty type);

    // Assertions, panics and prints: messages.cpp.
    class MessageWriter;
    void emit_message(const Expr& expr);

    // Operators: operators.cpp.
    ir::Value unary(bool is_negation, Ty type, ir::Value operand);
    bool is_builtin(ast::BinaryOp op, Ty left, Ty right);
    ir::Value binary(const Expr& expr);
    ir::Value logical(const Expr& expr);
    ir::Value builtin_binary(ast::BinaryOp op, Ty left_type, ir::Value left, Ty right_type, ir::Value right);
    ir::Value compare(ast::BinaryOp op, const Place& left, const Place& right);
    ir::Value divisor(ast::BinaryOp op, const Expr& expr);
    void compound_assign(const Expr& expr);
    ir::Value cast(Ty from, Ty to, ir::Value operand);
    template <class Column>
    ir::Value by_columns(Ty matrix, Column column);

    // Calls: calls.cpp.
    void add_arguments(List<Expr*> exprs, ir::Values& arguments, Loans& loans);
    // With `if_none`, these are as `payload_or_leave`.
    ir::Value call_named(const Expr& expr, ir::Label if_none = {});
    ir::Value call_value(const Expr& expr, ir::Label if_none = {});
    ir::Value call(Ty function, ir::Values& arguments, const Loans& loans, const Expr& expr, ir::Label if_none);
    ir::Value call(Ty function, List<ir::Value> arguments);
    ir::Value call(Callee& callee, List<ir::Value> arguments);
    ir::Value call_instance(Ty reference, List<ir::Value> arguments);
    ir::Value call_operator(Ty method, List<ir::Value> arguments);
    ir::Value intrinsic(const Callee& callee, List<ir::Value> arguments);

    // The outcome of faults: faults.cpp.
    bool defines_faults() const { return program_.request.defines_faults; }
    /// None for a type without a size.
    ir::Value zero_of(ir::TypeId type);
    /// `position`, or if `index` is bad for `sequence`, one that is bad for every array.
    ir::Value checked_position(ir::Value position, ir::Value index, const Place& sequence);
    /// Empty if the range does not fit.
    Place checked_subslice(const Place& sequence, ir::Value start, ir::Value length);
    /// Lowers an `if` or `match`, which gives zero if a panic ends it.
    ir::Value catch_panics(const Expr& choice);
    /// Follows an expression that has no way to end, but for a panic.
    void diverge();

    // What `#[spirv]` declares: declarations.cpp.
    ir::Value call_declared(Ty function, List<ir::Value> arguments);
    /// Starts the body of a function that declares modes and capabilities, but no instruction.
    void declare_needs();

    // interpolants.cpp
    /// `op` is a `load`, or one that interpolates.
    ir::Value interpolate(ir::Op op, ir::TypeId type, List<ir::Value> arguments);

    // ports.cpp
    /// Lowers an intrinsic that writes to a mesh or a stream. False if it is another.
    bool write_output(std::string_view intrinsic, Ty function, List<ir::Value> arguments);
    // cooperative_matrices.cpp
    ir::Value matrix_operation(ir::Op op, Ty function, ir::TypeId type, List<ir::Value> arguments);
    ir::Value access_matrix(ir::Op op, Ty function, List<ir::Value> arguments);

    // images.cpp
    ir::Value image_operation(ir::Op op, Ty function, Ty result, List<ir::Value> arguments);
    ir::Value texel_offset(Ty marker, const ir::ImageShape& shape);

    // cooperation.cpp
    ir::Value subgroup_operation(ir::Op op, ir::TypeId type, List<ir::Value> arguments);
    ir::Value local_index();
    ir::Value settled_load(ir::Value pointer);
    ir::Value uniform_load(ir::Value pointer);
    /// An atomic or a fence. An argument after its operands is its order.
    ir::Value ordered_operation(ir::Op op, ir::TypeId type, List<ir::Value> arguments);

    // pointers.cpp
    ir::Value pointer_intrinsic(Ty function, std::string_view name, List<ir::Value> arguments);

    // rays.cpp
    ir::Value ray_operation(ir::Op op, Ty function, ir::TypeId result, List<ir::Value> arguments);

    // What `#[derive]` and tuples get: derive.cpp.
    ir::Value derived_method();
    ir::Value derived_default(Ty type);
    ir::Value derived_comparison(Lang trait, const Place& left, const Place& right);

    // Control flow: control.cpp and loops.cpp.
    ir::Value block(const Expr& expr);
    void let(const Expr& expr);
    ir::Value branches(List<Expr*> operands);
    ir::Label begin_if(const Expr& condition, List<const Expr*> arms);
    /// Carries on if the condition holds, and otherwise breaks from `failure`.
    void guard(const Expr& condition, ir::Label failure);
    void break_unless(ir::Value condition, ir::Label failure);
    void yield(ir::Label construct, ir::Value result);
    ir::Value end_construct();
    const Target& target_of(const Expr& jump) const;
    ir::Label begin_loop(const Expr& loop, List<ir::Value> initial, ir::Values& carried);
    ir::Value end_loop(const Expr& loop, ir::Label label, const ir::Values& next);
    ir::Value loop(const Expr& expr);
    void for_range(const Expr& expr);
    void for_each(const Expr& expr);

    // Patterns: patterns.cpp and match.cpp.
    Place scrutinee(const Expr& expr, List<Pattern*> patterns);
    Place part_of(const Pattern& pattern, const Place& whole, size_t index);
    bool has_plain_test(const Pattern& pattern);
    ir::Value plain_test(const Pattern& pattern, const Place& place);
    ir::Value test_head(const Pattern& pattern, const Place& place);
    void test(const Pattern& pattern, const Place& place, const Choice& choice, ir::Label failure);
    void bind(const Pattern& pattern, const Place& place, const Choice& choice = {});
    std::vector<Choice> choices_of(const Pattern& pattern);
    /// Tests and binds. Without a `failure`, the pattern is known to match. A `condition` must bind no names.
    void match_pattern(const Pattern& pattern, const Place& place, ir::Label failure, const Expr* condition = nullptr);
    ir::Values bound_values(const Pattern& pattern);
    void rebind(const Pattern& pattern, List<ir::Value> values);
    ir::Value match(const Expr& expr);
    bool switch_values(const Pattern& pattern, std::vector<uint64_t>& values);
    std::optional<ir::Value> match_by_switch(List<Expr*> arms, const Place& place);
    ir::Value match_by_branches(List<Expr*> arms, const Place& place);
    ir::Value match_in_sequence(List<Expr*> arms, const Place& place);

    Instantiator& instantiator_;
    Instance& instance_;
    sema::Program& program_;
    sema::TyTable& types_;
    ir::Module& module_;
    ir::Builder builder_;
    Registers registers_;
    bool is_flat_;
    Frame frame_;
    SmallVector<Place, 32> locals_;
    uint32_t nodes_ = 0;  ///< How many have been lowered.
    uint32_t variable_count_ = 0;
    std::vector<LibraryCall> library_calls_;  ///< Only if the request `describes_values`. Inner ones come first.
    std::vector<Target> targets_;
    std::vector<Landing> landings_;
};

/// The most branches that nest as `if`/`else`. Longer chains are laid out one after another.
inline constexpr size_t kMostNestedBranches = 8;

ir::Op op_of(ast::BinaryOp op);
/// Whether a condition has a `let` in it.
bool binds_names(const Expr& condition);
/// Whether a binding is a `&mut` view of the matched place itself, rather than of what a view in it leads to.
bool borrows_mutably(const Pattern& pattern);
/// The `p` of `Some(p)`, if it can be matched against a mere value. Otherwise null.
const Pattern* payload_pattern(const Pattern& pattern);
/// Whether a `match` is what `?` makes of an `Option`.
bool is_try_of_option(const Expr& match);

}  // namespace umber::lower
