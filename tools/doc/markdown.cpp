#include "tools/doc/markdown.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "ir/support/format.h"

namespace umber::doc {
namespace {

using Node = cmark_node*;

/// The path in `Ray`, `hit()` or `matches!`, with or without backticks. Empty if the text is anything else.
std::string_view path_in(std::string_view text) {
    if (text.size() > 2 && text.starts_with('`') && text.ends_with('`')) text = text.substr(1, text.size() - 2);
    const std::string_view path = text.substr(0, path_length(text)), rest = text.substr(path.size());
    return rest.empty() || rest == "()" || rest == "!" ? path : std::string_view();
}

/// Defines each `[path]` that leads somewhere, and so leaves it to the parser to say which brackets are links.
std::string link_definitions(std::string_view text, const LinkPath& link) {
    std::string definitions;
    for (size_t open = text.find('['); open != text.npos; open = text.find('[', open + 1)) {
        const std::string_view label = text.substr(open + 1, text.find_first_of("[]", open + 1) - open - 1);
        const std::string url = path_in(label).empty() ? "" : link(path_in(label));
        if (!url.empty()) definitions += format("[{}]: {}\n", label, url);
    }
    return definitions;
}

std::string_view text_of(Node node) {
    return node != nullptr && cmark_node_get_type(node) == CMARK_NODE_TEXT ? cmark_node_get_literal(node) : "";
}

void replace_block(Node block, const std::string& html) {
    Node custom = cmark_node_new(CMARK_NODE_CUSTOM_BLOCK);
    cmark_node_set_on_enter(custom, html.c_str());
    cmark_node_replace(block, custom);
    cmark_node_free(block);
}

/// Leaves plain text and the node's children in its place.
void unwrap(Node node, const char* text) {
    Node plain = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(plain, text);
    cmark_node_insert_before(node, plain);
    for (Node child = cmark_node_first_child(node); child != nullptr && cmark_node_insert_before(node, child) != 0;)
        child = cmark_node_first_child(node);
    cmark_node_free(node);
}

class CommentRenderer {
public:
    CommentRenderer(const LinkPath& asked, const LinkPath& mentioned) : asked_(asked), mentioned_(mentioned) {
        cmark_gfm_core_extensions_ensure_registered();
        for (const char* name : {"table", "strikethrough", "autolink"})
            cmark_parser_attach_syntax_extension(parser_.get(), cmark_find_syntax_extension(name));
    }

    RenderedComment render(const std::string& text) {
        // They go first, since the comment may end inside a fenced block.
        const std::string whole = format("{}\n{}", link_definitions(text, asked_), text);
        cmark_parser_feed(parser_.get(), whole.data(), whole.size());
        const std::unique_ptr<cmark_node, void (*)(Node)> root(cmark_parser_finish(parser_.get()), cmark_node_free);
        for (Node node : nodes_of(root.get())) rewrite(node);

        comment_.html = html_of(root.get());
        if (comment_.html.starts_with("<p>"))
            comment_.summary = comment_.html.substr(3, comment_.html.find("</p>") - 3);
        return std::move(comment_);
    }

private:
    static std::vector<Node> nodes_of(Node root) {
        std::vector<Node> nodes;
        const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root), cmark_iter_free);
        while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
            if (cmark_iter_get_event_type(walk.get()) == CMARK_EVENT_ENTER)
                nodes.push_back(cmark_iter_get_node(walk.get()));
        }
        return nodes;
    }

    std::string html_of(Node root) const {
        const std::unique_ptr<char, void (*)(void*)> html(
            cmark_render_html(root, CMARK_OPT_DEFAULT, cmark_parser_get_syntax_extensions(parser_.get())), std::free);
        return html.get();
    }

    void rewrite(Node node) {
        constexpr int kLevelsAbove = 3, kDeepestLevel = 6;
        switch (cmark_node_get_type(node)) {
            case CMARK_NODE_HEADING:
                cmark_node_set_heading_level(
                    node, std::min(cmark_node_get_heading_level(node) + kLevelsAbove, kDeepestLevel));
                return;
            case CMARK_NODE_HTML_INLINE: return unwrap(node, cmark_node_get_literal(node));
            case CMARK_NODE_HTML_BLOCK:
                return replace_block(node, format("<p>{}</p>", escape_html(cmark_node_get_literal(node))));
            case CMARK_NODE_CODE_BLOCK: return rewrite_code_block(node);
            case CMARK_NODE_CODE: return rewrite_code(node);
            case CMARK_NODE_LINK: return rewrite_link(node);
            default: return;
        }
    }

    static void rewrite_code_block(Node node) {
        const std::string_view language = cmark_node_get_fence_info(node);
        if (language.empty() || language.starts_with("rust") || language.starts_with("umb"))
            replace_block(node, format("<pre><code>{}</code></pre>", highlight(cmark_node_get_literal(node))));
    }

    void rewrite_code(Node node) {
        const std::string_view path = path_in(cmark_node_get_literal(node));
        if (path.empty()) return;
        for (Node outer = node; outer != nullptr; outer = cmark_node_parent(outer)) {
            if (cmark_node_get_type(outer) == CMARK_NODE_LINK) return;
        }
        if (text_of(cmark_node_previous(node)).ends_with('[') && text_of(cmark_node_next(node)).starts_with(']')) {
            comment_.broken_links.emplace_back(path);
        } else if (const std::string url = mentioned_(path); !url.empty()) {
            Node link = cmark_node_new(CMARK_NODE_LINK);
            cmark_node_set_url(link, url.c_str());
            cmark_node_replace(node, link);
            cmark_node_append_child(link, node);
        }
    }

    void rewrite_link(Node node) {
        const std::string path(path_in(cmark_node_get_url(node)));
        if (path.empty()) return;
        const std::string url = asked_(path);
        cmark_node_set_url(node, url.c_str());
        if (!url.empty()) return;
        comment_.broken_links.push_back(path);
        unwrap(node, "");
    }

    const LinkPath& asked_;
    const LinkPath& mentioned_;
    std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser_{cmark_parser_new(CMARK_OPT_DEFAULT),
                                                                   cmark_parser_free};
    RenderedComment comment_;
};

}  // namespace

RenderedComment render_markdown(const std::string& text, const LinkPath& asked, const LinkPath& mentioned) {
    return text.empty() ? RenderedComment() : CommentRenderer(asked, mentioned).render(text);
}

}  // namespace umber::doc
