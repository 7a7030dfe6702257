// The HTML for one definition: its declaration, with links to the types that it names, and its doc comment.
#pragma once

#include "tools/doc/markdown.h"
#include "tools/doc/outline.h"

namespace umber::doc {

class Entries {
public:
    /// The program's own broken links go to `diagnostics`.
    Entries(const Outline& outline, Diagnostics& diagnostics)
        : outline_(outline), program_(outline.program()), diagnostics_(diagnostics) {}

    std::string declaration(Def* def) const;
    const RenderedComment& comment(Def* def);
    RenderedComment built_in_comment(const Page& page) const;

    /// Both of those together. One that has a spot on the page can be linked to.
    std::string entry(Def* def);
    std::string entry(Def* owner, const sema::FieldDef& field);
    std::string reexport(const sema::Import& import) const;
    std::string source_link(const Def* def) const;

private:
    std::string attributes(ast::Attributes attributes, char separator) const;
    std::string signature(Def* function) const;
    std::string linked(Def* scope, const std::string& code) const;
    const Spot* find_mentioned(Def* scope, std::string_view path) const;
    RenderedComment render(Def* scope, Span span, const std::string& text);

    const Outline& outline_;
    sema::Program& program_;
    Diagnostics& diagnostics_;
    std::map<const Def*, RenderedComment> comments_;
};

}  // namespace umber::doc
