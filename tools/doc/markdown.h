// Doc comments as HTML, by way of cmark-gfm. Raw HTML in a comment is shown as text, and never runs.
#pragma once

#include <string>
#include <vector>

#include "tools/doc/code_html.h"

namespace umber::doc {

struct RenderedComment {
    std::string html;
    std::string summary;                    ///< The first paragraph, without a tag around it.
    std::vector<std::string> broken_links;  ///< The paths of those that lead nowhere.
};

/// `asked` resolves what the writer made a link, as in [`Ray`]; `mentioned` any other path in backticks.
RenderedComment render_markdown(const std::string& text, const LinkPath& asked, const LinkPath& mentioned);

}  // namespace umber::doc
