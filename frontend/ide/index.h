// Every name in a program's files, with what it stands for.
#pragma once

#include <vector>

#include "frontend/ide/role.h"
#include "frontend/sema/tree.h"

namespace umber::ide {

/// Its spans are where the text was written, so a name in a macro's body occurs once for each thing that it has meant.
struct Occurrence {
    Span span;
    Role role = Role::Variable;
    Span declaration;  ///< None for a package or a primitive type.
    /// Equal for the names that must be spelt alike: the declaration, or for an impl's member that of its trait's.
    Span origin;
    sema::Def* def = nullptr;  ///< The item; or for a field, its struct or variant.
    const sema::FieldDef* field = nullptr;
    const sema::Local* local = nullptr;

    bool is_declaration() const { return span == declaration; }
};

Role role_of(const sema::Def& def);

class Index : public sema::Observer {
public:
    explicit Index(sema::Program& program) : program_(program) {}

    void named(ast::Ident name, sema::Def* def) override;
    void named_field(Span name, const sema::FieldDef& field, const sema::Def* type) override;
    void repeated(Span copy, Span original) override { repeats_.emplace_back(copy, original); }
    void checked(List<sema::Expr*> exprs, List<sema::Pattern*> patterns) override;
    /// For a name that means a variable in a way that the checker does not see.
    void named_local(Span name, const sema::Local& local);
    /// Adds the declarations, once checking is over. The rest of the class is of use only after this.
    void finish();

    /// In order. In the short form `S { x }`, the field comes before the variable.
    const std::vector<Occurrence>& occurrences() const { return occurrences_; }
    /// The name that `offset` is in or just after, or null. In the short form that is the variable.
    const Occurrence* at(uint32_t offset) const;
    /// Whether a name is both a field and its value or pattern.
    bool is_short_form(const Occurrence& occurrence) const;

    const std::vector<const sema::Pattern*>& patterns() const { return patterns_; }
    /// The field, swizzle or literal that ends with the token at `token`, or null.
    const sema::Expr* value_ending_with(Span token) const;
    /// The function or constant that a name stands for, with its generic arguments there; or null.
    sema::Ty instance_at(const Occurrence& occurrence) const;

private:
    void add(ast::Ident name, Occurrence occurrence);
    void add_field(Span name, const sema::FieldDef& field, sema::Def* variant);
    void add_declarations(sema::Def* def);
    void add_binding(const sema::Pattern& pattern);
    void add_label(const sema::Expr& jump);
    void add_repeats();
    void mark_parameters();

    sema::Program& program_;
    std::vector<Occurrence> occurrences_;
    std::vector<const sema::Expr*> exprs_;
    std::vector<const sema::Pattern*> patterns_;
    std::vector<std::pair<Span, Span>> repeats_;
    WordMap<std::pair<ast::Ident, sema::Def*>> overloads_;  ///< By offset, the last word on each math function's name.
};

/// The member of a trait that an impl's member implements, and any other definition as it is.
sema::Def* declared_member(sema::Program& program, sema::Def* def);

}  // namespace umber::ide
