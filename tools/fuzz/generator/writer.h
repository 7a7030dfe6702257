// Writes a program top-down and by type: asked for an expression, it picks a production that can give one, and makes up
// the functions that it calls as it goes. Three disciplines keep the result sound.
//
// - Borrows: a view or closure lends its variables until its scope ends, which is stricter than Rust's checker.
// - Faults: each index and divisor is forced into range where it is written.
// - Time: each loop has a known bound, and the product of those around any code, through calls, is limited.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/format.h"
#include "tools/fuzz/generator/pieces.h"
#include "tools/fuzz/generator/random.h"
#include "tools/fuzz/generator/types.h"

namespace umber::fuzz {

/// Marked source text. A production that does not apply gives none.
using Code = std::string;

/// How a variable or parameter holds its value.
enum class Holding : uint8_t { Value, MutableValue, View, MutableView, Closure, MutableClosure };

struct Variable {
    std::string name;
    Type type;  ///< Of a closure, its result.
    Holding holding = Holding::Value;
    Type argument;  ///< Of a closure.
    /// The trace gathers digests of other values. Nothing else reads or overwrites it.
    bool is_trace = false;
    uint32_t repeats = 1;  ///< Of a closure: the most that one call repeats any code.

    bool is_view() const { return holding == Holding::View || holding == Holding::MutableView; }
    bool is_closure() const { return argument != nullptr; }
};

struct Function {
    enum class Style : uint8_t { Free, Generic, Method, TraitMethod };

    std::string name;
    Style style = Style::Free;
    std::vector<Variable> parameters;
    Type result;
    uint32_t repeats = 1;  ///< The most that one call repeats any code.
    int size = 0;          ///< The fuel that it took, which each further call takes again: drivers inline everything.
};

/// What the functions of one program share.
struct Shared {
    Shared(uint64_t seed, bool is_rust_too);

    std::string fresh_name(const char* prefix) { return format("{}{}", prefix, name_count++); }

    Random random;
    bool is_rust;
    /// Each program goes without some productions, which lets the others meet more often.
    uint64_t muted;
    int fuel;
    int reserved_fuel = 0;
    uint32_t name_count = 0;

    std::vector<Type> scalars;
    std::vector<Type> favourites;  ///< Few types, so that variables often fit.
    std::vector<Function> functions;
    std::set<std::string> vector_names;
    Code items;
};

/// Writes one function.
class Writer {
public:
    explicit Writer(Shared& shared) : shared_(shared), random_(shared.random) {}

    /// Adds types, the function `check` and all that it calls to the items.
    void write_program();

private:
    enum class Access : uint8_t { Read, Write };
    struct Use {
        size_t variable;
        Access access;
    };
    struct Place {
        Code text;
        Type type;
        size_t root = 0;
    };
    struct Label {
        std::string name;  ///< Empty for a region that only an exit with a label can leave.
        Type value;
        bool is_loop = false;
    };
    struct Iterator {
        Code text;
        Type item;
        bool is_reversible = true;  ///< Whether it has two ends and knows its length.
    };
    struct Production {
        uint32_t weight;
        std::function<Code()> write;
    };
    using Filter = std::function<bool(const TypeInfo&)>;

    /// Ends the variables, loans, labels and repetitions that began during its life.
    class Scope {
    public:
        explicit Scope(Writer& writer);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Writer& writer_;
        size_t variables_, loans_, labels_;
        uint32_t repeats_;
    };

    // writer.cpp
    Code one_of(std::initializer_list<Production> productions);
    /// Writes each hole of `text` in order. `$T` is an expression of type `first`, `$U` one of `second`, `$u` a `u32`,
    /// `$b` a `bool` and `$i` any integer. `#T` and `#U` spell the types, and `$B` is a block of statements.
    Code fill(std::string_view text, const Type& first = {}, const Type& second = {});
    /// Runs `write` with some of the fuel held back for what follows.
    Code rationed(const std::function<Code()>& write);
    bool has_fuel() const { return shared_.fuel > shared_.reserved_fuel; }
    /// Whether code may run `times` more often. If so it does, until the scope ends.
    bool repeat(uint32_t times);

