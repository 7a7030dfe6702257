// Checks one body and builds its typed tree, in a single pass with inference as in Rust.
// The class is one job spread over this folder, a file for each family of syntax.
#pragma once

#include "frontend/sema/body/visible_locals.h"
#include "frontend/sema/check_body.h"
#include "frontend/sema/solver.h"
#include "frontend/sema/type_resolver.h"

namespace umber::sema {

class NearestName;
using Exprs = SmallVector<Expr*>;
using Arguments = List<const ast::Expr*>;

inline const ast::Expr& without_parentheses(const ast::Expr& expr) {
    return expr.kind == ast::ExprKind::Paren ? without_parentheses(*expr.as<ast::ParenExpr>().inner) : expr;
}

inline bool is_number_literal(const ast::Expr& expr) {
    return expr.kind == ast::ExprKind::Integer || expr.kind == ast::ExprKind::Float;
}

class BodyChecker {
public:
    BodyChecker(Program& program, Def* owner);
    ~BodyChecker();

    Body* check_function(const ast::Expr& body);
    Body* check_constant();
    Ty check_instance(const ast::Path& path);
    bool has_local(Symbol name) const;

private:
    /// Asks, for an editor, what could stand at the point that is being checked.
    friend class BodyProbe;

    /// The type that the branches of an `if`, `match` or `loop` agree on so far.
    struct Merge {
        Ty type = nullptr;
        bool has_value = false;
        Span first;  ///< The branch that decided the type, if one did.
    };
    /// A loop or labelled block that is being checked.
    struct Exit {
        ast::Ident label;
        Expr* construct;
        bool is_loop;
        bool takes_value;
        Merge merge;
    };
    /// What a function or closure does not share with the code around it.
    struct Frame {
        Ty result = nullptr;
        Closure* closure = nullptr;
        Frame* outer = nullptr;
        Span result_span;
        std::vector<Exit> exits;
        std::vector<Local*> captures;
    };
    /// An expression that must have a type that the program wrote.
    struct Declared {
        const ast::Expr* value = nullptr;
        Span type;  ///< None for a function without a result.
        std::string_view label = "expected because of this type";
    };

    enum class BindingMode : uint8_t { Value, View, MutableView };
    /// The names that one pattern binds.
    struct Bindings {
        SmallVector<Local*> locals;
        /// Those of an or-pattern's first alternative, which the later ones bind again.
        SmallVector<Local*> earlier;
        bool borrows = false;
        bool borrows_mutably = false;
    };
    /// A function or constant found through a type, with the generic arguments of its impl or trait.
    struct Member {
        Def* def = nullptr;
        Tys args;
    };
    enum class Autoref : uint8_t { None, View, MutableView };
    struct Method {
        Member member;
        uint32_t derefs = 0;
        Autoref autoref = Autoref::None;
        bool unsizes = false;
    };

    class MessageBuilder;
    /// An operand of a macro that is worked out once and used again.
    struct Held {
        Local* local = nullptr;
        bool is_view = false;
    };

    // The body as a whole: body.cpp.
    Ty hide_opaque_types(Ty type);
    Body* finish(Expr* root, List<Pattern*> params);
    /// Also gives the nodes that are checked once their types are final.
    void resolve_types(Body& body, SmallVector<Expr*, 64>& unchecked);
    void check_literal(const Expr& literal);
    void check_operator(const Expr& expr);
    void find_interval(Pattern& pattern);
    void report_unused_locals();

