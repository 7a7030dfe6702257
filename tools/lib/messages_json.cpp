// Apart from messages.cpp because the JSON library is slow to compile.

#include "backends/reflect/json_value.h"
#include "tools/lib/messages.h"

namespace umber {
namespace {

Json to_json(const Place& place) {
    if (place.line == 0) return nullptr;
    return {{"file", place.path},
            {"line", place.line},
            {"column", place.column},
            {"end_line", place.end_line},
            {"end_column", place.end_column}};
}

}  // namespace

std::string to_json(const ReportTable& table) {
    constexpr const char* kKinds[] = {"index", "division", "texel", "assert", "print", "pointer"};
    Json sites = Json::array();
    for (const ReportSite& site : table.sites) {
        sites.push_back({{"kind", kKinds[static_cast<size_t>(site.kind)]},
                         {"file", site.place.path},
                         {"line", site.place.line},
                         {"column", site.place.column},
                         {"template", site.message}});
    }
    const Json object{{"version", ir::report::kVersion},
                      {"set", table.binding.set},
                      {"binding", table.binding.binding},
                      {"sites", sites}};
    return object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string render_json(const Message& message, const std::string& rendered) {
    Json labels = Json::array();
    for (const auto& [place, text] : message.secondary) labels.push_back({{"place", to_json(place)}, {"text", text}});
    Json suggestions = Json::array();
    for (const auto& [text, place, replacement] : message.suggestions) {
        suggestions.push_back({{"place", to_json(place)}, {"text", text}, {"replacement", replacement}});
    }
    const Json object{{"severity", message.is_error ? "error" : "warning"},
                      {"code", message.code},
                      {"message", message.text},
                      {"place", to_json(message.primary.place)},
                      {"label", message.primary.text},
                      {"labels", labels},
                      {"notes", message.notes},
                      {"helps", message.helps},
                      {"suggestions", suggestions},
                      {"rendered", rendered}};
    // A path need not be UTF-8.
    return object.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace umber
