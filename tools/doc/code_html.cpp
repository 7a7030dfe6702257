#include "tools/doc/code_html.h"

#include "frontend/syntax/characters.h"
#include "frontend/syntax/scan.h"
#include "ir/support/format.h"

namespace umber::doc {
namespace {

bool starts_name(char c) { return syntax::is_word_start(c) || !syntax::is_ascii(c); }

std::string styled(std::string_view style, std::string_view text) {
    return format("<span class={}>{}</span>", style, escape_html(text));
}

/// `rest` is what follows the path.
std::string path_html(std::string_view path, std::string_view rest, const LinkPath& link) {
    if (syntax::classify_word(path) != syntax::TokenKind::Ident || path == "self") return styled("keyword", path);
    // A parameter or a field may share its name with a type or a module.
    const bool is_label = rest.starts_with(':') && !rest.starts_with("::");
    const std::string url = link && !is_label ? link(path) : "";
    if (!url.empty()) return format("<a href=\"{}\">{}</a>", url, path);
    const bool is_call = rest.starts_with('(') || rest.starts_with("!(");
    return path.front() >= 'A' && path.front() <= 'Z' ? styled("type", path)
           : is_call                                  ? styled("call", path)
                                                      : std::string(path);
}

}  // namespace

std::string escape_html(std::string_view text) {
    std::string html;
    for (const char c : text) {
        switch (c) {
            case '&': html += "&amp;"; break;
            case '<': html += "&lt;"; break;
            case '>': html += "&gt;"; break;
            case '"': html += "&quot;"; break;
            default: html += c;
        }
    }
    return html;
}

size_t path_length(std::string_view text) {
    size_t length = 0;
    for (size_t at = 0; at < text.size() && starts_name(text[at]); at += 2) {
        while (at < text.size() && (starts_name(text[at]) || is_digit(text[at]))) ++at;
        length = at;
        if (!text.substr(at).starts_with("::")) break;
    }
    return length;
}

std::string highlight(const std::string& code, const LinkPath& link) {
    const char* const end = code.data() + code.size();
    std::string html;
    for (const char* at = code.data(); at < end;) {
        const std::string_view rest(at, static_cast<size_t>(end - at));
        const auto take = [&](const char* stop) {
            at = stop != nullptr ? stop : end;
            return rest.substr(0, static_cast<size_t>(at - rest.data()));
        };
        if (rest.starts_with("#[")) {
            html += styled("attribute", take(syntax::skip_group(at + 1, end)));
        } else if (is_digit(*at)) {
            html += styled("literal", take(at + syntax::scan_number(at, false).length));
        } else if (const size_t length = path_length(rest)) {
            html += path_html(take(at + length), rest.substr(length), link);
        } else {
            const bool is_comment = syntax::starts_comment(at);
            const std::string_view atom = take(syntax::skip_atom(at, end));
            html += is_comment        ? styled("comment", atom)
                    : atom.size() > 1 ? styled("literal", atom)
                                      : escape_html(atom);
        }
    }
    return html;
}

}  // namespace umber::doc
