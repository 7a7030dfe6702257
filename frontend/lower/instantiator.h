// Turns checked, generic bodies into IR, one instance for each set of generic arguments that is reached.
// It also evaluates constants, by lowering them and running the IR, which the type checker calls back for.
#pragma once

#include <deque>
#include <map>

#include "frontend/sema/solver.h"
#include "frontend/sema/tree.h"
#include "ir/builder.h"

namespace umber::lower {

using sema::Def;
using sema::DefKind;
using sema::Lang;
using sema::Ty;
using sema::TyKind;
using sema::Tys;

/// Gives up on the function in hand, because of an error that has been reported.
struct Abandoned {};

/// Where the fields of a struct, tuple, closure or enum variant went. Those without a size are left out.
struct Record {
    static constexpr uint32_t kAbsent = UINT32_MAX;

    ir::TypeId type;  ///< None if no field has a size.
    List<Ty> fields;
    List<uint32_t> members;      ///< For each field, its place in `type`.
    uint32_t payload = kAbsent;  ///< For a variant, the place of `type` in the enum.
    uint32_t tag = 0;
};

struct LoweredType {
    ir::TypeId type;  ///< None if the type has no size. Its values are then "none" too.
    List<Record> records;
    uint64_t scalars = 0;
    bool has_array = false;
    bool has_atomic = false;
    bool has_spec_length = false;
    bool is_unsized = false;
    bool has_state = false;       ///< It is or holds a closure that changes captures of its own.
    bool has_users_type = false;  ///< It is or holds a struct or enum from outside the library.
    /// A struct such as an iterator, whose fields may each be in registers: only the library will take views of them.
    bool is_split = false;
    uint32_t split_registers = 0;

    uint32_t register_count() const { return is_split ? split_registers : type ? 1 : 0; }
};

/// What a call of a concrete function or closure comes to.
struct Callee {
    enum class Kind : uint8_t { Constructor, Operator, Operation, Intrinsic, Declared, Body };

    /// Marks a callee while its body is being flattened.
    class Opening {
    public:
        explicit Opening(Callee& callee) : callee_(callee) { callee_.is_open = true; }
        Opening(const Opening&) = delete;
        Opening& operator=(const Opening&) = delete;
        ~Opening() { callee_.is_open = false; }

    private:
        Callee& callee_;
    };

    Kind kind = Kind::Body;
    Ty function = nullptr;    ///< The impl's, for one of a trait.
    Ty result = nullptr;      ///< Of a constructor, an operation or an intrinsic.
    Symbol name;              ///< Of an intrinsic.
    ir::Op op = ir::Op::Nop;  ///< That of the same name, if there is one.

    // For flattening.
    const sema::Expr* body = nullptr;  ///< Null if it is always called.
    List<sema::Pattern*> params;
    ir::DivergenceLints lints;  ///< Of a user's closure.
    uint32_t size = 0;          ///< The nodes of its body, up to a bound.
    uint32_t cost = 0;          ///< The most nodes that a call has lowered, with those of the calls within it.
    bool may_return = false;
    bool is_open = false;
};

ir::Inlining inlining_of(const Def& def);

/// The members of the struct that a view of a slice becomes.
enum SliceMember : uint32_t { kSliceArray, kSliceOffset, kSliceLength };

class FunctionLowerer;
struct Context;
struct Interface;

struct Instance {
    Ty reference = nullptr;  ///< A `Function`, `Closure` or `Const` with concrete arguments.
    Context* context = nullptr;
    bool is_precise = false;
    ir::FunctionId function;
    const Instance* caller = nullptr;  ///< The first to ask for it.
    Span call_site;

    sema::Progress lowering = sema::Progress::NotStarted;
    sema::Progress search = sema::Progress::NotStarted;  ///< Of its callees, for cycles.
    bool is_abandoned = false;
    ir::Body body;
    std::vector<std::pair<Instance*, Span>> callees;
};

/// `workgroup_size()` is a constant, so entry points that differ in it share no instance.
struct Context {
    /// A constant's value, or else why it has none.
    struct Constant {
        enum class State : uint8_t { NotStarted, Started, Known, Late, Failed };
        State state = State::NotStarted;
        ir::ConstantId value;
    };

    bool is_graphics = false;
    std::array<ir::ConstantId, 3> workgroup_size;
    WordMap<const LoweredType*> types;
    /// Some of `types` again, by the low bits of their ids. Nearly every node asks.
    std::array<std::pair<Ty, const LoweredType*>, 64> recent_types;
    WordMap<ir::ConstantId> named_constants;  ///< Known values, by the reference as the code names it.
    WordMap<Instance*> instances;
    WordMap<Constant> constants;
    std::map<std::pair<const sema::Local*, Ty>, ir::GlobalId> shared_variables;
    /// Set for a mesh or geometry shader, which has a context to itself, since its code writes its own outputs.
    const Interface* interface = nullptr;
};

/// Where lowering is at work, for the diagnostics of what it asks for.
struct Site {
    Context* context;
    const Instance* instance;
    Span span;
};

class Instantiator : public sema::ConstantEvaluator {
public:
    Instantiator(sema::Program& program, ir::Module& module);

    sema::Program& program() const { return program_; }
    ir::Module& module() const { return module_; }
    sema::Solver& solver() { return solver_; }
    Symbol name(Symbol source_name) {
        return source_name ? module_.names.intern(program_.text(source_name)) : Symbol();
    }
    /// An error with the chain of instances that led to it.
    Diagnostic& error(const Site& site, DiagnosticCode code, std::string message);

