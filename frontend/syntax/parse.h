// Text or tokens to syntax trees. The parser reports every mistake that it can and always gives a tree.
#pragma once

#include <string>

#include "frontend/syntax/ast.h"
#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"

namespace umber::syntax {

/// What parsing reads and adds to. Trees live as long as `arena`.
struct Context {
    SourceMap& sources;
    Interner& symbols;
    Arena& arena;
    Diagnostics& diagnostics;
};

/// Decodes a file as people save it (a byte-order mark, UTF-16, stray Latin-1) and adds it to the source map.
/// Null after reporting that it is too large or is not text.
const SourceFile* load_source(Context& context, std::string path, std::string bytes);

/// `Skipped` passes over the bodies of functions by their braces, other than those that may declare something.
/// It finds no mistake in them, and recovers less well from one around them.
enum class Bodies : uint8_t { Parsed, Skipped };

const ast::File& parse_file(Context& context, const SourceFile& file, Bodies bodies = Bodies::Parsed);
/// The body of a function that has one. If it was skipped, each call parses it.
const ast::Expr& body_syntax(Context& context, const ast::FunctionItem& function);

/// The tokens of a short text, such as the argument of a flag.
List<Token> tokenize(Context& context, const SourceFile& file);

// These parse all of `tokens`. `whole` is where to point if the tokens end too soon.
const ast::Expr& parse_expr(Context& context, List<Token> tokens, Span whole);
const ast::Type& parse_type(Context& context, List<Token> tokens, Span whole);
const ast::Pattern& parse_pattern(Context& context, List<Token> tokens, Span whole);
List<const ast::Stmt*> parse_statements(Context& context, List<Token> tokens, Span whole);
List<const ast::Item*> parse_items(Context& context, List<Token> tokens, Span whole);
/// Expressions between commas, as `assert!` takes.
List<const ast::Expr*> parse_arguments(Context& context, List<Token> tokens, Span whole);

}  // namespace umber::syntax