    // Nodes and locals: nodes.cpp.
    Expr* node(ExprKind kind, Span span, Ty type);
    Expr* node(ExprKind kind, Span span, Ty type, List<Expr*> operands);
    Expr* node(ExprKind kind, Span span, Ty type, std::initializer_list<Expr*> operands) {
        return node(kind, span, type, List<Expr*>(operands.begin(), operands.size()));
    }
    Expr* error_node(Span span) { return node(ExprKind::Error, span, types_.error); }
    Expr* integer_node(Span span, Ty type, uint64_t value);
    Expr* field_node(Expr* base, size_t index, Ty type, Span span);
    Expr* call_node(Ty function, Span span, List<Expr*> arguments);
    Expr* let_node(Local* local, Expr* value);
    Pattern* pattern_node(PatternKind kind, Span span, Ty type, List<Pattern*> parts = {});
    Pattern* variant_pattern(Span span, Ty type, uint32_t variant, Pattern* payload);
    Pattern* binding_pattern(Local* local);
    Local* make_local(ast::Ident name, Ty type);
    void declare(Local* local);
    void leave_scope(size_t visible) { visible_.truncate(visible); }
    /// `place` is what the pattern stands in.
    void require_irrefutable(const Pattern* pattern, std::string_view place);
    Local* find_local(ast::Ident name);
    Expr* use_local(Local* local, Span span);
    std::string name_of(Ty type) const;
    Ty resolve_type(const ast::Type& syntax);
    TypeResolver resolver() { return {program_, scope_, &solver_}; }
    /// Does what it can to learn a type's outermost shape.
    Ty settle(Ty type) {
        if (!type->has(kHasVariable)) return type;
        if (solver_.shallow(type)->is(TyKind::Variable)) solver_.solve_pending();
        return solver_.resolve(type);
    }
    /// As `settle`, but the shape must be known by now.
    Ty known_type(Ty type, Span span);
    Ty known_type(const Expr* expr) {
        return expr->type->has(kHasVariable) ? known_type(expr->type, expr->span) : expr->type;
    }

    // Expressions: expressions.cpp. `expected` is the type that the result will be coerced to, if that is known.
    Expr* check(const ast::Expr& expr, Ty expected = nullptr);
    Expr* check_as(const ast::Expr& expr, Ty type) { return coerce(check(expr, type), type); }
    Expr* check_kind(const ast::Expr& expr, Ty expected);
    Expr* check_number(const ast::Expr& literal, Ty expected, bool is_negated, Span span);
    Arguments enabled(Arguments expressions);
    Expr* check_tuple(const ast::TupleExpr& tuple, Ty expected);
    Expr* check_array(const ast::ArrayExpr& array, Ty expected);
    Expr* check_repeat(const ast::RepeatExpr& repeat, Ty expected);
    Expr* check_range(const ast::RangeExpr& range, Ty bound);
    Expr* check_struct(const ast::StructExpr& literal, Ty expected);
    Expr* check_closure(const ast::ClosureExpr& syntax, Ty expected);

    // Coercions: coercions.cpp.
    Expr* check_declared(Declared declared, Ty type);
    Expr* coerce(Expr* expr, Ty type) { return expr->type == type ? expr : coerce_distinct(expr, type); }
    Expr* coerce_distinct(Expr* expr, Ty type);
    Expr* try_coerce(Expr* expr, Ty type);
    Diagnostic& report_mismatch(const Expr& expr, Ty wanted);
    Merge begin_merge(Ty expected) const;
    Expr* merge_branch(Merge& merge, Expr* branch);
    Ty merged_type(const Merge& merge) const { return merge.has_value ? merge.type : types_.never; }

    // Places: places.cpp.
    Ty deref_type(Ty type, Span span);
    Expr* deref(Expr* expr);
    Expr* borrow(Expr* place, bool is_mutable);
    void mark_borrowed(const Expr* place);
    void require_mutable(Expr* place, std::string_view action);
    void report_read_only(const Expr& view, const Expr& place, std::string_view action);
    bool check_field_privacy(const FieldDef& field, const Def* type, Span span);
    void report_unknown_field(DiagnosticCode code, Ty type, Def* variant, ast::Ident name);
    Expr* check_borrow(const ast::BorrowExpr& syntax, Ty expected);
    Expr* check_field(const ast::FieldExpr& syntax);
    Expr* check_swizzle(Expr* vector, const ast::FieldExpr& syntax);
    Expr* check_index(const ast::IndexExpr& syntax);

    // Operators and casts: operators.cpp.
    Expr* check_unary(const ast::UnaryExpr& syntax, Ty expected);
    Expr* check_binary(const ast::BinaryExpr& syntax);
    Expr* check_right_operand(ast::BinaryOp op, const Expr& left, const ast::Expr& syntax);
    Expr* apply_binary(ast::BinaryOp op, Span span, Span op_span, Expr* left, Expr* right);
    Expr* check_cast(const ast::CastExpr& syntax);
    void check_cast_types(Expr& cast);

    // Assignment: assignment.cpp.
    Expr* check_assign(const ast::AssignExpr& syntax);
    Expr* check_assignee(const ast::Expr& syntax, bool is_read);
    Pattern* destructure(const ast::Expr& target, Ty type, Exprs& assignments);

