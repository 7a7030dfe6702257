// A file as the printer sees it. Unlike the syntax tree it holds every token and comment, and it sorts code by how it
// breaks into lines rather than by what it means.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "tools/fmt/format.h"

namespace umber::fmt {

/// The comments say which fields of a `Node` each kind uses.
enum class Kind : uint8_t {
    // `text`, which never breaks.
    Word,
    Name,
    Literal,

    // `parts`, side by side. The kinds differ in how a list or a closure around them treats them.
    Phrase,
    Call,    ///< Also a macro's, and a link of a chain that calls a method.
    Tuple,   ///< Also an array.
    Struct,  ///< A literal or a pattern.
    Paren,
    Prefix,  ///< `value` is the operand.
    Jump,
    Use,  ///< `text` is what it is sorted by.

    List,          ///< `parts` between the two characters of `text`.
    Alternatives,  ///< `parts` joined by `text`, which is the `|` of patterns or the `+` of bounds.
    Binary,        ///< `parts` joined by the operator `text`.
    Cast,          ///< `head`, `text`, `value`.
    Range,         ///< Likewise, with both ends.
    Repeat,        ///< `[head; value]`
    Index,         ///< `head[value]`
    Assign,        ///< `head`, `text`, `value`: any `=`, and the `in` of a loop.
    Field,         ///< `head: value` in a struct literal.
    Chain,         ///< `parts`: a root, then fields and calls. The `text` of a `Link` is its question marks.
    Link,          ///< `value`, `text`.

    Block,       ///< `text` (a label or `const`), then `parts` between braces. Also a file, without them.
    Statement,   ///< `value`, `text` (a semicolon). `body` is the block of `let else`.
    If,          ///< `parts`, each a `Branch`.
    Branch,      ///< `text` (keywords), `value` (a condition, or null), `body`. Alone, it is a loop.
    Match,       ///< `value`, and the list `body`.
    Arm,         ///< `head if clause => value`
    Closure,     ///< `text` (`move`), the list `head`, the result `clause`, and `value`.
    Attributed,  ///< The attributes `parts`, then `value`.
    Function,    ///< `head`, the list `value`, `result`, the `where` list `clause`, and `body` unless `;` ends it.
    Container,   ///< An item with a `head`, a `clause` and a `body`. An `impl` is `head result for value`.
    Rule,        ///< Of a macro: `head => body;`
};

enum class ListKind : uint8_t {
    Arguments,
    Elements,    ///< Of an array.
    Types,       ///< Or patterns.
    Generics,    ///< Between angle brackets.
    Attribute,   ///< Its arguments.
    Derive,      ///< Its traits.
    Parameters,  ///< Of a function or a closure.
    Fields,      ///< Of a struct literal or pattern.
    Payload,     ///< The named fields of a variant.
    Imports,
    Members,  ///< Always one to a line: fields, variants, arms and predicates.
};

enum class TrailingComma : uint8_t { IfBroken, Always, Never };

struct Comment {
    std::string_view text;
    int breaks_before = 0;

    bool ends_line() const { return text.starts_with("//") || text.find('\n') != std::string_view::npos; }
};

struct Node {
    Kind kind = Kind::Word;
    std::string text;
    std::vector<Node*> parts;
    Node* head = nullptr;
    Node* value = nullptr;
    Node* result = nullptr;
    Node* clause = nullptr;
    Node* body = nullptr;

    ListKind list = ListKind::Types;
    TrailingComma comma = TrailingComma::IfBroken;
    int format_position = -1;  ///< Which argument of a macro such as `assert!` is the format string.

    std::string_view source;
    bool is_verbatim = false;   ///< Its source is only indented anew, since it has no layout or a comment has no place.
    bool is_skipped = false;    ///< Its source stays exactly as it is.
    bool keeps_tokens = false;  ///< No brace, comma or semicolon may be added to it.
    bool is_value = false;      ///< A statement that is its block's value.

    // Whoever prints the node's parent prints these.
    std::vector<Comment> leading;
    int breaks_before = 0;          ///< Line breaks after the last of `leading`.
    std::vector<Comment> trailing;  ///< On the line where it ends.

    std::vector<Comment> closing;       ///< Of a list or a block: after its last part.
    std::vector<Comment> before_brace;  ///< Of an item, a branch or a `match`: between its head and its body.

    bool has_comments() const { return !leading.empty() || !trailing.empty(); }
    bool holds_comments() const {
        for (const Node* part : parts) {
            if (part->has_comments()) return true;
        }
        return !closing.empty();
    }
};

struct LayoutTree {
    std::deque<Node> nodes;
    const Node* root = nullptr;
    std::vector<std::string_view> long_strings;  ///< The literals with line breaks, in order.
};

}  // namespace umber::fmt