    // Instances: instantiator.cpp.
    /// For constants, and for functions that no entry point reaches. The workgroup size is unknown there.
    Context& neutral_context() { return contexts_.front(); }
    Context& context_for(bool is_graphics, std::array<ir::ConstantId, 3> workgroup_size);
    /// One that `context_for` never gives.
    Context& add_own_context(bool is_graphics, std::array<ir::ConstantId, 3> workgroup_size) {
        return own_contexts_.emplace_back(Context{is_graphics, workgroup_size});
    }
    /// Substitutes, and replaces every associated type, constant and `impl Trait` by what it stands for.
    Ty concrete(Ty type, List<Ty> args, const Site& site);
    /// The same, with the arguments of `owner`, and remembered.
    Ty concrete_in(Ty owner, Ty type, const Site& site);
    /// The impl's function or constant for one that names a trait's. Anything else, and a built-in one, stays.
    Ty resolve(Ty reference, const Site& site, bool* is_builtin = nullptr);
    Instance& instance(Ty reference, const Site& site);
    /// An instance that the caller will lower itself, as it does an entry point's.
    Instance& add_instance(Ty reference, const Site& site);
    /// Runs `lower`, which builds the instance's body, flat if it can be. If that gives up, the body is just
    /// `unreachable`.
    void lower_with(Instance& instance, const std::function<ir::Body(FunctionLowerer&)>& lower);
    /// Lowers an instance and all that it calls.
    void lower_reachable(Instance& root);
    bool has_instance(const Def* def) const { return instantiated_.find(def->id) != nullptr; }
    /// Moves the bodies into the module.
    void finish();

    // Calls: callees.cpp.
    Callee& callee(Ty function, const Site& site);

    // Types: types.cpp.
    const LoweredType& lower(Ty type, const Site& site) {
        auto& recent = site.context->recent_types[type->id % site.context->recent_types.size()];
        if (recent.first != type) recent = {type, &find_or_lower(type, site)};
        return *recent.second;
    }
    void require_sized(Ty type, const Site& site);
    /// A constant in a type, such as an array's length, which specialization may decide.
    ir::ConstantId lower_constant(Ty constant, ir::TypeId type, const Site& site);
    static bool lives_in_memory(const sema::Local& local, const LoweredType& type);

    // Constants: constants.cpp.
    Ty evaluate(Ty constant) override;
    Context::Constant constant_value(Ty constant, const Site& site);
    ir::ConstantId literal(const sema::Expr& expr, Ty type, const Site& site);
    /// The read-only global that holds a constant, for indexing and viewing it.
    ir::GlobalId table(ir::ConstantId value, Span span);

    /// The parameters through which the file's ray-tracing shaders get data, whichever of them are being compiled.
    struct RayReceiver {
        ir::AddressSpace space;
        Ty type;
        Span span;
    };
    std::vector<RayReceiver> ray_receivers;

    // Pointers: pointers.cpp.
    /// The global through which a `Ptr` reaches its targets.
    ir::GlobalId device_memory(Ty pointer, const Site& site);
    static ir::Layout layout_behind(Ty pointer);

    // What `std::workgroup` needs: cooperation.cpp.
    ir::GlobalId local_index();
    /// Unlike a constant that calls `workgroup_size()`, it can be a length even if the size is specialized.
    ir::ConstantId invocation_count(const Context& context);

private:
    void add_local_index_to_interfaces();
    Ty reveal(Ty type, const Site& site);
    void lower_body(Instance& instance);
    bool may_flatten(const Instance& instance);
    Callee describe_callee(Ty function, const Site& site);
    Callee describe_body(Ty function);
    const LoweredType& find_or_lower(Ty type, const Site& site);
    LoweredType lower_uncached(Ty type, const Site& site);
    LoweredType lower_array(Ty type, const Site& site);
    LoweredType lower_view(Ty target, const Site& site);
    LoweredType lower_adt(Ty type, const Site& site);
    LoweredType lower_interpolant(Ty type, const Site& site);  ///< In interpolants.cpp.
    void check_pointees(const Site& site);
    LoweredType lower_declared(Ty type, const Site& site);            // In declarations.cpp.
    LoweredType lower_cooperative_matrix(Ty type, const Site& site);  // In cooperative_matrices.cpp.
    ir::TypeId lower_handle(Ty type, const Site& site);
    Record lower_record(Symbol name, List<Ty> types, List<Symbol> names, LoweredType& whole, const Site& site);
    Context::Constant run_constant(Ty constant, const Site& site);
    ir::ConstantId specialize(Def* constant, ir::ConstantId default_value, const Site& site);

    sema::Program& program_;
    ir::Module& module_;
    sema::Solver solver_;
    std::deque<Context> contexts_;
    std::deque<Context> own_contexts_;
    std::deque<Instance> instances_;  ///< By function id.
    WordMap<uint32_t> instantiated_;  ///< How many instances each definition has.
    WordMap<Callee*> callees_;
    WordMap<Ty> concrete_types_;  ///< By owner and type.
    uint64_t constant_steps_ = 0;
    WordMap<ir::GlobalId> tables_;
    ir::GlobalId local_index_;
    WordMap<ir::GlobalId> device_memories_;  ///< By type and layout.
    /// Each `Ptr` whose target is yet to be lowered. That waits until no type is open, since it may be one of those.
    std::vector<Ty> unchecked_pointers_;
    WordMap<bool> reported_pointers_;
    uint32_t open_types_ = 0;
    WordMap<const Def*> spec_ids_;
};

}  // namespace umber::lower