    // declarations.cpp
    Type any_scalar();
    Type any_int();
    Type any_type();
    Type any_concrete_type();
    Type new_type();
    Type declared_vector(const Type& element, uint32_t length);
    Type new_record();
    Code value_impl(const TypeInfo& type);

    // places.cpp
    std::string declare(const Type& type, Holding holding);
    bool allows(size_t variable, Access access) const;
    std::optional<size_t> find_variable(Access access, const std::function<bool(const Variable&)>& fits);
    std::optional<Place> find_place(Access access, const Filter& fits);
    std::optional<Place> find_place(Access access, const Type& type);
    void descend(Place& place, const Filter& fits);
    /// These lend the variable until the scope ends. The text of a view is an expression that makes it.
    std::optional<Place> lend_place(Access access, const Filter& fits);
    std::optional<Place> view(Access access, const Type& type);
    std::optional<Place> slice(Access access, const Type& element);
    void lend_uses_since(size_t first_use, size_t variable_count);
    void forbid_writes();
    Code trace(size_t first_variable);

    // expressions.cpp
    Code expression(const Type& type);
    Code varying_integer();
    Code leaf(const Type& type);
    Code compound(const Type& type);
    Code construct(const Type& type);
    Code valued_block(const Type& type);
    Code labelled_block(const Type& type);
    Code question_mark(const Type& type);
    Code from_wrapper(const Type& type);
    Code from_memory(const Type& type);
    Code of_kind(const Type& type);
    Code condition();
    Code comparison();
    Code option(const Type& value);

    // numbers.cpp
    Code literal(const Type& type);
    Code integer(const Type& type);
    Code integer_method(const Type& type);
    Code conversion(const Type& type);
    Code real(const Type& type);
    Code vector(const Type& type);
    Code swizzle(uint32_t source_length, uint32_t length, bool may_repeat);

    // statements.cpp
    /// Statements, then a value if there is a type. Without one, the block may end in an exit.
    Code block(const Type& type = {});
    Code statements(uint32_t most);
    Code statement();
    Code let_value();
    Code let_view();
    Code assignment();
    Code compound_assignment();
    Code swizzle_assignment();
    Code slice_update();
    Code cursor_update();
    Code exit();
    Code loop();
    Code valued_loop(const Type& type);
    Code for_header();
    Code slice_loop();

    // patterns.cpp
    /// Declares the names that it binds with the given holding.
    Code pattern(const Type& type, Holding holding, bool is_refutable);
    Code variant_pattern(const Variant& variant, Holding holding, bool is_refutable);
    Code integer_pattern(const Type& type);
    Code alternatives(const Type& type, Holding holding);
    Code match(const Type& result);
    Code match_arms(const Type& subject, Holding holding, const Type& result);
    Code if_let(const Type& result);
    Code let_else();
    Type matchable_type();

    // functions.cpp
    Code call(const Type& result);
    Code call(const Function& function, const Type& type_argument);
    Code argument(const Variable& parameter, const Type& type_argument, uint32_t repeats);
    Variable new_parameter(const Type& generic);
    std::optional<Function> new_function(const Type& result);
    Code function_body(const std::vector<Variable>& parameters, const Type& result);
    void add_item(const Function& function, const Code& body);
    /// Lends what the closure captures until the scope ends.
    Code closure(const std::vector<Type>& parameters, const Type& result);
    Code pure_closure(const Type& parameter, const Type& result, bool takes_view = false);
    Code composition(const Type& result);
    Code let_closure();
    Code closure_call(const Type& result);

    // iterators.cpp
    Iterator iterator_source();
    Iterator iterator();
    void adapt(Iterator& iterator);
    Code consume(const Type& result);

    Shared& shared_;
    Random& random_;
    std::vector<Variable> variables_;
    std::vector<Use> loans_;
    std::vector<Use> uses_;
    std::vector<Label> labels_;
    Type result_;  ///< Of the innermost function or closure.
    bool is_generic_ = false;
    uint32_t repeats_ = 1;
    uint32_t most_repeats_ = 1;
};

}  // namespace umber::fuzz