    // Paths: paths.cpp.
    /// A `Function`, `Const` or `Param`; or a `Function` whose `def` is any struct or variant. `constructed` is set
    /// instead if the path names a vector or matrix type.
    Ty resolve_value(const ast::Path& path, Ty* constructed = nullptr);
    /// What a name means among values other than locals, or null.
    Def* lookup_value(ast::Ident name);
    /// `value` is what `lookup_value` gave for the path's only name.
    Ty resolve_plain_value(const ast::Path& path, Def* value, Ty* constructed);
    void report_unknown_value(ast::Ident name);
    Ty resolve_in_trait(Def* trait, const Tys& args, const ast::PathSegment& segment);
    Ty resolve_in_type(Ty type, const ast::PathSegment& segment);
    Ty reference_to(Def* def, Tys args, const ast::PathSegment& segment);
    /// The struct or variant that a literal or pattern names, as a `Function`; or an error.
    Ty resolve_constructor(const ast::Path& path);
    Ty constructed_type(Ty constructor) { return types_.substitute(type_of_def(constructor->def), constructor->args); }
    Ty type_of_def(Def* def);
    Expr* check_path(const ast::PathExpr& syntax, Ty expected);
    Expr* value_node(Ty reference, Span span);

    // Calls: calls.cpp and math_calls.cpp.
    Expr* check_call(const ast::CallExpr& syntax, Ty expected);
    Expr* check_value_call(Expr* callee, const ast::CallExpr& syntax);
    Expr* finish_call(Ty function, Span name, Span span, Expr* receiver, Arguments syntax, Ty expected);
    Exprs check_arguments(Arguments syntax, List<Ty> params, const Def* callee);
    Expr* coerce_argument(Expr* argument, Ty param, bool widens);
    void report_argument_count(Span span, const std::string& callee, size_t wanted, size_t given, const Def* def);
    Expr* abandon_call(Span span, Arguments syntax);
    Expr* check_math_call(Def* first, Span name, Span span, Expr* receiver, Arguments syntax);
    Ty choose_overload(Def* first, Ty subject, Ty lanes);
    Ty overload_for_bound(Ty function, Ty expected);

    // Constructors of vectors and matrices: compose.cpp.
    Expr* check_compose(Ty type, Span span, Arguments syntax);
    Expr* compose_vector(Ty type, Span span, Exprs& parts);
    Expr* compose_matrix(Ty type, Span span, Exprs& parts);

    // Methods and associated items: members.cpp.
    Expr* check_method_call(const ast::MethodCallExpr& syntax, Ty expected);
    Method find_method(Ty receiver, ast::Ident name);
    Member find_method_at(Ty step, ast::Ident name, bool any_trait, Autoref& autoref);
    Member find_associated(Ty type, ast::Ident name);
    /// `fits` matches a candidate's open generic arguments with the type in hand.
    template <class Fits>
    Member pick_member(List<Def*> candidates, ast::Ident name, Ty type, bool of_traits, bool any_trait, Fits fits);
    bool is_trait_usable(Def* trait, Ty self);
    Def* math_member(Ty type, Symbol name);
    void report_unknown_member(Ty type, ast::Ident name, bool is_method);

    // Blocks and control flow: blocks.cpp and control.cpp.
    Expr* check_block(const ast::BlockExpr& syntax, Ty expected);
    Expr* check_const_block(const ast::BlockExpr& syntax, Ty expected);
    Expr* check_statements(List<const ast::Stmt*> syntax, Ty expected, Exprs& statements);
    void declare_items(List<const ast::Stmt*> syntax, Exprs& statements);
    Expr* check_let(const ast::LetStmt& syntax);
    Expr* check_shared(const ast::SharedStmt& syntax);
    void check_discarded(const Expr& value);
    void warn_if_unreachable(Span span);
    Expr* check_condition(const ast::Expr& syntax);
    Expr* check_if(const ast::IfExpr& syntax, Ty expected);
    Expr* check_match(const ast::MatchExpr& syntax, Ty expected);
    Expr* arm_node(Pattern* pattern, Expr* guard, Expr* body);
    Expr* check_loop_body(Expr* loop, ast::Ident label, const ast::Expr& body, const ast::Expr* condition);
    Expr* check_loop(const ast::LoopExpr& syntax, Ty expected);
    Expr* check_while(const ast::WhileExpr& syntax);
    Expr* check_for(const ast::ForExpr& syntax);
    Expr* begin_range_loop(const ast::Expr& source, Exprs& operands);
    Exit* find_exit(ast::Ident label, Span span, bool is_continue);
    Expr* check_break(const ast::BreakExpr& syntax);
    Expr* check_continue(const ast::ContinueExpr& syntax);
    Expr* check_return(const ast::ReturnExpr& syntax);
    Expr* check_try(const ast::TryExpr& syntax);

