// The state that the parts of the parser share.
#pragma once

#include <unordered_map>

#include "ir/module.h"
#include "ir/text/tokens.h"

namespace umber::ir::text {

/// What the names of one namespace mean.
template <class T>
class Scope {
public:
    /// `what` is the kind of thing, for errors.
    explicit Scope(std::string_view what) : what_(what) {}

    void define(const Token& name, T meaning) {
        if (meanings_.emplace(name.text, meaning).second) return;
        throw ParseError{codes::kIrDuplicateName, name.span,
                         format("the {} `{}` is defined already", what_, name.text)};
    }
    void forget(std::string_view name) { meanings_.erase(name); }
    T operator[](const Token& name) const {
        if (const auto found = meanings_.find(name.text); found != meanings_.end()) return found->second;
        throw ParseError{codes::kIrUnknownName, name.span, format("no {} `{}` is in scope", what_, name.text)};
    }

private:
    std::string_view what_;
    std::unordered_map<std::string_view, T> meanings_;
};

struct Parser {
    /// A call, whose callee may come later in the text.
    struct PendingCall {
        FunctionId caller;
        InstId call;
        Token callee;
    };

    explicit Parser(const SourceFile& file) : tokens(file) {}

    /// None for an empty text.
    Symbol symbol(std::string_view text, Span span);
    /// The source name of an item, which an `as` clause may give.
    Symbol read_source_name(const Token& name);

    DeclarationId read_declaration_name() { return declarations[tokens.expect(TokenKind::Constant, "a declaration")]; }

    // In parse_types.cpp.
    TypeId read_type(uint32_t depth = 0);
    /// Applies the rules and limits to a type whose members have passed them.
    TypeId admit(TypeId type, Span span);

    // In parse_constants.cpp.
    /// With an `expected` type, the text may leave the type out.
    ConstantId read_constant(TypeId expected = {});
    ConstantId admit(ConstantId constant, Span span) const;

    /// In parse_body.cpp: everything after the name.
    void read_function(FunctionId id);

    Tokens tokens;
    Module module;
    Scope<TypeId> types{"type"};
    Scope<ConstantId> constants{"constant"};
    Scope<DeclarationId> declarations{"declaration"};
    Scope<GlobalId> globals{"global"};
    Scope<FunctionId> functions{"function"};
    std::vector<PendingCall> calls;
    /// For each admitted type, how many types a walk through all its members meets.
    WordMap<uint64_t> tree_sizes;
};

}  // namespace umber::ir::text