    // Macros: macro_calls.cpp.
    bool is_builtin_macro(const ast::MacroCall& call);
    Expr* check_macro(const ast::MacroCall& call, Ty expected);
    Expr* check_builtin_macro(const ast::MacroCall& call);
    void start_failure(MessageBuilder& message, Arguments given);
    /// Appends the `let` of a temporary. A number is copied, and any other place is viewed.
    Held hold(Expr* value, Exprs& statements);
    Expr* use_held(Held held);
    Expr* check_assert_compare(Span span, ast::BinaryOp op, Arguments arguments);
    Expr* check_assert_close(Span span, Arguments arguments);
    Expr* check_dbg(Span span, Arguments arguments);
    /// Null unless the call is to `expect` or `expect_err` of an `Option` or a `Result`.
    Expr* check_expect(const ast::MethodCallExpr& syntax, Expr* receiver);

    // Format strings: message_builder.cpp.
    void check_message_types(const Expr& expr);

    // Patterns: patterns.cpp and compound_patterns.cpp.
    /// Checks a whole pattern and brings its names into scope. `place` is what it is matched against, if anything.
    Pattern* bind_pattern(const ast::Pattern& syntax, Ty type, Expr* place);
    Pattern* check_pattern(const ast::Pattern& syntax, Ty type, BindingMode mode, Bindings& bindings);
    Pattern* check_shape(const ast::Pattern& syntax, Ty type, BindingMode mode, Bindings& bindings);
    bool names_constant(const ast::BindingPattern& syntax);
    Pattern* check_binding(const ast::BindingPattern& syntax, Ty type, BindingMode mode, Bindings& bindings);
    void reject_if_variant(ast::Ident name, Ty type);
    Pattern* check_path_pattern(const ast::Path& path, Ty type);
    Pattern* check_range_pattern(const ast::RangePattern& syntax, Ty type);
    Expr* check_pattern_value(const ast::Expr& syntax, Ty type);
    Pattern* check_tuple_pattern(const ast::Pattern& syntax, Ty type, BindingMode mode, Bindings& bindings);
    Pattern* check_struct_pattern(const ast::StructPattern& syntax, Ty type, BindingMode mode, Bindings& bindings);
    Pattern* check_slice_pattern(const ast::SlicePattern& syntax, Ty type, BindingMode mode, Bindings& bindings);
    Pattern* check_or_pattern(const ast::OrPattern& syntax, Ty type, BindingMode mode, Bindings& bindings);
    bool expect_pattern_type(Span span, Ty pattern, Ty value);

    Program& program_;
    TyTable& types_;
    Def* owner_;
    Def* scope_;
    Solver solver_;
    BodyChecker* outer_checker_;
    uint32_t errors_before_;
    Declared declared_;  ///< The innermost that is being checked.
    Frame function_frame_;
    Frame* frame_ = &function_frame_;
    bool diverges_ = false;  ///< Whether control cannot reach the point being checked.
    bool has_warned_unreachable_ = false;
    LintLevel unused_level_;
    LintLevel unreachable_level_;

    VisibleLocals visible_;
    WordMap<uint32_t> locals_before_macro_;

    // Everything that was made, for `finish`.
    SmallVector<Local*, 32> locals_;
    SmallVector<Expr*, 128> exprs_;
    SmallVector<Pattern*, 32> patterns_;
    SmallVector<Closure*> closures_;
    std::vector<Def*> opaque_types_;
    std::vector<Ty> diverging_variables_;  ///< That `!` was coerced to. They are `()` unless something else decides.
    std::vector<std::pair<const Pattern*, std::string_view>> irrefutable_;  ///< And what each stands in.
    SmallVector<Body::Reference> references_;
};

}  // namespace umber::sema
